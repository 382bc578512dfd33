//! Findings on a change. Its parts are read side by side, each finding is put on the line that it quotes, and fresh calls
//! try to refute it.

mod collect;
mod coverage;
mod merge;
mod plan;
mod portion;
mod refute;
mod reviewers;

pub(crate) use self::coverage::{Coverage, CoveredFile, FileStatus};
pub(crate) use self::plan::{ReviewPlan, ReviewRequest, Subject};
use self::portion::Portion;
use self::refute::Refuter;
use self::reviewers::{Gap, Reviewer};
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::Result;
use crate::config::Kind;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Flow, Run};
use crate::store::Status;
use crate::strategy::parts::{Parts, Room, Slot};
use crate::strategy::verdict::{Finding, Gate, Judgement, Severity, Verdict};
use crate::strategy::{Descriptor, parameters};

pub(crate) const PROBLEM: &str = "Review this change.";
/// A model reads a short part more closely, and a small push leaves more of them as they were.
const MOST_PROMPT_BYTES: usize = 36_000;
const REFUTED_AT_ONCE: usize = 256;

parameters! {
    struct Review {
        /// Files to skip, written as in .gitignore
        exclude: Vec<String> = Vec::new(), Kind::Names,
            mcp: Unlisted, value_name: Some("GLOB"), example: Some("vendor/");
        /// Models that each review it all, as MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names,
            mcp: DescribedAs("Comma list of provider:model"), has_variable: true;
        /// Have a fresh call try to refute each finding
        refute: bool = true, Kind::Switch, mcp: Unlisted;
        /// Take an earlier review's reply to a part that has not changed
        reuse: bool = true, Kind::Switch, mcp: Unlisted;
        /// Most tool calls of one reviewer in one part
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Unlisted;
    }
}

/// What a review has come to so far.
#[derive(Default)]
struct Progress {
    coverage: Coverage,
    findings: Vec<Finding>,
    has_read_a_part: bool,
}

impl Task for Review {
    const DESCRIPTOR: Descriptor = Descriptor::named("review");
    const WORKS_ON: WorksOn = WorksOn::Request;

    type Request = ReviewRequest;
    type Plan = ReviewPlan;
    type Detail = Coverage;

    async fn plan(
        &self,
        request: ReviewRequest,
        recorded: Option<ReviewPlan>,
        setup: &mut Setup<'_>,
    ) -> Result<ReviewPlan> {
        setup.plan.gate.get_or_insert_default();
        match recorded {
            Some(recorded) if setup.is_bare_replay => Ok(recorded),
            _ => self.collect(request, setup).await,
        }
    }

    async fn run(&self, own: &ReviewPlan, plan: &Plan, run: &Run) -> Report {
        let brief = run.brief();
        let lens_bytes = own.lenses.iter().map(|lens| lens.instruction.len());
        let longest_lens = lens_bytes.max().unwrap_or(0);
        let fixed_bytes =
            brief.shared_text().len() + brief.system.as_ref().map_or(0, String::len) + longest_lens;
        let room = Room::new(plan.window, fixed_bytes, MOST_PROMPT_BYTES + fixed_bytes);

        let gate = plan.gate.unwrap_or_default();
        let mut progress = Progress::default();
        let mut ending = self.find(run, own, room, &mut progress).await;
        if ending.is_ok() && self.refute {
            let refuter = Refuter {
                change: &own.change,
                room,
                reuses: self.reuse,
                grave: gate.bar().min(Severity::High),
            };
            ending = progress.set_refuted_apart(run, &refuter).await;
        }
        progress.into_report(ending, gate)
    }

    fn models(&self) -> Vec<ModelChoice> {
        self.models.clone()
    }

    fn changed_input(recorded: &ReviewPlan, now: &ReviewPlan) -> Option<&'static str> {
        (recorded != now).then_some("the change, or who reviews it,")
    }

    fn has_read_all(coverage: &Coverage) -> bool {
        coverage.is_whole()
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
        let whole = &Portion::of(plan.change.to_review());
        let batch = reviewers
            .iter()
            .zip(1..)
            .map(|(reviewer, number)| async move {
                let (scope, mut room) = (run.within(&format!("reviewer/{number}")), room);
                let mut parts = Parts::new(&scope, reviewer, &mut room);
                let ending = if whole.files().next().is_none() {
                    Ok(())
                } else {
                    parts.read(whole).await
                };
                Ok((parts.slots, ending))
            });

        let mut first_ending = Ok(());
        let mut gaps = Vec::new();
        let mut found = Vec::new();
        for (reviewer, result) in run.all(batch).await.into_iter().enumerate() {
            let (slots, ending) = result?;
            first_ending = first_ending.and(ending);
            progress.coverage.parts = progress.coverage.parts.max(slots.len());
            for Slot { part, reply, .. } in slots {
                let (findings, gap) = match reply {
                    Some(opinion) => (opinion.findings, opinion.gap),
                    None => (Vec::new(), Some(Gap::Unread)),
                };
                progress.has_read_a_part |= matches!(gap, None | Some(Gap::Doubt));
                found.extend(findings.into_iter().map(|finding| (reviewer, finding)));
                gaps.extend(gap.map(|gap| (part, gap)));
            }
        }
        let failures = (gaps.iter())
            .flat_map(|(part, gap)| part.files().map(|file| (file.path.as_str(), *gap)))
            .collect();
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
            let results = run.all(batch).await;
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

    fn into_report(self, ending: Flow<()>, gate: Gate) -> Report {
        let (coverage, findings) = (self.coverage, self.findings);
        let bar = gate.bar();
        let verdict = match &ending {
            Err(_) => None,
            Ok(()) if findings.iter().any(|finding| finding.severity >= bar) => Some(Verdict::Fail),
            Ok(()) => coverage.is_whole().then_some(Verdict::Pass),
        };
        let mut best = Best::default();
        if self.has_read_a_part || coverage.parts == 0 || !findings.is_empty() {
            let lines = findings
                .iter()
                .map(Finding::line_of_text)
                .chain([coverage.summary(findings.len())]);
            best.offer(Candidate::answer(
                &lines.collect::<Vec<_>>().join("\n"),
                Evaluation::default(),
            ));
        }
        let status = if coverage.is_whole() {
            Status::Answered
        } else {
            Status::Unsettled
        };
        Report {
            judgement: Some(Judgement { findings, verdict }),
            ..Report::new(ending.map(|()| status), best, Detail::Review(coverage))
        }
    }
}
