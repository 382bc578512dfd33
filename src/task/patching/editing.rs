//! One attempt's conversation with a model.

use std::sync::atomic::Ordering;

use super::question::ProposeEdits;
use super::{Assignment, Attempt, EXPLANATION_CHARS, Made, Proposer, objection, secrecy};
use crate::agent::{Conversation, Tools};
use crate::repo::{Basis, Edits, Patch};
use crate::run::{Flow, Run};
use crate::text;
use crate::tool::Workbench;

/// How often a model may hear back about its edits in one attempt.
const MOST_TURNS: usize = 30;

impl Proposer<'_> {
    /// Edits that are refused are sent back once, in the same conversation, so the model keeps what it has read. A model
    /// that twice gives none has stopped.
    pub(super) async fn ask_model(
        &self,
        scope: &Run,
        assignment: &Assignment<'_>,
        must_be_brief: bool,
        attempt: &mut Attempt,
    ) -> Flow<Made> {
        let question = ProposeEdits {
            assignment,
            remit: self.ground.remit,
            must_be_brief,
            has_edits: false.into(),
        };
        let mut tools = Tools::new(scope, self.ground.max_tool_calls).at(Workbench {
            patch: self.footing.patch.clone(),
            check_output: (assignment.long_output)
                .unwrap_or(self.footing.trial.whole_output())
                .into(),
        });
        let mut conversation = Conversation::new(scope, "", &question, &tools);
        let mut parent = Some(assignment.parent).filter(|parent| !parent.is_empty());
        if let Some(parent) = parent.filter(|_| assignment.shows_parent) {
            tools.show(parent);
        }
        let (mut taken, mut made, mut may_mend) =
            (Edits::default(), Made::Patches(Vec::new()), true);
        let mut words_alone: Option<String> = None;
        for turn in 1..=MOST_TURNS {
            let Some(reply) = conversation.reply(&mut tools).await? else {
                break;
            };
            if parent.take_if(|_| reply.starts_afresh()).is_some() && taken.is_empty() {
                tools.show(&self.footing.patch);
            }
            if attempt.explanation.is_empty() {
                attempt.explanation = text::clip(&reply.explanation, EXPLANATION_CHARS).into();
            }
            let has_no_edit = taken.is_empty() && reply.edits.as_ref().is_ok_and(Edits::is_empty);
            if objection::marked_in(&reply.words).is_some()
                || (has_no_edit && words_alone.is_some())
            {
                let earlier = words_alone.filter(|earlier| *earlier != reply.words);
                made = Made::Objection(itertools::join(
                    earlier.into_iter().chain([reply.words]),
                    "\n\n",
                ));
                break;
            }
            if has_no_edit {
                words_alone = Some(reply.words);
                conversation.say(objection::EDIT_OR_STOP, true);
                continue;
            }
            let edits = reply.edits.map(|edits| taken.clone().followed_by(edits));
            let patches = match &edits {
                Ok(edits) => self.patches(scope, turn, edits, parent).await?,
                Err(fault) => vec![Err(fault.clone())],
            };
            let mut allowed = (patches.iter().flatten())
                .filter(|patch| self.ground.violated_by(patch).is_empty());
            let allowed = match assignment.shows_parent {
                true => allowed.next_back(),
                false => allowed.next(),
            };
            let goes_on = match (edits, allowed, patches.last()) {
                (Ok(edits), Some(patch), _)
                    if reply.awaits_result || conversation.has_waiting_calls() =>
                {
                    tools.show(patch);
                    (taken, may_mend) = (edits, true);
                    question.has_edits.store(true, Ordering::Relaxed);
                    conversation.say(
                        "Edited. Make any further edits, or say that you are done.",
                        false,
                    );
                    true
                }
                (.., Some(Err(fault))) if patches.iter().all(Result::is_err) && may_mend => {
                    may_mend = false;
                    conversation.say(
                        &format!("No edit of your last reply was made: {fault}\nGive them again."),
                        true,
                    );
                    true
                }
                _ => false,
            };
            made = Made::Patches(patches);
            if !goes_on {
                break;
            }
        }
        attempt.tool_results = tools.results;
        Ok(made)
    }

    /// What `edits` make of the footing, and of `parent`.
    pub(super) async fn patches(
        &self,
        scope: &Run,
        turn: usize,
        edits: &Edits,
        parent: Option<&Patch>,
    ) -> Flow<Vec<Result<Patch, String>>> {
        let mut names = edits.names();
        names.extend(self.editable.iter().cloned());
        let lookups = scope.look_up(&format!("files/{turn}"), names).await?;
        let (edits, shown) = (edits.clone(), self.editable.clone());
        let on = move |parent: Patch| {
            secrecy::vetted(edits.apply(&Basis {
                lookups: &lookups,
                shown: &shown,
                parent: &parent,
            })?)
        };
        let parents = [self.footing.patch.clone()]
            .into_iter()
            .chain(parent.cloned());
        scope.aside(move || parents.map(on).collect()).await
    }
}
