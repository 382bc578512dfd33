//! Putting one part of a change before every reviewer.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::portion::{self, Portion};
use crate::forge::Lens;
use crate::model::ModelChoice;
use crate::model::shape::Shape;
use crate::run::{Brief, Fault, Flow, Milestone, Prompt, Question, Received, Run, Source};
use crate::strategy::parts::{Reader, Room};
use crate::strategy::tool_loop::{MayUseTools, ToolLoop};
use crate::strategy::verdict::{Finding, Reading};
use crate::text;
use crate::workspace::change::ChangeSet;

/// One point of view in one model. It sees no other's findings.
pub(super) struct Reviewer<'a> {
    pub(super) lens: Option<&'a Lens>,
    pub(super) model: Option<&'a ModelChoice>,
}

impl Reviewer<'_> {
    pub(super) fn name(&self) -> String {
        let role = self.lens.map_or("reviewer", |lens| &lens.role);
        self.model
            .map_or(role.into(), |model| format!("{role} on {}", model.0))
    }
}

pub(super) struct Panel<'a> {
    pub(super) change: &'a ChangeSet,
    pub(super) reviewers: &'a [Reviewer<'a>],
    pub(super) max_tool_calls: usize,
    pub(super) reuses: bool,
    pub(super) refutes: bool,
}

/// What one reviewer has said of one part.
pub(super) struct Opinion {
    pub(super) findings: Vec<Finding>,
    /// It has given a reply that could be used.
    pub(super) is_answered: bool,
    /// Why that may not be all that it has found.
    pub(super) gap: Option<&'static str>,
}

impl Reader for Panel<'_> {
    type Part = Portion;
    /// In the order of the reviewers.
    type Reply = Vec<Opinion>;

    fn plan(&self, parts: usize) -> String {
        format!(
            "reviewing {} with {}: {}{}",
            text::counted(parts, "part"),
            text::counted(self.reviewers.len(), "reviewer"),
            text::counted(parts * self.reviewers.len(), "call"),
            if self.refutes {
                ", and one more for each finding"
            } else {
                ""
            }
        )
    }

    async fn read(&self, scope: &Run, part: &Portion, room: Room) -> Flow<Vec<Opinion>> {
        let code = part.numbered();
        let mut brief = Brief::clone(scope.brief());
        // The list of files is left out, or one more file would make every part new.
        let reusable_for = self.reuses.then(|| {
            text::digest(&[
                &brief.shared_text(),
                brief.system.as_deref().unwrap_or_default(),
                &code,
            ])
        });
        let listed = portion::list_of_files(self.change, room.spare_bytes());
        brief.context.extend([
            Source::new("all changed files", listed),
            Source::new("the lines to review", code),
        ]);
        let scope = scope.scope("", &Arc::new(brief));

        let batch = self.reviewers.iter().zip(1..).map(|(reviewer, number)| {
            let question = FindFaults {
                reviewer,
                room,
                reusable_for: reusable_for.as_ref(),
            };
            self.opinion(
                scope.scope(&format!("reviewer/{number}"), scope.brief()),
                part,
                question,
            )
        });
        let opinions: Vec<Opinion> = scope
            .all(batch.collect())
            .await
            .into_iter()
            .collect::<Flow<_>>()?;
        let found: usize = opinions.iter().map(|opinion| opinion.findings.len()).sum();
        let paths: Vec<String> = part.0.iter().map(|file| file.path.clone()).collect();
        let comment = format!(
            "{} in {}",
            text::counted(found, "finding"),
            text::some_of(&paths, 3)
        );
        scope.report(
            "read",
            Milestone::Rated {
                node: "review",
                comment: &comment,
                score: None,
            },
        );
        Ok(opinions)
    }
}

impl Panel<'_> {
    async fn opinion(&self, scope: Run, part: &Portion, question: FindFaults<'_>) -> Flow<Opinion> {
        let reply = ToolLoop::new(&scope, self.max_tool_calls)
            .ask(&scope, "", &question)
            .await?;
        let placed = |finding: Finding| finding.placed(&part.0, &self.change.files);
        let is_answered = reply.is_some();
        let mut gap = (!is_answered).then_some("no reply could be used");
        let mut findings: Vec<Finding> = reply
            .into_iter()
            .flat_map(|reply| reply.findings)
            .map(placed)
            .collect();
        let listed = findings.len();
        // A fault that was named once is not forgotten because the reply around it was broken.
        for unused in scope.unused_texts() {
            let draft = Reading::of(&unused.text, true, &scope.brief().shared_text());
            if draft.hints_at_more_than(listed) {
                gap = gap.or(Some(
                    "a reply that could not be used spoke of a fault that the next one left out",
                ));
            }
            for finding in draft.findings().into_iter().map(placed) {
                let is_covered = |other: &Finding| {
                    finding.line.is_some()
                        && other.place() == finding.place()
                        && other.severity >= finding.severity
                };
                if !findings[..listed].iter().any(is_covered) {
                    findings.push(finding);
                }
            }
        }
        Ok(Opinion {
            findings,
            is_answered,
            gap,
        })
    }
}

struct FindFaults<'a> {
    reviewer: &'a Reviewer<'a>,
    room: Room,
    reusable_for: Option<&'a String>,
}

#[derive(Deserialize, JsonSchema)]
struct Faults {
    #[schemars(length(max = 50))]
    findings: Vec<Finding>,
}

const TASK: &str = "Each line to review has its number in the new file, then + if it was added or - if it was removed. They \
    may be only a part of the change.\n\
    List the faults that the change brings in: wrong results, crashes, security holes, lost data, broken callers. Leave \
    out style, praise, and guesses about code that you cannot see. For each, quote the one line where it lies, exactly and \
    without its number, and say what goes wrong and when. High or critical means that it must be fixed before merging. \
    If there is no fault, give an empty list.";

impl Question for FindFaults<'_> {
    const KIND: &'static str = "find_faults";
    const VERSION: u32 = 1;
    type Reply = Faults;

    fn prompt(&self) -> Prompt {
        let focus = self.reviewer.lens.map(|Lens { role, instruction }| {
            format!("\nYour role: {role}\nYour focus: {instruction}")
        });
        Prompt {
            role: self.reviewer.name(),
            instruction: format!("{TASK}{}", focus.unwrap_or_default()),
            size: self.room.reply_tokens,
            is_dispensable: true,
            model: self.reviewer.model.cloned(),
            reusable_for: self.reusable_for.cloned(),
            ..Prompt::default()
        }
    }

    /// The line is quoted before anything is said of it.
    fn narrow(&self, shape: Shape) -> Shape {
        let shape = shape
            .requiring("findings.file")
            .requiring("findings.line")
            .requiring("findings.quote");
        shape.ordered("findings", &["file", "line", "quote", "text", "severity"])
    }

    fn read(&self, received: &Received<'_>) -> Result<Faults, Fault> {
        let reading = Reading::of(received.text, received.cut_off, received.shared);
        match reading.fault_as_a_list() {
            None => Ok(Faults {
                findings: reading.findings(),
            }),
            Some(fault) => Err(received.json().err().unwrap_or(fault.into()).into()),
        }
    }
}

impl MayUseTools for FindFaults<'_> {}
