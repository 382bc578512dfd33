//! A forge plan, with a model in every role.

mod plan;

use serde::{Deserialize, Serialize};

pub(crate) use self::plan::Procedure;
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::agent::{Conversation, Fault, Question, Received, Solution, Tools};
use crate::answer::{self, Form, Gist};
use crate::config::Kind;
use crate::forge::{Done, Mode, Step, StepKind};
use crate::run::{Best, Candidate, Check, Evaluation, Event, Flow, Prompt, Run};
use crate::store::Status;
use crate::strategy::cards::{Cards, ToCards};
use crate::strategy::{Descriptor, check_note, failure_note, parameters, put_forward};
use crate::text;

/// How often a text that fails a check is sent back.
const REPAIRS: usize = 2;

parameters! {
    struct ForgeRun {
        /// Most steps in seq mode
        max_steps: usize = 10, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Unlisted;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Unlisted;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) mode: Mode,
    pub(crate) sop: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) session_id: Option<String>,
    /// The plan's steps, and after them the repairs of its final text.
    pub(crate) trace: Vec<Done>,
}

impl Task for ForgeRun {
    const DESCRIPTOR: Descriptor = Descriptor {
        config_table: "forge_run",
        ..Descriptor::named("forge-run")
    };
    const WORKS_ON: WorksOn = WorksOn::Request;

    /// A replay may leave it to the recording.
    type Request = Option<Procedure>;
    type Plan = Procedure;
    type Detail = Trace;

    async fn plan(
        &self,
        request: Option<Procedure>,
        recorded: Option<Procedure>,
        setup: &mut Setup<'_>,
    ) -> crate::Result<Procedure> {
        Procedure::settled(request, recorded, setup)
    }

    fn changed_input(recorded: &Procedure, now: &Procedure) -> Option<&'static str> {
        (!now.is_same_as(recorded)).then_some("the plan")
    }

    async fn run(&self, procedure: &Procedure, _: &Plan, run: &Run) -> Report {
        let mut best = Best::default();
        let mut trace = procedure.done.clone();
        let ending = self.walk(run, procedure, &mut trace, &mut best).await;
        if let (Some(last), None) = (trace[procedure.done.len()..].last(), &best.0) {
            best.offer(Candidate::partial(&last.output));
        }
        let trace = Trace {
            mode: procedure.plan.mode,
            sop: procedure.plan.sop.clone(),
            session_id: procedure.session.clone(),
            trace,
        };
        Report::new(ending, best, Detail::ForgeRun(trace))
    }
}

impl ForgeRun {
    async fn walk(
        &self,
        run: &Run,
        procedure: &Procedure,
        trace: &mut Vec<Done>,
        best: &mut Best,
    ) -> Flow<Status> {
        let plan = &procedure.plan;
        if let Some(sop) = &plan.sop {
            run.report("sop", Event::progress(&format!("following {sop}")));
        }
        let repair = Step {
            role: "editor".into(),
            instruction: "Correct the final text so that it passes. Give it whole.".into(),
            kind: StepKind::Step,
            check: plan.steps.last().and_then(|last| last.check.clone()),
        };
        // An open-ended plan has no last step, so it gets one that must conclude.
        let last_number = match plan.total() {
            Some(total) => total + REPAIRS,
            None => procedure.done.len() + self.max_steps,
        };
        let mut tools = Tools::new(run, self.max_tool_calls);
        let mut failure = String::new();
        for number in trace.len() + 1..=last_number {
            let step = plan.step(number - 1).unwrap_or(&repair);
            let is_forced = plan.total().is_none() && number == last_number;
            let is_final = is_forced || plan.step(number).is_none();
            let question = DoStep {
                step,
                notes: &plan.notes,
                earlier: trace,
                failure: &failure,
                is_final,
                form: run.brief().form(),
                check: plan.check_of(step),
            };
            let is_checked = step.check.is_some() && !procedure.drafting;
            let Some(StepOutput {
                text: output,
                concludes,
            }) = take_step(run, &mut tools, number, question, is_checked, best).await?
            else {
                break;
            };
            let is_conclusion = is_final || (step.kind == StepKind::Seq && concludes);
            trace.push(step.done_with(&output));
            if procedure.drafting {
                best.offer(Candidate::answer(&output, Evaluation::default()));
                return Ok(Status::Answered);
            }
            if is_conclusion {
                let evaluation = put_forward(run, &format!("step {number}"), &output, best).await?;
                if let Some(status) = Status::of(&evaluation, !is_forced) {
                    return Ok(if is_checked { Status::Verified } else { status });
                }
                failure = failure_note(&output, &evaluation.feedback);
            }
        }
        Ok(Status::Unsettled)
    }
}

/// None if no reply could be used, or none has passed the step's check. The last that failed is then offered to `best`.
async fn take_step(
    run: &Run,
    tools: &mut Tools,
    number: usize,
    question: DoStep<'_>,
    is_checked: bool,
    best: &mut Best,
) -> Flow<Option<StepOutput>> {
    let label = &format!("{number} {}", question.step.role);
    let step = &format!("step/{number}");
    let mut conversation = Conversation::new(run, step, &question, tools);
    let mut refused = None;
    for repair in 0..=REPAIRS {
        let name = &match repair {
            0 => step.clone(),
            _ => format!("{step}/repair/{repair}"),
        };
        let Some(reply) = conversation.reply(tools).await? else {
            break;
        };
        let output = &reply.text;
        run.report(&format!("{name}/done"), Event::thought(label, output));
        if !is_checked {
            return Ok(Some(reply));
        }
        let evaluation = run
            .check_step(name, label, question.check.as_ref(), text::unfenced(output))
            .await?;
        let Some(feedback) = evaluation.failure() else {
            return Ok(Some(reply));
        };
        let request = check_note(feedback) + "Give this step's output again, mended.";
        conversation.say(&request, true);
        refused = Some(Candidate {
            evaluation,
            ..Candidate::partial(output)
        });
    }
    if let Some(refused) = refused {
        let said = text::one_line(&refused.evaluation.feedback, 300);
        run.warn(&format!(
            "step {number} has not passed its check, so the procedure ends there: {said}"
        ));
        best.offer(refused);
    }
    Ok(None)
}

struct DoStep<'a> {
    step: &'a Step,
    notes: &'a str,
    earlier: &'a [Done],
    /// What the check said of the last conclusion.
    failure: &'a str,
    is_final: bool,
    form: Form,
    check: Option<Check>,
}

struct StepOutput {
    text: String,
    concludes: bool,
}

impl Question for DoStep<'_> {
    const KIND: &'static str = "do_step";
    type Reply = StepOutput;

    fn prompt(&self) -> Prompt {
        let mut notes = match self.notes {
            "" => String::new(),
            notes => format!("These notes hold for every step:\n{notes}\n\n"),
        };
        for (done, number) in self.earlier.iter().zip(1..) {
            notes += &format!(
                "Step {number} ({}: {})\n{}\n\n",
                done.role, done.instruction, done.output
            );
        }
        let how = match self.step.kind {
            StepKind::Seq if self.is_final => {
                "This is the last step. End with `Answer:` and the result in full."
            }
            StepKind::Seq => {
                "Give one step. Only when the task is settled, end with `Answer:` and the result in full."
            }
            StepKind::Lens => {
                "Rewrite the latest text from this angle and give it whole. Keep each earlier finding, or say why you drop it."
            }
            StepKind::Step | StepKind::Baseline if self.is_final => {
                "This is the last step, so give a result that stands alone."
            }
            StepKind::Step | StepKind::Baseline => "Do this step only, and give its output.",
        };
        Prompt {
            role: self.step.role.clone(),
            is_repeated: !self.is_final,
            notes: notes + self.failure,
            instruction: format!(
                "Your role: {}\nYour step: {}\n{how}",
                self.step.role, self.step.instruction
            ),
            size: 4096,
            may_repeat_input: true,
            names_check: self.is_final || self.step.kind == StepKind::Seq,
            own_check: self.check.as_ref().map(Check::notice).unwrap_or_default(),
            takes_handover: true,
            ..Prompt::default()
        }
    }

    /// A step's output is the whole reply. Only a conclusion that is marked, or that a program reads, is taken out of it.
    fn read(&self, received: &Received<'_>) -> Result<StepOutput, Fault> {
        let prose = received.prose()?;
        let is_open_ended = self.step.kind == StepKind::Seq;
        let concludes = self.is_final
            || (is_open_ended
                && (answer::marks_result(prose) || Gist::of(prose, "").is_quantity()));
        let is_taken_out = concludes && (is_open_ended || self.form != Form::Open);
        let form = if is_taken_out { self.form } else { Form::Whole };
        let text = Solution::read(received, form)?.answer;
        Ok(StepOutput { text, concludes })
    }
}

impl ToCards for Trace {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards::of_steps(&self.trace, self.sop.as_ref())
    }
}
