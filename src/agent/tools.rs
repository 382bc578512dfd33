//! Making a model's tool calls, within an allowance.

use serde_json::{Map, Value};

use super::{Conversation, Question};
use crate::model::message::{self, ToolSpec};
use crate::repo::Patch;
use crate::run::{Flow, Run};
use crate::tool::{ToolCall, ToolId, ToolResult, Workbench};

const NO_CALLS_LEFT: &str = "a tool call was not made, since max_tool_calls allows no more";

/// The tool calls that one line of reasoning may still make, and those that it has made. By default there are none.
#[derive(Clone, Default)]
pub(crate) struct Tools {
    offered: Vec<ToolId>,
    calls_left: usize,
    pub(crate) results: Vec<ToolResult>,
    bench: Workbench,
    /// So many of the first results are of files that have changed since.
    outdated: usize,
}

impl Tools {
    pub(crate) fn new(run: &Run, allowance: usize) -> Self {
        let brief = run.brief();
        Self {
            offered: Vec::from_iter(brief.tools.iter().copied().filter(|_| !brief.hides_tools)),
            calls_left: allowance,
            ..Self::default()
        }
    }

    pub(crate) fn at(self, bench: Workbench) -> Self {
        Self { bench, ..self }
    }

    /// From now on, they see the tree with `patch`.
    pub(crate) fn show(&mut self, patch: &Patch) {
        if self.bench.patch != *patch {
            (self.bench.patch, self.outdated) = (patch.clone(), self.results.len());
        }
    }

    /// A conversation of one question. None if no reply could be used.
    pub(crate) async fn ask<Q: Question>(
        &mut self,
        run: &Run,
        name: &str,
        question: &Q,
    ) -> Flow<Option<Q::Reply>> {
        Conversation::new(run, name, question, self)
            .reply(self)
            .await
    }

    /// The results so far, for someone who has not seen them.
    pub(crate) fn notes(&self) -> String {
        let note = |result: &ToolResult| format!("Tool result: {}\n", result.line());
        self.results.iter().map(note).collect()
    }

    pub(super) fn specs(&self) -> Vec<ToolSpec> {
        let offered = self.offered.iter().filter(|_| self.calls_left > 0);
        offered.map(|tool| tool.spec()).collect()
    }

    pub(super) fn are_left(&self) -> bool {
        self.calls_left > 0 && !self.offered.is_empty()
    }

    /// Gives what the model is told of each call. One that has been made on the same files is not made again.
    pub(super) async fn call_all(
        &mut self,
        run: &Run,
        name: &str,
        calls: &[message::ToolCall],
    ) -> Flow<Vec<message::ToolResult>> {
        let wanted: Vec<_> = calls.iter().map(|call| self.understand(call)).collect();
        let mut fresh: Vec<ToolCall> = Vec::new();
        for call in wanted.iter().flatten() {
            if self.result_of(call).is_none() && !fresh.contains(call) {
                fresh.push(call.clone());
            }
        }
        if fresh.len() > self.calls_left {
            fresh.truncate(self.calls_left);
            run.warn(NO_CALLS_LEFT);
        }
        self.calls_left -= fresh.len();
        let (scope, bench) = (&run.within(name), &self.bench);
        let mut batch = Vec::new();
        for (call, number) in fresh.into_iter().zip(1..) {
            batch.push(async move { scope.use_tool(&format!("tool/{number}"), call, bench).await });
        }
        for result in run.all(batch).await {
            self.results.push(result?);
        }
        let told = |(call, wanted): (&message::ToolCall, Result<ToolCall, String>)| match wanted
            .map(|wanted| self.result_of(&wanted))
        {
            Ok(Some(result)) => call.answered(result.said(), !result.success),
            Ok(None) => call.answered("no more calls are allowed", true),
            Err(fault) => call.answered(fault, true),
        };
        Ok(calls.iter().zip(wanted).map(told).collect())
    }

    fn result_of(&self, call: &ToolCall) -> Option<&ToolResult> {
        self.results[self.outdated..]
            .iter()
            .find(|result| result.call == *call)
    }

    /// Every tool takes one text, so its name does not matter if it is the only one.
    fn understand(&self, call: &message::ToolCall) -> Result<ToolCall, String> {
        let named = self.offered.iter().find(|tool| tool.name() == call.name);
        let &tool = named.ok_or_else(|| format!("there is no tool `{}`", call.name))?;
        let arguments: Map<String, Value> =
            serde_json::from_str(&call.arguments).unwrap_or_default();
        match Vec::from_iter(arguments.into_values()).as_mut_slice() {
            [Value::String(input)] => Ok(ToolCall {
                tool,
                input: std::mem::take(input),
            }),
            _ => Err(format!("the arguments must fit {}", tool.spec().schema())),
        }
    }
}
