//! Turns an answer into a pass or a fail, for a pipeline to gate on.

use serde::{Deserialize, Serialize};

use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Flow, Question, Run};

pub(crate) const SEVERITIES: &[&str] = &["info", "low", "medium", "high", "critical"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    Info,
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gate {
    /// With no bar given, a high finding fails, and so does the model's own word.
    pub(crate) fail_on: Option<Severity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Pass,
    Fail,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Judgement {
    /// None when it is undecided.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u64>,
    pub(crate) text: String,
}

impl Judgement {
    pub(crate) fn word(&self) -> &'static str {
        self.verdict.map_or("undecided", |verdict| {
            if verdict == Verdict::Pass {
                "pass"
            } else {
                "fail"
            }
        })
    }
}

impl Finding {
    pub(crate) fn line_of_text(&self) -> String {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        let place = self
            .file
            .as_ref()
            .map_or(String::new(), |file| format!(" {file}{line}"));
        format!(
            "[{}]{place} {}",
            SEVERITIES[self.severity as usize], self.text
        )
    }
}

pub(super) async fn judge(run: &Run, gate: &Gate, review: &str) -> Flow<Judgement> {
    let finding = Shape::object([
        ("text", Shape::Text(Some(1000))),
        ("file", Shape::Text(Some(500)).or_null()),
        ("line", Shape::Whole(1, 100_000_000).or_null()),
        ("severity", Shape::choice(SEVERITIES.iter().copied())),
    ]);
    let shape = Shape::object([
        ("findings", finding.list(0, 100)),
        ("verdict", Shape::choice(["pass", "fail"]).or_null()),
    ]);
    let instruction = "List every finding of this review that the context bears out, with its severity; high means that it must be \
        fixed first. Then give the verdict on what was reviewed, or null if you cannot tell.";
    // A fail is never asked for again in the hope of a kinder reply.
    let question = Question {
        final_word: Some("fail"),
        ..Question::new(
            "gatekeeper",
            format!("Review:\n{review}"),
            instruction,
            shape,
        )
        .sized(3072)
    };
    let Judgement {
        verdict: said,
        findings,
    } = run.ask("verdict", &question).await?.unwrap_or_default();
    let verdict = match (
        findings.iter().map(|finding| finding.severity).max(),
        gate.fail_on,
    ) {
        (Some(worst), bar) if worst >= bar.unwrap_or(Severity::High) => Some(Verdict::Fail),
        (Some(_), Some(_)) => said.map(|_| Verdict::Pass),
        _ => said,
    };
    let judgement = Judgement { verdict, findings };
    run.emit(
        "verdict/given",
        Event::new(EventKind::Evaluation, judgement.word()).of("verdict"),
    );
    Ok(judgement)
}
