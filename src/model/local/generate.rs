//! Writes a reply token by token.

use std::sync::Arc;

use anyhow::Context;
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{SimpleVob, TokEnv, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use serde_json::{Value, json};
use tokenizers::Tokenizer;

use super::decoder::Decoder;
use super::grammar::Grammar;
use super::source::Source;
use super::vocabulary::Vocabulary;
use super::weights::Reader;
use crate::Error;
use crate::model::failure::{Cause, Failure};
use crate::model::request::{Request, Tokens};
use crate::model::shape::Keywords;

/// Below this size a model can copy and extract, but not reason.
const TOY_PARAMETERS: usize = 400_000_000;
/// Such a model rambles until something stops it.
const TOY_TEXT_CHARS: u64 = 160;
const TOY_PLAIN_TOKENS: usize = 512;
const PROMPT_CHUNK: usize = 256;
const LEAST_ROOM: usize = 64;
const TOP_K: usize = 40;
/// At or below this temperature, the likeliest token is always taken.
const GREEDY: f64 = 0.3;

pub(in crate::model) struct Completion {
    pub(in crate::model) text: String,
    /// It reached the token limit before its end.
    pub(in crate::model) cut_off: bool,
    pub(in crate::model) tokens: Tokens,
}

pub(super) struct Generator {
    decoder: Decoder,
    vocabulary: Arc<Vocabulary>,
    grammars: ParserFactory,
    parameters: usize,
}

impl Generator {
    pub(super) fn load(source: &Source) -> anyhow::Result<Self> {
        let mut reader = Reader::open(&source.weights)?;
        let tokenizer = match &source.tokenizer {
            Some(path) => Tokenizer::from_file(path)
                .map_err(|error| anyhow::anyhow!("tokenizer.json: {error}"))?,
            None => Tokenizer::from_gguf(reader.gguf().context("it has no tokenizer.json")?)?,
        };
        let vocabulary = Arc::new(Vocabulary::new(tokenizer)?);
        let mut grammars = ParserFactory::new_simple(&(vocabulary.clone() as TokEnv))?;
        grammars.quiet();
        Ok(Self {
            decoder: Decoder::load(&mut reader)?,
            vocabulary,
            grammars,
            parameters: reader.parameters,
        })
    }

    pub(super) fn is_toy(&self) -> bool {
        self.parameters < TOY_PARAMETERS
    }

    /// `show` gets the text as it is written, and ends the work by returning false.
    pub(super) fn reply(
        &mut self,
        request: &Request,
        max_tokens: usize,
        show: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Completion, Failure> {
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
        candle_core::utils::with_threadpool(|| self.write(request, &prompt, limit, show)).map_err(
            |error| {
                Error::provider(
                    format!("the embedded model failed: {error}"),
                    "try another model",
                )
                .into()
            },
        )
    }

    fn write(
        &mut self,
        request: &Request,
        prompt: &[u32],
        limit: usize,
        show: &(dyn Fn(&str) -> bool + Sync),
    ) -> anyhow::Result<Completion> {
        let mut grammar = self.grammar(request);
        let mut random = fastrand::Rng::with_seed(request.seed);
        let cached = self.decoder.rewind_for(prompt);
        let mut unfed = prompt[cached..].to_vec();
        let mut reply = Vec::new();
        let mut shown = 0;
        let text = loop {
            // What the schema leaves no choice about is fed in one step with the token before it.
            let forced = grammar.forced_tokens();
            unfed.extend(&forced);
            reply.extend(forced);
            let text = self.vocabulary.tok_trie().decode_str(&reply);
            let whole = text.trim_end_matches('\u{fffd}');
            let is_wanted = show(whole.get(shown..).unwrap_or_default());
            shown = whole.len();
            if grammar.has_ended() || reply.len() >= limit || !is_wanted {
                break text;
            }
            let mut logits = Vec::new();
            for chunk in std::mem::take(&mut unfed).chunks(PROMPT_CHUNK) {
                anyhow::ensure!(show(""), "nobody is waiting for the reply");
                logits = self.decoder.feed(chunk)?;
            }
            let token = pick(
                &logits,
                &grammar.allowed_tokens()?,
                request.temperature,
                &mut random,
            )
            .context("no token fits the schema")?;
            if grammar.take(token)? {
                unfed.push(token);
                reply.push(token);
            }
        };
        grammar.ensure_sound()?;
        let tokens = Tokens {
            prompt: prompt.len() as u64,
            completion: reply.len() as u64,
            cache_read: cached as u64,
            cache_write: 0,
        };
        Ok(Completion {
            text,
            cut_off: !grammar.has_ended(),
            tokens,
        })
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
