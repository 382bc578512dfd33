//! Putting one part of a change before one reviewer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::portion::Portion;
use super::view::View;
use super::{Review, ReviewPlan};
use crate::agent::{Fault, Question, Received, Tools};
use crate::forge::Lens;
use crate::model::ModelChoice;
use crate::model::shape::Shape;
use crate::run::{Event, Flow, Particulars, Prompt, Reuse, Run};
use crate::strategy::parts::{Reader, Room};
use crate::task::verdict::{Finding, Reading, Severity};
use crate::text;

/// One point of view in one model. It sees no other's findings.
pub(super) struct Reviewer<'a> {
    pub(super) review: &'a Review,
    pub(super) plan: &'a ReviewPlan,
    pub(super) lens: Option<&'a Lens>,
    pub(super) model: Option<&'a ModelChoice>,
}

/// What it has said of one part.
#[derive(Serialize, Deserialize)]
pub(super) struct Opinion {
    pub(super) findings: Vec<Finding>,
    /// Why that may not be all that it has found.
    pub(super) gap: Option<Gap>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
pub(super) enum Gap {
    #[strum(to_string = "the run ended before it was read")]
    Unread,
    #[strum(to_string = "no reply could be used")]
    Unanswered,
    #[strum(
        to_string = "a reply that could not be used may have named a fault that the next one left out"
    )]
    Doubt,
}

impl<'a> Reader for Reviewer<'a> {
    type Part = Portion<'a>;
    type Reply = Opinion;

    fn plan(&self, parts: usize) -> String {
        let refuting = if self.plan.proof.is_some() {
            ", and a few more for each finding or file that is tested"
        } else if self.review.refute {
            ", and one or two more for each finding"
        } else {
            ""
        };
        format!(
            "the {} reads {}: at most {}{refuting}",
            self.name(),
            text::counted(parts, "part"),
            text::counted(parts, "call")
        )
    }

    async fn read(&self, scope: &Run, part: &Portion<'a>, room: Room) -> Flow<Opinion> {
        let view = View {
            plan: self.plan,
            part: part.clone(),
            room,
        };
        let (scope, subject) = view.scope(scope, "", Vec::new());
        let question = FindFaults {
            reviewer: self,
            room,
        };
        let reuse = Reuse {
            subject,
            takes_earlier: self.review.reuse,
        };
        let asking = self.ask(&scope, part, &question);
        let mut opinion = scope
            .reused_or(&question.query(), reuse, asking, |opinion| {
                opinion.gap.is_none()
            })
            .await?;
        opinion.findings = self.placed(&opinion.findings, part);

        let paths: Vec<String> = part.files().map(|file| file.path.clone()).collect();
        let said = opinion
            .gap
            .map_or(text::counted(opinion.findings.len(), "finding"), |gap| {
                gap.to_string()
            });
        let comment = format!("{}: {said}", text::some_of(&paths, 3));
        let under_file = |finding: &Finding| {
            (
                finding.file.clone().unwrap_or_default(),
                finding.line_of_text(),
            )
        };
        let particulars = match opinion.gap {
            Some(_) => Particulars::None,
            None => Particulars::Read {
                files: paths,
                findings: opinion.findings.iter().map(under_file).collect(),
            },
        };
        scope.report(
            "read",
            Event::rating(&self.name(), &comment, None).with(particulars),
        );
        Ok(opinion)
    }
}

impl Reviewer<'_> {
    pub(super) fn name(&self) -> String {
        let role = self.lens.map_or("reviewer", |lens| &lens.role);
        self.model
            .map_or(role.into(), |model| format!("{role} on {}", model.0))
    }

    fn placed(&self, findings: &[Finding], part: &Portion<'_>) -> Vec<Finding> {
        let shown = Vec::from_iter(part.files().cloned());
        let placed = |finding: &Finding| finding.clone().placed(&shown, &self.plan.change.files);
        findings.iter().map(placed).collect()
    }

    /// Its findings are as the model gave them. A fault that was named once is not forgotten because the reply around it
    /// was broken.
    async fn ask(
        &self,
        scope: &Run,
        part: &Portion<'_>,
        question: &FindFaults<'_>,
    ) -> Flow<Opinion> {
        let reply = Tools::new(scope, self.review.max_tool_calls)
            .ask(scope, "", question)
            .await?;
        let shown = scope.brief().shared_text();
        let drafts: Vec<Reading> = scope
            .unused_texts()
            .iter()
            .map(|unused| Reading::of_unused(unused, &shown))
            .collect();
        let Some(Faults { mut findings }) = reply else {
            let findings = drafts.iter().flat_map(Reading::findings).collect();
            return Ok(Opinion {
                findings,
                gap: Some(Gap::Unanswered),
            });
        };
        let gap = drafts
            .iter()
            .any(|draft| draft.may_say_more_than(&findings, Severity::High))
            .then_some(Gap::Doubt);
        let lost: Vec<Finding> = drafts.iter().flat_map(Reading::rated_findings).collect();
        if !lost.is_empty() {
            let listed = self.placed(&findings, part);
            for (placed, finding) in self.placed(&lost, part).iter().zip(lost) {
                let covers = |other: &Finding| {
                    other.place() == placed.place() && other.severity >= placed.severity
                };
                if placed.line.is_none() || !listed.iter().any(covers) {
                    findings.push(finding);
                }
            }
        }
        Ok(Opinion { findings, gap })
    }
}

struct FindFaults<'a> {
    reviewer: &'a Reviewer<'a>,
    room: Room,
}

#[derive(Deserialize, JsonSchema)]
struct Faults {
    #[schemars(length(max = 50))]
    findings: Vec<Finding>,
}

const TASK: &str = "Each line to review has its number in the new file, then + if it was added or - if it was removed. They \
    may be only a part of the change. What stands in brackets after a file's name is a part of it too: for a fault in that, \
    quote the name. That content is not shown is no fault in itself.\n\
    List the faults that the change brings in: wrong results, crashes, security holes, lost data, broken callers. Leave \
    out style, praise, and guesses about code that you cannot see. For each, quote the one line where it lies, exactly and \
    without its number, and say what goes wrong and when. High or critical means that it must be fixed before merging. \
    If there is no fault, give an empty list.";

impl Question for FindFaults<'_> {
    const KIND: &'static str = "find_faults";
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
            is_repeated: self.reviewer.lens.is_some(),
            model: self.reviewer.model.cloned(),
            ..Prompt::default()
        }
    }

    /// The line is quoted before anything is said of it.
    fn shape(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        let shape = shape
            .requiring("findings.file")
            .requiring("findings.line")
            .requiring("findings.quote");
        Some(shape.ordered("findings", &["file", "line", "quote", "text", "severity"]))
    }

    fn read(&self, received: &Received<'_>) -> Result<Faults, Fault> {
        let bare = text::unfenced(received.text.trim()).trim();
        let is_bare_list = bare.starts_with('[') && bare.ends_with(']');
        let reply = if is_bare_list {
            format!("{{\"findings\": {bare}}}")
        } else {
            received.text.into()
        };
        let reading = Reading::of(&reply, received.cut_off, received.shared);
        if !reading.is_whole_list() {
            return Err(reading.fault(received));
        }
        Ok(Faults {
            findings: reading.findings(),
        })
    }
}
