//! An attempt in one call with no tools, which gives corrected functions. A small model can write those, and cannot copy
//! an old text exactly or keep to a conversation with tools.

use super::{Assignment, Attempt, EXPLANATION_CHARS, Made, Proposer, objection};
use crate::agent::{Fault, Question, Received};
use crate::repo::{Basis, Edits};
use crate::run::{Flow, Prompt, Run, Spread};
use crate::{answer, text};

const NO_FUNCTION: &str = "it gives no function that a source file has";

struct RewriteFunctions<'a> {
    assignment: &'a Assignment<'a>,
    sources: &'a [String],
}

impl Question for RewriteFunctions<'_> {
    const KIND: &'static str = "rewrite_functions";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        let place = match self.sources {
            [only] => only,
            _ => "the source",
        };
        Prompt {
            role: "programmer".into(),
            is_repeated: true,
            notes: self.assignment.notes.into(),
            instruction: format!(
                "Say in one sentence what is wrong in {place}. Then give the corrected function whole, in one fenced block."
            ),
            size: 4096,
            may_repeat_input: true,
            ends_with_block: true,
            takes_handover: true,
            spread: Spread::for_attempt(self.assignment.number),
            ..Prompt::default()
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        Ok(received.prose()?.into())
    }
}

impl Proposer<'_> {
    pub(super) async fn ask_for_functions(
        &self,
        scope: &Run,
        assignment: &Assignment<'_>,
        attempt: &mut Attempt,
    ) -> Flow<Made> {
        let sources = &self.with_functions;
        let Some(reply) = scope
            .ask(
                "",
                &RewriteFunctions {
                    assignment,
                    sources,
                },
            )
            .await?
        else {
            return Ok(Made::Patches(Vec::new()));
        };
        if objection::marked_in(&reply).is_some() {
            return Ok(Made::Objection(reply));
        }
        let words = reply.split("```").next().unwrap_or_default().trim();
        attempt.explanation = text::clip(words, EXPLANATION_CHARS).into();
        let basis = Basis {
            lookups: &scope
                .look_up("sources", sources.iter().cloned().collect())
                .await?,
            shown: sources,
            parent: &self.footing.patch,
        };
        let mut blocks = answer::code_blocks(&reply).into_iter().rev();
        let edits = blocks.find_map(|code| Edits::of_functions(&code, words, &basis));
        let parent = Some(assignment.parent).filter(|parent| !parent.is_empty());
        Ok(Made::Patches(
            match edits.unwrap_or_else(|| Err(NO_FUNCTION.into())) {
                Ok(edits) => self.patches(scope, 1, &edits, parent).await?,
                Err(fault) => vec![Err(fault)],
            },
        ))
    }
}
