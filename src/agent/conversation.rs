//! The one loop: ask, make the reply's tool calls, and say what was wrong with it, until a reply can be used.

use std::sync::Arc;

use super::calls::{self, Split};
use super::{Fault, Question, Received, Tools, continuation};
use crate::model::message::{Message, Part, Role, ToolCall, ToolResult, ToolSpec};
use crate::run::journal::StoredReply;
use crate::run::{Discarded, Flow, Opening, Query, Run, Turn};
use crate::text;

const NO_MORE_CALLS: &str = "\n\n(No more tools can be called. Reply with what you have.)";
const CALCULATE: &str = "\nDo not work out arithmetic yourself: call a tool first.";
/// Of a reply that went round in circles, this much is shown again.
const LOOPING_CHARS: usize = 1000;

impl Run {
    /// A question without tools. None if no reply could be used.
    pub(crate) async fn ask<Q: Question>(
        &self,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Q::Reply>> {
        Tools::default().ask(self, name, question).await
    }
}

pub(crate) struct Conversation<'a, Q> {
    run: &'a Run,
    name: String,
    question: &'a Q,
    query: Query,
    shown: Arc<str>,
    /// They stay the same to its end, so that a provider's cache hits.
    specs: Vec<ToolSpec>,
    history: History,
}

#[derive(Clone, Default)]
struct History {
    /// All that has followed the query.
    turns: Vec<Message>,
    replies: usize,
    /// The calls of the question's own tool in the last reply.
    open_calls: Vec<ToolCall>,
    /// Its other calls, which wait until they can see what it has done.
    waiting_calls: Vec<ToolCall>,
    /// What has been said to a reply with only such calls.
    held_words: String,
    held_results: Vec<ToolResult>,
    /// What the model wrote before its calls, and how many results it had by then.
    remarks: Vec<(String, usize)>,
}

impl History {
    fn take_results(&mut self) -> Message {
        Message {
            role: Role::User,
            parts: self.held_results.drain(..).map(Part::ToolResult).collect(),
        }
    }
}

/// How far the search for one usable reply has come. Each way out is tried once.
#[derive(Default)]
struct Tries {
    has_retried: bool,
    /// Turns whose calls brought nothing new.
    idle_turns: usize,
    /// The start of a reply that is being continued.
    start: Option<String>,
    /// The reply whose result has been asked for.
    unmarked: Option<String>,
    has_new_reply: bool,
}

impl<'a, Q: Question> Conversation<'a, Q> {
    pub(crate) fn new(run: &'a Run, name: &str, question: &'a Q, tools: &Tools) -> Self {
        let mut query = run.as_for_successor(&question.query());
        let has_tools = query.shape.is_none() || !run.brief().has_unasked_tools;
        let specs = Vec::from_iter(
            tools
                .specs()
                .into_iter()
                .filter(|_| has_tools)
                .chain(Q::TOOL),
        );
        if specs.iter().any(|tool| tool.name == "calculator")
            && query.prompt.opening == Opening::Usual
        {
            query.prompt.instruction += CALCULATE;
        }
        Self {
            run,
            name: name.into(),
            question,
            shown: run.shown(query.prompt.opening),
            query,
            specs,
            history: History::default(),
        }
    }

    /// Answers the last reply. Where that called the question's own tool, this is what came of each call.
    pub(crate) fn say(&mut self, words: &str, is_error: bool) {
        let history = &mut self.history;
        match (
            history.open_calls.is_empty(),
            history.waiting_calls.is_empty(),
        ) {
            (true, true) => history.turns.push(Message::user(words)),
            (true, false) => history.held_words = format!("({words})\n"),
            (false, _) => {}
        }
        for call in history.open_calls.drain(..) {
            history.held_results.push(call.answered(words, is_error));
        }
    }

    /// Whether the last reply has also called tools, whose results it gets with the next turn.
    pub(crate) fn has_waiting_calls(&self) -> bool {
        !self.history.waiting_calls.is_empty()
    }

    async fn give_results(&mut self, tools: &mut Tools) -> Flow<()> {
        let calls = std::mem::take(&mut self.history.waiting_calls);
        let mut results = tools
            .call_all(self.run, &self.name_of_reply(), &calls)
            .await?;
        let history = &mut self.history;
        if let Some(first) = results.first_mut() {
            first
                .text
                .insert_str(0, &std::mem::take(&mut history.held_words));
        }
        history.held_results.extend(results);
        if !history.held_results.is_empty() {
            let results = history.take_results();
            history.turns.push(results);
        }
        Ok(())
    }

    pub(crate) fn take_remarks(&mut self) -> Vec<(String, usize)> {
        std::mem::take(&mut self.history.remarks)
    }

    /// The next reply that can be used. None if the model gives none, though it is told why.
    pub(crate) async fn reply(&mut self, tools: &mut Tools) -> Flow<Option<Q::Reply>> {
        self.give_results(tools).await?;
        let mut before =
            (self.run.asks_unusable_again()).then(|| (self.history.clone(), tools.clone()));
        let mut must_be_new = false;
        loop {
            let mut tries = Tries::default();
            let last = match self.converse(tools, &mut tries, must_be_new).await? {
                Ok(reply) => return Ok(Some(reply)),
                Err(last) => last,
            };
            let Some(before) = before.take().filter(|_| !tries.has_new_reply) else {
                self.run.give_up(&self.name, last);
                return Ok(None);
            };
            (self.history, *tools) = before;
            must_be_new = true;
        }
    }

    async fn converse(
        &mut self,
        tools: &mut Tools,
        tries: &mut Tries,
        must_be_new: bool,
    ) -> Flow<Result<Q::Reply, Discarded>> {
        let run = self.run;
        loop {
            self.history.replies += 1;
            let may_call_tools = self.may_call(tools, tries);
            let turn = Turn {
                name: self.name_of_reply(),
                query: &self.query,
                later: &self.history.turns,
                tools: &self.specs,
                may_call_tools,
                must_be_new,
            };
            let fit = |reply: &StoredReply| match self.read(reply, tools, tries) {
                Err(Fault::Unusable(fault)) => Err(fault),
                Ok(_) | Err(Fault::NoResult(_)) => Ok(()),
            };
            let (reply, is_new) = run.reply(&turn, &fit).await?;
            tries.has_new_reply |= is_new;
            let fault = match self.read(&reply, tools, tries) {
                Ok((split, value)) => {
                    if let Some(start) = tries.start.take_if(|_| value.is_some()) {
                        self.keep_if_replaced(&start, split.text);
                    }
                    let is_idle = !self
                        .take_turn(&reply, split, value.is_some(), tools)
                        .await?;
                    if let Some(value) = value {
                        return Ok(Ok(value));
                    }
                    tries.idle_turns += usize::from(is_idle);
                    if is_idle && !may_call_tools && tries.idle_turns > 1 {
                        return Ok(Err(
                            self.discard(&reply, "it calls a tool where the answer is due")
                        ));
                    }
                    let is_closed = !self.may_call(tools, tries);
                    // Some servers take no turn of the user's straight after a result.
                    if let Some(last) = self.history.held_results.last_mut().filter(|_| is_closed) {
                        last.text += NO_MORE_CALLS;
                    }
                    let results = self.history.take_results();
                    self.history.turns.push(results);
                    continue;
                }
                Err(Fault::NoResult(request)) => {
                    tries.unmarked = Some(whole_text(tries.start.take().as_deref(), &reply.text));
                    self.answer(&reply.text, request);
                    continue;
                }
                Err(Fault::Unusable(fault)) => fault,
            };
            tries.unmarked = None;
            run.stop_if_cut_by_budget(&reply)?;
            if reply.refusal.is_some() || std::mem::replace(&mut tries.has_retried, true) {
                return Ok(Err(self.discard(&reply, &fault)));
            }
            tries.start = self.ask_again(&reply, &fault);
        }
    }

    /// Has a reply that was cut off continued, and gives its start. Any other is sent back with its fault.
    fn ask_again(&mut self, reply: &StoredReply, fault: &str) -> Option<String> {
        if reply.cut_off && continuation::is_looping(&reply.text, &self.shown) {
            self.discard(reply, fault);
            let start = text::clip(&reply.text, LOOPING_CHARS);
            self.answer(
                &start,
                "Your reply went round in circles. Reply again, briefly.",
            );
            return None;
        }
        if reply.cut_off {
            self.run.give_more_room(Q::KIND);
            if let Some(start) = self.start_to_continue(reply) {
                self.run
                    .warn("a reply reached the output limit, and was continued in a second call");
                self.answer(&reply.text, continuation::GO_ON);
                return Some(start);
            }
        }
        self.discard(reply, fault);
        let again = match self.query.shape {
            None => "Reply again.",
            Some(_) => "Send only the JSON object.",
        };
        self.answer(
            &reply.text,
            &format!("Your reply could not be used: {fault}. {again}"),
        );
        None
    }

    /// Some providers hold a reply to a schema only while it can call no tool, so the calls end when JSON has failed.
    fn may_call(&self, tools: &Tools, tries: &Tries) -> bool {
        let needs_schema = tries.has_retried && self.query.shape.is_some();
        let is_only_result_due = tries.unmarked.is_some() || tries.start.is_some();
        ((tools.are_left() && !self.specs.is_empty()) || Q::TOOL.is_some())
            && tries.idle_turns < 2
            && !needs_schema
            && !is_only_result_due
    }

    fn discard(&self, reply: &StoredReply, fault: &str) -> Discarded {
        self.run
            .discard(&self.name_of_reply(), Q::KIND, reply, fault)
    }

    fn name_of_reply(&self) -> String {
        match (self.history.replies, self.name.as_str()) {
            (1, name) => name.into(),
            (number, "") => format!("reply/{number}"),
            (number, name) => format!("{name}/reply/{number}"),
        }
    }

    /// The question's reply is None while the model only waits for its calls' results.
    fn read<'r>(
        &self,
        reply: &'r StoredReply,
        tools: &Tools,
        tries: &Tries,
    ) -> Result<(Split<'r>, Option<Q::Reply>), Fault> {
        if let Some(refusal) = &reply.refusal {
            return Err(refusal.message.as_str().into());
        }
        let split = match reply.cut_off {
            true => Split::without_calls(&reply.text),
            false => calls::split(reply, &self.specs)?,
        };
        let own_calls =
            Vec::from_iter(split.calls.iter().filter(|call| is_own::<Q>(call)).cloned());
        let edits_in_text = Q::TOOL.is_some() && split.holds_edit();
        if own_calls.is_empty() && !split.calls.is_empty() && !edits_in_text {
            return Ok((split, None));
        }
        let text = whole_text(tries.start.as_deref(), split.text);
        let mut received = Received {
            text: split.text,
            follow_up: None,
            calls: &own_calls,
            cut_off: reply.cut_off,
            shape: self.query.shape.as_ref(),
            brief: self.run.brief(),
            shared: &self.shown,
            tool_results: &tools.results,
        };
        if tries.start.is_some() {
            received.prose()?;
        }
        received.text = &text;
        if let Some(unmarked) = &tries.unmarked {
            received.follow_up = Some(received.prose()?);
            received.text = unmarked;
        }
        Ok((split, Some(self.question.read(&received)?)))
    }

    /// Adds the model's turn, and makes its calls unless it `is_taken` as the question's reply. True if any of them was new.
    async fn take_turn(
        &mut self,
        reply: &StoredReply,
        split: Split<'_>,
        is_taken: bool,
        tools: &mut Tools,
    ) -> Flow<bool> {
        let Split { text, mut calls } = split;
        let number = self.history.replies;
        for (call, index) in calls
            .iter_mut()
            .zip(1..)
            .filter(|(call, _)| call.id.is_empty())
        {
            // Some servers take only nine letters and digits.
            call.id = format!("call{number:03}{index:02}");
        }
        let has_words = !text.trim().is_empty();
        let mut parts = Vec::from_iter(has_words.then(|| Part::text(text)));
        parts.extend(calls.iter().cloned().map(Part::ToolCall));
        // State may repeat the turn as the provider saw it, which is not this one if its calls were read from its text.
        if text == reply.text {
            parts.extend(reply.parts.iter().filter(is_state).cloned());
        }
        self.history.turns.push(Message {
            role: Role::Assistant,
            parts,
        });
        let known = tools.results.len();
        if has_words && !calls.is_empty() {
            self.history.remarks.push((text.into(), known));
            self.run.keep_remark(&self.name_of_reply(), Q::KIND, text);
        }
        let (own, others): (Vec<_>, Vec<_>) = calls.into_iter().partition(is_own::<Q>);
        self.history.open_calls = own;
        if is_taken {
            self.history.waiting_calls = others;
            return Ok(false);
        }
        self.history.held_results = tools
            .call_all(self.run, &self.name_of_reply(), &others)
            .await?;
        Ok(tools.results.len() > known)
    }

    /// Adds a reply that is not taken, and what is said to it.
    fn answer(&mut self, reply: &str, words: &str) {
        if !reply.trim().is_empty() {
            self.history.turns.push(Message::assistant(reply));
        }
        self.history.turns.push(Message::user(words));
    }

    fn start_to_continue(&self, reply: &StoredReply) -> Option<String> {
        let has_calls = !calls::split(reply, &self.specs).is_ok_and(|split| split.calls.is_empty());
        let start = continuation::start_of(&reply.text, &self.shown)?;
        (self.query.shape.is_none() && !has_calls).then(|| start.into())
    }

    /// A model that was to go on may have started over, and left out what it had said.
    fn keep_if_replaced(&self, start: &str, second: &str) {
        if !continuation::joined(start, second).starts_with(start.trim_end()) {
            let reply = StoredReply::cut_off_at(start);
            self.discard(&reply, "it was cut off, and then begun anew");
        }
    }
}

fn is_own<Q: Question>(call: &ToolCall) -> bool {
    Q::TOOL.is_some_and(|tool| tool.name == call.name)
}

fn is_state(part: &&Part) -> bool {
    matches!(part, Part::State(_))
}

fn whole_text(start: Option<&str>, text: &str) -> String {
    start.map_or_else(|| text.into(), |start| continuation::joined(start, text))
}
