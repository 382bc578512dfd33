//! Every setting that rtk has, and the engine's own as types.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use crate::Result;
use crate::compat::stream::{self, Streaming};
use crate::config::{Access, Config, Key, Kind, Seconds};
use crate::run::Budget;
use crate::strategy::Values;
use crate::strategy::param::is_unset;
use crate::task::{Algorithm, Options};
use crate::{memory, model, secrets, tool};

pub(crate) struct Settings {
    pub(crate) providers: Arc<model::settings::Settings>,
    pub(super) memory: memory::Settings,
    pub(super) strategies: BTreeMap<Algorithm, OfStrategy>,
    pub(super) budget: Budget,
    /// Commands by their names.
    pub(crate) checks: BTreeMap<String, String>,
    /// By the name of the check that writes it.
    pub(super) reports: BTreeMap<String, String>,
    pub(super) check_timeout: Seconds,
    pub(crate) streaming: Streaming,
}

/// A strategy's own choice of who thinks, where that beats the general one, and its parameters.
#[derive(Default)]
pub(super) struct OfStrategy {
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) fallbacks: Vec<String>,
    /// Those that differ from their defaults.
    pub(super) values: Values,
}

impl Settings {
    /// It also has the secrets in the environment and in the named checks hidden from now on.
    pub(super) fn read(config: &Config) -> Result<Self> {
        #[derive(Deserialize)]
        struct Check {
            timeout: Seconds,
        }
        let mut strategies = BTreeMap::new();
        for algorithm in Algorithm::ALL {
            strategies.insert(*algorithm, OfStrategy::read(config, *algorithm)?);
        }
        let checks: BTreeMap<String, String> = config.section("checks")?;
        checks
            .values()
            .for_each(|command| secrets::protect_command(command));
        secrets::protect_variables(config.env.all());
        Ok(Self {
            providers: Arc::new(model::settings::Settings::read(config)?),
            memory: memory::Settings::read(config)?,
            strategies,
            budget: config.section("budget")?,
            checks,
            reports: config.section("reports")?,
            check_timeout: config.section::<Check>("check")?.timeout,
            streaming: config.section("mcp")?,
        })
    }
}

impl OfStrategy {
    fn read(config: &Config, algorithm: Algorithm) -> Result<Self> {
        let table = algorithm.config_table();
        let keys =
            |own: &str, general: &str| [format!("{table}.{own}"), format!("providers.{general}")];
        let mut values: Values = config.section(&table)?;
        values.retain(|name, value| {
            algorithm
                .params()
                .iter()
                .any(|param| param.name == name && (param.default)() != *value)
        });
        Ok(Self {
            provider: config.strongest(&keys("provider", "default")),
            model: config.strongest(&keys("model", "model")),
            fallbacks: config
                .strongest(&keys("fallbacks", "fallbacks"))
                .unwrap_or_default(),
            values,
        })
    }
}

pub(crate) fn keys() -> Vec<Key> {
    [
        model::settings::keys(),
        strategy_keys(),
        budget_keys(),
        memory::keys(),
        check_keys(),
        tool::keys(),
        stream::keys(),
    ]
    .concat()
}

fn strategy_keys() -> Vec<Key> {
    let mut keys = Vec::new();
    for algorithm in Algorithm::ALL {
        let key = |field: &str, kind, help| {
            Key::new(format!("{}.{field}", algorithm.config_table()), kind, help)
        };
        let variable = |field: &str| format!("{}_{field}", algorithm.name()).to_uppercase();
        for param in algorithm.params() {
            let mut key = key(param.name, param.kind, param.help).access(param.untrusted);
            key.default = Some((param.default)()).filter(|default| !is_unset(default));
            key.example = param
                .example
                .and_then(|text| param.kind.coerce(&text.into()).ok());
            key.variables
                .extend(param.has_variable.then(|| variable(param.name)));
            keys.push(key);
        }
        for (field, kind, help) in [
            ("provider", Kind::Text, "Provider for this strategy"),
            ("model", Kind::Text, "Model for this strategy"),
            ("fallbacks", Kind::Names, "Fall-backs for this strategy"),
        ] {
            keys.push(key(field, kind, help).variable(variable(field)));
        }
    }
    keys
}

fn budget_keys() -> Vec<Key> {
    let examples = [json!(100), json!(200_000), json!(0.5), json!("10m")];
    let mut keys = Vec::new();
    for (param, example) in Options::named(&Options::BUDGET).zip(examples) {
        let key = Key::new(format!("budget.{}", param.name), param.kind, param.help);
        keys.push(key.example(example).access(param.untrusted));
    }
    keys
}

fn check_keys() -> Vec<Key> {
    vec![
        Key::new(
            "checks.*",
            Kind::Text,
            "A check command with a name, for --check and for MCP",
        )
        .example("./run-tests.sh"),
        Key::new(
            "reports.*",
            Kind::Text,
            "The JUnit file that the check of that name writes",
        )
        .example("build/junit.xml"),
        Key::new("check.timeout", Kind::Duration, "Time limit of one check")
            .default(120)
            .access(Access::WithinUsersCap),
        Key::new("check.sandbox", Kind::Switch, "Confine checks and scores").default(true),
        Key::new(
            "check.allow_write",
            Kind::Names,
            "More folders that checks and scores may write to",
        )
        .example(json!(["~/fixtures"])),
    ]
}
