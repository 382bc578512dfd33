//! A forge plan, with a model in every role.

use serde::{Deserialize, Serialize};

use super::consult::{self, Kit};
use super::params;
use super::{Best, Detail, Report, Standing, failure_note, put_forward, standing};
use crate::config::Kind;
use crate::forge::{Done, Mode, Plan, Step, StepKind};
use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Flow, Question, Run};

params! {
    /// Most steps in seq mode
    max_steps: usize = 10, Kind::Whole(1, 1000);
    /// Most tool calls
    max_tool_calls: usize = 10, Kind::Whole(0, 1000);
}

/// How often a final text that fails the check is sent back.
const REPAIRS: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Procedure {
    pub(crate) plan: Plan,
    /// The steps that were done before the model took over.
    pub(crate) done: Vec<Done>,
    /// The session that the model's steps are submitted to.
    pub(crate) session: Option<String>,
    /// Stop after one step, which is only a draft for a person to look at.
    #[serde(default)]
    pub(crate) drafting: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) mode: Mode,
    pub(crate) sop: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) session_id: Option<String>,
    pub(crate) trace: Vec<Done>,
}

#[derive(Deserialize)]
struct Output {
    thought: Option<String>,
    answer: Option<String>,
}

pub(super) async fn reason(
    run: &Run,
    procedure: &Procedure,
    params: Params,
    report: &mut Report,
) -> Flow<Standing> {
    let (plan, mut trace) = (&procedure.plan, procedure.done.clone());
    let ending = walk(run, procedure, &params, &mut trace, &mut report.best).await;
    if let Some(last) = trace.last().filter(|_| trace.len() > procedure.done.len()) {
        Best::partial(&last.output).challenge(&mut report.best);
    }
    report.detail = Detail::Procedure(Trace {
        mode: plan.mode,
        sop: plan.sop.clone(),
        session_id: procedure.session.clone(),
        trace,
    });
    ending
}

async fn walk(
    run: &Run,
    procedure: &Procedure,
    params: &Params,
    trace: &mut Vec<Done>,
    best: &mut Option<Best>,
) -> Flow<Standing> {
    let (plan, mut kit) = (&procedure.plan, Kit::new(run, params.max_tool_calls));
    if let Some(sop) = &plan.sop {
        run.emit(
            "sop",
            Event::new(EventKind::Progress, format!("following {sop}")),
        );
    }
    let (mut failure, mut repairs) = (String::new(), 0);
    let repair = Step {
        role: "editor".into(),
        instruction: "Correct the final text so that it passes. Give it whole.".into(),
        kind: StepKind::Step,
    };
    loop {
        let number = trace.len() + 1;
        let step = plan.step(trace.len()).unwrap_or(&repair);
        let is_forced =
            step.kind == StepKind::Seq && number >= procedure.done.len() + params.max_steps;
        let is_last = plan.step(number).is_none();
        let notes: String = trace
            .iter()
            .zip(1..)
            .map(|(done, number)| {
                format!(
                    "Step {number} ({}: {})\n{}\n\n",
                    done.role, done.instruction, done.output
                )
            })
            .collect();
        let key = format!("step/{number}");
        let Some(Output { thought, answer }) = kit
            .consult(
                run,
                &key,
                &question(step, notes + &failure, is_last || is_forced),
            )
            .await?
        else {
            break;
        };
        let Some(output) = answer.clone().or(thought) else {
            break;
        };
        run.emit(
            &format!("{key}/done"),
            Event::new(EventKind::Thought, &output).of(format!("{number} {}", step.role)),
        );
        trace.push(Done {
            role: step.role.clone(),
            instruction: step.instruction.clone(),
            output: output.clone(),
        });
        if procedure.drafting {
            *best = Some(Best::answer(&output, None, Default::default()));
            return Ok(Standing::Answered);
        }
        if is_last || (step.kind == StepKind::Seq && answer.is_some()) {
            let evidence = put_forward(run, &format!("step {number}"), &output, best).await?;
            if let Some(standing) = standing(&evidence, !is_forced) {
                return Ok(standing);
            }
            failure = failure_note(&output, evidence.failure().unwrap_or_default());
            repairs += usize::from(is_last);
        }
        if is_forced || repairs > REPAIRS {
            break;
        }
    }
    Ok(Standing::Unsettled)
}

fn question(step: &Step, notes: String, is_final: bool) -> Question {
    let how = match step.kind {
        StepKind::Seq if is_final => "This is the last step: conclude in `answer`.",
        StepKind::Seq => "Leave `answer` null until the task is settled.",
        StepKind::Lens => {
            "Rewrite the latest text from this angle and give it whole in `answer`. Keep each earlier finding, or say why you drop it."
        }
        _ if is_final => "This is the last step, so `answer` must be a result that stands alone.",
        _ => "Do this step only, and put its output in `answer`.",
    };
    let shape = match step.kind {
        StepKind::Seq if !is_final => Shape::object([
            ("thought", Shape::Text(Some(4000))),
            ("answer", consult::answer().or_null()),
        ]),
        _ => Shape::object([("answer", consult::answer())]),
    };
    Question::new(
        &step.role,
        notes,
        format!(
            "Your role: {}\nYour step: {}\n{how}",
            step.role, step.instruction
        ),
        shape,
    )
    .sized(4096)
}
