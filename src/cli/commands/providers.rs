//! `rtk providers`.

use std::time::Instant;

use serde_json::json;

use super::Exit;
use crate::cli::ui::Table;
use crate::cli::ui::live::Live;
use crate::cli::{Context, examples};
use crate::engine::Engine;
use crate::engine::survey::ProviderState;
use crate::model::ProviderName;
use crate::{Error, report};

/// Show the providers and their record, or test one
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk providers", "rtk providers test groq"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Args)]
struct Which {
    /// The provider; by default, the one that a run would use
    name: Option<String>,
    /// The same, as a flag
    #[arg(short, long, conflicts_with = "name", value_name = "NAME")]
    provider: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Make one small call, and say what is wrong
    #[command(after_help = examples(&["rtk providers test ollama -m gemma4"]))]
    Test {
        #[command(flatten)]
        which: Which,
        /// The model to try
        #[arg(short, long, value_name = "NAME")]
        model: Option<String>,
    },
    /// List the models on offer
    #[command(after_help = examples(&["rtk providers models openai"]))]
    Models(Which),
    /// Forget a provider's record, and what its server refused
    #[command(after_help = examples(&["rtk providers reset groq"]))]
    Reset {
        /// The provider; by default, all
        name: Option<String>,
    },
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let (engine, ui) = (context.engine()?, context.ui);
    let route = async |which: Which, model| match engine
        .usual_route(which.name.or(which.provider), model)
        .await?
    {
        route if route.provider == ProviderName::Host => Err(Error::usage(
            "`host` is you, or the agent that calls rtk",
            "name another provider",
        )),
        route => Ok(route),
    };
    match args.action {
        None => list(&engine, context).await?,
        Some(Action::Test { which, model }) => {
            let (route, start, live) = (
                route(which, model).await?,
                Instant::now(),
                Live::start(ui, false),
            );
            let answer = engine
                .test_provider(route, &|signal| live.signal("", signal))
                .await;
            live.finish(&[]).await;
            let (answer, millis) = (answer?, start.elapsed().as_millis() as u64);
            let result = json!({"provider": answer.provider, "model": answer.model, "success": true, "elapsed_ms": millis});
            ui.show(&result, || {
                ui.print(&format!(
                    "{} works: {} answered in {}",
                    answer.provider,
                    answer.model,
                    report::seconds(millis)
                ))
            });
        }
        Some(Action::Models(which)) => {
            let route = route(which, None).await?;
            let (providers, name) = (engine.providers().await, route.provider);
            let is_usual = engine
                .usual_route(None, None)
                .await
                .is_ok_and(|usual| usual.provider == name);
            let endpoint = if is_usual {
                providers.primary(&name, route.named)
            } else {
                providers.endpoint(&name)
            }?;
            let models = providers.models(&endpoint).await?;
            ui.show(&models, || models.iter().for_each(|model| ui.print(model)));
            ui.note_count(models.len(), usize::MAX, "models are on offer");
        }
        Some(Action::Reset { name }) => {
            let providers = engine.providers().await;
            let name = name.map(|name| providers.canonical(&name)).transpose()?;
            engine.reset_provider(name.as_ref()).await?;
            let name = name.as_ref().map_or("all", ProviderName::as_str);
            ui.show(&json!({"reset": name}), || {
                ui.note(&format!("reset {name}"))
            });
        }
    }
    Ok(0)
}

async fn list(engine: &Engine, context: &Context) -> crate::Result<()> {
    let states = engine.provider_states().await;
    let mut table = Table::new(&[
        "PROVIDER",
        "STATE",
        "SCORE",
        "OK/ALL",
        "MS (LEAST-MOST)",
        "429s",
        "FAILING",
        "MODEL",
    ]);
    for ProviderState {
        name,
        env_key,
        default_model,
        note,
        configured,
        available,
        score,
        health,
        ..
    } in &states
    {
        let state = match (configured, available) {
            (true, true) => "ready".into(),
            (true, false) => "unavailable".into(),
            _ if note.is_none() => format!("no {env_key}"),
            _ => "not found".into(),
        };
        let latency = health.mean_latency_ms.map(|mean| {
            format!(
                "{mean:.0} ({}-{})",
                health.min_latency_ms.unwrap_or(0),
                health.max_latency_ms.unwrap_or(0)
            )
        });
        let figures = [
            score.to_string(),
            format!("{}/{}", health.successes, health.requests),
            latency.unwrap_or("-".into()),
            health.rate_limit_hits.to_string(),
            health.failures_in_a_row.to_string(),
        ];
        let figures = figures.map(|figure| {
            if health.requests == 0 {
                "-".into()
            } else {
                figure
            }
        });
        let model = if default_model.is_empty() {
            note.clone().unwrap_or_default()
        } else {
            default_model.clone()
        };
        table.row(
            [name.to_string(), state]
                .into_iter()
                .chain(figures)
                .chain([model]),
        );
    }
    context.ui.show(&states, || table.print());
    match engine.usual_route(None, None).await {
        _ if context.ui.json => {}
        Ok(route) => context
            .ui
            .note(&format!("a run would use {}", route.provider)),
        Err(error) => context.ui.warn(&error.message),
    }
    Ok(())
}
