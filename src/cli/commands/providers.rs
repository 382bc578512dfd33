//! `rtk providers`.

use std::time::Instant;

use serde_json::json;

use super::Exit;
use crate::cli::ui::live::Live;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples};
use crate::engine::Engine;
use crate::engine::survey::ProviderState;
use crate::model::router::Route;
use crate::model::{Answer, ProviderName};
use crate::{Error, Result, report, secrets};

/// Only the first is shown without `--verbose`.
const FIGURES: [&str; 5] = ["OK/ALL", "SCORE", "MS (LEAST-MOST)", "429s", "FAILING"];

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
    let engine = context.engine()?;
    let ui = context.ui;
    match args.action {
        None => list(&engine, ui).await,
        Some(Action::Test { which, model }) => {
            test(&engine, which.route(&engine, model).await?, ui).await?
        }
        Some(Action::Models(which)) => {
            models(&engine, which.route(&engine, None).await?, ui).await?
        }
        Some(Action::Reset { name }) => reset(&engine, name, ui).await?,
    }
    Ok(0)
}

impl Which {
    async fn route(self, engine: &Engine, model: Option<String>) -> Result<Route> {
        let route = engine
            .usual_route(self.name.or(self.provider), model)
            .await?;
        if route.provider == ProviderName::Host {
            return Err(host_is_no_provider());
        }
        Ok(route)
    }
}

pub(super) fn host_is_no_provider() -> Error {
    Error::usage(
        "`host` is you, or the agent that calls rtk",
        "name another provider",
    )
}

/// The reply to one small call, and the milliseconds that it took.
pub(super) async fn tried(engine: &Engine, route: Route, ui: Ui) -> Result<(Answer, u64)> {
    let start = Instant::now();
    let live = Live::start(ui);
    let answer = engine
        .test_provider(route, &|signal| live.signal("", signal))
        .await;
    live.finish().await;
    Ok((answer?, start.elapsed().as_millis() as u64))
}

async fn test(engine: &Engine, route: Route, ui: Ui) -> Result<()> {
    let (answer, millis) = tried(engine, route, ui).await?;
    let (provider, model) = (answer.provider, answer.model);
    let result =
        json!({"provider": provider, "model": model, "success": true, "elapsed_ms": millis});
    let time = report::seconds(millis);
    ui.show(&result, || {
        ui.print(&format!("{provider} works: {model} answered in {time}"))
    });
    Ok(())
}

async fn models(engine: &Engine, route: Route, ui: Ui) -> Result<()> {
    let providers = engine.providers().await;
    // The general address belongs only to the provider that a run would use.
    let endpoint = match engine.usual_route(None, None).await {
        Ok(usual) if usual.provider == route.provider => {
            providers.primary(&route.provider, route.named)?
        }
        _ => providers.endpoint(&route.provider)?,
    };
    let models = providers.models(&endpoint).await?;
    ui.show(&models, || {
        for model in &models {
            ui.print(model);
        }
    });
    ui.note_count(models.len(), usize::MAX, "models are on offer");
    Ok(())
}

async fn reset(engine: &Engine, name: Option<String>, ui: Ui) -> Result<()> {
    let providers = engine.providers().await;
    let name = name.map(|name| providers.canonical(&name)).transpose()?;
    engine.reset_provider(name.as_ref()).await?;
    let name = name.as_ref().map_or("all", ProviderName::as_str);
    ui.confirm(&json!({"reset": name}), &format!("reset {name}"));
    Ok(())
}

async fn list(engine: &Engine, ui: Ui) {
    let states = engine.provider_states().await;
    if ui.json {
        return ui.print_json(&states);
    }
    let has_record = states.iter().any(|provider| provider.health.requests > 0);
    let figures = match (ui.verbose, has_record) {
        (true, _) => FIGURES.len(),
        (false, has_record) => usize::from(has_record),
    };
    let headings = [&["PROVIDER", "STATE"], &FIGURES[..figures], &["MODEL"]].concat();
    let mut table = Table::new(&headings).with_spare(&[
        "429s",
        "MS (LEAST-MOST)",
        "FAILING",
        "SCORE",
        "OK/ALL",
    ]);
    for provider in &states {
        table.row(cells(provider, figures));
    }
    table.print();
    match engine.usual_route(None, None).await {
        Ok(route) => ui.note(&format!(
            "a run would use {}",
            described(engine, &route).await
        )),
        Err(error) => ui.warn(&error.message),
    }
}

/// With the model and the address, since the general settings may make them differ from the provider's own.
async fn described(engine: &Engine, route: &Route) -> String {
    let mut description = route.provider.to_string();
    let providers = engine.providers().await;
    let Ok(endpoint) = providers.primary(&route.provider, route.named) else {
        return description;
    };
    if let Some(model) = route.model.as_deref().or(endpoint.fixed_model()) {
        description += &format!(", with {model}");
    }
    if !endpoint.base_url.is_empty() {
        description += &format!(", at {}", secrets::scrub_with_addresses(&endpoint.base_url));
    }
    description
}

fn cells(provider: &ProviderState, count: usize) -> Vec<String> {
    let state = match (provider.configured, provider.available) {
        (true, true) => "ready".into(),
        (true, false) => "unavailable".into(),
        (false, _) if provider.note.is_none() => format!("no {}", provider.env_key),
        (false, _) => "not found".into(),
    };
    let model = match provider.default_model.as_str() {
        "" => provider.note.clone().unwrap_or_default(),
        model => model.into(),
    };
    let mut cells = vec![provider.name.to_string(), state];
    cells.extend(figures(provider).into_iter().take(count));
    cells.push(model);
    cells
}

fn figures(ProviderState { health, score, .. }: &ProviderState) -> [String; 5] {
    if health.requests == 0 {
        return ["-"; 5].map(String::from);
    }
    let range = health.min_latency_ms.zip(health.max_latency_ms);
    let latency = match (health.mean_latency_ms, range) {
        (Some(mean), Some((least, most))) => format!("{mean:.0} ({least}-{most})"),
        _ => "-".into(),
    };
    [
        format!("{}/{}", health.successes, health.requests),
        score.to_string(),
        latency,
        health.rate_limit_hits.to_string(),
        health.failures_in_a_row.to_string(),
    ]
}
