//! The arguments that every task takes.

use strum::VariantNames;

use crate::config::{Kind, Seconds};
use crate::model::ModelChoice;
use crate::model::request::Effort;
use crate::model::settings::TEMPERATURE;
use crate::run::Budget;
use crate::strategy::{Param, Parameters, Values, parameters};
use crate::task::verdict::{Gate, Severity};

parameters! {
    struct Options {
        /// The provider to ask
        provider: Option<String> = None, Kind::Text, mcp: DescribedAs("See list_providers; host: you answer");
        /// A model, PROVIDER:MODEL or an alias
        model: Option<String> = None, Kind::Text, mcp: DescribedAs("Or provider:model");
        /// Providers to try next, in order
        fallback_providers: Option<Vec<String>> = None, Kind::Names, mcp: Described;
        /// Stronger models, as PROVIDER:MODEL, to go on with while the run would end unsettled
        escalate: Vec<ModelChoice> = Vec::new(), Kind::Names, mcp: DescribedAs("provider:model, if unsettled");
        /// How hard the model thinks before it replies
        reasoning_effort: Option<Effort> = None, Kind::Choice(Effort::VARIANTS), mcp: Unlisted;
        /// Temperature of every call, from 0 to 2
        temperature: Option<f64> = None, TEMPERATURE, mcp: Unlisted;
        /// Output limit of each call
        max_tokens: Option<u32> = None, Kind::Whole(1, 200_000), mcp: Unlisted;
        /// Standing instructions for every call; @FILE reads them
        system: Option<String> = None, Kind::Text, mcp: Unlisted, value_name: Some("TEXT");
        /// Read context that is too long for the model in parts
        split: bool = false, Kind::Switch, mcp: Unlisted;
        /// Let the model use tools
        enable_tools: Option<bool> = None, Kind::Switch, mcp: Described;
        /// Only these tools
        enabled_tools: Option<Vec<String>> = None, Kind::Names, mcp: Described;
        /// A command that reads an answer and exits 0 if it is right; or a check named in the config
        check: Option<String> = None, Kind::Text, mcp: Described, value_name: Some("COMMAND");
        /// Time limit of one check
        check_timeout: Option<Seconds> = None, Kind::Duration, mcp: Unlisted;
        /// The JUnit file that the check writes, or a folder of them
        report: Option<String> = None, Kind::Text, mcp: Withheld, value_name: Some("FILE");
        /// End with pass or fail, and findings
        verdict: bool = false, Kind::Switch, mcp: DescribedAs("Add pass or fail");
        /// The least severity of finding that fails the verdict
        fail_on: Option<Severity> = None, Kind::Choice(Severity::VARIANTS), mcp: Unlisted;
        /// Exit 1 when the answer is unsettled
        strict: bool = false, Kind::Switch, mcp: Unlisted;
        /// Most requests, retries included
        max_calls: Option<u64> = None, Kind::Whole(1, 1_000_000), untrusted: Narrow, mcp: Described;
        /// Most tokens, sent and received
        max_total_tokens: Option<u64> = None, Kind::Whole(1, 1_000_000_000_000), untrusted: Narrow, mcp: Unlisted;
        /// Most dollars
        max_cost: Option<f64> = None, Kind::Number(0.0, 1_000_000.0), untrusted: Narrow, mcp: DescribedAs("Dollars");
        /// Most time, such as 90s or 5m
        timeout: Option<Seconds> = None, Kind::Duration, untrusted: Narrow, mcp: Unlisted;
    }
}

parameters! {
    struct Continuation {
        /// For an unsettled or stopped fix or improve: make this many more attempts
        max_attempts: Option<usize> = None, Kind::Whole(1, 100), mcp: DescribedAs("More for a fix or improve");
    }
}

impl Options {
    pub(crate) const OF_GATE: [&str; 3] = ["verdict", "fail_on", "strict"];

    pub(crate) const BUDGET: [&str; 4] = ["max_calls", "max_total_tokens", "max_cost", "timeout"];

    /// The parameters with these names, in the table's order.
    pub(crate) fn named(names: &[&str]) -> impl Iterator<Item = &'static Param> {
        Self::PARAMS
            .iter()
            .filter(|param| names.contains(&param.name))
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget {
            max_calls: self.max_calls,
            max_total_tokens: self.max_total_tokens,
            max_cost: self.max_cost,
            timeout: self.timeout,
        }
    }

    pub(crate) fn asks_for_tools(&self) -> bool {
        let names_some = self
            .enabled_tools
            .as_ref()
            .is_some_and(|named| !named.is_empty());
        self.enable_tools == Some(true) || names_some
    }

    /// Whether these arguments have the run pass or fail its input, of which none may then go unread.
    pub(crate) fn ask_for_verdict(given: &Values) -> bool {
        let mut values = ["verdict", "fail_on"]
            .iter()
            .filter_map(|name| given.get(*name));
        values.any(|value| !value.is_null() && *value != false)
    }

    pub(crate) fn gate(&self) -> Option<Gate> {
        (self.verdict || self.fail_on.is_some()).then_some(Gate {
            fail_on: self.fail_on,
        })
    }
}
