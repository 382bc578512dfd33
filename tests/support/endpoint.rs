//! An HTTP server on loopback that does as it is told, including stalling and hanging up.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use super::Script;

#[derive(Clone, Debug)]
pub struct Seen {
    /// How many POST requests came before it.
    pub number: usize,
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    pub start: Instant,
    pub end: Option<Instant>,
}

pub enum Act {
    /// A model's text, in the wire that the request used.
    Say(String),
    /// The same, cut off at the token limit.
    CutOff(String),
    Raw {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
    },
    /// Promises `length` bytes, sends these, and hangs up.
    Short { length: usize, body: Vec<u8> },
    /// Starts a stream, then sends nothing until the client leaves.
    Stall,
    /// The same, after this much of a reply on the chat wire.
    StallAfter(String),
}

impl Act {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Raw {
            status,
            headers: Vec::new(),
            body: body.to_string().into(),
        }
    }

    pub fn too_long() -> Self {
        let error = json!({"code": "context_length_exceeded", "message": "the maximum context length is 8192 tokens"});
        Self::status(400, json!({"error": error}))
    }

    pub fn filtered() -> Self {
        Self::events(&[
            json!({"choices": [{"delta": {}, "finish_reason": "content_filter"}]}),
            "[DONE]".into(),
        ])
    }

    /// A whole reply on the chat wire, with this as its usage.
    pub fn with_usage(text: &str, usage: &Value) -> Self {
        let choice = json!({"delta": {"content": text}, "finish_reason": "stop"});
        Self::events(&[
            json!({"choices": [choice], "usage": usage}),
            "[DONE]".into(),
        ])
    }

    /// Words and native tool calls, on the chat wire.
    pub fn calls(text: &str, calls: &[(&str, Value)]) -> Self {
        let call = |(index, (name, arguments)): (usize, &(&str, Value))| {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            json!({"index": index, "id": format!("id{index}"), "type": "function", "function": function})
        };
        let delta = json!({"content": text, "tool_calls": Vec::from_iter(calls.iter().enumerate().map(call))});
        Self::events(&[
            json!({"choices": [{"delta": delta, "finish_reason": "tool_calls"}]}),
            "[DONE]".into(),
        ])
    }

    pub fn events(events: &[Value]) -> Self {
        let body: String = events
            .iter()
            .map(|event| {
                format!(
                    "data: {}\n\n",
                    event.as_str().map_or(event.to_string(), Into::into)
                )
            })
            .collect();
        Self::status(200, body).with_header("content-type", "text/event-stream")
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Raw { headers, .. } = &mut self {
            headers.push((name, value.into()));
        }
        self
    }
}

impl Seen {
    /// All the text that was sent.
    pub fn prompt(&self) -> String {
        let turns = self.body["messages"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|turn| text_of(&turn["content"]));
        [text_of(&self.body["system"])]
            .into_iter()
            .chain(turns)
            .collect()
    }

    /// The conversation, without its system text.
    pub fn question(&self) -> String {
        let turns = self.turns().into_iter();
        turns
            .filter(|(role, _)| role != "system")
            .map(|(_, text)| text)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    /// The role and the text of each turn.
    pub fn turns(&self) -> Vec<(String, String)> {
        let turns = self.body["messages"].as_array().into_iter().flatten();
        turns
            .map(|turn| (text_of(&turn["role"]), text_of(&turn["content"])))
            .collect()
    }

    pub fn schema(&self) -> &Value {
        let places = [
            "/response_format/json_schema/schema",
            "/output_config/format/schema",
            "/format",
        ];
        places
            .iter()
            .find_map(|place| self.body.pointer(place))
            .unwrap_or(&Value::Null)
    }

    /// The output limit, on the chat or the messages wire.
    pub fn max_tokens(&self) -> u64 {
        self.body["max_tokens"]
            .as_u64()
            .or(self.body["max_completion_tokens"].as_u64())
            .unwrap()
    }

    pub fn is_follow_up(&self) -> bool {
        self.turns().iter().any(|(role, _)| role == "assistant")
    }

    pub fn may_call_tools(&self) -> bool {
        self.body["tools"].is_array() && self.body["tool_choice"] != "none"
    }

    pub fn asks_for_json(&self) -> bool {
        self.question().contains("Reply with only this JSON") || self.schema().is_object()
    }

    pub fn asks_for(&self, field: &str) -> bool {
        self.schema()["properties"].get(field).is_some()
    }
}

fn text_of(content: &Value) -> String {
    let parts = content
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts).collect()
}

pub struct Endpoint {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

type Behaviour = dyn Fn(&Seen) -> Act + Send + Sync;

impl Endpoint {
    /// A provider. It lists one model, and hands every POST to `behaviour`.
    pub fn new(behaviour: impl Fn(&Seen) -> Act + Send + Sync + 'static) -> Self {
        Self::site(move |seen| match seen.body {
            Value::Null => Act::status(200, json!({"data": [{"id": "listed-model"}]})),
            _ => behaviour(seen),
        })
    }

    pub fn scripted(script: Script) -> Self {
        Self::new(move |seen| script.reply(seen))
    }

    /// Hands every request to `behaviour`.
    pub fn site(behaviour: impl Fn(&Seen) -> Act + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let seen = endpoint.seen.clone();
        let behaviour = Arc::new(behaviour) as Arc<Behaviour>;
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let seen = seen.clone();
                let behaviour = behaviour.clone();
                std::thread::spawn(move || serve(stream, &seen, &*behaviour));
            }
        });
        endpoint
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// The requests that asked a model something.
    pub fn calls(&self) -> Vec<Seen> {
        self.requests()
            .into_iter()
            .filter(|seen| !seen.body.is_null())
            .collect()
    }

    /// The longest chain of calls in which each began after the one before had ended.
    pub fn round_trips(&self) -> usize {
        let calls = self.calls();
        let mut depths = Vec::new();
        for call in &calls {
            let before = calls
                .iter()
                .zip(&depths)
                .filter(|(earlier, _)| earlier.end.is_some_and(|end| end <= call.start));
            depths.push(before.map(|(_, depth)| *depth).max().unwrap_or(0) + 1);
        }
        depths.into_iter().max().unwrap_or(0)
    }

    pub fn most_at_once(&self) -> usize {
        let calls = self.calls();
        let open_at = |time| {
            calls
                .iter()
                .filter(|call| call.start <= time && call.end.is_none_or(|end| end > time))
                .count()
        };
        calls
            .iter()
            .map(|call| open_at(call.start))
            .max()
            .unwrap_or(0)
    }
}

fn serve(stream: TcpStream, log: &Mutex<Vec<Seen>>, behaviour: &Behaviour) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let mut reader = BufReader::new(&stream);
    loop {
        let head: Vec<_> = reader
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let path = head.first()?.split(' ').nth(1)?.to_owned();
        let headers: BTreeMap<_, _> = head
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            .collect();
        let mut body = vec![
            0;
            headers
                .get("content-length")
                .map_or(Some(0), |length| length.parse().ok())?
        ];
        reader.read_exact(&mut body).ok()?;
        let body = serde_json::from_slice(&body).unwrap_or_default();
        let (index, seen) = {
            let mut log = log.lock().unwrap();
            // Counting the whole log for each request would show in a benchmark as rtk's own cost.
            let last_call = log.iter().rfind(|seen| !seen.body.is_null());
            let seen = Seen {
                number: last_call.map_or(0, |call| call.number + 1),
                path,
                headers,
                body,
                start: Instant::now(),
                end: None,
            };
            log.push(seen.clone());
            (log.len() - 1, seen)
        };
        let act = match behaviour(&seen) {
            Act::Say(text) => in_wire(&seen, &text, false),
            Act::CutOff(text) => in_wire(&seen, &text, true),
            other => other,
        };
        log.lock().unwrap()[index].end = Some(Instant::now());
        let send = |head: String, body: &[u8]| {
            (&stream)
                .write_all(&[head.as_bytes(), b"\r\n", body].concat())
                .ok()
        };
        match act {
            Act::Raw {
                status,
                headers,
                body,
            } => {
                let headers: String = headers
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}\r\n"))
                    .collect();
                send(
                    format!(
                        "HTTP/1.1 {status} X\r\ncontent-length: {}\r\n{headers}",
                        body.len()
                    ),
                    &body,
                )?;
            }
            Act::Short { length, body } => {
                return send(
                    format!("HTTP/1.1 200 OK\r\ncontent-length: {length}\r\n"),
                    &body,
                );
            }
            stall => {
                let opening = match stall {
                    Act::StallAfter(text) => format!(
                        "data: {}\n\n",
                        json!({"choices": [{"delta": {"content": text}}]})
                    ),
                    _ => ": keep-alive\n\n".into(),
                };
                send(
                    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n".into(),
                    opening.as_bytes(),
                )?;
                return reader.read(&mut [0]).ok().map(drop);
            }
        }
    }
}

/// Every reply counts as 100 tokens in and 20 out.
fn in_wire(seen: &Seen, text: &str, cut_off: bool) -> Act {
    let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let reason = if cut_off { "length" } else { "stop" };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20});
    if seen.path.ends_with("/messages") {
        let delta = |delta: Value| json!({"type": "content_block_delta", "delta": delta});
        return Act::events(&[
            json!({"type": "message_start", "message": {"usage": {"input_tokens": 40, "cache_read_input_tokens": 60}}}),
            delta(json!({"type": "thinking_delta", "thinking": "{\"answer\": \"draft\"}"})),
            json!({"type": "ping"}),
            delta(json!({"type": "text_delta", "text": first})),
            delta(json!({"type": "text_delta", "text": second})),
            json!({"type": "message_delta", "delta": {"stop_reason": if cut_off { "max_tokens" } else { "end_turn" }}, "usage": {"output_tokens": 20}}),
            json!({"type": "message_stop"}),
        ]);
    }
    if seen.path.ends_with("/api/chat") {
        let last = json!({"message": {"content": second}, "done": true, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 20});
        return Act::status(
            200,
            format!(
                "{}\n{last}\n",
                json!({"message": {"content": first}, "done": false})
            ),
        );
    }
    if seen.body["stream"] != true {
        return Act::status(
            200,
            json!({"choices": [{"message": {"content": text}, "finish_reason": reason}], "usage": usage}),
        );
    }
    let delta = |content: Value, reason: Option<&str>| json!({"choices": [{"delta": {"content": content}, "finish_reason": reason}]});
    let last = json!({"choices": [], "usage": usage});
    Act::events(&[
        delta(first.into(), None),
        delta(second.into(), None),
        delta(Value::Null, Some(reason)),
        last,
        "[DONE]".into(),
    ])
}
