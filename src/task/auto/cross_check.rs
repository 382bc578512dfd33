//! Prose and programs in turn, until an answer comes twice. The two go wrong in different ways, so their agreement
//! says more than that of two of a kind. To wait for it was no more accurate, and cost half as much again.

use crate::answer::{self, Form, Gist};
use crate::run::{Flow, Run, Spread};
use crate::store::Status;
use crate::strategy::ballot::{Ballot, Basis, Sample, Way};
use crate::strategy::program::Program;
use crate::strategy::solve::Solve;
use crate::task::Plan;
use crate::text;
use crate::tool::{ToolId, ToolResult};

/// A program reads no files, so it would have to repeat what it needs of the context.
const MOST_CONTEXT_BYTES: usize = 4096;

pub(super) struct CrossCheck<'a> {
    run: &'a Run,
    program: Program,
    runner: ToolId,
    /// A stronger model is on call for what two methods do not settle.
    escalates: bool,
}

impl<'a> CrossCheck<'a> {
    /// None where a program could add nothing to the `first` answer. A model that has lost its way in prose, and given none,
    /// may still write one.
    pub(super) fn of(
        run: &'a Run,
        plan: &Plan,
        first: Option<&str>,
        tools: &[ToolResult],
    ) -> Option<Self> {
        let (brief, runner) = (run.brief(), Program::runner(run)?);
        let could_add_to = |answer: &str| {
            let gist = Gist::of(answer, &brief.problem);
            answer::may_be_computed(answer, &brief.problem)
                && (!runner.is_calculator() || gist.is_quantity())
                && !tools
                    .iter()
                    .any(|used| Gist::of(&used.output, "").is_same(&gist))
        };
        let pays = matches!(brief.form(), Form::Open | Form::Short)
            && brief.context_bytes() <= MOST_CONTEXT_BYTES
            && !plan.splits
            && !run.is_handed_over()
            && first.map_or_else(|| run.has_run_out_of_room(), could_add_to);
        pays.then_some(Self {
            run,
            program: plan.params.program.clone().unwrap_or_default(),
            runner,
            escalates: !plan.escalate.is_empty(),
        })
    }

    /// `ballot` holds the first answer. None if it turns out that there is nothing to compute.
    pub(super) async fn settle(
        &self,
        ballot: &mut Ballot,
        most_samples: usize,
    ) -> Flow<Option<Status>> {
        let run = self.run;
        while ballot.samples().len() < most_samples {
            let samples = ballot.samples();
            let drawn = |way| samples.iter().filter(|sample| sample.way == way).count();
            let (prose, programs) = (drawn(Way::Prose), drawn(Way::Program));
            let has_computed = samples
                .iter()
                .any(|sample| sample.way == Way::Program && sample.answer.is_some());
            // In a bare sum it is the prose that slips, and it may well slip twice.
            let sample = if programs < prose
                || (has_computed && answer::is_bare_sum(&run.brief().problem))
            {
                let computation = self.program.compute(run, self.runner, programs + 1).await?;
                let is_result =
                    |result: &String| answer::may_be_computed(result, &run.brief().problem);
                let stands_alone = samples.iter().all(|sample| sample.answer.is_none());
                let is_futile = computation.is_idle
                    || (stands_alone && !computation.result.iter().any(is_result));
                if is_futile && programs == 0 {
                    return Ok(None);
                }
                computation.into_sample(run, samples)
            } else {
                self.in_prose(prose + 1, samples.len() + 1).await?
            };
            ballot.cast(sample);
            match ballot.basis() {
                Basis::Model => {}
                Basis::Agreement if self.escalates => break,
                Basis::Agreement => {
                    if let Some(other) = ballot.answer_by_other_way() {
                        run.warn(&format!(
                            "prose and programs have not agreed; the other result was {}",
                            text::one_line(other, 200)
                        ));
                    }
                    return Ok(Some(Status::Answered));
                }
                _ => return Ok(Some(Status::Answered)),
            }
        }
        Ok(Some(Status::Unsettled))
    }

    async fn in_prose(&self, count: usize, number: usize) -> Flow<Sample> {
        let question = Solve {
            form: Form::Short,
            spread: Spread::Moderate,
            is_sample: true,
            ..Solve::default()
        };
        let run = &self.run.within(&format!("prose/{count}"));
        let mut sample = Sample::draw(run, number, &question, 0).await?;
        // Code that nobody has run is no result.
        if sample
            .answer
            .take_if(|answer| !answer::code_blocks(answer).is_empty())
            .is_some()
        {
            sample.gist = None;
        }
        Ok(sample)
    }
}
