//! Finds a model's files: in a folder, in a GGUF file or on the hub. Safetensors are converted on the way, once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;

use super::convert::{Precision, convert};
use super::dimensions::Dimensions;
use super::model::read_json;
use super::tensors::OnProgress;
use super::{unusable, watched};
use crate::hub::{self, DEFAULT_MODEL, Hub, PINNED_MODEL};
use crate::signal::{Observer, Signal, Stage};
use crate::{Error, Result, files, text};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
const TEMPLATE: &str = "chat_template.jinja";
const GENERATION_CONFIG: &str = "generation_config.json";
const SHARD_INDEX: &str = "model.safetensors.index.json";
const ONLY_SHARD: &str = "model.safetensors";

pub(super) struct Source {
    /// GGUF files.
    pub(super) tensors: Vec<PathBuf>,
    /// None for a GGUF file that came as one, and so describes itself.
    pub(super) companions: Option<Companions>,
}

/// The files that come with safetensors.
pub(super) struct Companions {
    pub(super) config: PathBuf,
    pub(super) tokenizer: PathBuf,
    pub(super) tokenizer_config: Option<PathBuf>,
    pub(super) template: Option<PathBuf>,
    pub(super) generation_config: Option<PathBuf>,
}

struct Finder<'a> {
    name: &'a str,
    hub: &'a Hub,
    observer: Observer<'a>,
}

pub(super) async fn find(name: &str, hub: &Hub, observer: Observer<'_>) -> Result<Source> {
    let finder = Finder {
        name,
        hub,
        observer,
    };
    if name == DEFAULT_MODEL {
        finder.default_model().await.map_err(|error| {
            let others =
                "or set a provider's key, start Ollama, or name a model on your disk with -m";
            let message = format!("the default model cannot be had: {}", error.message);
            Error::new(error.kind, message, format!("{}; {others}", error.hint))
        })
    } else if Path::new(name).exists() {
        finder.on_disk(Path::new(name)).await
    } else {
        finder.on_hub().await
    }
}

impl Source {
    fn gguf(path: PathBuf) -> Self {
        Self {
            tensors: vec![path],
            companions: None,
        }
    }
}

impl Finder<'_> {
    async fn default_model(&self) -> Result<Source> {
        let precision = Precision::FourBits;
        let shards = PINNED_MODEL
            .files
            .iter()
            .filter(|pin| pin.file.ends_with(".safetensors"));
        let unconverted = shards
            .clone()
            .filter(|pin| !self.converted_place(pin.file, precision).is_file());
        let (mut to_fetch, mut to_keep, mut room) = (0, 0, 0);
        for pin in unconverted {
            let missing = self.hub.bytes_missing(self.name, pin);
            to_fetch += missing;
            to_keep += precision.converted_bytes(pin.bytes);
            // Each shard is deleted before the next one comes.
            room = room.max(to_keep + missing);
        }
        if to_fetch > 0 && !self.hub.is_offline() {
            let folder = self.hub.place(self.name, "");
            let kept = shards.map(|pin| precision.converted_bytes(pin.bytes)).sum();
            (self.observer)(Signal::Note(&format!(
                "{} is fetched once: {} to download. It then takes about {} in {}, where an unfinished download is kept too",
                self.name,
                DecimalBytes(to_fetch),
                DecimalBytes(kept),
                self.hub.folder().display()
            )));
            hub::ensure_room(&folder, room)?;
        }
        self.safetensors_on_hub(precision).await
    }

    async fn on_hub(&self) -> Result<Source> {
        let name = self.name;
        let (repository, file) = match name.match_indices('/').nth(1) {
            Some((at, _)) => (&name[..at], Some(&name[at + 1..])),
            None => (name, None),
        };
        let is_in_own_folder =
            name.ends_with(".gguf") && Path::new(name).parent().is_some_and(Path::is_dir);
        if is_in_own_folder
            || repository.ends_with(".gguf")
            || !hub::is_repository(repository)
            || file.is_some_and(|file| !file.ends_with(".gguf"))
        {
            let hint = format!(
                "give a folder, a GGUF file, or a hub repository as owner/model/file.gguf or owner/model, such as {DEFAULT_MODEL}"
            );
            return Err(Error::usage(format!("there is no model at `{name}`"), hint));
        }
        let usual_file = repository
            .split_once('/')
            .and_then(|(_, name)| name.strip_suffix("-GGUF"))
            .map(|stem| format!("{stem}-Q4_K_M.gguf"));
        match file.or(usual_file.as_deref()) {
            Some(file) => Ok(Source::gguf(
                self.hub.fetch(repository, file, self.observer).await?,
            )),
            None => self.safetensors_on_hub(Precision::EightBits).await,
        }
    }

    async fn safetensors_on_hub(&self, precision: Precision) -> Result<Source> {
        let Self {
            name,
            hub,
            observer,
        } = *self;
        let config = hub.fetch(name, CONFIG, observer).await?;
        self.ensure_known(&config)?;
        let companions = Companions {
            config,
            tokenizer: hub.fetch(name, TOKENIZER, observer).await?,
            tokenizer_config: hub.fetch_if_there(name, TOKENIZER_CONFIG, observer).await?,
            template: hub.fetch_if_there(name, TEMPLATE, observer).await?,
            generation_config: hub
                .fetch_if_there(name, GENERATION_CONFIG, observer)
                .await?,
        };
        let shards = match hub.fetch_if_there(name, SHARD_INDEX, observer).await? {
            Some(index) => shard_names(&index).map_err(|error| unusable(name, &error))?,
            None => BTreeSet::from([ONLY_SHARD.into()]),
        };
        let mut tensors = Vec::new();
        for shard in shards {
            let target = self.converted_place(&shard, precision);
            let fetched = hub.fetch(name, &shard, observer);
            self.convert_once(fetched, &target, precision).await?;
            hub.discard(name, &shard);
            tensors.push(target);
        }
        Ok(Source {
            tensors,
            companions: Some(companions),
        })
    }

    fn converted_place(&self, shard: &str, precision: Precision) -> PathBuf {
        self.hub
            .place(self.name, shard)
            .with_extension(format!("{precision}.gguf"))
    }

    async fn on_disk(&self, path: &Path) -> Result<Source> {
        if path.is_file() {
            return Ok(Source::gguf(path.into()));
        }
        let shards = files_in(path, "safetensors");
        if shards.is_empty() {
            return match files_in(path, "gguf").as_slice() {
                [only] => Ok(Source::gguf(only.clone())),
                _ => Err(Error::usage(
                    format!(
                        "{} holds no safetensors weights, and not exactly one GGUF file",
                        path.display()
                    ),
                    "give the model's own folder, or the GGUF file itself",
                )),
            };
        }
        let if_there = |file: &str| Some(path.join(file)).filter(|path| path.is_file());
        let companions = Companions {
            config: path.join(CONFIG),
            tokenizer: path.join(TOKENIZER),
            tokenizer_config: if_there(TOKENIZER_CONFIG),
            template: if_there(TEMPLATE),
            generation_config: if_there(GENERATION_CONFIG),
        };
        self.ensure_known(&companions.config)?;
        let mut tensors = Vec::new();
        for shard in shards {
            tensors.push(self.convert_own_shard(shard).await?);
        }
        Ok(Source {
            tensors,
            companions: Some(companions),
        })
    }

    /// The result is named for the shard's size and time, so one that is replaced is converted anew.
    async fn convert_own_shard(&self, shard: PathBuf) -> Result<PathBuf> {
        let state = shard
            .metadata()
            .and_then(|found| Ok(format!("{} {:?}", found.len(), found.modified()?)));
        let state = state.map_err(|error| unusable(self.name, &error.into()))?;
        let place = text::short_digest(&[&files::resolved(&shard).to_string_lossy()]);
        let folder = self.hub.folder().join("converted").join(place);
        let target = folder
            .join(text::short_digest(&[&state]))
            .with_extension("gguf");
        for outdated in files_in(&folder, "gguf")
            .iter()
            .filter(|path| **path != target)
        {
            // One that stays costs only room.
            let _ = std::fs::remove_file(outdated);
        }
        self.convert_once(async { Ok(shard) }, &target, Precision::EightBits)
            .await?;
        Ok(target)
    }

    /// `shard` is awaited only if it is needed.
    async fn convert_once(
        &self,
        shard: impl Future<Output = Result<PathBuf>>,
        target: &Path,
        precision: Precision,
    ) -> Result<()> {
        let Some(lock) = hub::lock_to_make(target, self.observer).await? else {
            return Ok(());
        };
        let shard = shard.await?;
        let bytes = shard.metadata().map_or(0, |found| found.len());
        hub::ensure_room(target, precision.converted_bytes(bytes))?;
        let subject = shard
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let own_target = target.to_owned();
        let work = move |on_progress: OnProgress<'_>| {
            let _held = lock;
            convert(&shard, &own_target, precision, on_progress)
        };
        let converted = watched(Stage::Converting, &subject, self.observer, work).await;
        converted.map_err(|error| match error.downcast_ref::<std::io::Error>() {
            Some(cause) if cause.kind() == std::io::ErrorKind::StorageFull => {
                files::unwritable(target, cause)
            }
            _ => unusable(self.name, &error),
        })
    }

    /// Before gigabytes are fetched or converted.
    fn ensure_known(&self, config: &Path) -> Result<()> {
        let dimensions = read_json(config).and_then(Dimensions::of_config);
        dimensions
            .map(drop)
            .map_err(|error| unusable(self.name, &error))
    }
}

fn shard_names(index: &Path) -> anyhow::Result<BTreeSet<String>> {
    let index = read_json(index)?;
    let shards = index["weight_map"].as_object().into_iter().flatten();
    let names: BTreeSet<String> = shards
        .filter_map(|(_, shard)| shard.as_str().map(Into::into))
        .collect();
    anyhow::ensure!(
        names.iter().all(|name| hub::is_file_name(name)),
        "its {SHARD_INDEX} is damaged"
    );
    Ok(names)
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    paths.sort();
    paths
}
