//! Asking who is wrong where a test fails, and the base cannot tell: it fails there too, or others fail only there.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::{Fault, Question, Received};
use crate::model::shape::Shape;
use crate::run::Prompt;
use crate::strategy::{SHOWN_ANSWER_CHARS, quoted};

pub(crate) struct Dispute {
    /// The file of tests.
    pub(crate) source: String,
    /// A line for each test that fails with the change.
    pub(crate) failures: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Arbitration {
    #[schemars(length(max = 1000))]
    reason: String,
    pub(super) at_fault: Party,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Party {
    Tests,
    Code,
    Unsure,
}

impl Question for Dispute {
    const KIND: &'static str = "settle_dispute";
    type Reply = Arbitration;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "tester".into(),
            notes: format!(
                "Tests that nobody has checked:\n{}\nThese fail:\n{}\n",
                quoted(&self.source, SHOWN_ANSWER_CHARS),
                quoted(&self.failures.join("\n"), SHOWN_ANSWER_CHARS)
            ),
            instruction: "For each failing test, work out briefly which result is right by the code's documentation and \
                purpose. Blame \"tests\" if every one of them expects a wrong result or misuses the code, and \"code\" if \
                the code gives a wrong result for any. Say \"unsure\" if that depends on what is not shown."
                .into(),
            size: 1024,
            is_dispensable: true,
            ..Prompt::default()
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        received.json()
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::of::<Self::Reply>())
    }
}
