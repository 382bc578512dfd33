//! The providers that rtk knows, as data. A new OpenAI-compatible one is one more row.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::request::{Effort, Tokens};

pub(crate) const OLLAMA: &str = "ollama";
/// The provider through which a server is reached when only its address is given.
pub(super) const COMPATIBLE_PROVIDER: &str = "openai";

/// Who runs the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hosting {
    /// A hosted service, spoken to in its own way.
    Vendor,
    /// A server or a gateway that the user has set up.
    OwnServer,
    Ollama,
    /// A command of the user's.
    Program,
    Embedded,
}

impl Hosting {
    pub(super) fn has_address(self) -> bool {
        !matches!(self, Self::Program | Self::Embedded)
    }
}

/// The protocol in which a provider is spoken to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum WireKind {
    ChatCompletions,
    Responses,
    Messages,
    Ollama,
    Command,
    Embedded,
}

/// Ways to ask for JSON, strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    #[default]
    Schema,
    /// The schema without its bounds.
    PortableSchema,
    JsonMode,
    PromptOnly,
}

/// Whose own fields and rules hold on the chat wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    Common,
    OpenAi,
    OpenRouter,
    Gemini,
    DeepSeek,
    Zai,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Price {
    pub(crate) input: f64,
    pub(crate) cached: f64,
    pub(crate) output: f64,
}

impl Price {
    pub(crate) const FREE: Self = price(0.0, 0.0, 0.0);
    /// What the providers that charge for a cache write add to the input price.
    pub(crate) const CACHE_WRITE: f64 = 1.25;

    pub(crate) fn of(self, tokens: Tokens) -> f64 {
        let fresh = tokens
            .prompt
            .saturating_sub(tokens.cache_read)
            .saturating_sub(tokens.cache_write);
        let input = (fresh as f64 + tokens.cache_write as f64 * Self::CACHE_WRITE) * self.input;
        (input + tokens.cache_read as f64 * self.cached + tokens.completion as f64 * self.output)
            / 1e6
    }
}

const fn price(input: f64, cached: f64, output: f64) -> Price {
    Price {
        input,
        cached,
        output,
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) hosting: Hosting,
    pub(super) wire: WireKind,
    /// How long it may make no progress, unless the user says otherwise.
    pub(super) timeout: Duration,
    pub(crate) key_variables: &'static [&'static str],
    pub(crate) url_variables: &'static [&'static str],
    pub(crate) base_url: &'static str,
    /// What the vendor's own SDK appends to an address that lacks it.
    pub(crate) url_suffix: &'static str,
    /// The first is the default. With none, the server is asked what it has.
    pub(crate) models: &'static [(&'static str, Price)],
    pub(crate) limit_field: &'static str,
    pub(crate) takes_temperature: bool,
    pub(super) dialect: Dialect,
    /// Sent when the user names none. Strategies do their thinking in the open, so it is low.
    pub(crate) default_effort: Option<Effort>,
    pub(crate) format: Format,
    pub(crate) streams_json: bool,
}

/// Any server that speaks chat completions. It is sent nothing that only one vendor understands.
pub(crate) const COMPATIBLE: Row = Row {
    name: "",
    aliases: &[],
    hosting: Hosting::OwnServer,
    wire: WireKind::ChatCompletions,
    timeout: Duration::from_secs(120),
    key_variables: &[],
    url_variables: &[],
    base_url: "",
    url_suffix: "",
    models: &[],
    limit_field: "max_tokens",
    takes_temperature: true,
    dialect: Dialect::Common,
    default_effort: None,
    format: Format::Schema,
    streams_json: true,
};

const HOSTED: Row = Row {
    hosting: Hosting::Vendor,
    default_effort: Some(Effort::Low),
    format: Format::PortableSchema,
    ..COMPATIBLE
};

/// A model may have to be loaded first, and a program says nothing until it ends.
const SLOW_START: Duration = Duration::from_secs(300);

pub(super) const PROGRAM: Row = Row {
    hosting: Hosting::Program,
    wire: WireKind::Command,
    timeout: SLOW_START,
    ..COMPATIBLE
};

const ANY_OLLAMA: Row = Row {
    hosting: Hosting::Ollama,
    wire: WireKind::Ollama,
    timeout: SLOW_START,
    default_effort: Some(Effort::None),
    ..COMPATIBLE
};

/// What a server of the user's can speak, by the name in `providers.NAME.wire`.
pub(super) const OWN_SERVER_WIRES: [&str; 4] = ["chat", "responses", "anthropic", OLLAMA];

pub(super) fn own_server(wire: Option<&str>) -> Row {
    match wire {
        Some("responses") => Row {
            wire: WireKind::Responses,
            ..COMPATIBLE
        },
        Some("anthropic") => Row {
            wire: WireKind::Messages,
            url_suffix: "/v1",
            format: Format::PortableSchema,
            ..COMPATIBLE
        },
        Some(OLLAMA) => ANY_OLLAMA,
        _ => COMPATIBLE,
    }
}

/// In the order in which keys are looked for. Models and prices are those of December 2026.
pub(crate) const ROWS: &[Row] = &[
    Row {
        name: "zai",
        aliases: &["glm", "zhipu"],
        key_variables: &["ZAI_API_KEY", "GLM_API_KEY"],
        url_variables: &["ZAI_BASE_URL", "ZAI_API_BASE"],
        base_url: "https://api.z.ai/api/paas/v4",
        models: &[
            ("glm-5.3-flash", price(0.15, 0.03, 0.50)),
            ("glm-4.7", price(0.60, 0.11, 2.20)),
            ("glm-4.7-flash", Price::FREE),
        ],
        dialect: Dialect::Zai,
        // Its JSON mode drops the word "json" from the reply.
        format: Format::PromptOnly,
        ..HOSTED
    },
    Row {
        name: "groq",
        key_variables: &["GROQ_API_KEY"],
        url_variables: &["GROQ_BASE_URL"],
        base_url: "https://api.groq.com/openai/v1",
        url_suffix: "/openai/v1",
        models: &[
            ("openai/gpt-oss-20b", price(0.17, 0.09, 0.36)),
            ("openai/gpt-oss-120b", price(0.33, 0.165, 0.71)),
        ],
        limit_field: "max_completion_tokens",
        streams_json: false,
        ..HOSTED
    },
    Row {
        name: "deepseek",
        key_variables: &["DEEPSEEK_API_KEY"],
        url_variables: &["DEEPSEEK_BASE_URL", "DEEPSEEK_API_BASE"],
        base_url: "https://api.deepseek.com",
        models: &[("deepseek-flash", price(0.30, 0.006, 1.20))],
        dialect: Dialect::DeepSeek,
        format: Format::JsonMode,
        ..HOSTED
    },
    Row {
        name: "openrouter",
        key_variables: &["OPENROUTER_API_KEY"],
        url_variables: &["OPENROUTER_BASE_URL", "OPENROUTER_API_BASE"],
        base_url: "https://openrouter.ai/api/v1",
        models: &[("openai/gpt-6-luna", price(0.10, 0.01, 0.50))],
        // With `require_parameters`, a temperature would rule out the hosts of reasoning models.
        takes_temperature: false,
        dialect: Dialect::OpenRouter,
        ..HOSTED
    },
    Row {
        name: "together",
        key_variables: &["TOGETHER_API_KEY"],
        url_variables: &["TOGETHER_BASE_URL"],
        base_url: "https://api.together.ai/v1",
        url_suffix: "/v1",
        models: &[("zai-org/GLM-5.3-Flash", price(0.15, 0.03, 0.50))],
        ..HOSTED
    },
    Row {
        name: "anthropic",
        wire: WireKind::Messages,
        key_variables: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
        url_variables: &["ANTHROPIC_BASE_URL"],
        base_url: "https://api.anthropic.com/v1",
        url_suffix: "/v1",
        models: &[
            ("claude-haiku-5-5", price(0.10, 0.01, 0.50)),
            ("claude-haiku-4-5", price(1.0, 0.10, 5.0)),
        ],
        takes_temperature: false,
        ..HOSTED
    },
    Row {
        name: "openai",
        key_variables: &["OPENAI_API_KEY"],
        url_variables: &["OPENAI_BASE_URL", "OPENAI_API_BASE"],
        base_url: "https://api.openai.com/v1",
        models: &[("gpt-6-luna", price(0.10, 0.01, 0.50))],
        limit_field: "max_completion_tokens",
        takes_temperature: false,
        dialect: Dialect::OpenAi,
        ..HOSTED
    },
    Row {
        name: "gemini",
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        dialect: Dialect::Gemini,
        url_variables: &["GEMINI_BASE_URL"],
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        models: &[
            ("gemini-3.5-flash-lite", price(0.30, 0.03, 2.50)),
            ("gemini-3.1-flash-lite", price(0.25, 0.025, 1.50)),
        ],
        takes_temperature: false,
        ..HOSTED
    },
    Row {
        name: super::azure::PROVIDER,
        key_variables: &["AZURE_OPENAI_API_KEY"],
        url_variables: &["AZURE_OPENAI_ENDPOINT"],
        dialect: Dialect::OpenAi,
        limit_field: "max_completion_tokens",
        takes_temperature: false,
        ..HOSTED
    },
    Row {
        name: OLLAMA,
        key_variables: &["OLLAMA_API_KEY"],
        url_variables: &["OLLAMA_HOST"],
        base_url: "http://127.0.0.1:11434",
        ..ANY_OLLAMA
    },
    Row {
        name: "local",
        hosting: Hosting::Embedded,
        wire: WireKind::Embedded,
        models: &[(crate::hub::DEFAULT_MODEL, Price::FREE)],
        ..COMPATIBLE
    },
];

pub(crate) fn row(name: &str) -> Option<&'static Row> {
    ROWS.iter()
        .find(|row| row.name == name || row.aliases.contains(&name))
}

/// A model, the length in tokens from which its prompts cost more, and how many times as much input and output then cost.
const LONG_PROMPT_SURCHARGES: [(&str, u64, f64, f64); 2] = [
    ("claude-haiku-5-5", 100_000, 5.0, 5.0),
    ("gpt-6-luna", 272_000, 2.0, 1.5),
];

impl Row {
    pub(super) fn listed_price(&self, model: &str, prompt_tokens: u64) -> Option<Price> {
        let (_, usual) = self.models.iter().find(|(name, _)| *name == model)?;
        let mut surcharges = LONG_PROMPT_SURCHARGES.into_iter();
        let surcharge =
            surcharges.find(|(name, from, ..)| model.ends_with(name) && prompt_tokens > *from);
        let (.., input, output) = surcharge.unwrap_or(("", 0, 1.0, 1.0));
        Some(price(
            usual.input * input,
            usual.cached * input,
            usual.output * output,
        ))
    }

    /// Whether `address` is this provider's own. A vendor has regional hosts under its usual one, but on a shared
    /// host such as loopback only the port tells one program from another.
    pub(super) fn is_own_address(&self, address: &str) -> bool {
        if self.hosting != Hosting::Vendor {
            return address == self.base_url;
        }
        let host = |address: &str| Some(Url::parse(address).ok()?.host_str()?.to_owned());
        match (host(address), host(self.base_url)) {
            (Some(given), Some(own)) => given == own || given.ends_with(&format!(".{own}")),
            _ => false,
        }
    }
}
