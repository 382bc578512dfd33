//! Writes a reply token by token.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{SimpleVob, TokEnv, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use serde_json::{Value, json};

use super::cache::Cache;
use super::circles::ends_in_circles;
use super::convert::converted;
use super::decoder::{Decoder, Feed};
use super::grammar::Grammar;
use super::source::{Source, Weights};
use super::vocabulary::Vocabulary;
use super::weights::{Reader, read_config};
use crate::model::failure::{Cause, Failure};
use crate::model::request::{Request, Tokens};
use crate::model::shape::Keywords;

/// Below this size a model can copy and extract, but not reason.
const TOY_PARAMETERS: usize = 400_000_000;
/// Such a model rambles until something stops it.
const TOY_TEXT_CHARS: u64 = 160;
const TOY_PLAIN_TOKENS: usize = 512;
/// Of one text in a pass. More would outgrow the processor's cache, and hold up the other replies.
const TOKENS_IN_PASS: usize = 64;
const LEAST_ROOM: usize = 64;
const TOP_K: usize = 40;
/// At or below this temperature, the likeliest token is always taken.
const GREEDY: f64 = 0.3;

pub(in crate::model) struct Completion {
    pub(in crate::model) text: String,
    /// It reached the token limit before its end, or was stopped for going round in circles.
    pub(in crate::model) cut_off: bool,
    pub(in crate::model) tokens: Tokens,
}

pub(super) struct Generator {
    pub(super) decoder: Decoder,
    vocabulary: Arc<Vocabulary>,
    grammars: ParserFactory,
    parameters: usize,
}

/// One that is being written.
pub(super) struct Reply {
    pub(super) cache: Cache,
    /// The tokens, of the prompt or of the reply, that the model has still to see.
    unfed: Vec<u32>,
    prompt_tokens: usize,
    cached_tokens: usize,
    written: Vec<u32>,
    limit: usize,
    grammar: Grammar,
    temperature: f64,
    random: fastrand::Rng,
    vocabulary: Arc<Vocabulary>,
}

impl Generator {
    /// `on_conversion` is called if the weights have to be converted into that folder first.
    pub(super) fn load(
        source: &Source,
        conversions: &Path,
        on_conversion: impl FnOnce(),
    ) -> anyhow::Result<Self> {
        let mut reader = match &source.weights {
            Weights::Gguf(path) => Reader::open(path, None)?,
            Weights::Safetensors { config, shards } => {
                let dimensions = read_config(config)?;
                ensure!(source.tokenizer.is_some(), "it has no tokenizer.json");
                Reader::open(
                    &converted(shards, conversions, on_conversion)?,
                    Some(dimensions),
                )?
            }
        };
        let vocabulary = Arc::new(match &source.tokenizer {
            Some(path) => Vocabulary::of_file(path)?,
            None => Vocabulary::of_gguf(&reader.content)?,
        });
        let mut grammars = ParserFactory::new_simple(&(vocabulary.clone() as TokEnv))?;
        grammars.quiet();
        let decoder = Decoder::load(&mut reader)?;
        reader.ensure_all_is_read()?;
        ensure!(
            vocabulary.tok_trie().vocab_size() <= decoder.known_tokens(),
            "its tokenizer is another model's"
        );
        Ok(Self {
            decoder,
            vocabulary,
            grammars,
            parameters: reader.parameters(),
        })
    }

    pub(super) fn is_toy(&self) -> bool {
        self.parameters < TOY_PARAMETERS
    }

    /// The reply takes over as much as it can from one of `caches`.
    pub(super) fn begin<'a>(
        &self,
        request: &Request,
        max_tokens: usize,
        caches: impl Iterator<Item = &'a Cache>,
    ) -> Result<Reply, Failure> {
        let for_toy = self.is_toy().then(|| as_for_toy(request));
        let request = for_toy.as_ref().unwrap_or(request);
        let prompt = self
            .vocabulary
            .prompt(request, self.decoder.dimensions.is_qwen3());
        let context = self.decoder.dimensions.context;
        if prompt.len() + LEAST_ROOM > context {
            let message = format!(
                "it takes {} tokens, and the model's limit is {context} with the reply",
                prompt.len()
            );
            return Err(Failure::new(Cause::ContextTooLong, message));
        }
        let mut limit = max_tokens.min(context - prompt.len());
        if self.is_toy() && request.shape.is_none() {
            limit = limit.min(TOY_PLAIN_TOKENS);
        }
        let starts = caches.map(|cache| cache.shared_with(&prompt));
        let cache = starts
            .max_by_key(|start| start.tokens.len())
            .unwrap_or_default();
        let mut reply = Reply {
            unfed: prompt[cache.tokens.len()..].to_vec(),
            prompt_tokens: prompt.len(),
            cached_tokens: cache.tokens.len(),
            cache,
            written: Vec::new(),
            limit,
            grammar: self.grammar(request),
            temperature: request.temperature,
            random: fastrand::Rng::with_seed(request.seed),
            vocabulary: self.vocabulary.clone(),
        };
        reply.write_forced_tokens();
        Ok(reply)
    }

    fn grammar(&self, request: &Request) -> Grammar {
        let Some(shape) = &request.shape else {
            return Grammar::free(self.vocabulary.tok_trie());
        };
        let mut schema = shape.schema(Keywords::All);
        tighten(&mut schema, self.is_toy());
        schema["x-guidance"] = json!({"whitespace_flexible": false});
        let parser = self
            .grammars
            .create_parser(TopLevelGrammar::from_json_schema(schema));
        Grammar::Json(Box::new(Matcher::new(parser)))
    }
}

impl Reply {
    /// How many of the prompt's tokens it has read, and has to read in all. The cached ones are neither.
    pub(super) fn reading(&self) -> (usize, usize) {
        let seen = self.cache.tokens.len().min(self.prompt_tokens);
        (
            seen - self.cached_tokens,
            self.prompt_tokens - self.cached_tokens,
        )
    }

    pub(super) fn has_ended(&self) -> bool {
        self.grammar.has_ended()
            || self.written.len() >= self.limit
            || ends_in_circles(&self.written)
    }

    pub(super) fn text(&self) -> String {
        self.vocabulary.tok_trie().decode_str(&self.written)
    }

    /// For one that has not ended.
    pub(super) fn feed(&mut self) -> Feed<'_> {
        let count = self.unfed.len().min(TOKENS_IN_PASS);
        Feed {
            cache: &mut self.cache,
            tokens: self.unfed.drain(..count).collect(),
        }
    }

    /// With the logits that follow its last feed.
    pub(super) fn go_on(&mut self, logits: &[f32]) -> anyhow::Result<()> {
        if !self.unfed.is_empty() {
            return Ok(());
        }
        ensure!(
            logits.iter().all(|logit| logit.is_finite()),
            "its weights are damaged"
        );
        let allowed = self.grammar.allowed_tokens()?;
        let token = pick(logits, &allowed, self.temperature, &mut self.random)
            .context("no token fits the schema")?;
        if self.grammar.take(token)? {
            self.unfed.push(token);
            self.written.push(token);
        }
        self.write_forced_tokens();
        Ok(())
    }

    /// What the schema leaves no choice about is fed in one pass with the token before it.
    fn write_forced_tokens(&mut self) {
        let forced = self.grammar.forced_tokens();
        self.unfed.extend(&forced);
        self.written.extend(forced);
    }

    pub(super) fn completion(&self) -> anyhow::Result<Completion> {
        self.grammar.ensure_sound()?;
        let tokens = Tokens {
            prompt: self.prompt_tokens as u64,
            completion: self.written.len() as u64,
            cache_read: self.cached_tokens as u64,
            cache_write: 0,
        };
        Ok(Completion {
            text: self.text(),
            cut_off: !self.grammar.has_ended(),
            tokens,
        })
    }
}

/// The grammar holds a toy model to the shape anyway, and it would copy the shape's description into its reply.
fn as_for_toy(request: &Request) -> Request {
    let mut request = request.clone();
    if let Some(toy) = request.for_toy.take() {
        Arc::make_mut(&mut request.preamble).examples = toy.examples;
        request.task = toy.task;
        request.shape = Some(toy.shape);
    }
    if let Some(shape) = &request.shape {
        request.task = request.task.replace(&shape.prompt_line(), "");
    }
    request
}

/// Bounds what a model could go on writing for ever: a number's digits, and a toy model's texts.
fn tighten(schema: &mut Value, is_toy: bool) {
    match schema.get("type").and_then(Value::as_str) {
        Some("number") => {
            *schema =
                json!({"enum": (0..=20).map(|step| f64::from(step) / 20.0).collect::<Vec<_>>()})
        }
        Some("string") if is_toy && schema.get("enum").is_none() => {
            schema["maxLength"] = schema["maxLength"]
                .as_u64()
                .unwrap_or(u64::MAX)
                .min(TOY_TEXT_CHARS)
                .into();
        }
        _ => match schema {
            Value::Object(fields) => fields.values_mut().for_each(|inner| tighten(inner, is_toy)),
            Value::Array(items) => items.iter_mut().for_each(|inner| tighten(inner, is_toy)),
            _ => {}
        },
    }
}

fn pick(
    logits: &[f32],
    allowed: &SimpleVob,
    temperature: f64,
    random: &mut fastrand::Rng,
) -> Option<u32> {
    let mut candidates: Vec<(u32, f32)> = allowed
        .iter()
        .filter_map(|token| Some((token, *logits.get(token as usize)?)))
        .collect();
    let best = candidates
        .iter()
        .copied()
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    if temperature <= GREEDY {
        return Some(best.0);
    }
    if candidates.len() > TOP_K {
        candidates.select_nth_unstable_by(TOP_K, |a, b| b.1.total_cmp(&a.1));
        candidates.truncate(TOP_K);
    }
    let weight = |logit: f32| (f64::from(logit - best.1) / temperature).exp();
    let mut left = random.f64()
        * candidates
            .iter()
            .map(|(_, logit)| weight(*logit))
            .sum::<f64>();
    for (token, logit) in candidates {
        left -= weight(logit);
        if left <= 0.0 {
            return Some(token);
        }
    }
    Some(best.0)
}
