//! Every setting that rtk has.

use super::job;
use crate::config::{Access, Key, Kind};

use crate::strategy::Algorithm;

pub(crate) fn all() -> Vec<Key> {
    [
        crate::model::settings::keys(),
        algorithms(),
        limits(),
        crate::tool::keys(),
        tools(),
    ]
    .concat()
}

fn algorithms() -> Vec<Key> {
    let mut keys = Vec::new();
    for algorithm in Algorithm::ALL {
        let variable = |ending: &str| format!("{}_{ending}", algorithm.name()).to_uppercase();
        for param in algorithm.params() {
            let key = Key::new(algorithm.config_key(param.name), param.kind, param.help);
            keys.push(match (param.default)() {
                _ if param.names_models() => key.variable(variable(param.name)),
                default => key.default(default).access(Access::Free),
            });
        }
        for (field, kind, help) in [
            ("provider", Kind::Text, "Provider for this strategy"),
            ("model", Kind::Text, "Model for this strategy"),
            ("fallbacks", Kind::Names, "Fall-backs for this strategy"),
        ] {
            keys.push(Key::new(algorithm.config_key(field), kind, help).variable(variable(field)));
        }
    }
    keys
}

fn limits() -> Vec<Key> {
    let examples = [
        ("max_calls", 100.into()),
        ("max_total_tokens", 200_000.into()),
        ("max_cost", 0.5.into()),
        ("timeout", serde_json::Value::from("10m")),
    ];
    let budgets = examples.into_iter().filter_map(|(name, example)| {
        let param = job::shared().iter().find(|param| param.name == name)?;
        Some(
            Key::new(format!("budget.{name}"), param.kind, param.help)
                .example(example)
                .access(Access::Narrow),
        )
    });
    let others = [
        Key::new(
            "memory.path",
            Kind::Text,
            "A separate database for lessons, or an old memory.json to import",
        )
        .example(""),
        Key::new(
            "memory.max_episodes",
            Kind::Whole(0, 10_000_000),
            "Most episodes kept; 0 keeps all",
        )
        .default(10_000),
        Key::new(
            "memory.ttl_days",
            Kind::Whole(0, 36_500),
            "Days that an episode is kept; 0 is for ever",
        )
        .default(0),
        Key::new(
            "memory.embedding_model",
            Kind::Text,
            "BERT-family model for recall by meaning: a hub repository, a folder, or none",
        )
        .default("sentence-transformers/all-MiniLM-L6-v2"),
        Key::new(
            "checks.*",
            Kind::Text,
            "A check command with a name, for --check and for MCP",
        )
        .example("./run-tests.sh"),
        Key::new("check.timeout", Kind::Duration, "Time limit of one check")
            .default(120)
            .access(Access::Free),
    ];
    budgets.chain(others).collect()
}

fn tools() -> Vec<Key> {
    vec![
        Key::new(
            "mcp.stream_mode",
            Kind::Choice(job::STREAM_MODES),
            "Unless none, MCP results come wrapped with the run's events",
        )
        .variable("REASONING_STREAM_MODE")
        .example("none")
        .access(Access::Free),
        Key::new("mcp.stream", Kind::Switch, "The same as stream_mode both")
            .variable("REASONING_STREAM")
            .access(Access::Free),
        Key::new(
            "mcp.stderr_stream",
            Kind::Switch,
            "Write each run's events to the server's stderr",
        )
        .variable("MCP_STDERR_STREAM")
        .default(false)
        .access(Access::Free),
    ]
}
