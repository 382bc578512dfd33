//! Where a model's files are: in a folder, in a GGUF file or on the hub.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::hub::{DEFAULT_WEIGHTS, Hub, Missing, is_repository};
use crate::model::request::{Observer, Signal};
use crate::{Error, Result};

const DEFAULT: &str = "Qwen/Qwen3-1.7B";
const STAND_IN: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
pub(crate) const KNOWN_MODELS: [&str; 2] = [DEFAULT, STAND_IN];
const SHARD_INDEX: &str = "model.safetensors.index.json";

pub(super) struct Source {
    pub(super) name: String,
    pub(super) weights: Weights,
    /// None when the GGUF file's own vocabulary is to be used.
    pub(super) tokenizer: Option<PathBuf>,
}

pub(super) enum Weights {
    Gguf(PathBuf),
    Safetensors {
        config: PathBuf,
        shards: Vec<PathBuf>,
    },
}

pub(super) async fn find(model: &str, hub: &Hub, observer: Observer<'_>) -> Result<Source> {
    if Path::new(model).exists() {
        return on_disk(Path::new(model));
    }
    if !model.is_empty() {
        return Ok(on_hub(model, hub, observer).await?);
    }
    let is_cached = hub.has(DEFAULT_WEIGHTS.repository, DEFAULT_WEIGHTS.file)
        && hub.has(DEFAULT, "tokenizer.json");
    let reason = match hub.has_given_up_on(DEFAULT_WEIGHTS.repository) && !is_cached {
        true => "the hub refused it earlier today".into(),
        false => match on_hub(DEFAULT, hub, observer).await {
            Ok(source) => return Ok(source),
            Err(Missing::Refused(error)) => {
                hub.give_up_on(DEFAULT_WEIGHTS.repository);
                error
                    .message
                    .rsplit(": ")
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            }
            Err(Missing::Failed(error)) if hub.has(STAND_IN, "model.safetensors") => error.message,
            Err(Missing::Failed(error)) => return Err(error),
        },
    };
    observer(Signal::Note(&format!(
        "{DEFAULT} cannot be had ({reason}); taking {STAND_IN}"
    )));
    Ok(on_hub(STAND_IN, hub, observer).await?)
}

async fn on_hub(model: &str, hub: &Hub, observer: Observer<'_>) -> Result<Source, Missing> {
    let progress = |file: &str, done, total| observer(Signal::Download { file, done, total });
    let gguf = |path, tokenizer| Source {
        name: model.into(),
        weights: Weights::Gguf(path),
        tokenizer,
    };
    if model == DEFAULT {
        let weights = hub
            .fetch(DEFAULT_WEIGHTS.repository, DEFAULT_WEIGHTS.file, &progress)
            .await?;
        return Ok(gguf(
            weights,
            Some(hub.fetch(DEFAULT, "tokenizer.json", &progress).await?),
        ));
    }
    let (repository, file) = model
        .match_indices('/')
        .nth(1)
        .map_or((model, ""), |(at, _)| (&model[..at], &model[at + 1..]));
    let is_in_own_folder =
        model.ends_with(".gguf") && Path::new(model).parent().is_some_and(Path::is_dir);
    if is_in_own_folder
        || !is_repository(repository)
        || !(file.is_empty() || file.ends_with(".gguf"))
    {
        let hint = "give a folder, a GGUF file, or a hub repository as owner/model or owner/model/file.gguf";
        return Err(Missing::Failed(Error::usage(
            format!("there is no model at `{model}`"),
            hint,
        )));
    }
    let usual_file = repository
        .split_once('/')
        .and_then(|(_, name)| name.strip_suffix("-GGUF"))
        .map(|stem| format!("{stem}-Q4_K_M.gguf"));
    if let Some(file) = Some(file.to_owned())
        .filter(|file| !file.is_empty())
        .or(usual_file)
    {
        return Ok(gguf(hub.fetch(repository, &file, &progress).await?, None));
    }
    let config = hub.fetch(model, "config.json", &progress).await?;
    super::weights::read_config(&config).map_err(|error| {
        Missing::Failed(Error::setup(
            format!("cannot use {model}: {error}"),
            "give a Qwen3 or SmolLM2 model",
        ))
    })?;
    let tokenizer = Some(hub.fetch(model, "tokenizer.json", &progress).await?);
    let mut shards = Vec::new();
    if !hub.has(model, SHARD_INDEX) {
        match hub.fetch(model, "model.safetensors", &progress).await {
            Err(Missing::Refused(_)) => {}
            whole => shards.push(whole?),
        }
    }
    if shards.is_empty() {
        for shard in shard_names(&hub.fetch(model, SHARD_INDEX, &progress).await?) {
            shards.push(hub.fetch(model, &shard, &progress).await?);
        }
    }
    Ok(Source {
        name: model.into(),
        weights: Weights::Safetensors { config, shards },
        tokenizer,
    })
}

fn shard_names(index: &Path) -> BTreeSet<String> {
    #[derive(serde::Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    let index = std::fs::read(index)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Index>(&bytes).ok());
    index
        .into_iter()
        .flat_map(|index| index.weight_map.into_values())
        .collect()
}

fn on_disk(path: &Path) -> Result<Source> {
    let folder = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let with_ending = |ending: &str| {
        let entries = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        Vec::from_iter(
            entries
                .filter(|path| path.extension().is_some_and(|own| own == ending))
                .collect::<BTreeSet<_>>(),
        )
    };
    let weights = match (with_ending("safetensors"), with_ending("gguf").as_slice()) {
        _ if path.is_file() => Weights::Gguf(path.into()),
        (shards, _) if !shards.is_empty() => Weights::Safetensors {
            config: folder.join("config.json"),
            shards,
        },
        (_, [only]) => Weights::Gguf(only.clone()),
        _ => {
            let message = format!(
                "{} holds no safetensors weights, and not exactly one GGUF file",
                path.display()
            );
            return Err(Error::usage(
                message,
                "give the model's own folder, or the GGUF file itself",
            ));
        }
    };
    Ok(Source {
        name: path.display().to_string(),
        weights,
        tokenizer: Some(folder.join("tokenizer.json")).filter(|path| path.is_file()),
    })
}
