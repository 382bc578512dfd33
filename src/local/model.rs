//! A loaded model: its weights, its tokens, and what its makers say about how to speak to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use candle_core::quantized::gguf_file::{Content, Value as Metadata};
use serde_json::Value;

use super::decoder::Decoder;
use super::dimensions::Dimensions;
use super::grammar::Grammars;
use super::sampling::Advice;
use super::source::{Companions, Source};
use super::template::Template;
use super::tensors::{Gguf, OnProgress, Tensors};
use super::vocabulary::Vocabulary;

pub(super) struct Model {
    pub(super) decoder: Decoder,
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) template: Template,
    pub(super) grammars: Grammars,
    pub(super) advice: Advice,
}

/// All but the weights.
struct Chat {
    vocabulary: Vocabulary,
    template: Option<String>,
    /// The text of the token that begins a text, and of the one that ends it, for the template.
    ends: [String; 2],
    advice: Advice,
}

impl Model {
    pub(super) fn load(source: &Source, on_progress: OnProgress<'_>) -> Result<Self> {
        let files = source.tensors.iter().map(|path| Gguf::open(path));
        let mut files: Vec<Gguf> = files.collect::<Result<_>>()?;
        let first = files.first_mut().context("it has no weights")?;
        let metadata = Content {
            metadata: std::mem::take(&mut first.content.metadata),
            tensor_infos: Default::default(),
            ..first.content
        };
        let dimensions = match &source.companions {
            Some(companions) => Dimensions::of_config(read_json(&companions.config)?)?,
            None => Dimensions::of_gguf(&metadata)?,
        };
        let (chat, tensors) = rayon::join(
            || match &source.companions {
                Some(companions) => Chat::of_files(companions),
                None => Chat::of_gguf(metadata),
            },
            || Tensors::read(&files, on_progress),
        );
        let (chat, decoder) = (chat?, Decoder::new(dimensions, tensors?)?);
        ensure!(
            chat.vocabulary.len() <= decoder.known_tokens(),
            "its tokenizer is another model's"
        );
        let vocabulary = Arc::new(chat.vocabulary);
        Ok(Self {
            template: Template::new(chat.template, chat.ends, &vocabulary)?,
            grammars: Grammars::new(vocabulary.clone()),
            advice: chat.advice,
            vocabulary,
            decoder,
        })
    }
}

impl Chat {
    fn of_gguf(content: Content) -> Result<Self> {
        let entry = |key: &str| content.metadata.get(key);
        let token = |name: &str| {
            entry(&format!("tokenizer.ggml.{name}_token_id"))?
                .to_u32()
                .ok()
        };
        let number = |name: &str| entry(&format!("general.sampling.{name}"))?.to_f32().ok();
        let top_k = match entry("general.sampling.top_k") {
            Some(Metadata::I32(count)) => usize::try_from(*count).ok(),
            _ => None,
        };
        let advice = Advice {
            temperature: number("temp"),
            top_p: number("top_p"),
            top_k,
        };
        let template =
            entry("tokenizer.chat_template").and_then(|source| source.to_string().ok().cloned());
        let ends = ["bos", "eos"].map(token);
        let stops = Vec::from_iter(["eos", "eot"].into_iter().filter_map(token));
        let vocabulary = Vocabulary::of_gguf(content, &stops)?;
        Ok(Self {
            ends: ends.map(|token| {
                token
                    .map(|token| vocabulary.name_of(token))
                    .unwrap_or_default()
            }),
            vocabulary,
            template,
            advice,
        })
    }

    fn of_files(files: &Companions) -> Result<Self> {
        let if_there = |path: &Option<PathBuf>| path.as_deref().map_or(Ok(Value::Null), read_json);
        let settings = if_there(&files.tokenizer_config)?;
        let generation = if_there(&files.generation_config)?;
        let template = match &files.template {
            Some(path) => {
                Some(std::fs::read_to_string(path).context("its chat template cannot be read")?)
            }
            None => settings["chat_template"].as_str().map(Into::into),
        };
        // Each is a text, or an object that holds one.
        let ends = ["bos_token", "eos_token"].map(|name| {
            let token = &settings[name];
            let text = token.as_str().or(token["content"].as_str());
            text.unwrap_or_default().to_owned()
        });
        let stops = &generation["eos_token_id"];
        let stops = stops
            .as_array()
            .map_or(std::slice::from_ref(stops), Vec::as_slice);
        let stops = Vec::from_iter(
            stops
                .iter()
                .filter_map(|token| token.as_u64()?.try_into().ok()),
        );
        Ok(Self {
            vocabulary: Vocabulary::of_file(&files.tokenizer, &stops)?,
            advice: serde_json::from_value(generation).unwrap_or_default(),
            template,
            ends,
        })
    }
}

pub(super) fn read_json(path: &Path) -> Result<Value> {
    let name = path.file_name().unwrap_or_default().display();
    let bytes = std::fs::read(path).with_context(|| format!("it has no {name}"))?;
    serde_json::from_slice(&bytes).with_context(|| format!("its {name} is damaged"))
}
