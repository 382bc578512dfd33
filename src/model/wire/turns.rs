//! A conversation as every wire needs it: with one provider's state, calls that any server takes back, and the places at
//! which a cache is to be read and written.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::WireRequest;
use super::draft::{Object, State};
use crate::input::Attachment;
use crate::model::message::{Message, Part, Role, ToolCall, ToolResult};

/// Servers refuse an empty turn, and some templates two of the user's in a row.
const NO_TEXT: &str = "[no text]";

/// The results of calls are turns of their own, ahead of any text that the user sends with them.
pub(super) enum Turn<'a> {
    Result(&'a ToolResult, Block),
    User(Vec<Block>, Vec<&'a Attachment>),
    Assistant(AssistantTurn),
}

pub(super) struct Block {
    pub(super) text: String,
    /// The prompt up to its end is worth a place in a cache.
    pub(super) is_breakpoint: bool,
}

pub(super) struct AssistantTurn {
    pub(super) text: String,
    /// The arguments of each are a JSON object.
    pub(super) calls: Vec<ToolCall>,
    /// Empty unless the model that is asked now wrote this turn.
    pub(super) state: State,
}

/// The field with which a block is made a breakpoint, and its value.
pub(super) type Marker = (&'static str, Value);

impl WireRequest<'_> {
    pub(super) fn turns(&self) -> Vec<Turn<'_>> {
        let messages = &self.request.messages;
        let is_conversation = messages.len() > 1 || !self.request.tools.is_empty();
        let turns = |(index, message)| {
            // The last of the user's turns is written to the cache, and the one before is where the last request ended.
            let is_cached = is_conversation && index + 3 >= messages.len();
            self.turns_of(message, index == 0, is_cached)
        };
        messages.iter().enumerate().flat_map(turns).collect()
    }

    fn turns_of<'a>(&self, message: &'a Message, is_first: bool, is_cached: bool) -> Vec<Turn<'a>> {
        if message.role == Role::Assistant {
            return vec![Turn::Assistant(self.assistant_turn(message))];
        }
        let block = |text, is_breakpoint| Block {
            text,
            is_breakpoint,
        };
        let mut results = Vec::new();
        for part in &message.parts {
            if let Part::ToolResult(result) = part {
                let label = if result.is_error { "Error: " } else { "" };
                results.push((result, block(format!("{label}{}", result.text), false)));
            }
        }
        let task = || String::from_iter(message.texts().skip(1));
        let mut blocks = match (is_first, self.request.uses_cache) {
            (true, true) => vec![block(self.shared_start(), true), block(task(), false)],
            (true, false) => vec![block(self.shared_start() + &task(), false)],
            (false, _) => vec![block(message.text(), false)],
        };
        blocks.retain(|block| !block.text.is_empty());
        let last_result = results.last_mut().map(|(_, block)| block);
        if let Some(last) = blocks.last_mut().or(last_result) {
            last.is_breakpoint |= is_cached;
        }
        let text =
            (!blocks.is_empty()).then(|| Turn::User(blocks, message.attachments().collect()));
        let result = |(result, block)| Turn::Result(result, block);
        results.into_iter().map(result).chain(text).collect()
    }

    /// What other questions share of the first turn. It holds the system text, for a model that has no turn for that.
    pub(super) fn shared_start(&self) -> String {
        let first = self.request.messages.first();
        let shared = first.and_then(|first| first.texts().next());
        match (self.system(), &*self.request.system) {
            (Some(_), _) | (None, "") => shared.unwrap_or_default().into(),
            (None, system) => format!("{system}\n\n{}", shared.unwrap_or_default()),
        }
    }

    fn assistant_turn(&self, message: &Message) -> AssistantTurn {
        let (mut calls, mut state) = (Vec::new(), State::default());
        for part in &message.parts {
            match part {
                Part::ToolCall(call) => calls.push(ToolCall {
                    name: identifier(&call.name),
                    ..call.clone()
                }),
                Part::State(own)
                    if own.provider == self.endpoint.name.as_str() && own.model == self.model =>
                {
                    state = State::deserialize(&own.value).unwrap_or_default()
                }
                _ => {}
            }
        }
        let text = match message.text() {
            text if !text.trim().is_empty() => text,
            _ if calls.is_empty() => NO_TEXT.into(),
            _ => String::new(),
        };
        AssistantTurn { text, calls, state }
    }
}

/// Servers check the names and ids in the calls of earlier turns too.
pub(super) fn identifier(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

pub(super) fn arguments_of(call: &ToolCall) -> Object {
    serde_json::from_str(&call.arguments).unwrap_or_default()
}

impl AssistantTurn {
    /// Its text and calls among a provider's opaque items. `layout` has those in their order, with a stub for each text
    /// and call, whose `type` is one of `kinds`. A call that the provider did not write has no stub, and comes last.
    pub(super) fn laid_out(
        &self,
        layout: &[Object],
        kinds: [&str; 2],
        of_text: impl Fn(&str) -> Value,
        of_call: impl Fn(&ToolCall) -> Value,
    ) -> Vec<Value> {
        let mut text = (!self.text.is_empty()).then(|| of_text(&self.text));
        let mut calls = self.calls.iter().map(of_call);
        let mut items = Vec::new();
        for stub in layout {
            let filling = match stub.get("type") {
                Some(kind) if kind == kinds[0] => text.take(),
                Some(kind) if kind == kinds[1] => calls.next(),
                _ => Some(Map::new().into()),
            };
            if let Some(Value::Object(fields)) = filling {
                items.push(stub.clone().into_iter().chain(fields).collect());
            }
        }
        items.into_iter().chain(text).chain(calls).collect()
    }
}

impl Block {
    /// `item` stands for this block in a request.
    pub(super) fn mark(&self, mut item: Value, marker: Option<&Marker>) -> Value {
        if let Some((field, value)) = marker.filter(|_| self.is_breakpoint) {
            item[field] = value.clone();
        }
        item
    }

    pub(super) fn typed(&self, kind: &str, marker: Option<&Marker>) -> Value {
        self.mark(json!({"type": kind, "text": self.text}), marker)
    }
}

/// One text, which every server takes, unless a block is to be marked.
pub(super) fn content(blocks: &[Block], kind: &str, marker: Option<&Marker>) -> Value {
    if marker.is_none() || !blocks.iter().any(|block| block.is_breakpoint) {
        return joined(blocks).into();
    }
    let typed = |block: &Block| block.typed(kind, marker);
    blocks.iter().map(typed).collect()
}

/// The same after `attached`, which are in the wire's own form.
pub(super) fn content_after(
    attached: Vec<Value>,
    blocks: &[Block],
    kind: &str,
    marker: Option<&Marker>,
) -> Value {
    if attached.is_empty() {
        return content(blocks, kind, marker);
    }
    let texts = blocks.iter().map(|block| block.typed(kind, marker));
    attached.into_iter().chain(texts).collect()
}

pub(super) fn joined(blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.text.as_str()).collect()
}

pub(super) fn message(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}
