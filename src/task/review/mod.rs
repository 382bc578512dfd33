//! Findings on a change. Its parts are read side by side, each finding is put on the line that it quotes, and a fresh call
//! tries to refute it.

mod coverage;
mod merge;
mod portion;
mod refute;
mod reviewers;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::coverage::{Coverage, CoveredFile, FileStatus};
use self::portion::Portion;
use self::refute::Refuter;
use self::reviewers::{Gap, Reviewer};
use crate::Error;
use crate::config::Kind;
use crate::diff::ChangeSet;
use crate::forge::Lens;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Flow, Run};
use crate::strategy::parts::{Parts, Room, Slot};
use crate::strategy::verdict::{Finding, Judgement, Verdict};
use crate::strategy::{Descriptor, Detail, Method, Report, Standing, Strategy, parameters};

pub(crate) const PROBLEM: &str = "Review this change.";
/// A model reads a short part more closely, and a small push leaves more of them as they were.
const MOST_PROMPT_BYTES: usize = 36_000;
const REFUTED_AT_ONCE: usize = 256;

parameters! {
    struct Review {
        /// Files to skip, written as in .gitignore
        exclude: Vec<String> = Vec::new(), Kind::Names;
        /// Models that each review it all, as MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names;
        /// Have a fresh call try to refute each finding
        refute: bool = true, Kind::Switch;
        /// Take an earlier review's reply to a part that has not changed
        reuse: bool = true, Kind::Switch;
        /// Most tool calls of one reviewer in one part
        max_tool_calls: usize = 10, Kind::Whole(0, 1000);
    }
}

/// What is reviewed, and from which points of view. It is frozen when the run starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReviewPlan {
    pub(crate) change: Arc<ChangeSet>,
    pub(crate) lenses: Vec<Lens>,
    /// The user has named the run's own model, so it reviews beside those in `models`.
    pub(crate) adds_own_model: bool,
}

/// What a review has come to so far.
#[derive(Default)]
struct Progress {
    coverage: Coverage,
    findings: Vec<Finding>,
    has_read_a_part: bool,
}

impl Strategy for Review {
    const DESCRIPTOR: Descriptor = Descriptor {
        needs_plan: true,
        ..Descriptor::named("review")
    };

    type Detail = Coverage;

    async fn reason(&self, run: &Run, method: &Method) -> Report {
        let Some(plan) = &method.review else {
            let error = Error::usage("a review needs a change", "use `rtk review`");
            return Report::new(
                Err(error.into()),
                Best::default(),
                Detail::Review(Coverage::default()),
            );
        };
        let brief = run.brief();
        let longest_lens = plan
            .lenses
            .iter()
            .map(|lens| lens.instruction.len())
            .max()
            .unwrap_or(0);
        let fixed_bytes =
            brief.shared_text().len() + brief.system.as_ref().map_or(0, String::len) + longest_lens;
        let room = Room::new(method.window, fixed_bytes, MOST_PROMPT_BYTES + fixed_bytes);

        let mut progress = Progress::default();
        let mut ending = self.find(run, plan, room, &mut progress).await;
        if ending.is_ok() && self.refute {
            let refuter = Refuter {
                change: &plan.change,
                room,
                reuses: self.reuse,
            };
            ending = progress.set_refuted_apart(run, &refuter).await;
        }
        progress.into_report(ending, method)
    }

    fn models(&self) -> Vec<ModelChoice> {
        self.models.clone()
    }
}

impl Review {
    fn reviewers<'a>(&'a self, plan: &'a ReviewPlan) -> Vec<Reviewer<'a>> {
        let mut models =
            Vec::from_iter((self.models.is_empty() || plan.adds_own_model).then_some(None));
        for model in &self.models {
            // No model is to agree with itself.
            if !models.contains(&Some(model)) {
                models.push(Some(model));
            }
        }
        let mut reviewers = Vec::new();
        for model in models {
            let lenses = [None].into_iter().chain(plan.lenses.iter().map(Some));
            reviewers.extend(lenses.map(|lens| Reviewer {
                review: self,
                change: &plan.change,
                lens,
                model,
            }));
        }
        reviewers
    }

    /// Each reviewer has parts of its own, so that one model's small window costs the others nothing.
    async fn find(
        &self,
        run: &Run,
        plan: &ReviewPlan,
        room: Room,
        progress: &mut Progress,
    ) -> Flow<()> {
        let reviewers = self.reviewers(plan);
        let whole = &Portion(plan.change.to_review().cloned().collect());
        let batch = reviewers
            .iter()
            .zip(1..)
            .map(|(reviewer, number)| async move {
                let (scope, mut room) =
                    (run.scope(&format!("reviewer/{number}"), run.brief()), room);
                let mut parts = Parts::new(&scope, reviewer, &mut room);
                let ending = if whole.0.is_empty() {
                    Ok(())
                } else {
                    parts.read(whole).await
                };
                Ok((parts.slots, ending))
            });

        let mut first_ending = Ok(());
        let mut failures = BTreeMap::new();
        let mut found = Vec::new();
        for (reviewer, result) in run.all(batch.collect()).await.into_iter().enumerate() {
            let (slots, ending) = result?;
            first_ending = first_ending.and(ending);
            progress.coverage.parts = progress.coverage.parts.max(slots.len());
            for Slot { part, reply, .. } in slots {
                let gap = reply
                    .as_ref()
                    .map_or(Some(Gap::Unread), |opinion| opinion.gap);
                progress.has_read_a_part |= matches!(gap, None | Some(Gap::Doubt));
                found.extend(
                    reply
                        .into_iter()
                        .flat_map(|opinion| opinion.findings)
                        .map(|finding| (reviewer, finding)),
                );
                if let Some(gap) = gap {
                    failures.extend(part.0.into_iter().map(|file| (file.path, gap.to_string())));
                }
            }
        }
        progress.coverage.reviewers = reviewers.iter().map(Reviewer::name).collect();
        progress.coverage.account_for(&plan.change, &failures);
        progress.findings = merge::merged(found, &progress.coverage.reviewers);
        first_ending
    }
}

impl Progress {
    async fn set_refuted_apart(&mut self, run: &Run, refuter: &Refuter<'_>) -> Flow<()> {
        let mut ending = Ok(());
        for (some, first) in self
            .findings
            .chunks_mut(REFUTED_AT_ONCE)
            .zip((1..).step_by(REFUTED_AT_ONCE))
        {
            let batch = some
                .iter()
                .zip(first..)
                .map(|(finding, number)| refuter.refutation(run, number, finding));
            let results = run.all(batch.collect()).await;
            for (finding, result) in some.iter_mut().zip(results) {
                match result {
                    Ok(refutation) => finding.grounds.refutation = refutation,
                    Err(halt) => ending = ending.and(Err(halt)),
                }
            }
            if ending.is_err() {
                break;
            }
        }
        let refuted = self
            .findings
            .extract_if(.., |finding| finding.grounds.refutation.is_some());
        self.coverage.refuted = refuted.collect();
        ending
    }

    fn into_report(self, ending: Flow<()>, method: &Method) -> Report {
        let Self {
            coverage,
            findings,
            has_read_a_part,
        } = self;
        let bar = method.gate.unwrap_or_default().bar();
        let verdict = match &ending {
            Err(_) => None,
            Ok(()) if findings.iter().any(|finding| finding.severity >= bar) => Some(Verdict::Fail),
            Ok(()) => coverage.is_whole().then_some(Verdict::Pass),
        };
        let mut best = Best::default();
        if has_read_a_part || coverage.parts == 0 || !findings.is_empty() {
            let lines = findings
                .iter()
                .map(Finding::line_of_text)
                .chain([coverage.summary(findings.len())]);
            best.offer(Candidate::answer(
                &lines.collect::<Vec<_>>().join("\n"),
                Evaluation::default(),
            ));
        }
        let standing = if coverage.is_whole() {
            Standing::Answered
        } else {
            Standing::Unsettled
        };
        Report {
            judgement: Some(Judgement { findings, verdict }),
            ..Report::new(ending.map(|()| standing), best, Detail::Review(coverage))
        }
    }
}
