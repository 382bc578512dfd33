//! How any run is driven in view of the user, and how its outcome is shown.

use serde::Serialize;
use serde_json::{Value, json};

use super::Exit;
use super::flags::OutputArgs;
use super::ui::live::Live;
use super::ui::{self, Ui, aside};
use super::{outputs, patches, signals};
use crate::engine::views::QuestionView;
use crate::engine::{Ended, Engine, Job, Outcome, PreparedRun, Resumed, StopReason, Watch};
use crate::files::Output;
use crate::report::review::{self, Review};
use crate::store::Status;
use crate::strategy::Values;
use crate::task::Algorithm;
use crate::{Result, report, text};

/// What decides how an outcome is printed, besides the outcome.
#[derive(Clone, Copy)]
pub(super) struct Presentation<'a> {
    ui: Ui,
    pub(super) is_stored: bool,
    /// The answer is for a person, and not for a program.
    is_prose: bool,
    /// The answer is printed while it is written.
    is_streamed: bool,
    output: &'a OutputArgs,
}

pub(super) async fn start(engine: &Engine, job: Job, output: &OutputArgs, ui: Ui) -> Exit {
    let recording = recording(engine, output, &job.arguments)?;
    let algorithm = job.request.algorithm();
    let in_doubt = (recording.as_ref()).filter(|file| !outputs::replaces_only_recording(file));
    if let Some(file) =
        in_doubt.filter(|_| algorithm.gives_patch() || algorithm == Algorithm::Review)
    {
        outputs::ensure_is_no_source(file, &engine.config.places)?;
    }
    let prepared = signals::unless_interrupted(engine.start(job)).await?;
    // Planning reads files too, such as an SOP's.
    in_doubt.map_or(Ok(()), Output::ensure_is_no_input)?;
    drive(engine, prepared, output, recording, ui).await
}

fn recording(engine: &Engine, output: &OutputArgs, arguments: &Values) -> Result<Option<Output>> {
    let named = |path| {
        outputs::note_later_inputs(&engine.config.places, arguments);
        Output::named(path)
    };
    output.record.as_deref().map(named).transpose()
}

pub(super) async fn resume(
    engine: &Engine,
    id: &str,
    changes: &Values,
    output: &OutputArgs,
    ui: Ui,
) -> Exit {
    let recording = recording(engine, output, changes)?;
    let mut ended = match signals::unless_interrupted(engine.resume(id, changes)).await? {
        Resumed::Open(prepared) => return drive(engine, *prepared, output, recording, ui).await,
        Resumed::Finished(ended) => ended,
    };
    if !ended.outcome.applying {
        ui.note(&format!("run {} has ended already", ended.outcome.run_id));
    }
    let told = ended.outcome.warnings.len();
    engine.finish_applying(&mut ended).await?;
    if let Some(file) = recording {
        ended.record(file).await?;
    }
    ui.warn_all(&ended.outcome.warnings[told..]);
    let presentation = Presentation {
        ui,
        is_stored: true,
        is_prose: false,
        is_streamed: false,
        output,
    };
    Ok(presentation.show(engine, ended.into_outcome()))
}

/// Drives a run with the live view, and prints its outcome.
pub(super) async fn drive(
    engine: &Engine,
    prepared: PreparedRun,
    output: &OutputArgs,
    recording: Option<Output>,
    ui: Ui,
) -> Exit {
    let presentation = Presentation::of(&prepared, output, ui);
    let ended = follow(engine, prepared, output, recording, ui).await?;
    Ok(presentation.show(engine, ended.into_outcome()))
}

/// The same, and leaves the outcome to the caller.
pub(super) async fn follow(
    engine: &Engine,
    prepared: PreparedRun,
    output: &OutputArgs,
    recording: Option<Output>,
    ui: Ui,
) -> Result<Ended> {
    if let Some(deadline) = prepared.deadline() {
        signals::give_up_on_readers_at(deadline.into_std());
    }
    let is_streamed = Presentation::of(&prepared, output, ui).is_streamed;
    let live = Live::of_run(&prepared, ui, output.jsonl, is_streamed);
    let watch = Watch {
        listener: live.listener(),
        cancel: signals::interruption(),
        is_recorded: recording.is_some(),
        takes_answer: is_streamed,
    };
    let mut ended = engine.drive(prepared, watch).await;
    // Before anything is waited for that a reader could hold up.
    if let (Ok(ended), Some(file)) = (&mut ended, recording)
        && let Err(error) = ended.record(file).await
    {
        ended.outcome.note_storage_error(error);
    }
    match &mut ended {
        Ok(ended) => live.finish_run(&mut ended.outcome).await,
        Err(_) => live.finish().await,
    }
    ended
}

impl<'a> Presentation<'a> {
    pub(super) fn of(prepared: &PreparedRun, output: &'a OutputArgs, ui: Ui) -> Self {
        Self {
            ui,
            is_stored: prepared.is_stored(),
            is_prose: !prepared.wants_data(),
            is_streamed: prepared.is_one_reply() && !ui.json && !output.jsonl,
            output,
        }
    }

    /// Gives the exit code.
    pub(super) fn show(self, engine: &Engine, mut outcome: Outcome) -> u8 {
        let told = outcome.warnings.len();
        patches::fit_to_pipe(&mut outcome, &engine.config.places, self.is_stored);
        self.ui.warn_all(&outcome.warnings[told..]);
        let outcome = &outcome;
        let question = engine.question_view(outcome, false);
        // A patch, or the list of a review's files, may be too large to be copied for merging.
        let stands_alone =
            (outcome.is_patch() || Review::of(outcome).is_some()) && question.is_none();
        if self.output.jsonl && stands_alone {
            print_last_line(outcome);
        } else if self.ui.json && stands_alone {
            self.ui.print_json(outcome);
        } else if self.output.jsonl {
            print_last_line(&merged(outcome, &question));
        } else if self.ui.json {
            self.ui.print_json(&merged(outcome, &question));
        } else if let Some(question) = &question {
            print_question(question, self.ui);
        } else if let Some(review) = Review::of(outcome) {
            match self.output.review_format {
                format @ review::Format::Text => ui::write_out_folded(&review.render(format)),
                format => ui::write_out(&review.render(format)),
            }
        } else if outcome.is_patch() {
            let given = outcome.final_answer.as_deref();
            if let Some(patch) = given.filter(|_| outcome.has_patch_to_give()) {
                self.ui.print_patch(patch);
            }
        } else {
            self.print_answer(outcome);
            self.print_verdict(outcome);
        }
        self.close(outcome);
        outcome.exit_code
    }

    /// What follows the result, on stderr.
    pub(super) fn close(self, outcome: &Outcome) {
        if let Some(error) = &outcome.error {
            self.ui.error(error);
        }
        self.print_status(outcome);
    }

    fn print_answer(self, outcome: &Outcome) {
        let Some(answer) = outcome.final_answer.as_ref().filter(|_| !self.is_streamed) else {
            return;
        };
        // Whoever gave a check takes stdout to be something that it has seen.
        if outcome.stop_reason == Some(StopReason::BrokenCheck) {
            return;
        }
        // When both streams share a screen, the answer stands apart from the progress around it.
        let has_gaps = !self.ui.quiet && ui::both_streams_are_terminals();
        if has_gaps {
            ui::write_err("");
        }
        self.ui.print_answer(answer, self.is_prose);
        if has_gaps && outcome.judgement.is_none() {
            ui::write_err("");
        }
    }

    fn print_verdict(self, outcome: &Outcome) {
        let Some(judgement) = outcome
            .judgement
            .as_ref()
            .filter(|_| outcome.status.is_final())
        else {
            return;
        };
        let mut lines = "\n".to_owned();
        for finding in &judgement.findings {
            lines += &format!("- {}\n", finding.line_of_text());
        }
        lines += &format!("Verdict: {}", judgement.word());
        if self.is_prose {
            self.ui.print(&lines)
        } else {
            self.ui.note(&lines)
        }
    }

    fn print_status(self, outcome: &Outcome) {
        let (id, is_stopped) = (&outcome.run_id, outcome.status == Status::Stopped);
        let note = |line: String| self.ui.note(&format!("   {line}"));
        // Quiet or not, whoever has a stopped run needs to know that, and how to go on.
        if !self.ui.quiet || is_stopped {
            ui::write_err(&status_line(outcome));
        }
        for remark in outcome.detail.remarks().iter().filter(|_| !self.ui.json) {
            ui::write_err(&textwrap::indent(&text::printable(remark), "   "));
        }
        if is_stopped && self.is_stored {
            let change = match outcome.stop_reason {
                Some(StopReason::BrokenCheck) => " [--check COMMAND]",
                Some(StopReason::TooLong) if !outcome.context.is_empty() => " -m MODEL, or --split",
                Some(StopReason::TooLong | StopReason::Blocked) => " -m MODEL",
                _ => "",
            };
            ui::write_err(&format!("   go on with: rtk runs resume {id}{change}"));
        }
        let is_unsettled_in_store = outcome.status == Status::Unsettled && self.is_stored;
        if is_unsettled_in_store && outcome.has_unread_parts() && outcome.unanswered_questions > 0 {
            note(format!(
                "try the unread parts again with: rtk runs resume {id}"
            ));
        }
        if outcome.applied {
            note("the patch is applied".into());
        } else if outcome.is_patch() && self.is_stored {
            if is_unsettled_in_store {
                note(format!("see each attempt with: rtk runs show {id}"));
                note(format!(
                    "try further with: rtk runs resume {id} --max-attempts N"
                ));
            }
            if (is_unsettled_in_store || is_stopped) && outcome.final_answer.is_some() {
                note(format!(
                    "write the best attempt, unverified, with: rtk runs apply {id}"
                ));
            }
        }
        if let Some(model) = &outcome.answered_by {
            note(format!("answered by {model}"));
        }
        for share in &outcome.usage_by_model {
            note(report::share_line(share));
        }
        if outcome.reused_replies > 0 {
            let calls = text::counted(outcome.reused_replies, "call");
            note(format!("{calls} saved by earlier reviews"));
        }
        let usage = report::usage_line(outcome.usage, outcome.elapsed_ms);
        let footer = match self.is_stored {
            true => format!("{usage} · {id}"),
            false => usage,
        };
        self.ui.note(&ui::prose(&footer, "   "));
    }
}

fn status_line(outcome: &Outcome) -> String {
    let has_missed_its_bar = outcome.status.is_final() && outcome.exit_code == 1;
    let (icon, style) = if has_missed_its_bar || outcome.status == Status::Failed {
        ("❌", aside().red())
    } else if outcome.success && outcome.error.is_none() {
        ("✅", aside().green())
    } else {
        ("🟡", aside().yellow())
    };
    let state = match (&outcome.stopped_by, &outcome.judgement) {
        (Some(cause), _) => format!("stopped by {cause}"),
        (None, Some(judgement)) if outcome.status.is_final() => {
            format!("verdict: {}", judgement.word())
        }
        (None, Some(_)) if outcome.status == Status::Waiting => {
            "waiting, with no verdict yet".into()
        }
        (None, _) => outcome.described().into(),
    };
    let figure = match (outcome.detail.winning_score(), outcome.confidence) {
        (Some(score), _) => format!(" · score {}", text::figure(score)),
        (None, Some(confidence)) => format!(" · confidence {confidence:.2}"),
        (None, None) => String::new(),
    };
    format!(
        "{icon} {}{figure}",
        style.bold().apply_to(text::printable(&state))
    )
}

/// The fields of both, with the second's where they have the same.
fn merged(first: &impl Serialize, second: &impl Serialize) -> Value {
    match (json!(first), json!(second)) {
        (Value::Object(mut fields), Value::Object(more)) => {
            fields.extend(more);
            fields.into()
        }
        (first, _) => first,
    }
}

/// Ends a stream of JSON lines.
pub(super) fn print_last_line(outcome: &impl Serialize) {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "outcome")]
    struct Line<T> {
        #[serde(flatten)]
        outcome: T,
    }
    ui::write_json(|out| serde_json::to_writer(out, &Line { outcome }));
}

pub(super) fn print_question(view: &QuestionView, ui: Ui) {
    let step = &view.next_step;
    ui.print(&format!(
        "Question {} · {}\n\n{}\n\n{}",
        view.index, step.role, step.instruction, view.guidance
    ));
}
