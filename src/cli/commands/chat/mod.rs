//! `rtk chat`. Each turn is a run that follows up the one before.

mod line;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use self::line::{Keyboard, Line};
use super::Exit;
use crate::cli::flags::{self, OutputArgs};
use crate::cli::ui::{self, Ui, echo};
use crate::cli::{Context, examples, outcome, pages, signals};
use crate::engine::history::Body;
use crate::engine::{Engine, Job};
use crate::input::Source;
use crate::model::full_name;
use crate::model::router::Route;
use crate::store::runs::{Among, Filter};
use crate::strategy::Values;
use crate::task::{Algorithm, Options, Request};
use crate::{Error, ErrorKind, Result, text};

const HISTORY_LINES: usize = 100;

/// Hold a conversation, in which any strategy can take a turn
#[derive(Debug, clap::Args)]
#[command(
    after_help = examples(&["rtk chat -f report.pdf", "rtk chat last"]),
    args = [
        flags::shared(&flags::MODEL, "Model"),
        flags::shared(&["system"], "Model"),
        flags::tools(),
        flags::shared(&Options::BUDGET, "Budget for each turn"),
    ].concat()
)]
pub(in crate::cli) struct Args {
    /// The run to go on from; an id, a unique start of one, or `last`
    id: Option<String>,
    /// Add a file, a folder, a picture, a PDF or a page
    #[arg(short = 'f', long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
}

struct Chat<'a> {
    engine: &'a Engine,
    ui: Ui,
    arguments: Values,
    /// The last run that has given an answer.
    latest: Option<String>,
    /// For the next turn.
    files: Vec<Source>,
    /// It may be asked again, from the same place in the conversation.
    last_question: Option<Job>,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let ui = context.ui;
    if !ui.may_prompt() || !std::io::stdout().is_terminal() {
        return Err(Error::usage(
            "a chat needs a terminal, and prints no JSON",
            "`rtk ask -c` follows a run up in a script",
        ));
    }
    let engine = &context.engine()?;
    let arguments = flags::given(&context.matches)?;
    let mut chat = Chat {
        engine,
        ui,
        arguments,
        latest: None,
        files: Vec::new(),
        last_question: None,
    };
    if let Some(id) = &args.id {
        chat.resume(id).await?;
    }
    for path in &args.files {
        chat.add_file(path).await?;
    }
    ui.note(&format!(
        "{} · /help lists the commands",
        name_of(&chat.route().await?)
    ));
    let ended = chat.converse().await;
    chat.say_how_to_resume();
    ended.map(|()| 0)
}

impl Chat<'_> {
    async fn converse(&mut self) -> Result<()> {
        let recent = self
            .engine
            .list(
                Filter {
                    limit: HISTORY_LINES,
                    ..Filter::default()
                },
                None,
            )
            .await?;
        let titles = recent.into_iter().rev().map(|head| head.title);
        let mut keyboard = Keyboard::new(titles.filter(|title| !title.ends_with('…')))?;
        while let Some(typed) = keyboard.read()? {
            signals::begin_turn();
            let _unseen = echo::Off::new();
            let done = match Line::of(&typed) {
                Ok(Line::Exit) => break,
                Ok(line) => self.take(line).await,
                Err(error) => Err(error),
            };
            signals::end_turn()?;
            if let Some(error) = done
                .err()
                .filter(|error| error.kind != ErrorKind::Interrupted)
            {
                self.ui.error(&error);
            }
            ui::write_err("");
        }
        Ok(())
    }

    async fn take(&mut self, line: Line) -> Result<()> {
        match line {
            Line::Ask(algorithm, problem) => {
                let job = Job {
                    follows: self.latest.clone(),
                    ..Job::new(algorithm, problem)
                };
                self.ask(job).await?;
            }
            Line::Again(algorithm) => {
                let last = (self.last_question.clone()).ok_or_else(|| {
                    Error::usage("nothing has been asked yet", "ask something first")
                })?;
                let job = Job {
                    request: algorithm.map_or(last.request, Request::of),
                    salt: last.salt + 1,
                    ..last
                };
                self.ask(job).await?;
            }
            Line::File(path) => signals::unless_interrupted(self.add_file(&path)).await?,
            Line::Model(Some(model)) => {
                let before = self.arguments.clone();
                let changed = self.change_model(model).await;
                changed.inspect_err(|_| self.arguments = before)?;
            }
            Line::Model(None) => self.ui.note(&name_of(&self.route().await?)),
            Line::New => {
                self.say_how_to_resume();
                (self.latest, self.files, self.last_question) = Default::default();
            }
            Line::Help => ui::write_err(line::HELP),
            Line::Exit => {}
        }
        Ok(())
    }

    /// The files of a turn that gives no answer come again only with its question, since they may be why it failed.
    async fn ask(&mut self, mut job: Job) -> Result<()> {
        job.context
            .retain(|old| self.files.iter().all(|new| new.name != old.name));
        job.context.append(&mut self.files);
        job.arguments = self.arguments.clone();
        self.last_question = Some(job.clone());
        let prepared = signals::unless_interrupted(self.engine.start(job)).await?;
        let id = prepared.id.clone();
        if outcome::drive(self.engine, prepared, &OutputArgs::default(), None, self.ui).await? == 0
        {
            self.latest = Some(id);
        }
        Ok(())
    }

    async fn add_file(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            return Err(Error::usage(
                "stdin is the keyboard here",
                "paste the text instead",
            ));
        }
        let (sources, warnings) = pages::read_all(&[path.into()]).await?;
        self.ui.warn_all(&warnings);
        let names = Vec::from_iter(sources.iter().map(|source| source.name.clone()));
        self.ui
            .note(&format!("the next turn has {}", text::some_of(&names, 5)));
        self.files.retain(|old| !names.contains(&old.name));
        self.files.extend(sources);
        Ok(())
    }

    async fn resume(&mut self, id: &str) -> Result<()> {
        let record = self
            .engine
            .record(&self.engine.followed(id).await?, Among::StrategyRuns)
            .await?;
        let (id, Some(answer)) = (&record.head.id, record.answer()) else {
            return Err(Error::usage(
                format!("{} has no answer to go on from", record.head.id),
                "name another run",
            ));
        };
        if let Body::Run(run) = &record.body
            && !run.earlier.is_empty()
        {
            let earlier = text::counted(run.earlier.len(), "earlier turn");
            self.ui.note(&format!("{earlier}: rtk runs show {id}"));
        }
        self.ui.print(&format!("› {}", record.head.title));
        self.ui.print_answer(answer, record.is_prose());
        self.latest = Some(id.clone());
        if let Body::Run(run) = &record.body {
            let mut offered = Algorithm::offered().map(|(algorithm, _)| algorithm);
            let algorithm = offered.find(|own| *own == run.outcome.algorithm());
            self.last_question = Some(Job {
                follows: self.latest.clone(),
                replaces_followed: true,
                ..Job::new(algorithm.unwrap_or(Algorithm::Direct), &run.outcome.problem)
            });
        }
        Ok(())
    }

    async fn change_model(&mut self, model: String) -> Result<()> {
        let providers = self.engine.providers().await;
        if providers.split_model(&model, None).0.is_some() {
            self.arguments.remove("provider");
        }
        self.arguments.insert("model".into(), model.into());
        let route = self.route().await?;
        providers.endpoint(&route.provider)?.ensure_usable()?;
        self.ui.note(&name_of(&route));
        Ok(())
    }

    /// Where the next turn goes.
    async fn route(&self) -> Result<Route> {
        let job = Job {
            follows: self.latest.clone(),
            arguments: self.arguments.clone(),
            ..Job::new(Algorithm::Direct, "")
        };
        self.engine.route_of(&job).await
    }

    fn say_how_to_resume(&self) {
        if let Some(id) = &self.latest {
            self.ui.note(&format!("go on with: rtk chat {id}"));
        }
    }
}

fn name_of(route: &Route) -> String {
    full_name(
        route.provider.as_str(),
        route.model.as_deref().unwrap_or_default(),
    )
}
