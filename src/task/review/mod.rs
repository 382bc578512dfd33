//! Findings on a change. Its parts are read side by side, each finding is put on the line that it quotes, and is then
//! put to tests or to fresh calls that try to refute it.

mod collect;
mod coverage;
mod handover;
mod merge;
mod plan;
mod portion;
pub(super) mod prove;
mod refute;
mod reviewers;
mod view;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::coverage::{Coverage, CoveredFile, FileStatus};
pub(crate) use self::handover::Handover;
pub(crate) use self::plan::{ReviewPlan, ReviewRequest, Subject};
use self::portion::Portion;
use self::prove::Prover;
use self::refute::Refuter;
use self::reviewers::{Gap, Reviewer};
use self::view::View;
use super::{Detail, OwnPlan, Plan, Report, Setup, Task, WorksOn};
use crate::Result;
use crate::agent::{Question, Tools};
use crate::config::Kind;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Flow, Reuse, Run};
use crate::store::Status;
use crate::strategy::parts::{Parts, Room, Slot};
use crate::strategy::{Descriptor, parameters};
use crate::task::verdict::{Evidence, Finding, Gate, Judgement, Severity, Verdict};

pub(crate) const PROBLEM: &str = "Review this change.";
/// A model reads a short part more closely, and a small push leaves more of them as they were.
const MOST_PROMPT_BYTES: usize = 36_000;
const REFUTED_AT_ONCE: usize = 256;

parameters! {
    struct Review {
        /// Files to skip, written as in .gitignore
        exclude: Vec<String> = Vec::new(), Kind::Names,
            mcp: Unlisted, value_name: Some("GLOB"), example: Some("vendor/");
        /// Models that each review it all; each is MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names,
            mcp: DescribedAs("Comma list of provider:model"), has_variable: true;
        /// Have a fresh call try to refute each finding
        refute: bool = true, Kind::Switch, mcp: Unlisted;
        /// Take an earlier review's reply to a part that has not changed
        reuse: bool = true, Kind::Switch, mcp: Unlisted;
        /// With a check, the most changed files that get tests although no grave finding names them
        max_probes: usize = 5, Kind::Whole(0, 1000), mcp: Unlisted;
        /// Most tool calls of one reviewer in one part
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Unlisted;
    }
}

/// What a review has come to so far.
#[derive(Default)]
struct Progress<'a> {
    coverage: Coverage,
    /// Of the parts in which something was found, or may be by tests.
    views: Vec<View<'a>>,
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
            Some(recorded) if setup.is_bare_replay => {
                if recorded.proof.is_some() {
                    plan::provide_workspace(setup)?;
                }
                Ok(recorded)
            }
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
        let ending = self.review(run, own, room, gate, &mut progress).await;
        progress.into_report(ending, gate)
    }

    fn models(&self) -> Vec<ModelChoice> {
        self.models.clone()
    }

    fn changed_input(recorded: &ReviewPlan, now: &ReviewPlan) -> Option<&'static str> {
        let differs = recorded.change != now.change
            || recorded.lenses != now.lenses
            || recorded.adds_own_model != now.adds_own_model;
        differs.then_some("the change, or who reviews it,")
    }

    fn has_read_all(coverage: &Coverage) -> bool {
        coverage.is_whole()
    }
}

impl Review {
    async fn review<'a>(
        &'a self,
        run: &Run,
        plan: &'a ReviewPlan,
        room: Room,
        gate: Gate,
        progress: &mut Progress<'a>,
    ) -> Flow<()> {
        let mut prover = match plan.proof.as_ref().filter(|_| plan.has_questions()) {
            Some(proof) => Some(Prover::new(run, self, proof).await?),
            None => None,
        };
        self.find(run, plan, room, progress).await?;
        let grave = gate.bar().min(Severity::High);
        // The gravest come first. No opinion clears one that running could settle.
        let mut tested = 0;
        if let Some(prover) = &mut prover {
            tested = (progress.findings).partition_point(|finding| finding.severity >= grave);
            for finding in &mut progress.findings[..tested] {
                let view = &progress.views[finding.grounds.part];
                prover.settle(finding, view).await?;
            }
            let (settled, mut proven) = (&progress.findings[..tested], Vec::new());
            let probed = prover.probe(&progress.views, settled, &mut proven).await;
            let at = (progress.findings).partition_point(|other| other.severity > Severity::High);
            tested += proven.len();
            progress.findings.splice(at..at, proven);
            probed?;
        }
        if !self.refute {
            return Ok(());
        }
        let refuter = Refuter {
            review: self,
            grave,
        };
        let mut numbered = progress
            .findings
            .iter_mut()
            .zip(1..)
            .skip(tested)
            .peekable();
        while numbered.peek().is_some() {
            let mut batch = Vec::new();
            for (finding, number) in numbered.by_ref().take(REFUTED_AT_ONCE) {
                let view = &progress.views[finding.grounds.part];
                batch.push(refuter.examine(run, number, finding, view));
            }
            run.all(batch).await.into_iter().collect::<Flow<()>>()?;
        }
        Ok(())
    }

    /// Unless an earlier review has put it about the same `subject`. None if it does not fit, or no reply can be used.
    async fn ask_once<Q>(
        &self,
        scope: &Run,
        name: &str,
        subject: String,
        question: &Q,
    ) -> Flow<Option<Q::Reply>>
    where
        Q: Question<Reply: Serialize + DeserializeOwned + 'static>,
    {
        let reuse = Reuse {
            subject,
            takes_earlier: self.reuse,
        };
        let (query, mut tools) = (question.query(), Tools::new(scope, self.max_tool_calls));
        let asking = tools.ask(scope, name, question);
        let asking = scope.reused_or(&query, reuse, asking, Option::is_some);
        let bytes = scope.brief().context_bytes();
        Ok(scope
            .if_it_fits("fits", bytes, asking)
            .await?
            .ok()
            .flatten())
    }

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
                plan,
                lens,
                model,
            }));
        }
        reviewers
    }

    /// Each reviewer has parts of its own, so that one model's small window costs the others nothing.
    async fn find<'a>(
        &'a self,
        run: &Run,
        plan: &'a ReviewPlan,
        room: Room,
        progress: &mut Progress<'a>,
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
                let slots = parts.slots;
                Ok((slots, room, ending))
            });

        let mut first_ending = Ok(());
        let mut gaps = Vec::new();
        let mut found = Vec::new();
        for (reviewer, result) in run.all(batch).await.into_iter().enumerate() {
            let (slots, room, ending) = result?;
            first_ending = first_ending.and(ending);
            progress.coverage.parts = progress.coverage.parts.max(slots.len());
            for Slot { part, reply, .. } in slots {
                let (findings, gap) = match reply {
                    Some(opinion) => (opinion.findings, opinion.gap),
                    None => (Vec::new(), Some(Gap::Unread)),
                };
                progress.has_read_a_part |= matches!(gap, None | Some(Gap::Doubt));
                if !findings.is_empty() || (plan.proof.is_some() && reviewer == 0) {
                    let part = part.clone();
                    progress.views.push(View { plan, part, room });
                }
                for mut finding in findings {
                    finding.grounds.part = progress.views.len() - 1;
                    finding.grounds.evidence = Some(Evidence::Unsure);
                    found.push((reviewer, finding));
                }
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

impl Progress<'_> {
    fn into_report(self, ending: Flow<()>, gate: Gate) -> Report {
        let (mut coverage, mut findings) = (self.coverage, self.findings);
        let mut set_apart = |is_cleared: fn(&mut Finding) -> bool| {
            Vec::from_iter(findings.extract_if(.., is_cleared))
        };
        coverage.refuted = set_apart(|finding| finding.grounds.refutation.is_some());
        coverage.not_reproduced = set_apart(|finding| finding.grounds.passed_tests.is_some());
        let (untested, failing): (Vec<&Finding>, Vec<_>) = (findings.iter())
            .filter(|finding| finding.severity >= gate.bar())
            .partition(|finding| finding.grounds.untested.is_some());
        let is_undecided = failing.is_empty() && !untested.is_empty();
        let is_settled = coverage.is_whole() && !is_undecided;
        let verdict = match &ending {
            Err(_) => (failing.iter())
                .any(|finding| finding.grounds.evidence == Some(Evidence::Proven))
                .then_some(Verdict::Fail),
            Ok(()) if !failing.is_empty() => Some(Verdict::Fail),
            Ok(()) => is_settled.then_some(Verdict::Pass),
        };
        let mut best = Best::default();
        if self.has_read_a_part || coverage.parts == 0 || !findings.is_empty() {
            let lines = findings
                .iter()
                .map(with_evidence)
                .chain([coverage.summary(findings.len())]);
            best.offer(Candidate::answer(
                &lines.collect::<Vec<_>>().join("\n"),
                Evaluation::default(),
            ));
        }
        let status = if is_settled {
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

fn with_evidence(finding: &Finding) -> String {
    let evidence = finding
        .grounds
        .evidence
        .map(|evidence| evidence.to_string());
    let told = itertools::join(evidence.into_iter().chain(finding.result_of_tests()), "; ");
    format!("{} ({told})", finding.line_of_text())
}
