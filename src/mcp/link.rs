//! A connection as two channels of JSON text, which serves both stdio and the older SSE transport.

use std::io::{BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::{MAX_MESSAGE_BYTES, Server};
use crate::Result;
use crate::compat::sse;

const BACKLOG: usize = 64;

struct Link {
    incoming: Receiver<ClientJsonRpcMessage>,
    outgoing: Sender<String>,
}

/// The client's side of a link.
#[derive(Clone)]
pub(crate) struct Inbox {
    incoming: Sender<ClientJsonRpcMessage>,
    outgoing: Sender<String>,
}

impl Link {
    /// Also gives what the server sends.
    fn open() -> (Self, Inbox, Receiver<String>) {
        let (to_server, incoming) = mpsc::channel(BACKLOG);
        let (outgoing, from_server) = mpsc::channel(BACKLOG);
        let inbox = Inbox {
            incoming: to_server,
            outgoing: outgoing.clone(),
        };
        (Self { incoming, outgoing }, inbox, from_server)
    }

    async fn serve(self, server: Server) {
        if let Ok(running) = server.serve(self).await {
            let _ = running.waiting().await;
        }
    }
}

impl sse::Connect for Server {
    type Inbox = Inbox;

    fn connect(&self) -> (Inbox, Receiver<String>) {
        let (link, inbox, replies) = Link::open();
        tokio::spawn(link.serve(self.for_new_client()));
        (inbox, replies)
    }

    async fn deliver(inbox: Inbox, message: &[u8]) -> bool {
        inbox.deliver(message).await
    }
}

impl Inbox {
    /// Passes a message on. A malformed one gets an error in reply, and false.
    async fn deliver(&self, bytes: &[u8]) -> bool {
        match parse(bytes) {
            Ok(message) => self.incoming.send(message).await.is_ok(),
            Err(reply) => {
                if let Some(reply) = reply {
                    let _ = self.outgoing.send(reply).await;
                }
                false
            }
        }
    }
}

/// The error is the reply to send. There can be none to a notification or a response.
fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Option<String>> {
    let reply = |id: Option<Value>, code: ErrorCode, message: &str| {
        let error = json!({"code": code, "message": message});
        json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
    };
    if bytes.len() > MAX_MESSAGE_BYTES {
        let message = format!("the message is over {} MiB", MAX_MESSAGE_BYTES >> 20);
        return Err(Some(reply(None, ErrorCode::INVALID_REQUEST, &message)));
    }
    let without_bom = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let json: Value = serde_json::from_slice(without_bom)
        .map_err(|error| reply(None, ErrorCode::PARSE_ERROR, &format!("not JSON: {error}")))?;
    let id = json.get("id").cloned();
    let wants_reply = match json.get("method") {
        Some(_) => id.is_some(),
        None => json.get("result").or(json.get("error")).is_none(),
    };
    serde_json::from_value(json).map_err(|_| {
        wants_reply.then(|| reply(id, ErrorCode::INVALID_REQUEST, "not a valid MCP request"))
    })
}

impl Transport<RoleServer> for Link {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let outgoing = self.outgoing.clone();
        async move {
            outgoing
                .send(serde_json::to_string(&message)?)
                .await
                .map_err(|_| std::io::ErrorKind::BrokenPipe.into())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        // Each request that is taken makes a reply to keep, so none is taken from a client that does not read.
        drop(self.outgoing.reserve().await.ok()?);
        self.incoming.recv().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.incoming.close();
        Ok(())
    }
}

pub(crate) async fn serve_stdio(server: Server) -> Result<()> {
    let (link, inbox, mut replies) = Link::open();
    let runtime = Handle::current();
    let stop = server.options.stop.clone();
    let closed = stop.clone();
    std::thread::spawn(move || {
        deliver_stdin(&inbox, &runtime);
        closed.cancel();
    });
    let write = async {
        let mut stdout = tokio::io::stdout();
        while let Some(reply) = replies.recv().await {
            if stdout.write_all((reply + "\n").as_bytes()).await.is_err()
                || stdout.flush().await.is_err()
            {
                stop.cancel();
            }
        }
    };
    // Requests that came before the end of stdin still get their replies, if those are quick.
    server
        .until_stopped(async { tokio::join!(link.serve(server.clone()), write) })
        .await;
    Ok(())
}

/// Blocks until stdin ends. Of a line that is too long, only enough is kept to refuse it.
fn deliver_stdin(inbox: &Inbox, runtime: &Handle) {
    let mut stdin = std::io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let mut bounded = stdin.by_ref().take(MAX_MESSAGE_BYTES as u64 + 1);
        if let Ok(0) | Err(_) = bounded.read_until(b'\n', &mut line) {
            return;
        }
        if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            let _ = stdin.skip_until(b'\n');
        }
        if !line.trim_ascii().is_empty() {
            runtime.block_on(inbox.deliver(&line));
        }
    }
}
