//! A request to reason, as a door or a program puts it.

use std::path::PathBuf;

use serde_json::Value;

use crate::run::Source;
use crate::strategy::{Algorithm, Param, Procedure, Values};

pub(crate) const STREAM_MODES: &[&str] = &["none", "tokens", "events", "both"];

pub(super) use self::options::Options;

mod options {
    use crate::config::Kind;
    use crate::strategy::params;
    use crate::strategy::verdict::{SEVERITIES, Severity};

    params! {
        /// Who does the thinking
        provider: Option<String> = None, Kind::Text;
        /// The provider's model
        model: Option<String> = None, Kind::Text;
        /// Providers to try next, in order
        fallback_providers: Option<Vec<String>> = None, Kind::Names;
        /// How hard the model thinks before it replies
        reasoning_effort: Option<crate::model::request::Effort> = None, Kind::Choice(<crate::model::request::Effort as strum::VariantNames>::VARIANTS);
        /// Output limit of each call
        max_tokens: Option<u32> = None, Kind::Whole(1, 200_000);
        /// Standing instructions for every call
        system: Option<String> = None, Kind::Text;
        /// Let the model use tools
        enable_tools: Option<bool> = None, Kind::Switch;
        /// Only these tools
        enabled_tools: Option<Vec<String>> = None, Kind::Names;
        /// A command, or a check named in the config, that reads an answer and exits 0 if it is right
        check: Option<String> = None, Kind::Text;
        /// Time limit of one check
        check_timeout: Option<f64> = None, Kind::Duration;
        /// End with pass or fail, and findings
        verdict: bool = false, Kind::Switch;
        /// The least severity of finding that fails the verdict
        fail_on: Option<Severity> = None, Kind::Choice(SEVERITIES);
        /// Exit 1 when the answer is unsettled
        strict: bool = false, Kind::Switch;
        /// Most requests, retries included
        max_calls: Option<u64> = None, Kind::Whole(1, 1_000_000);
        /// Most tokens, sent and received
        max_total_tokens: Option<u64> = None, Kind::Whole(1, 1_000_000_000_000);
        /// Most dollars
        max_cost: Option<f64> = None, Kind::Number(0.0, 1_000_000.0);
        /// Most time, such as 90s or 5m
        timeout: Option<crate::config::Seconds> = None, Kind::Duration;
    }

    pub(in crate::engine) type Options = Params;
}

/// The arguments that every strategy takes.
pub(crate) fn shared() -> &'static [Param] {
    options::PARAMS
}

/// A problem, and how to go about it.
#[derive(Clone, Debug, Default)]
pub struct Job {
    pub(crate) algorithm: Algorithm,
    pub(crate) problem: String,
    pub(crate) context: Vec<Source>,
    /// Shared arguments and the strategy's parameters, as they were given.
    pub(crate) arguments: Values,
    pub(crate) schema: Option<Value>,
    pub(crate) procedure: Option<Procedure>,
    /// The run that this one follows up.
    pub(crate) follows: Option<String>,
    pub(crate) unsaved: bool,
    pub(crate) replay: Option<PathBuf>,
    /// No fall-backs and no lessons, so that runs can be compared.
    pub(crate) isolated: bool,
    pub(crate) warnings: Vec<String>,
}

impl Job {
    /// A job with every setting at its configured default.
    pub fn new(algorithm: Algorithm, problem: impl Into<String>) -> Self {
        Self {
            algorithm,
            problem: problem.into(),
            ..Self::default()
        }
    }

    /// Sets an argument by its MCP name, such as `max_nodes`, `provider` or `check`. It is validated when the job runs.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.arguments.insert(name.into(), value.to_string().into());
        self
    }

    /// Adds a piece of context, such as a file's text.
    #[must_use]
    pub fn with_context(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.context.push(Source {
            name: name.into(),
            text: text.into(),
        });
        self
    }

    /// Keeps the run out of the store and the memory.
    #[must_use]
    pub fn unsaved(self) -> Self {
        Self {
            unsaved: true,
            ..self
        }
    }
}
