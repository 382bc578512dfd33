//! The server's connections. There is room for only so many, so none may hold its place by doing nothing.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::peer::Peer;
use crate::sync::lock;

/// How long a connection may take to send a request's head, its first or its next.
const HEAD_PATIENCE: Duration = Duration::from_secs(5);
/// How long no byte may move either way. A stream that waits for a run has a keep-alive twice in this time.
const STALL_PATIENCE: Duration = Duration::from_secs(30);
/// After a failure to accept, such as running out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Serves until `stop`, and then until the open connections have ended. Those beyond `most` wait in the kernel's queue.
pub(super) async fn serve(
    listener: TcpListener,
    routes: Router,
    most: usize,
    stop: CancellationToken,
) {
    let mut open = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = open.join_next() => {}
            accepted = listener.accept(), if open.len() < most => match accepted {
                Ok((stream, _)) => drop(open.spawn(serve_one(stream, routes.clone(), stop.clone()))),
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            },
        }
    }
    while open.join_next().await.is_some() {}
}

async fn serve_one(stream: TcpStream, routes: Router, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let (Ok(client), Ok(server)) = (stream.peer_addr(), stream.local_addr()) else {
        return;
    };
    let (peer, routes) = (
        Arc::new(Peer::new(client, server)),
        TowerToHyperService::new(routes),
    );
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer.clone());
        routes.call(request)
    });
    let last_moved = Arc::new(Mutex::new(Instant::now()));
    let stream = TokioIo::new(WatchedStream {
        stream,
        last_moved: last_moved.clone(),
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_PATIENCE)
        .serve_connection(stream, service);
    let mut connection = std::pin::pin!(connection);
    tokio::select! {
        _ = connection.as_mut() => return,
        () = stalled(&last_moved) => return,
        () = stop.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn stalled(last_moved: &Mutex<Instant>) {
    loop {
        let deadline = *lock(last_moved) + STALL_PATIENCE;
        if Instant::now() >= deadline {
            return;
        }
        tokio::time::sleep_until(deadline).await;
    }
}

struct WatchedStream {
    stream: TcpStream,
    last_moved: Arc<Mutex<Instant>>,
}

impl WatchedStream {
    fn noting<T>(&self, poll: Poll<T>) -> Poll<T> {
        if poll.is_ready() {
            *lock(&self.last_moved) = Instant::now();
        }
        poll
    }
}

impl AsyncRead for WatchedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let poll = Pin::new(&mut self.stream).poll_read(context, buffer);
        self.noting(poll)
    }
}

impl AsyncWrite for WatchedStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let poll = Pin::new(&mut self.stream).poll_write(context, bytes);
        self.noting(poll)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
