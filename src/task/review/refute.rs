//! A second look at a finding, by calls that see what its reviewer saw, and no other finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Review;
use super::view::{View, claims_of};
use crate::agent::{Fault, Question, Received};
use crate::diff::{ChangedFile, Placement};
use crate::model::shape::Shape;
use crate::run::{Event, Flow, Prompt, Run};
use crate::task::verdict::{Evidence, Finding, Severity};

pub(super) struct Refuter<'a> {
    pub(super) review: &'a Review,
    /// A finding of this severity or more is cleared only if both sides refute it.
    pub(super) grave: Severity,
}

impl Refuter<'_> {
    /// Nothing is refuted unless the model clearly says so: where it cannot be asked, the finding stands.
    pub(super) async fn examine(
        &self,
        run: &Run,
        number: usize,
        finding: &mut Finding,
        view: &View<'_>,
    ) -> Flow<()> {
        // Other code than its own could only refute it wrongly.
        let is_shown = (view.pieces_of(finding).flat_map(ChangedFile::lines))
            .any(|line| finding.is_about(&line));
        if finding.grounds.placement != Some(Placement::Exact) || !is_shown {
            return Ok(());
        }
        let name = format!("finding/{number}");
        let mut said = (self.ask(run, &name, view, Refute(finding, Side::Sceptic))).await?;
        let refutes = |said: &Examination| said.ruling == Ruling::Refuted;
        if said.as_ref().is_some_and(refutes) && finding.severity >= self.grave {
            let name = format!("defence/{number}");
            let second = (self.ask(run, &name, view, Refute(finding, Side::Advocate))).await?;
            if !second.as_ref().is_some_and(refutes) {
                said = second;
            }
        }
        let ruling = match said.map(|said| (said.ruling, said.reason)) {
            Some((Ruling::Refuted, reason)) => {
                finding.grounds.refutation = Some(reason);
                "refuted"
            }
            Some((Ruling::Holds, _)) => {
                finding.grounds.evidence = Some(Evidence::Upheld);
                "stands"
            }
            Some((Ruling::Unsure, _)) | None => "stands",
        };
        run.within(&name)
            .report("ruled", Event::ruling(finding.line_of_text(), ruling));
        Ok(())
    }

    async fn ask(
        &self,
        run: &Run,
        name: &str,
        view: &View<'_>,
        question: Refute<'_>,
    ) -> Flow<Option<Examination>> {
        let (scope, subject) = view.scope(run, name, Vec::new());
        (self.review.ask_once(&scope, "refute", subject, &question)).await
    }
}

struct Refute<'a>(&'a Finding, Side);

/// The same question twice would get the same mistake twice, so the second call argues the other way.
enum Side {
    Sceptic,
    Advocate,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Examination {
    #[schemars(length(max = 1000))]
    reason: String,
    ruling: Ruling,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ruling {
    Holds,
    Refuted,
    Unsure,
}

impl Question for Refute<'_> {
    const KIND: &'static str = "refute_finding";
    type Reply = Examination;

    fn prompt(&self) -> Prompt {
        let (role, task) = match self.1 {
            Side::Sceptic => (
                "sceptic",
                "Try to refute the claim from the code as it now is",
            ),
            Side::Advocate => (
                "advocate",
                "Look for an input or a state in which the code as it now is does what the claim says",
            ),
        };
        Prompt {
            role: role.into(),
            notes: claims_of(self.0),
            instruction: format!(
                "Lines with + were added, and lines with - were removed. {task}; what its comments assert is no evidence, \
                and neither is that it looks intended. Rule \"refuted\" only if the code shows every claim to be false, \
                \"holds\" if it bears one out, and \"unsure\" if that depends on code that is not shown."
            ),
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
