//! A connection as two channels of JSON text, which serves both stdio and the older SSE transport.

use std::io::{BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::{MAX_MESSAGE_BYTES, Server};
use crate::Result;

const BACKLOG: usize = 64;

pub(super) struct Link {
    incoming: Receiver<ClientJsonRpcMessage>,
    outgoing: Sender<String>,
}

/// The client's side of a link.
#[derive(Clone)]
pub(super) struct Inbox {
    incoming: Sender<ClientJsonRpcMessage>,
    outgoing: Sender<String>,
}

impl Link {
    /// Also gives what the server sends.
    pub(super) fn open() -> (Self, Inbox, Receiver<String>) {
        let ((to_server, incoming), (outgoing, from_server)) =
            (mpsc::channel(BACKLOG), mpsc::channel(BACKLOG));
        (
            Self {
                incoming,
                outgoing: outgoing.clone(),
            },
            Inbox {
                incoming: to_server,
                outgoing,
            },
            from_server,
        )
    }

    pub(super) async fn serve(self, server: Server) {
        if let Ok(running) = server.serve(self).await {
            let _ = running.waiting().await;
        }
    }
}

impl Inbox {
    /// Passes a message on. A malformed one gets an error in reply, and false.
    pub(super) async fn deliver(&self, bytes: &[u8]) -> bool {
        let (id, code, message) = match serde_json::from_slice::<Value>(
            bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes),
        ) {
            _ if bytes.len() > MAX_MESSAGE_BYTES => (
                Value::Null,
                -32600,
                format!("the message is over {} MiB", MAX_MESSAGE_BYTES >> 20),
            ),
            Err(error) => (Value::Null, -32700, format!("not JSON: {error}")),
            // This server asks nothing of its client, so there is no response to expect.
            Ok(json)
                if json.get("method").is_none()
                    && (json.get("result").is_some() || json.get("error").is_some()) =>
            {
                return true;
            }
            Ok(json) => match (
                json.get("id").cloned(),
                json.get("method").is_some(),
                serde_json::from_value(json),
            ) {
                (.., Ok(message)) => return self.incoming.send(message).await.is_ok(),
                (None, true, _) => return false,
                (id, ..) => (
                    id.unwrap_or_default(),
                    -32600,
                    "not a valid MCP request".into(),
                ),
            },
        };
        let _ = self
            .outgoing
            .send(
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
                    .to_string(),
            )
            .await;
        false
    }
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
    let (runtime, stop) = (
        tokio::runtime::Handle::current(),
        server.0.options.stop.clone(),
    );
    let closed = stop.clone();
    std::thread::spawn(move || {
        let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
        while stdin
            .by_ref()
            .take(MAX_MESSAGE_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)
            .is_ok_and(|count| count > 0)
        {
            if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
                let _ = stdin.skip_until(b'\n');
            }
            if !line.trim_ascii().is_empty() {
                runtime.block_on(inbox.deliver(&line));
            }
            line = Vec::new();
        }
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
