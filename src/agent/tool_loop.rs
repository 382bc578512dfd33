//! Every tool call goes through here. Most often a model asks for some beside its reply, and is asked again with their
//! results.

use serde::Deserialize;

use super::sums;
use super::tool_calls::{self, WrittenCall};
use super::written::Written;
use crate::model::shape::Shape;
use crate::run::{Fault, Flow, Medium, Posed, Question, Received, Run};
use crate::tool::{ToolCall, ToolId, ToolResult};

const JSON_RULE: &str = "Call a tool rather than guess; you will see its result.";
const NO_CALLS_LEFT: &str = "a tool call was not made, since max_tool_calls allows no more";
const CALLS_AT_ONCE: usize = 4;

/// A question that a model may answer with tool calls first.
pub(crate) trait MayUseTools: Question {}

/// The tool calls that one line of reasoning may still make, and those that it has made.
pub(crate) struct ToolLoop {
    tools: Vec<ToolId>,
    are_in_reserve: bool,
    calls_left: usize,
    /// It gave up calls that it still had.
    is_closed: bool,
    pub(crate) results: Vec<ToolResult>,
}

/// What came of asking once.
pub(crate) struct Turn<R> {
    /// None if it only waits for the calls' results.
    pub(crate) reply: Option<R>,
    pub(crate) calls: Vec<ToolCall>,
    /// What it says after its calls does not rest on their results.
    pub(crate) is_guess: bool,
}

impl<R> Turn<R> {
    fn without_calls(reply: R) -> Self {
        Self {
            reply: Some(reply),
            calls: Vec::new(),
            is_guess: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Calls {
    None,
    /// The model asked only for calls whose results it has.
    Repeated,
    /// An answer written beside these has not seen their results, so it is a guess.
    Made,
}

impl ToolLoop {
    pub(crate) fn new(run: &Run, allowance: usize) -> Self {
        let tools = run.brief().tools.clone();
        Self {
            calls_left: if tools.is_empty() { 0 } else { allowance },
            tools,
            are_in_reserve: run.brief().keeps_tools_in_reserve,
            is_closed: false,
            results: Vec::new(),
        }
    }

    /// The tools that may still be called.
    pub(crate) fn on_offer(&self) -> &[ToolId] {
        if self.calls_left > 0 {
            &self.tools
        } else {
            &[]
        }
    }

    pub(crate) fn close(&mut self) {
        self.calls_left = 0;
        self.is_closed = true;
    }

    pub(crate) fn notes(&self) -> String {
        let note = |result: &ToolResult| format!("Tool result: {}\n", result.line());
        self.results.iter().map(note).collect()
    }

    /// Asks until the model has no more use for tools.
    pub(crate) async fn ask<Q: MayUseTools>(
        &mut self,
        run: &Run,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Q::Reply>> {
        let turns = run.scope(name, run.brief());
        let mut number = 0;
        while self.calls_left > 0 {
            number += 1;
            let key = format!("turn/{number}");
            let Some(turn) = self.request(&turns, &key, question).await? else {
                return Ok(None);
            };
            if self.call_all(&turns, &key, turn.calls).await? != Calls::Made {
                match turn.reply.filter(|_| !turn.is_guess) {
                    Some(reply) => return Ok(Some(reply)),
                    None => break,
                }
            }
        }
        self.ask_without_tools(run, name, question).await
    }

    /// Asks once, for a reply and for calls. None if no reply could be used.
    pub(crate) async fn request<Q: MayUseTools>(
        &self,
        run: &Run,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Turn<Q::Reply>>> {
        if self.calls_left == 0 {
            let reply = self.ask_without_tools(run, name, question).await?;
            return Ok(reply.map(Turn::without_calls));
        }
        let posed = self.with_tools(question);
        let read = |received: &Received<'_>| {
            let (written, prose) = calls_in(received, posed.prompt.medium, run)?;
            if written.is_empty() && prose.is_some() {
                return question.read(received).map(Turn::without_calls);
            }
            let calls = self.offered(written)?;
            let repeated = self
                .results
                .iter()
                .filter(|result| calls.contains(&result.call));
            let is_guess = calls.iter().any(|call| self.is_new(call))
                || prose.is_some_and(|prose| sums::are_ignored(repeated, &prose));
            Ok(Turn {
                reply: question.read(received).ok(),
                calls,
                is_guess,
            })
        };
        run.ask_posed(name, &posed, &read).await
    }

    fn offered(&self, written: Vec<WrittenCall>) -> Result<Vec<ToolCall>, Fault> {
        let mut calls = Vec::new();
        for WrittenCall { tool, input } in written {
            let tool = tool_calls::known(&tool)
                .filter(|known| self.tools.contains(known))
                .ok_or_else(|| tool_calls::not_on_offer(&tool))?;
            calls.push(ToolCall { tool, input });
        }
        Ok(calls)
    }

    /// Asks with the results so far, and offers no more calls.
    pub(crate) async fn ask_without_tools<Q: Question>(
        &self,
        run: &Run,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Q::Reply>> {
        let posed = self.with_results(question);
        let is_spent = self.calls_left == 0 && !self.is_closed && !self.tools.is_empty();
        let read = |received: &Received<'_>| {
            if is_spent && self.asks_for_more(received, posed.prompt.medium, run) {
                run.warn(NO_CALLS_LEFT);
            }
            question.read(received)
        };
        run.ask_posed(name, &posed, &read).await
    }

    fn asks_for_more(&self, received: &Received<'_>, medium: Medium, run: &Run) -> bool {
        calls_in(received, medium, run)
            .and_then(|(written, _)| self.offered(written))
            .is_ok_and(|calls| calls.iter().any(|call| self.is_new(call)))
    }

    fn is_new(&self, call: &ToolCall) -> bool {
        self.results.iter().all(|result| result.call != *call)
    }

    /// Makes the calls that have not been made before, as far as the allowance goes.
    pub(crate) async fn call_all(
        &mut self,
        run: &Run,
        name: &str,
        wanted: Vec<ToolCall>,
    ) -> Flow<Calls> {
        if wanted.is_empty() {
            return Ok(Calls::None);
        }
        let mut fresh: Vec<ToolCall> = Vec::new();
        for call in wanted {
            if self.is_new(&call) && !fresh.contains(&call) {
                fresh.push(call);
            }
        }
        if fresh.len() > self.calls_left {
            fresh.truncate(self.calls_left);
            run.warn(NO_CALLS_LEFT);
        }
        if fresh.is_empty() {
            return Ok(Calls::Repeated);
        }
        self.calls_left -= fresh.len();
        let mut batch = Vec::new();
        for (call, number) in fresh.into_iter().zip(1..) {
            batch.push(async move { run.use_tool(&format!("{name}/tool/{number}"), call).await });
        }
        for result in run.all(batch).await {
            self.results.push(result?);
        }
        Ok(Calls::Made)
    }

    /// One call whose result the strategy keeps in a place of its own. None when the allowance is spent.
    pub(crate) async fn call_apart(
        &mut self,
        run: &Run,
        name: &str,
        call: ToolCall,
    ) -> Flow<Option<ToolResult>> {
        if self.calls_left == 0 {
            return Ok(None);
        }
        self.calls_left -= 1;
        run.use_tool(name, call).await.map(Some)
    }

    fn with_results(&self, question: &impl Question) -> Posed {
        let mut posed = Posed::of(question);
        posed.prompt.notes = format!("{}\n{}", posed.prompt.notes.trim_end(), self.notes());
        posed
    }

    pub(crate) fn with_tools<Q: MayUseTools>(&self, question: &Q) -> Posed {
        let mut posed = self.with_results(question);
        let prompt = &mut posed.prompt;
        let shown_tool = self.tools.first().filter(|_| !self.are_in_reserve);
        prompt.instruction = match (prompt.medium, shown_tool) {
            (Medium::Json, _) => format!("{} {JSON_RULE}", prompt.instruction),
            (Medium::Text, None) => prompt.instruction.clone(),
            (Medium::Text, Some(&tool)) => {
                let rule = tool_calls::rule(tool, !self.results.is_empty());
                format!("{rule}\n{}", prompt.instruction)
            }
        };
        let calls = Shape::of::<Vec<ToolCall>>()
            .with("tool", Shape::choice(&self.tools))
            .with_count("", 0, self.calls_left.min(CALLS_AT_ONCE));
        if let Some(fields) = posed.shape.fields() {
            // The last field is the conclusion. It comes after the calls, and an answer may wait for their results.
            fields.insert(fields.len().saturating_sub(1), ("tool_calls".into(), calls));
            if let Some((name, answer @ Shape::Text(_))) = fields.last_mut()
                && name == "answer"
            {
                *answer = Shape::Nullable(Box::new(answer.clone()));
            }
        }
        posed
    }
}

/// A reply's calls, and the rest of it unless it is JSON.
fn calls_in(
    received: &Received<'_>,
    medium: Medium,
    run: &Run,
) -> Result<(Vec<WrittenCall>, Option<String>), Fault> {
    Ok(match medium {
        Medium::Json => {
            let calls = Vec::deserialize(&received.json()?["tool_calls"]);
            (calls.unwrap_or_default(), None)
        }
        Medium::Text => {
            let written = Written::read(received, run.form())?;
            (
                written.calls,
                written.json.is_none().then_some(written.text),
            )
        }
    })
}
