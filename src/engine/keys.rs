//! Every setting that rtk has.

use super::job;
use crate::config::{Access, Key, Kind};
use crate::model::catalog::{LOCAL, ROWS};
use crate::strategy::Algorithm;

const PRICE: Kind = Kind::Number(0.0, 100_000.0);
const CONCURRENCY: Kind = Kind::Whole(-1, 1024);

pub(crate) fn all() -> Vec<Key> {
    [
        providers(),
        algorithms(),
        limits(),
        crate::tool::keys(),
        tools(),
    ]
    .concat()
}

fn providers() -> Vec<Key> {
    let key = |name: &str, kind, help| Key::new(format!("providers.{name}"), kind, help);
    let mut keys = vec![
        key("default", Kind::Text, "Provider to use; unset, the first with a key")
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
            "Whether any provider with a key may stand in last; unset, only for a hosted provider that rtk chose",
        )
        .example(false),
        key("reasoning_effort", Kind::Choice(job::EFFORTS), "How hard a model thinks before it replies").example("low"),
    ];
    for row in ROWS.iter().filter(|row| row.name != LOCAL) {
        let address = key(
            &format!("{}.base_url", row.name),
            Kind::Text,
            "This provider's address",
        );
        keys.push(
            row.url_variables
                .iter()
                .copied()
                .fold(address, Key::variable),
        );
        let timeout = Key::new(
            format!("timeouts.{}", row.name),
            Kind::Duration,
            "This provider's time-out",
        );
        keys.push(timeout.variable(format!("{}_TIMEOUT", row.name.to_uppercase())));
    }
    keys.extend([
        key("zai.model", Kind::Text, "This provider's model").variable("GLM_MODEL"),
        key("*.base_url", Kind::Text, "Address of a built-in provider, or of your own server")
            .example("http://localhost:8000/v1"),
        key("*.wire", Kind::Choice(&["chat", "anthropic", "ollama"]), "Protocol of your own server; unset, chat")
            .example("chat"),
        key("*.command", Kind::Text, "Instead of an address, a program that reads the prompt and prints the reply")
            .example("my-agent --print"),
        key("*.model", Kind::Text, "Its default model").example("my-model"),
        key("*.api_key_env", Kind::Text, "Variable that holds its key").example("MY_API_KEY"),
        key("*.api_key_command", Kind::Text, "Command that prints its key").example("pass show my-key"),
        key("*.max_concurrent", CONCURRENCY, "Its most requests at once").example(4),
        key("*.context_tokens", Kind::Whole(256, 10_000_000), "Ollama's context size; unset, enough for the prompt")
            .example(16_384),
        key("*.input_price", PRICE, "Dollars for a million input tokens").example(0.1),
        key("*.cached_input_price", PRICE, "Dollars for a million cached input tokens").example(0.01),
        key("*.output_price", PRICE, "Dollars for a million output tokens").example(0.5),
        Key::new(
            "timeouts.*",
            Kind::Duration,
            "How long a provider may make no progress; unset, 120 s (300 s for Ollama and commands)",
        )
        .example(120)
        .access(Access::Free),
    ]);
    keys.iter_mut()
        .filter(|key| key.name.starts_with("timeouts."))
        .for_each(|key| key.access = Access::Free);
    keys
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
            "rate_limiting.max_concurrent",
            CONCURRENCY,
            "Most requests at once to one provider; unset, 8 (2 for a local server); 0 is no limit",
        )
        .variable("LLM_MAX_CONCURRENT")
        .example(8)
        .access(Access::Free),
        Key::new(
            "rate_limiting.max_tokens_cap",
            Kind::Whole(1, 200_000),
            "Most output tokens in one request",
        )
        .variable("LLM_MAX_TOKENS_CAP")
        .default(8192)
        .access(Access::Free),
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
