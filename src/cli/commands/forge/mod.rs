//! `rtk forge`.

mod editor;
mod interactive;
mod plan_args;
mod print;
mod save_as_sop;

use std::path::PathBuf;

pub(super) use self::plan_args::PlanArgs;
use super::Exit;
use crate::cli::flags::{self, OutputArgs, RunArgs};
use crate::cli::input::{self, Argument, ContextArgs, Input};
use crate::cli::ui::Ui;
use crate::cli::{Context, examples, outcome, prompts, signals};
use crate::engine::history::Body;
use crate::engine::sessions::Submitted;
use crate::engine::views::LISTED_STATUSES;
use crate::engine::{Engine, Job};
use crate::forge::session::{Session, SessionSpec};
use crate::store::Status;
use crate::store::runs::Among;
use crate::strategy::Values;
use crate::task::{Algorithm, ProjectScope};

/// Hold yourself, an agent or a model to a sequence of steps
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk forge start \"Why do backups fail?\" --sop debug"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Args)]
struct Id {
    /// A session's id, a unique start of one, or `last`
    #[arg(default_value = "last")]
    id: String,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Start a session; on a terminal it asks for what is missing and walks you through
    #[command(after_help = examples(&["rtk forge start \"Name the product\" --lens \"lawyer: look for conflicts\" --lens \"child: make it simple\""]), args = flags::sandbox("Checks"))]
    Start(StartArgs),
    /// Submit a step's output, and get the next step
    #[command(after_help = examples(&["rtk forge step last \"It fails only on Sundays\""]), args = flags::sandbox("Checks"))]
    Step(StepArgs),
    /// Take back the last step, and print what it held
    #[command(after_help = examples(&["rtk forge undo"]))]
    Undo(Id),
    /// Show every step and its output
    #[command(after_help = examples(&["rtk forge review last"]))]
    Review(Id),
    /// End a session for good, and print its last output
    #[command(after_help = examples(&["rtk forge stop last"]))]
    Stop(Id),
    /// List sessions and waiting runs, newest first
    #[command(after_help = examples(&["rtk forge list --status running"]))]
    List(ListArgs),
    /// Go on with a session, or show its open step
    #[command(after_help = examples(&["rtk forge resume 63d3"]), args = flags::sandbox("Checks"))]
    Resume(Id),
    /// Have a model play every role
    #[command(
        after_help = examples(&["rtk forge run \"Why does the backup fail?\" -f backup.log --sop debug"]),
        args = flags::of_strategy(Algorithm::ForgeRun)
    )]
    Run(Box<ModelRunArgs>),
}

#[derive(Debug, clap::Args)]
struct StartArgs {
    /// What is to be worked on
    task: Option<String>,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    context: ContextArgs,
}

#[derive(Debug, clap::Args)]
struct StepArgs {
    /// A session's id, a unique start of one, or `last`
    id: String,
    /// What the step produced; left out or `-`, it is read from stdin
    #[arg(allow_hyphen_values = true)]
    output: Option<String>,
    /// Read the output from a file
    #[arg(short, long, conflicts_with = "output")]
    file: Option<PathBuf>,
    /// How many steps were done before this one; sending the same step twice is then harmless
    #[arg(long, value_name = "N")]
    index: Option<u64>,
}

#[derive(Debug, clap::Args)]
struct ListArgs {
    /// Only those with this status
    #[arg(long, value_parser = flags::wanted::<Status>(LISTED_STATUSES))]
    status: Option<flags::Wanted<Status>>,
    /// Show at most this many
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

#[derive(Debug, clap::Args)]
struct ModelRunArgs {
    /// What is to be worked on, or the id of a session to finish
    task: Option<String>,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let ui = context.ui;
    match args.action {
        Action::Start(args) => return start(&engine, args, context).await,
        Action::Step(args) => return step(&engine, args, ui).await,
        Action::Resume(Id { id }) => return resume(&engine, &id, ui).await,
        Action::Run(args) => return run_with_model(&engine, *args, context).await,
        Action::Undo(Id { id }) => print::undone(&engine.undo(&id).await?, ui),
        Action::Review(Id { id }) => print::review(&engine.review(&id).await?, ui),
        Action::Stop(Id { id }) => print::stopped(&engine.stop_session(&id).await?, ui),
        Action::List(ListArgs { status, limit }) => {
            let status = status.and_then(|wanted| wanted.0);
            print::sessions(&engine.sessions(status, limit).await?, limit, ui);
            super::advise_import(&engine, ui).await;
        }
    }
    Ok(0)
}

async fn start(engine: &Engine, mut args: StartArgs, context: &Context) -> Exit {
    let ui = context.ui;
    let mut outline = args.plan.outline(engine, ui).await?;
    let mut task =
        args.context
            .set_apart_from_files(args.task, Argument::Needed("task"), context)?;
    if task.is_none() && ui.may_prompt() {
        task = Some(prompts::line("Task")?);
    }
    let input = args
        .context
        .gather(task, "task", &Values::new(), ui)
        .await?;
    ui.warn_all(&input.warnings);
    if ui.may_prompt() {
        signals::outlive_ctrl_c();
        outline = interactive::complete(outline, engine, ui)?;
    }
    let scope = ProjectScope::default();
    let spec = SessionSpec {
        task: input.problem,
        context: input.context,
        plan: engine.plan(plan_args::with_variables(outline, ui)?, &scope)?,
        is_attended: ui.may_prompt(),
        ..SessionSpec::default()
    };
    let session = engine.start_session(spec, &scope).await?;
    if ui.may_prompt() {
        return interactive::walk(engine, session, ui).await;
    }
    print::step(&engine.first_view(&session, true), ui);
    Ok(0)
}

async fn step(engine: &Engine, args: StepArgs, ui: Ui) -> Exit {
    let output = match &args.file {
        Some(path) => input::file_or_stdin(path)?,
        None => input::argument_or_stdin(args.output, "output")?,
    };
    match signals::unless_interrupted(engine.submit(&args.id, &output, args.index)).await? {
        Submitted::Session(session) => {
            print::step(&engine.step_view(&session, false), ui);
            Ok(0)
        }
        Submitted::Run(prepared) => {
            outcome::drive(engine, *prepared, &OutputArgs::default(), None, ui).await
        }
    }
}

async fn resume(engine: &Engine, id: &str, ui: Ui) -> Exit {
    let record = engine.record(id, Among::Sessions).await?;
    let run = match record.body {
        Body::Session(session, _) => return go_on(engine, *session, ui).await,
        Body::Run(run) => run,
    };
    if let Some(question) = engine.question_view(&run.outcome, true) {
        ui.show(&question, || outcome::print_question(&question, ui));
        return Ok(0);
    }
    let output = OutputArgs::default();
    outcome::resume(engine, &record.head.id, &Values::new(), &output, ui).await
}

/// With no plan given, the task may be the id of a session to finish, or of a run to resume.
async fn run_with_model(engine: &Engine, args: ModelRunArgs, context: &Context) -> Exit {
    let (mut sources, run) = (args.context, args.run);
    let ui = context.ui;
    let task = sources.set_apart_from_files(args.task, Argument::Needed("task"), context)?;
    let arguments = flags::given(&context.matches)?;
    let outline = args.plan.outline(engine, ui).await?;
    let has_plan = outline.implied_mode().is_some();
    let earlier = match &task {
        Some(id) if !has_plan && looks_like_id(id) => Some(engine.find(id, Among::Sessions).await?),
        _ => None,
    };
    let is_bare_replay = run.record.takes_problem_from_recording(&task);
    let input = if is_bare_replay {
        Input::default()
    } else {
        sources.gather(task, "task", &arguments, ui).await?
    };
    let job = match earlier {
        Some(head) if head.is_session() => engine.job_for_session(&head.id, false).await?,
        Some(head) => {
            return outcome::resume(engine, &head.id, &arguments, &run.record.output, ui).await;
        }
        None if is_bare_replay && !has_plan => Job::new(Algorithm::ForgeRun, ""),
        None => engine.job_for_outline(
            plan_args::with_variables(outline, ui)?,
            input.problem.clone(),
            &ProjectScope::default(),
        )?,
    };
    let job = run.apply(job, arguments, input)?;
    outcome::start(engine, job, &run.record.output, ui).await
}

fn looks_like_id(task: &str) -> bool {
    task == "last" || (task.len() >= 4 && task.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

async fn go_on(engine: &Engine, session: Session, ui: Ui) -> Exit {
    if ui.may_prompt() && session.next_step().is_some() {
        return interactive::walk(engine, session, ui).await;
    }
    print::step(&engine.step_view(&session, true), ui);
    Ok(0)
}
