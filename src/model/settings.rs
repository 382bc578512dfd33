//! The settings about providers: their keys in the config, and their values as types.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use strum::VariantNames;

use super::catalog::{OWN_SERVER_WIRES, ROWS};
use super::request::Effort;
use super::{ProviderName, headers};
use crate::config::{Access, Config, Environment, Key, Kind, Seconds};
use crate::pattern::{Pattern, pattern};
use crate::{Result, secrets};

pub(crate) const TEMPERATURE: Kind = Kind::Number(0.0, 2.0);
const PRICE: Kind = Kind::Number(0.0, 100_000.0);
const CONCURRENCY: Kind = Kind::Whole(-1, 1024);
/// Variables that hold a key, though not a provider's.
const OTHER_KEY_VARIABLES: [&str; 2] = ["HF_TOKEN", "MCP_AUTH_TOKEN"];

pub(crate) struct Settings {
    pub(crate) general: General,
    pub(super) limits: RateLimiting,
    pub(super) timeouts: BTreeMap<String, Seconds>,
    pub(super) by_name: BTreeMap<String, OfProvider>,
    pub(super) aliases: BTreeMap<String, String>,
    pub(super) env: Environment,
}

/// The default provider, model and fall-backs are not here, since each strategy may have its own.
#[derive(Deserialize)]
pub(crate) struct General {
    /// The address of whichever provider a run starts with.
    pub(super) base_url: Option<String>,
    pub(super) auto_fallback: Option<bool>,
    pub(super) pool: Option<String>,
    pub(crate) reasoning_effort: Option<Effort>,
    pub(crate) temperature: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct RateLimiting {
    pub(super) max_concurrent: Option<i64>,
    pub(super) max_tokens_cap: Option<u32>,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct OfProvider {
    pub(super) base_url: Option<String>,
    pub(super) wire: Option<String>,
    pub(super) command: Option<String>,
    /// The folder of the file that names the command.
    #[serde(skip)]
    pub(super) command_folder: PathBuf,
    pub(super) model: Option<String>,
    pub(super) api_key_env: Option<String>,
    pub(super) api_key_command: Option<String>,
    #[serde(default)]
    pub(super) headers: BTreeMap<String, String>,
    pub(super) max_concurrent: Option<i64>,
    pub(super) native_tools: Option<bool>,
    pub(super) context_tokens: Option<u64>,
    pub(super) input_price: Option<f64>,
    pub(super) cached_input_price: Option<f64>,
    pub(super) output_price: Option<f64>,
}

impl Settings {
    /// It also has every key in the environment hidden from now on, whether or not its provider is used.
    pub(crate) fn read(config: &Config) -> Result<Self> {
        let mut by_name = BTreeMap::new();
        for (name, value) in config.section::<BTreeMap<String, Value>>("providers")? {
            if value.is_object() {
                let table = format!("providers.{name}");
                let mut own: OfProvider = config.section(&table)?;
                own.command_folder = config.base_of(&format!("{table}.command")).to_owned();
                own.command
                    .iter()
                    .for_each(|command| secrets::protect_command(command));
                by_name.insert(name, own);
            }
        }
        let settings = Self {
            general: config.section("providers")?,
            limits: config.section("rate_limiting")?,
            timeouts: config.section("timeouts")?,
            by_name,
            aliases: config.section("aliases")?,
            env: config.env.clone(),
        };
        for variable in settings.key_variables() {
            if let Some(key) = config.env.get(variable) {
                secrets::protect(key);
            }
        }
        settings.protect_written_keys();
        Ok(settings)
    }

    /// Those in a header or in an address's query.
    fn protect_written_keys(&self) {
        let own = self.by_name.values();
        let addresses = own
            .clone()
            .flat_map(|own| &own.base_url)
            .chain(&self.general.base_url);
        let queries = addresses.filter_map(|address| Some(address.split_once('?')?.1));
        let parameters = queries
            .flat_map(|query| query.split('&'))
            .filter_map(|pair| pair.split_once('='));
        let headers = own
            .flat_map(|own| &own.headers)
            .map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in parameters.chain(headers) {
            if holds_secret(name) && !value.contains('$') {
                secrets::protect(value.trim_start_matches("Bearer "));
            }
        }
    }

    /// Every variable that may hold a provider's key.
    pub(crate) fn key_variables(&self) -> impl Iterator<Item = &str> {
        let known = ROWS
            .iter()
            .flat_map(|row| row.key_variables)
            .chain(&OTHER_KEY_VARIABLES);
        known
            .map(|name| -> &str { name })
            .chain(self.variables_beside(holds_secret))
    }

    /// Those that a provider's settings refer to.
    pub(crate) fn named_variables(&self) -> impl Iterator<Item = &str> {
        self.variables_beside(|_| true)
    }

    /// Each provider's `api_key_env`, and the variables in those of its headers whose name `counts`.
    fn variables_beside(&self, counts: fn(&str) -> bool) -> impl Iterator<Item = &str> {
        self.by_name.values().flat_map(move |own| {
            let in_headers = own.headers.iter().filter(move |(name, _)| counts(name));
            in_headers
                .flat_map(|(_, value)| headers::variables_in(value))
                .chain(own.api_key_env.as_deref())
        })
    }

    pub(super) fn of(&self, name: &ProviderName) -> OfProvider {
        self.by_name.get(name.as_str()).cloned().unwrap_or_default()
    }
}

/// Going by the name of a header or a parameter. A team's name, say, may well stand in an answer, and must not be hidden.
fn holds_secret(name: &str) -> bool {
    static SECRET_WORD: Pattern = pattern!(
        r"(?i)(?:^|[^a-z])(?:(?:api|access|auth)?(?:key|token)|secret|auth|authorization|password|sig|signature|code|cookie)(?:$|[^a-z])"
    );
    SECRET_WORD.is_match(name)
}

pub(crate) fn keys() -> Vec<Key> {
    let key = |name: &str, kind, help| Key::new(format!("providers.{name}"), kind, help);
    let mut keys = vec![
        key("default", Kind::Text, "Provider to use; unset, one whose address you have set, or else the first with a key")
            .variable("LLM_PROVIDER")
            .example("openai"),
        key("model", Kind::Text, "Its model; never applied to a fall-back").variable("LLM_MODEL").example("gpt-6-luna"),
        key("base_url", Kind::Text, "Its address; never applied to a fall-back")
            .variable("LLM_BASE_URL")
            .example("http://localhost:8000/v1"),
        key("fallbacks", Kind::Names, "Providers to try next, in order").variable("LLM_FALLBACKS").example(["groq"]),
        key(
            "auto_fallback",
            Kind::Switch,
            "Whether any provider with a key may stand in last; unset, only when rtk chose a vendor's own address",
        )
        .example(false),
        key("reasoning_effort", Kind::Choice(Effort::VARIANTS), "How hard a model thinks before it replies").example("low"),
        key("temperature", TEMPERATURE, "Temperature of every call; unset, each kind of question has its own").example(0.7),
        key("pool", Kind::Text, "A folder that keeps each reply, and gives it again for the same request and seed")
            .variable("LLM_POOL")
            .example("pool"),
    ];
    for row in ROWS.iter().filter(|row| row.hosting.has_address()) {
        let address = key(
            &format!("{}.base_url", row.name),
            Kind::Text,
            "This provider's address",
        );
        keys.push(address.variables(row.url_variables.iter().copied()));
        let timeout = Key::new(
            format!("timeouts.{}", row.name),
            Kind::Duration,
            "This provider's time-out",
        );
        keys.push(
            timeout
                .variable(format!("{}_TIMEOUT", row.name.to_uppercase()))
                .access(Access::WithinUsersCap),
        );
    }
    keys.extend([
        key("zai.model", Kind::Text, "This provider's model").variable("GLM_MODEL"),
        key("azure.model", Kind::Text, "This provider's deployment").variables(["AZURE_OPENAI_DEPLOYMENT", "AZURE_OPENAI_DEPLOYMENT_NAME"]),
        key("*.base_url", Kind::Text, "Address of a built-in provider, or of your own server")
            .example("http://localhost:8000/v1"),
        key("*.wire", Kind::Choice(&OWN_SERVER_WIRES), "Protocol of your own server; unset, chat").example("chat"),
        key("*.command", Kind::Text, "Instead of an address, a program that reads the prompt and prints the reply")
            .example("my-agent --print"),
        key("*.model", Kind::Text, "Its default model").example("my-model"),
        key("*.api_key_env", Kind::Text, "Variable that holds its key").example("MY_API_KEY"),
        key("*.api_key_command", Kind::Text, "Command that prints its key").example("pass show my-key"),
        key("*.headers.*", Kind::Text, "A header for its requests; ${NAME} stands for that variable").example("${MY_TEAM}"),
        key("*.max_concurrent", CONCURRENCY, "Its most requests at once").example(4),
        key("*.context_tokens", Kind::Whole(256, 10_000_000), "Its model's window, which parts are made to fit and Ollama is set to; unset, it is learned")
            .example(16_384),
        key("*.native_tools", Kind::Switch, "Off, tools are described in the prompt, for a server that ignores `tools`").example(false),
        key("*.input_price", PRICE, "Dollars for a million input tokens").example(0.1),
        key("*.cached_input_price", PRICE, "Dollars for a million cached input tokens").example(0.01),
        key("*.output_price", PRICE, "Dollars for a million output tokens").example(0.5),
        Key::new("aliases.*", Kind::Text, "A short name for PROVIDER:MODEL, wherever a model is named")
            .example("anthropic:claude-haiku-5-5"),
        Key::new(
            "timeouts.*",
            Kind::Duration,
            "How long a provider may make no progress; unset, 120 s (300 s for Ollama and commands)",
        )
        .example(120)
        .access(Access::WithinUsersCap),
        Key::new(
            "rate_limiting.max_concurrent",
            CONCURRENCY,
            "Most requests at once to one provider; unset, 8 (2 for a local server); 0 is no limit",
        )
        .variable("LLM_MAX_CONCURRENT")
        .example(8)
        .access(Access::WithinUsersCap),
        Key::new("rate_limiting.max_tokens_cap", Kind::Whole(1, 200_000), "Most output tokens in one request")
            .variable("LLM_MAX_TOKENS_CAP")
            .example(8192)
            .access(Access::WithinUsersCap),
    ]);
    keys
}

#[cfg(test)]
mod tests {
    use super::holds_secret;

    #[test]
    fn a_secret_is_known_by_a_whole_word_of_its_name() {
        for name in [
            "Authorization",
            "x-portkey-api-key",
            "apiKey",
            "access_token",
            "Helicone-Auth",
        ] {
            assert!(holds_secret(name), "{name}");
        }
        for name in ["x-portkey-provider", "X-Author", "design"] {
            assert!(!holds_secret(name), "{name}");
        }
    }
}
