//! One reply, from its prompt to its last token.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use llguidance::Matcher;

use super::cache::Cache;
use super::circles::ends_in_circles;
use super::decoder::Feed;
use super::model::Model;
use super::sampling::Sampler;
use super::vocabulary::Vocabulary;
use super::{Call, Completion, Failure, Request, calls, lookup};

/// Of one text in a pass. More would outgrow the processor's cache, and hold up the other replies.
const TOKENS_IN_PASS: usize = 64;
const LEAST_ROOM: usize = 64;

pub(super) struct Reply<'a> {
    vocabulary: &'a Vocabulary,
    /// Of the start of `text`, and during a pass also of the draft.
    pub(super) cache: Cache,
    /// The prompt, and what has been written.
    text: Vec<u32>,
    prompt_tokens: usize,
    cached_tokens: usize,
    /// How many of the tokens in this pass have their logits worked out: the last of `text`, and the draft.
    wanted: usize,
    limit: usize,
    phase: Phase,
    ends_with_block: bool,
    /// Where in `text` the thinking has ended.
    answer_start: usize,
    /// Of the answer, or of the call that is being written.
    grammar: Option<Matcher>,
    tools: Option<Tools>,
    /// Where in `text` the first call has its opening tag.
    calls_start: Option<usize>,
    /// Where the JSON of each finished call is.
    calls: Vec<Range<usize>>,
    sampler: Sampler,
}

struct Tools {
    opening: u32,
    closing: u32,
    /// At the start of a call. None if no call may be made.
    grammar: Option<Matcher>,
}

impl Tools {
    fn of(request: &Request, model: &Model) -> Result<Option<Self>, Failure> {
        if request.tools.is_empty() {
            return Ok(None);
        }
        match calls::TAGS.map(|tag| model.vocabulary.token(tag)) {
            [Some(opening), Some(closing)] if model.template.takes(&request.tools) => {
                let grammar = || model.grammars.matcher(calls::schema(&request.tools), "\n");
                let grammar = request.may_call_tools.then(grammar).transpose()?;
                Ok(Some(Self {
                    opening,
                    closing,
                    grammar,
                }))
            }
            _ => Err(Failure::NoTools),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Until the model writes `closing`, has used up its allowance, or goes round in circles.
    Thinking {
        closing: u32,
        allowance: usize,
    },
    Answering,
    /// Its JSON begins at `start`.
    Calling {
        start: usize,
    },
    /// Only another call may follow, since anything else would be a guess at the result.
    Called,
    Ended,
}

impl<'a> Reply<'a> {
    /// It takes over as much as it can from one of `caches`.
    pub(super) fn begin<'b>(
        model: &'a Model,
        request: Request,
        caches: impl Iterator<Item = &'b Cache>,
    ) -> Result<Self, Failure> {
        let (vocabulary, dimensions) = (&*model.vocabulary, &model.decoder.dimensions);
        let thinks = request.thinking_tokens > 0;
        let tools = Tools::of(&request, model)?;
        let prompt = model.template.prompt(&request, vocabulary)?;
        if prompt.len() + LEAST_ROOM > dimensions.context {
            return Err(Failure::TooLong {
                tokens: prompt.len(),
                limit: dimensions.context,
            });
        }
        // Never the last token, whose logits are needed.
        let caches = caches.map(|cache| (cache.common_with(&prompt[..prompt.len() - 1]), cache));
        let (cached_tokens, mut cache) = match caches.max_by_key(|(common, _)| *common) {
            Some((common, cache)) => (common, cache.clone()),
            None => (0, Cache::default()),
        };
        cache.truncate(cached_tokens);
        let advice = model.advice.or_usual(dimensions.family, thinks);
        let mut reply = Self {
            vocabulary,
            cache,
            prompt_tokens: prompt.len(),
            cached_tokens,
            wanted: 0,
            limit: request.max_tokens.min(dimensions.context - prompt.len()),
            phase: Phase::Answering,
            ends_with_block: request.ends_with_block,
            answer_start: prompt.len(),
            text: prompt,
            grammar: request
                .schema
                .map(|schema| model.grammars.matcher(schema, ""))
                .transpose()?,
            tools,
            calls_start: None,
            calls: Vec::new(),
            sampler: Sampler::new(advice, request.temperature as f32, request.seed),
        };
        // However little room there is, some of it stays for the answer.
        reply.open_thinking(request.thinking_tokens.min(reply.limit / 4 * 3));
        reply.write_forced_tokens()?;
        Ok(reply)
    }

    /// Some templates open the thinking themselves, and some models have no tokens for it.
    fn open_thinking(&mut self, allowance: usize) {
        let [Some(opening), Some(closing)] =
            ["<think>", "</think>"].map(|tag| self.vocabulary.token(tag))
        else {
            return;
        };
        let mut own_turn = self
            .text
            .iter()
            .rev()
            .take_while(|token| !self.vocabulary.is_control(**token));
        match own_turn.find(|token| [opening, closing].contains(token)) {
            Some(tag) if *tag == opening => {}
            None if allowance > 0 => self.text.push(opening),
            _ => return,
        }
        self.phase = Phase::Thinking { closing, allowance };
    }

    /// How many of the prompt's tokens it has read, and has to read in all. The cached ones are neither.
    pub(super) fn reading(&self) -> (usize, usize) {
        let seen = self.cache.tokens.len().min(self.prompt_tokens);
        (
            seen - self.cached_tokens,
            self.prompt_tokens - self.cached_tokens,
        )
    }

    /// The thinking too.
    pub(super) fn written(&self) -> &[u32] {
        let written = &self.text[self.prompt_tokens..];
        &written[..written.len().min(self.limit)]
    }

    /// What was written before any call.
    fn shown(&self) -> &[u32] {
        let written = self.written();
        let before_calls = self
            .calls_start
            .and_then(|start| written.get(..start - self.prompt_tokens));
        before_calls.unwrap_or(written)
    }

    /// The same without the thinking. None while that goes on.
    pub(super) fn said(&self) -> Option<&[u32]> {
        match self.phase {
            Phase::Thinking { .. } => None,
            _ => self.shown().get(self.answer_start - self.prompt_tokens..),
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.phase == Phase::Ended
            || self.written().len() == self.limit
            || ends_in_circles(self.written())
    }

    /// For one that has not ended. A draft is cut to one part in `sharers`, since a pass that many share has no time to spare.
    pub(super) fn feed(&mut self, sharers: usize) -> Feed<'_> {
        let unseen = &self.text[self.cache.tokens.len()..];
        let mut tokens = unseen[..unseen.len().min(TOKENS_IN_PASS)].to_vec();
        self.wanted = 0;
        if tokens.len() == unseen.len() {
            let draft = lookup::draft(&self.text);
            let count = (draft.len() / sharers).min(self.limit - self.written().len() - 1);
            tokens.extend(&draft[..count]);
            self.wanted = 1 + count;
        }
        Feed {
            cache: &mut self.cache,
            tokens,
            wanted: self.wanted,
        }
    }

    pub(super) fn wanted(&self) -> usize {
        self.wanted
    }

    /// `logits` gives those that its last feed wanted, by their index. Each token is chosen just as it would be without a
    /// draft, which only decides whether the next logits are there already.
    pub(super) fn go_on(&mut self, logits: impl Fn(usize) -> Vec<f32>) -> Result<()> {
        let first = self.cache.tokens.len() + 1 - self.wanted;
        for (index, seen) in (first..).take(self.wanted).enumerate() {
            let written = if seen == self.text.len() {
                self.write(logits(index))
            } else {
                Ok(())
            };
            if written.is_err()
                || self.has_ended()
                || self.text.get(seen) != self.cache.tokens.get(seen)
            {
                self.cache.truncate(seen);
                return written;
            }
        }
        Ok(())
    }

    fn write(&mut self, mut logits: Vec<f32>) -> Result<()> {
        logits.truncate(self.vocabulary.len());
        ensure!(
            logits
                .iter()
                .fold(true, |all, logit| all & logit.is_finite()),
            "its weights are damaged"
        );
        let opening = self.opening_in_reach();
        if let Some(grammar) = self.grammar_in_force() {
            let mut allowed = grammar.compute_mask()?;
            opening
                .into_iter()
                .for_each(|token| allowed.allow_token(token));
            allowed.iter_unset_entries(|token| {
                if let Some(logit) = logits.get_mut(token) {
                    *logit = f32::NEG_INFINITY;
                }
            });
        }
        if let Some(Tools {
            opening,
            grammar: None,
            ..
        }) = self.tools
        {
            logits[opening as usize] = f32::NEG_INFINITY;
        }
        if self.owes_answer() {
            for token in self.vocabulary.controls() {
                logits[token as usize] = f32::NEG_INFINITY;
            }
        }
        let token = self
            .sampler
            .pick(&logits)
            .context("no token fits the schema")?;
        let is_control = self.vocabulary.is_control(token);
        match self.phase {
            Phase::Thinking { closing, .. } if is_control => self.break_off_thinking(closing)?,
            Phase::Thinking { closing, .. } if token == closing => {
                self.text.push(closing);
                self.begin_answer();
            }
            Phase::Thinking { .. } => self.text.push(token),
            _ if Some(token) == opening => self.begin_call(token)?,
            Phase::Called
                if self.vocabulary.bytes_of(token) == b"\n" && self.text.last() != Some(&token) =>
            {
                self.text.push(token)
            }
            Phase::Called | Phase::Ended => self.phase = Phase::Ended,
            _ if is_control => self.phase = Phase::Ended,
            Phase::Answering | Phase::Calling { .. } => {
                self.text.push(token);
                if let Some(grammar) = &mut self.grammar {
                    grammar.consume_token(token)?;
                }
                if self.ends_with_block && self.has_closed_block(token) {
                    self.phase = Phase::Ended;
                }
            }
        }
        self.write_forced_tokens()
    }

    fn has_closed_block(&self, last: u32) -> bool {
        self.vocabulary.bytes_of(last).contains(&b'`') && {
            let answer = self.vocabulary.decode(&self.text[self.answer_start..]);
            answer
                .lines()
                .filter(|line| line.starts_with("```"))
                .count()
                > 1
        }
    }

    /// The token that begins a call, if one may begin here. An answer under a schema can only be replaced by one.
    fn opening_in_reach(&self) -> Option<u32> {
        let is_in_reach = match self.phase {
            Phase::Answering => self.grammar.is_none() || self.text.len() == self.answer_start,
            phase => phase == Phase::Called,
        };
        let tools = self
            .tools
            .as_ref()
            .filter(|tools| tools.grammar.is_some())?;
        is_in_reach.then_some(tools.opening)
    }

    fn grammar_in_force(&mut self) -> Option<&mut Matcher> {
        let is_in_force = matches!(self.phase, Phase::Answering | Phase::Calling { .. });
        self.grammar.as_mut().filter(|_| is_in_force)
    }

    fn begin_call(&mut self, opening: u32) -> Result<()> {
        self.calls_start.get_or_insert(self.text.len());
        self.text.push(opening);
        self.text.extend(self.vocabulary.encode("\n")?);
        self.phase = Phase::Calling {
            start: self.text.len(),
        };
        self.grammar = self
            .tools
            .as_ref()
            .and_then(|tools| tools.grammar.as_ref().map(Matcher::deep_clone));
        Ok(())
    }

    fn end_call(&mut self, start: usize) -> Result<()> {
        self.calls.push(start..self.text.len());
        self.text
            .extend(self.tools.as_ref().map(|tools| tools.closing));
        self.phase = Phase::Called;
        Ok(())
    }

    /// It has thought, and said nothing since. A model whose thinking was broken off would often end there.
    fn owes_answer(&self) -> bool {
        let is_blank = |token: &u32| self.vocabulary.bytes_of(*token).trim_ascii().is_empty();
        self.answer_start > self.prompt_tokens
            && self.text[self.answer_start..].iter().all(is_blank)
    }

    /// With the line breaks that the model would have written.
    fn break_off_thinking(&mut self, closing: u32) -> Result<()> {
        self.text.extend(self.vocabulary.encode("\n")?);
        self.text.push(closing);
        self.text.extend(self.vocabulary.encode("\n\n")?);
        self.begin_answer();
        Ok(())
    }

    fn begin_answer(&mut self) {
        self.answer_start = self.text.len();
        self.phase = Phase::Answering;
    }

    /// What there is no choice about is fed in one pass with the token before it.
    fn write_forced_tokens(&mut self) -> Result<()> {
        if let Phase::Thinking { closing, allowance } = self.phase
            && (self.written().len() >= allowance || ends_in_circles(self.written()))
        {
            self.break_off_thinking(closing)?;
        }
        if self.opening_in_reach().is_none()
            && let Some(grammar) = self.grammar_in_force()
        {
            let forced = grammar.consume_ff_tokens();
            let is_stopped = grammar.is_stopped();
            self.text.extend(forced);
            match self.phase {
                Phase::Calling { start } if is_stopped => self.end_call(start)?,
                _ if is_stopped => self.phase = Phase::Ended,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn completion(&self) -> Result<Completion> {
        if let Some(error) = self.grammar.as_ref().and_then(Matcher::get_error) {
            bail!(error);
        }
        let end = self.prompt_tokens + self.written().len();
        let answer = self.said().unwrap_or_default();
        let calls = self.calls.iter().filter(|json| json.end <= end);
        let calls = calls.map(|json| Call::read(&self.vocabulary.decode(&self.text[json.clone()])));
        Ok(Completion {
            text: self
                .vocabulary
                .decode(answer)
                .trim_start_matches('\n')
                .into(),
            calls: calls.collect::<Result<_, _>>()?,
            cut_off: self.phase != Phase::Ended || end < self.text.len(),
            prompt_tokens: self.prompt_tokens,
            cached_tokens: self.cached_tokens,
            written_tokens: self.written().len(),
        })
    }
}
