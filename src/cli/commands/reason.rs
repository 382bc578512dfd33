//! The strategy commands, and how any run is shown.

use clap::{Args as _, FromArgMatches};
use serde_json::{Value, json};

use super::Exit;
use crate::cli::flags::{self, OutputArgs, RunArgs};
use crate::cli::input::{ContextArgs, Input};
use crate::cli::ui::live::Live;
use crate::cli::ui::{self, Ui, aside};
use crate::cli::{Context, examples, signals};
use crate::engine::{Engine, Job, Outcome, Sitting, Status, Watch};
use crate::strategy::Algorithm;
use crate::{Error, report, text};

#[derive(Debug, clap::Args)]
struct Args {
    /// What to solve; left out or `-`, it is read from stdin
    #[arg(allow_negative_numbers = true)]
    problem: Option<String>,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(in crate::cli) fn command(algorithm: Algorithm) -> clap::Command {
    let (about, example) = match algorithm {
        Algorithm::Sequential => (
            "Think in numbered steps that may revise earlier ones",
            "\"How many weekdays are in March 2027?\" --tools",
        ),
        Algorithm::GraphOfThoughts => (
            "Search a graph of branching and merging thoughts",
            "\"Design a rate limiter\" --max-nodes 40",
        ),
        Algorithm::Reflexion => (
            "Attempt, judge, learn a lesson and try again",
            "\"Write a regex for ISO dates\" --check ./test.sh",
        ),
        Algorithm::Dialectic => (
            "Debate by thesis, antithesis and synthesis",
            "\"Is this change safe?\" -f change.diff",
        ),
        Algorithm::Vote => (
            "Sample until the answers agree, or one passes the check",
            "\"How many primes are below 200?\"",
        ),
        _ => (
            "Pick a strategy, say why, and run it",
            "\"What is 47 * 86?\"",
        ),
    };
    let command = clap::Command::new(algorithm.command()).args(flags::of_strategy(algorithm));
    let command = Args::augment_args(command)
        .about(about)
        .after_help(examples(&[&format!(
            "rtk {} {example}",
            algorithm.command()
        )]));
    if algorithm == Algorithm::Sequential {
        command.visible_alias("seq")
    } else {
        command
    }
}

pub(in crate::cli) async fn run(algorithm: Algorithm, context: &Context) -> Exit {
    let args = Args::from_arg_matches(&context.matches).map_err(Error::internal)?;
    let (engine, arguments) = (context.engine()?, flags::given(&context.matches));
    // A recording knows its own problem, but one that is piped in is still compared with it.
    let input = match args.problem.is_none()
        && args.run.replay.is_some()
        && !crate::cli::input::has_piped_text()
    {
        true => Input::default(),
        false => args.context.gather(
            args.problem,
            "problem",
            flags::is_gate(&arguments),
            context.ui,
        )?,
    };
    let job = args
        .run
        .apply(Job::new(algorithm, input.problem.clone()), arguments, input)?;
    drive(
        &engine,
        engine.start(job).await?,
        &args.run.output,
        context.ui,
    )
    .await
}

/// Drives a sitting with the live view, and prints its outcome.
pub(super) async fn drive(engine: &Engine, sitting: Sitting, output: &OutputArgs, ui: Ui) -> Exit {
    let (live, manner) = (
        Live::start(ui, output.jsonl),
        Manner {
            is_stored: sitting.is_stored(),
            is_prose: !sitting.wants_data(),
            jsonl: output.jsonl,
        },
    );
    let ended = engine
        .drive(
            sitting,
            Watch {
                listener: live.listener(),
                cancel: signals::interruption(),
            },
        )
        .await;
    live.finish(ended.as_ref().map_or(&[], |ended| &ended.outcome.warnings));
    let mut ended = ended?;
    if let Some(Err(error)) = output.record.as_deref().map(|path| ended.record(path)) {
        ended.outcome.note_storage_error(error);
    }
    Ok(conclude(engine, &ended.outcome, manner, ui))
}

#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub(super) is_stored: bool,
    pub(super) is_prose: bool,
    pub(super) jsonl: bool,
}

pub(in crate::cli) fn print_last_line(outcome: Value) {
    let mut line = json!({"type": "outcome"});
    line.as_object_mut()
        .into_iter()
        .for_each(|line| line.extend(outcome.as_object().cloned().unwrap_or_default()));
    ui::write_out(&report::terminal_safe(line.to_string()));
}

pub(super) fn conclude(engine: &Engine, outcome: &Outcome, manner: Manner, ui: Ui) -> u8 {
    let question = engine.question_view(outcome, false);
    let json = || {
        let mut json = json!(outcome);
        json.as_object_mut().into_iter().for_each(|json| {
            json.extend(
                question
                    .iter()
                    .filter_map(Value::as_object)
                    .flat_map(Clone::clone),
            )
        });
        json
    };
    match &question {
        _ if manner.jsonl => print_last_line(json()),
        _ if ui.json => ui.print_json(&json()),
        Some(view) => print_question(view, ui),
        None => print_result(outcome, manner, ui),
    }
    outcome.error.iter().for_each(|error| ui.error(error));
    let (icon, style) = match outcome.status {
        _ if outcome.exit_code == 1 => ("❌", aside().red()),
        Status::Verified | Status::Answered => ("✅", aside().green()),
        Status::Failed => ("❌", aside().red()),
        _ => ("🟡", aside().yellow()),
    };
    let state = match (&outcome.stopped_by, &outcome.judgement) {
        (Some(cause), _) => format!("stopped by {cause}"),
        (_, Some(judgement)) if outcome.status.is_final() => {
            format!("verdict: {}", judgement.word())
        }
        _ => outcome.status.described().into(),
    };
    // Quiet or not, whoever has a stopped run needs to know that, and how to go on.
    if !ui.quiet || outcome.status == Status::Stopped {
        let confidence = outcome.confidence.map_or(String::new(), |confidence| {
            format!(" · confidence {confidence:.2}")
        });
        ui::write_err(&format!(
            "{icon} {}{confidence}",
            style.bold().apply_to(text::printable(&state))
        ));
    }
    if outcome.status == Status::Stopped && manner.is_stored {
        ui::write_err(&format!(
            "   go on with: rtk runs resume {}",
            outcome.run_id
        ));
    }
    let id = if manner.is_stored {
        format!(" · {}", outcome.run_id)
    } else {
        String::new()
    };
    ui.note(&format!(
        "   {}{id}",
        report::usage_line(outcome.usage, outcome.elapsed_ms)
    ));
    outcome.exit_code
}

pub(super) fn print_question(view: &Value, ui: Ui) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let step = &view["next_step"];
    ui.print(&format!(
        "Question {} · {}\n\n{}\n\n{}",
        view["index"],
        text(&step["role"]),
        text(&step["instruction"]),
        text(&view["guidance"])
    ));
}

fn print_result(outcome: &Outcome, manner: Manner, ui: Ui) {
    if let Some(answer) = &outcome.final_answer {
        // When both streams share a screen, the answer stands apart from the progress around it.
        let gap = (!ui.quiet && console::user_attended() && console::user_attended_stderr())
            .then_some("");
        gap.into_iter().for_each(ui::write_err);
        ui.print_answer(answer, manner.is_prose);
        gap.filter(|_| outcome.judgement.is_none())
            .into_iter()
            .for_each(ui::write_err);
    }
    if let Some(judgement) = outcome
        .judgement
        .as_ref()
        .filter(|_| outcome.status.is_final())
    {
        let findings: String = judgement
            .findings
            .iter()
            .map(|finding| format!("- {}\n", finding.line_of_text()))
            .collect();
        let lines = format!("\n{findings}Verdict: {}", judgement.word());
        if manner.is_prose {
            ui.print(&lines)
        } else {
            ui.note(&lines)
        }
    }
}
