//! What a fix has to show besides its patch.

use serde::{Deserialize, Serialize};

use crate::strategy::cards::{Cards, ToCards};
use crate::task::patching::Attempts;
use crate::task::proof::Proof;
use crate::text;

const NAMED_TESTS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Repair {
    #[serde(flatten)]
    pub(crate) record: Attempts,
    /// Of the patch that is given.
    #[serde(flatten)]
    pub(super) proof: Option<Proof>,
    /// Of the tests that prove it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) test_written_by: Option<Author>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Author {
    /// The test was there before.
    User,
    Model,
    Worker,
    Review,
}

impl Repair {
    pub(super) fn remarks(&self) -> Vec<String> {
        let Some(proof) = &self.proof else {
            return self.record.remarks();
        };
        let mut remarks = vec![proof.tests.tally()];
        let author = match self.test_written_by {
            None | Some(Author::User) => None,
            Some(Author::Model) => Some("the model"),
            Some(Author::Worker) => Some("your worker"),
            Some(Author::Review) => Some("the review's model"),
        };
        let tests = text::some_of(
            &Vec::from_iter(proof.tests.proving.iter().cloned()),
            NAMED_TESTS,
        );
        remarks.extend(author.map(|author| {
            format!("{author} wrote the test, so see that it asks for what you want: {tests}")
        }));
        remarks.extend(proof.objections());
        remarks.extend(proof.caveat().map(String::from));
        remarks
    }
}

impl ToCards for Repair {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards {
            facts: self
                .remarks()
                .into_iter()
                .map(|remark| ("note", remark))
                .collect(),
            ..self.record.to_cards()
        }
    }
}
