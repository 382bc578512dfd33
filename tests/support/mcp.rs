//! MCP clients, written against the wire rather than a library.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::Home;

/// A server on stdio.
pub struct Client {
    pub child: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    pub notifications: Vec<Value>,
}

pub fn opening() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

impl Client {
    pub fn start(home: &Home, flags: &[&str]) -> Self {
        Self::of(home.command(&[&["serve"], flags].concat()))
    }

    pub fn of(command: Command) -> Self {
        Self::able_to(command, json!({}))
    }

    pub fn able_to(command: Command, capabilities: Value) -> Self {
        let mut client = Self::unopened(command);
        let mut opening = opening();
        opening["capabilities"] = capabilities;
        assert!(client.request("initialize", opening)["result"]["serverInfo"].is_object());
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn unopened(mut command: Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self {
            child,
            replies,
            last_id: 0,
            notifications: Vec::new(),
        }
    }

    pub fn write(&mut self, line: &str) {
        self.child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
                .to_string(),
        );
        self.last_id
    }

    pub fn next(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let message: Value =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON-RPC: {line:?}"));
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            match self.next() {
                reply if reply["id"] == id => return reply,
                other => self.notifications.push(other),
            }
        }
    }

    /// The result's text, and whether it is an error.
    pub fn call_raw(&mut self, tool: &str, arguments: Value) -> (String, bool) {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        (
            reply["result"]["content"][0]["text"]
                .as_str()
                .unwrap_or_else(|| panic!("{reply}"))
                .into(),
            reply["result"]["isError"] == true,
        )
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let (text, is_error) = self.call_raw(tool, arguments);
        assert!(!is_error && text.chars().count() < 8000, "{text}");
        serde_json::from_str(&text).unwrap_or(text.into())
    }

    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let (text, is_error) = self.call_raw(tool, arguments);
        assert!(is_error, "{text}");
        text
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// A server on a free port of loopback.
pub struct Served {
    pub child: Child,
    /// As `127.0.0.1:PORT`.
    pub address: String,
}

impl Served {
    pub fn start(home: &Home, flags: &[&str]) -> Self {
        let mut child = home
            .command(&[&["serve", "--port", "0"], flags].concat())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            address: line
                .split('/')
                .nth(2)
                .unwrap_or_else(|| panic!("{line}"))
                .into(),
            child,
        }
    }

    /// Opens a streamable HTTP session, and gives a function that calls a tool in it.
    pub fn session(&self) -> impl Fn(&str, Value) -> Value {
        let post = |headers: &[(&str, &str)], message: Value| {
            http(&self.address, "POST /mcp", headers, &message.to_string()).1
        };
        let opened = post(
            &[],
            json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": opening()}),
        );
        let session = opened
            .lines()
            .find_map(|line| line.strip_prefix("mcp-session-id: "))
            .unwrap()
            .to_owned();
        post(
            &[("mcp-session-id", &session)],
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        );
        move |tool, arguments| {
            let call = json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
            let reply = post(&[("mcp-session-id", &session)], call);
            let message: Value = reply
                .lines()
                .find_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
                .unwrap_or_else(|| panic!("{reply}"));
            let text = message["result"]["content"][0]["text"].as_str().unwrap();
            serde_json::from_str(text).unwrap_or(text.into())
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// One request; gives the status and the whole response. HTTP/1.0 keeps the body free of chunk marks.
pub fn http(address: &str, request: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
    let usual = [
        ("host", address),
        ("accept", "application/json, text/event-stream"),
        ("content-type", "application/json"),
    ];
    let all = headers.iter().chain(
        usual
            .iter()
            .filter(|(name, _)| headers.iter().all(|(own, _)| own != name)),
    );
    let head: String = all
        .map(|(name, value)| format!("{name}: {value}\r\n"))
        .collect();
    let mut stream = TcpStream::connect(address).unwrap();
    let mut response = String::new();
    let _ = stream.write_all(
        format!(
            "{request} HTTP/1.0\r\n{head}content-length: {}\r\n\r\n{body}",
            body.len()
        )
        .as_bytes(),
    );
    let _ = stream.read_to_string(&mut response);
    (response[9..12].parse().unwrap(), response)
}
