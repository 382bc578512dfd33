//! A second look at a finding, by calls that see only it and its code.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::{Fault, Question, Received};
use crate::diff::{ChangeSet, ChangedFile, Hunk, Placement};
use crate::model::shape::Shape;
use crate::run::{Brief, Flow, Prompt, Reuse, Run, Source};
use crate::strategy::parts::Room;
use crate::strategy::verdict::{self, Finding, Severity};
use crate::text;

const PROBLEM: &str = "Does a reviewer's claim about this code hold?";
const MOST_LINES_EACH_WAY: usize = 20;
/// A generous size for a line, so that the code fits whatever a part has fitted.
const LINE_BYTES: usize = 200;
const CLAIM_CHARS: usize = 2000;

pub(super) struct Refuter<'a> {
    pub(super) change: &'a ChangeSet,
    pub(super) room: Room,
    pub(super) reuses: bool,
    /// A finding of this severity or more is cleared only if both sides refute it.
    pub(super) grave: Severity,
}

impl Refuter<'_> {
    /// Why the finding does not hold. None unless the model clearly says so: where it cannot be asked, the finding stands.
    pub(super) async fn refutation(
        &self,
        run: &Run,
        number: usize,
        finding: &Finding,
    ) -> Flow<Option<String>> {
        let Some(code) = self.code_of(finding) else {
            return Ok(None);
        };
        let brief = Brief {
            problem: PROBLEM.into(),
            context: vec![Source::new("the code", code)],
            ..Brief::default()
        };
        let (brief, name) = (Arc::new(brief), format!("finding/{number}"));
        let scope = run.scope(&name, &brief);
        let mut refutation = self.ask(&scope, Refute(finding, Side::Sceptic)).await?;
        if refutation.is_some() && finding.severity >= self.grave {
            let second = run.scope(&format!("defence/{number}"), &brief);
            refutation = self
                .ask(&second, Refute(finding, Side::Advocate))
                .await?
                .and(refutation);
        }
        let ruling = refutation.as_ref().map_or("stands", |_| "refuted");
        let comment = format!("{ruling}: {}", finding.line_of_text());
        scope.comment_on("ruled", "finding", &comment);
        Ok(refutation)
    }

    async fn ask(&self, scope: &Run, question: Refute<'_>) -> Flow<Option<String>> {
        let reuse = Reuse {
            subject: text::digest(&[&scope.brief().shared_text()]),
            takes_earlier: self.reuses,
        };
        let query = question.query();
        let asking = scope.reused_or(
            &query,
            reuse,
            scope.ask("refute", &question),
            Option::is_some,
        );
        let reply = scope
            .if_it_fits("fits", scope.brief().context_bytes(), asking)
            .await?;
        let refuting = reply
            .ok()
            .flatten()
            .filter(|reply| reply.ruling == Ruling::Refuted);
        Ok(refuting.map(|reply| reply.reason))
    }

    /// None unless its line is certain, and short enough to be quoted whole. Other code could only refute it wrongly.
    fn code_of(&self, finding: &Finding) -> Option<String> {
        if finding.grounds.placement != Some(Placement::Exact) {
            return None;
        }
        let reach = (self.room.bytes / LINE_BYTES / 2).min(MOST_LINES_EACH_WAY);
        let is_named = |file: &&ChangedFile| Some(&file.path) == finding.file.as_ref();
        self.change.files.iter().filter(is_named).find_map(|file| {
            let lines = file.lines_around(|line| finding.is_about(&line), reach)?;
            let hunk = Hunk {
                heading: String::new(),
                lines: verdict::clipped(&lines).into_iter().collect(),
            };
            Some(file.with_hunks(vec![hunk]).numbered())
        })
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
        let claims = [&self.0.text].into_iter().chain(&self.0.grounds.also);
        let line = self.0.line.unwrap_or_default();
        let claim = |claim: &String| {
            let claim = text::clip_middle(claim, CLAIM_CHARS);
            format!("Claim about line {line}: {claim}\n")
        };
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
            notes: claims.map(claim).collect(),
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
