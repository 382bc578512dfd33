//! `rtk forge`.

mod interactive;
pub(in crate::cli) mod prompts;

use std::path::{Path, PathBuf};

use super::Exit;
use crate::cli::flags::{self, OutputArgs, RunArgs};
use crate::cli::input::{self, ContextArgs, Input};
use crate::cli::ui::{self, Table, Ui};
use crate::cli::{Context, examples, outcome};
use crate::engine::history::Body;
use crate::engine::sessions::Submitted;
use crate::engine::views::StepView;
use crate::engine::{Engine, Job};
use crate::forge::session::{Session, SessionSpec, SessionStatus};
use crate::forge::sop::{FoundSop, Scope, Sop};
use crate::forge::{Done, Lens, Mode, Outline, read_lenses};
use crate::store::runs::Among;
use crate::strategy::Algorithm;
use crate::{Result, text};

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
    #[command(after_help = examples(&["rtk forge start \"Name the product\" --lens \"lawyer: look for conflicts\" --lens \"child: make it simple\""]))]
    Start {
        /// What is to be worked on
        task: Option<String>,
        #[command(flatten)]
        plan: PlanArgs,
        #[command(flatten)]
        context: ContextArgs,
    },
    /// Submit a step's output, and get the next step
    #[command(after_help = examples(&["rtk forge step last \"It fails only on Sundays\""]))]
    Step {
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
    },
    /// Show every step and its output
    #[command(after_help = examples(&["rtk forge review last"]))]
    Review(Id),
    /// End a session for good, and print its last output
    #[command(after_help = examples(&["rtk forge stop last"]))]
    Stop(Id),
    /// List sessions, newest first
    #[command(after_help = examples(&["rtk forge list --status running"]))]
    List {
        /// Only those with this status
        #[arg(long, value_parser = flags::one_of::<SessionStatus>())]
        status: Option<SessionStatus>,
        /// Show at most this many
        #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// Go on with a session, or show its open step
    #[command(after_help = examples(&["rtk forge resume 63d3"]))]
    Resume(Id),
    /// Have a model play every role
    #[command(
        after_help = examples(&["git diff | rtk forge run \"Review this\" --sop code-review --verdict"]),
        args = flags::of_strategy(Algorithm::ForgeRun)
    )]
    Run {
        /// What is to be worked on, or the id of a session to finish
        task: Option<String>,
        #[command(flatten)]
        plan: PlanArgs,
        #[command(flatten)]
        context: ContextArgs,
        #[command(flatten)]
        run: RunArgs,
    },
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Plan")]
struct PlanArgs {
    /// Left out, it follows from the other flags
    #[arg(long, value_parser = flags::one_of::<Mode>())]
    mode: Option<Mode>,
    /// seq and chain: who is thinking
    #[arg(long)]
    role: Option<String>,
    /// chain: a step; repeat it for each
    #[arg(long = "step", value_name = "TEXT", conflicts_with = "sop")]
    steps: Vec<String>,
    /// A saved procedure's name, or the path of its file
    #[arg(long, value_name = "NAME")]
    sop: Option<String>,
    /// deliberate: who writes the first draft
    #[arg(long, value_name = "ROLE")]
    baseline_role: Option<String>,
    /// deliberate: a lens as "role: instruction"; repeat it for each
    #[arg(long = "lens", value_name = "TEXT")]
    lenses: Vec<Lens>,
    /// deliberate: a file of lenses
    #[arg(long = "lenses", value_name = "FILE")]
    lens_file: Option<PathBuf>,
}

impl PlanArgs {
    async fn outline(self, engine: &Engine) -> Result<Outline> {
        let from_file = self
            .lens_file
            .as_deref()
            .map(read_lenses)
            .transpose()?
            .unwrap_or_default();
        let sop = match &self.sop {
            Some(name) => Some(find_sop(engine, name).await?),
            None => None,
        };
        Ok(Outline {
            mode: self.mode,
            role: self.role,
            steps: self.steps,
            baseline_role: self.baseline_role.or(from_file.baseline_role),
            lenses: [from_file.lenses, self.lenses].concat(),
            sop,
        })
    }
}

/// By its name, or by the path of its file.
async fn find_sop(engine: &Engine, name: &str) -> Result<FoundSop> {
    let path = Path::new(name);
    let has_ending = ["toml", "json", "yaml", "yml"]
        .iter()
        .any(|ending| path.extension().is_some_and(|own| own == *ending));
    if path.components().count() > 1 || has_ending {
        return Ok(FoundSop {
            sop: Sop::read(path)?,
            scope: Scope::File,
            path: Some(path.into()),
        });
    }
    engine.sop(name).await
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let (engine, ui) = (context.engine()?, context.ui);
    match args.action {
        Action::Start {
            task,
            plan,
            context: sources,
        } => {
            let mut outline = plan.outline(&engine).await?;
            let task = if task.is_none() && ui.may_prompt() {
                Some(prompts::line("Task", false)?)
            } else {
                task
            };
            let input = sources.gather(task, "task", false, ui)?;
            input.warnings.iter().for_each(|warning| ui.warn(warning));
            if ui.may_prompt() {
                crate::cli::signals::outlive_ctrl_c();
                outline = interactive::complete(outline, &engine, ui)?;
            }
            let session = engine
                .start_session(SessionSpec {
                    task: input.problem,
                    context: input.context,
                    plan: outline.into_plan()?,
                })
                .await?;
            return go_on(&engine, session, ui).await;
        }
        Action::Step {
            id,
            output,
            file,
            index,
        } => {
            let output = file.map_or_else(
                || input::argument_or_stdin(output, "output"),
                |path| input::file_or_stdin(&path),
            )?;
            match engine.submit(&id, &output, index).await? {
                Submitted::Session(session) => print_step(&engine.step_view(&session, false), ui),
                Submitted::Run(prepared) => {
                    return outcome::drive(&engine, *prepared, &OutputArgs::default(), ui).await;
                }
            }
        }
        Action::Review(Id { id }) => {
            let review = engine.review(&id).await?;
            ui.show(&review, || {
                ui.print(&format!(
                    "{} · {} · {}\nTask: {}\n{}",
                    review.session_id,
                    review.mode,
                    review.status,
                    review.task,
                    trace_text(&review.trace)
                ))
            });
        }
        Action::Stop(Id { id }) => {
            let stopped = engine.stop_session(&id).await?;
            ui.show(&stopped, || {
                stopped
                    .final_output
                    .iter()
                    .for_each(|text| ui.print_answer(text, true));
                ui.note(&format!(
                    "{} is {}, after {}",
                    stopped.session_id,
                    stopped.status,
                    text::counted(stopped.steps_done, "step")
                ));
            });
        }
        Action::List { status, limit } => {
            let sessions = engine.sessions(status, limit).await?;
            let mut table = Table::new(&["ID", "UPDATED", "MODE", "STATUS", "STEPS", "TASK"]);
            for one in &sessions {
                let steps = format!(
                    "{}/{}",
                    one.index,
                    one.total.map_or("?".into(), |total| total.to_string())
                );
                table.row([
                    one.session_id.clone(),
                    ui::local_time(&one.updated),
                    one.mode.into(),
                    one.status.to_string(),
                    steps,
                    one.task.clone(),
                ]);
            }
            ui.show(&sessions, || table.print());
            ui.note_count(sessions.len(), limit, "sessions");
            super::advise_import(&engine, ui).await;
        }
        Action::Resume(Id { id }) => {
            let record = engine.record(&id, Among::Sessions).await?;
            return match record.body {
                Body::Session(session, _) => go_on(&engine, *session, ui).await,
                Body::Run(run) => match engine.question_view(&run.outcome, true) {
                    Some(view) => {
                        ui.show(&view, || outcome::print_question(&view, ui));
                        Ok(0)
                    }
                    None => {
                        outcome::resume(
                            &engine,
                            &record.head.id,
                            &Default::default(),
                            &OutputArgs::default(),
                            ui,
                        )
                        .await
                    }
                },
            };
        }
        Action::Run {
            task,
            plan,
            context: sources,
            run,
        } => {
            let outline = plan.outline(&engine).await?;
            return run_with_model(&engine, task, outline, &sources, &run, context).await;
        }
    }
    Ok(0)
}

/// With no plan given, the task may be the id of a session to finish, or of a run to resume.
async fn run_with_model(
    engine: &Engine,
    task: Option<String>,
    outline: Outline,
    sources: &ContextArgs,
    run: &RunArgs,
    context: &Context,
) -> Exit {
    let arguments = flags::given(&context.matches);
    let has_plan = outline.implied_mode().is_some();
    let earlier = match task
        .as_deref()
        .filter(|task| !has_plan && looks_like_id(task))
    {
        Some(id) => Some(engine.find(id, Among::Sessions).await?),
        None => None,
    };
    let is_bare_replay = run.takes_problem_from_recording(&task);
    let input = if is_bare_replay {
        Input::default()
    } else {
        sources.gather(task, "task", flags::is_gate(&arguments), context.ui)?
    };
    let job = match earlier {
        Some(head) if head.is_session() => engine.job_for_session(&head.id, false).await?,
        Some(head) => {
            return outcome::resume(engine, &head.id, &arguments, &run.output, context.ui).await;
        }
        None if is_bare_replay && !has_plan => Job::new(Algorithm::ForgeRun, ""),
        None => Job {
            procedure: Some(outline.into_plan()?.into()),
            ..Job::new(Algorithm::ForgeRun, input.problem.clone())
        },
    };
    outcome::start(
        engine,
        run.apply(job, arguments, input)?,
        &run.output,
        context.ui,
    )
    .await
}

fn looks_like_id(task: &str) -> bool {
    task == "last" || (task.len() >= 4 && task.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

async fn go_on(engine: &Engine, session: Session, ui: Ui) -> Exit {
    if ui.may_prompt() && session.next_step().is_some() {
        return interactive::walk(engine, session, ui).await;
    }
    print_step(&engine.step_view(&session, true), ui);
    Ok(0)
}

fn print_step(view: &StepView, ui: Ui) {
    ui.show(view, || {
        let Some(step) = &view.next_step else {
            ui.print_answer(&view.current_text, true);
            return ui.note(&format!(
                "{} is {}, after {}",
                view.session_id,
                view.status,
                text::counted(view.index, "step")
            ));
        };
        let mut lines = vec![format!(
            "Session {} · step {}{}",
            view.session_id,
            view.index + 1,
            view.total
                .map_or(String::new(), |total| format!(" of {total}"))
        )];
        lines.extend(view.task.iter().map(|task| format!("Task: {task}")));
        lines.extend(view.context.iter().map(|source| {
            format!(
                "Context from {}:\n{}\n",
                source.name,
                source.text.trim_end()
            )
        }));
        lines.extend([
            format!("Role: {}", step.role),
            format!("Instruction: {}", step.instruction),
        ]);
        lines.extend(
            (!view.current_text.is_empty())
                .then(|| format!("Current text:\n{}", view.current_text.trim_end())),
        );
        ui.print(&format!("{}\n\n{}", lines.join("\n"), view.guidance));
    });
}

fn trace_text(trace: &[Done]) -> String {
    trace
        .iter()
        .zip(1..)
        .map(|(done, number)| {
            format!(
                "\n{number}. {}: {}\n{}\n",
                done.role,
                done.instruction,
                done.output.trim_end()
            )
        })
        .collect()
}
