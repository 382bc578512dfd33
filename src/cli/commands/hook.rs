//! `rtk hook`.

use std::io::IsTerminal;

use serde_json::json;

use super::Exit;
use crate::cli::{Context, examples, signals, ui};
use crate::clients::Folders;
use crate::clients::hooks::{Agent, HookFile};
use crate::config::{Environment, Places};
use crate::engine::{Engine, Watch};
use crate::hook::{self, Decision, Input};
use crate::input::stdin;
use crate::{Error, Result, files};

const MAX_INPUT_BYTES: usize = 64 << 20;

/// Keep an agent from stopping while its work fails
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk hook install claude-code --check pytest"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Add the hook to an agent's settings in this folder
    #[command(after_help = examples(&["rtk hook install codex --check \"cargo test\""]))]
    Install {
        #[command(flatten)]
        place: Place,
        /// The tests, run from this folder; left out, only forge sessions hold the agent
        #[arg(long, value_name = "COMMAND", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        check: Option<String>,
    },
    /// Take it out again
    #[command(after_help = examples(&["rtk hook uninstall codex"]))]
    Uninstall(Place),
    /// What the agent runs at each prompt: notes the files, so that earlier work is not laid to it
    #[command(after_help = examples(&["rtk hook start"]))]
    Start,
    /// What the agent runs at the end: reads its JSON, and says whether it may stop
    #[command(after_help = examples(&["rtk hook stop --check pytest"]))]
    Stop {
        /// The tests that the agent's work must not break or weaken
        #[arg(long, value_name = "COMMAND")]
        check: Option<String>,
    },
}

#[derive(Debug, clap::Args)]
struct Place {
    /// The agent
    #[arg(ignore_case = true)]
    client: Agent,
    /// Your own settings, which hold in every project
    #[arg(long)]
    user: bool,
}

impl Place {
    fn file(&self, engine: &Engine) -> Result<HookFile> {
        if self.user {
            return Ok(self.client.of_user(&Folders::of(&engine.config)));
        }
        let file = self.client.in_folder(&engine.config.places.working);
        files::ensure_no_link(
            &file.path,
            2,
            "put the real thing in its place, or give --user",
        )?;
        Ok(file)
    }
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    match args.action {
        Action::Install { place, check } => install(&place, check, context)?,
        Action::Uninstall(place) => {
            let engine = context.engine()?;
            let file = place.file(&engine)?;
            hook::start::forget_all(&engine.config.places);
            let (was_there, path) = (file.uninstall()?, file.path.display().to_string());
            let state = if was_there { "is no longer" } else { "was not" };
            (context.ui).confirm(
                &json!({"removed": was_there, "path": path}),
                &format!("the hook {state} in {path}"),
            );
        }
        Action::Start => start(context).await,
        Action::Stop { check } => stop(check.as_deref(), context).await,
    }
    Ok(0)
}

fn install(place: &Place, check: Option<String>, context: &Context) -> Result<()> {
    let (engine, ui) = (context.engine()?, context.ui);
    let file = place.file(&engine)?;
    if let Some(check) = &check {
        engine.sandbox.ensure_usable()?;
        if !place.user && files::repository_around(&engine.config.places.working).is_none() {
            return Err(Error::usage(
                "git tells what an agent has changed, and there is no repository here",
                "run `git init`, and commit",
            ));
        }
        if !place.user && crate::secrets::scrub_command(check) != *check {
            return Err(Error::usage(
                "the check holds a secret, and the project's settings are for sharing",
                "have the command read it from a variable, or name the check in your config",
            ));
        }
    }
    let earlier = file.checks()?.pop();
    let program = std::env::current_exe().map_err(Error::internal)?;
    // To install it again, as after an upgrade, must not take its check away.
    let is_changed = file.install(
        &program.to_string_lossy(),
        check.as_ref().or(earlier.as_ref()).map(String::as_str),
    )?;
    if let Some(check) = &check {
        hook::trust::accept(&engine.config.places, check, place.user)?;
    }
    let (path, check) = (file.path.display().to_string(), check.or(earlier));
    let state = if is_changed { "is now" } else { "was already" };
    ui.confirm(
        &json!({"changed": is_changed, "path": path, "check": check}),
        &format!("the hook {state} in {path}"),
    );
    ui.note(&match check {
        Some(check) => format!("It holds the agent to its forge sessions, and to: {check}"),
        None => {
            "It holds the agent to its forge sessions; --check holds it to your tests too.".into()
        }
    });
    match place.client {
        Agent::Codex => ui.note("Codex runs it once you have trusted it under /hooks."),
        Agent::GeminiCli if !place.user => {
            ui.note("Gemini CLI runs it in a folder that you have trusted.")
        }
        _ => {}
    }
    Ok(())
}

/// Whatever goes wrong here, the prompt goes through, and the agent's work is told by the time.
async fn start(context: &Context) {
    let input = read_input();
    let begin = async |input| hook::begin(&engine_for(input, context)?, input).await;
    let begun = match &input {
        Ok(input) => begin(input).await,
        Err(error) => Err(error.clone()),
    };
    if let Err(error) = begun {
        context
            .ui
            .warn(&format!("the start hook has failed: {error}"));
    }
    ui::write_out(&input.unwrap_or_default().reply_to_start().to_string());
}

/// Whatever goes wrong here, the agent may stop, and the user is told.
async fn stop(check: Option<&str>, context: &Context) {
    let input = read_input();
    let decide = async |input| {
        let watch = Watch {
            cancel: signals::interruption(),
            ..Watch::default()
        };
        hook::decide(&engine_for(input, context)?, input, check, watch).await
    };
    let decision = match &input {
        Ok(input) => decide(input).await,
        Err(error) => Err(error.clone()),
    };
    let decision = decision.unwrap_or_else(|error| {
        Decision::Allow(vec![format!(
            "the stop hook has failed: {error}; {}",
            error.hint
        )])
    });
    if let Decision::Allow(news) = &decision {
        context.ui.warn_all(news);
    }
    ui::write_out(&input.unwrap_or_default().reply(&decision).to_string());
}

fn read_input() -> Result<Input> {
    if std::io::stdin().is_terminal() {
        return Input::parse("");
    }
    let bytes = files::read_bytes(stdin::open(), "stdin", MAX_INPUT_BYTES)?;
    Input::parse(&encoding_rs::UTF_8.decode(&bytes).0)
}

/// Goes to the agent's folder first.
fn engine_for(input: &Input, context: &Context) -> Result<Engine> {
    let env = Environment::of_process();
    let folder = hook::folder_for(input, &Places::find(&env)?, &env);
    std::env::set_current_dir(&folder).map_err(|error| {
        Error::usage(
            format!("cannot go to {}: {error}", folder.display()),
            "start the agent in a folder that exists",
        )
    })?;
    context.engine()
}
