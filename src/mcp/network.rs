//! The HTTP transports, on one port.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::guard::{self, Guard};
use super::{MAX_MESSAGE_BYTES, Server, sse};
use crate::{Error, Result};

/// Some clients never recover from a forgotten session, so one lasts a working day.
const IDLE_SESSION: Duration = Duration::from_secs(12 * 3600);
const HEALTH: &str = "/healthz";

pub(crate) struct Network {
    pub(crate) host: String,
    pub(crate) port: u16,
    pub(crate) sse: bool,
    /// None when streamable HTTP is not served.
    pub(crate) http_path: Option<String>,
    pub(crate) base_url: Option<String>,
    pub(crate) allowed_hosts: Vec<String>,
    pub(crate) token: Option<String>,
    pub(crate) max_connections: usize,
}

pub(crate) async fn serve_network(server: Server, network: Network) -> Result<()> {
    let unusable = |error: io::Error| {
        Error::setup(
            format!(
                "cannot listen on {}:{}: {error}",
                network.host, network.port
            ),
            "choose another --host or --port",
        )
    };
    let found =
        tokio::net::lookup_host((network.host.trim_matches(['[', ']']), network.port)).await;
    let mut addresses: Vec<_> = found.map_err(unusable)?.collect();
    addresses.sort_by_key(SocketAddr::is_ipv6);
    if network.token.is_none() && addresses.iter().any(|address| !address.ip().is_loopback()) {
        return Err(Error::setup(
            format!(
                "{} can be reached from other machines, so a token is required",
                network.host
            ),
            "set MCP_AUTH_TOKEN, or leave out --host",
        ));
    }
    if let Some(base) = network.base_url.as_ref().filter(|base| {
        url::Url::parse(base).is_err()
            || !base.starts_with("http")
            || base.contains(char::is_control)
    }) {
        return Err(Error::usage(
            format!("the base URL {base:?} is not a URL"),
            "write it like https://rtk.example.com",
        ));
    }
    let http_path = network.http_path.as_deref().map(route_path).transpose()?;
    let listener = TcpListener::bind(addresses.as_slice())
        .await
        .map_err(unusable)?;
    let address = listener.local_addr().map_err(unusable)?;

    let stop = server.0.options.stop.clone();
    let mut routes = if network.sse {
        sse::routes(server.clone(), network.base_url.as_deref())
    } else {
        Router::new()
    };
    if let Some(path) = &http_path {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(IDLE_SESSION);
        // Kept replies would make memory grow with traffic, and a lost one can be had again by its id.
        sessions.session_config.completed_cache_ttl = Duration::ZERO;
        // The guard below checks hosts for both transports.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES);
        let handler = server.clone();
        routes = routes.route_service(
            path,
            StreamableHttpService::new(
                move || Ok(handler.clone()),
                Arc::new(sessions),
                config.with_cancellation_token(stop.clone()),
            ),
        );
    }
    let own = [network.host.clone(), address.to_string()];
    let guard = Guard::new(
        network
            .allowed_hosts
            .iter()
            .chain(&network.base_url)
            .chain(&own),
        network.token.as_deref(),
    );
    let routes = routes
        .layer(axum::middleware::from_fn_with_state(
            Arc::new(guard),
            guard::admit,
        ))
        .route(HEALTH, get(async || "ok\n"));

    let endpoints = http_path
        .iter()
        .map(String::as_str)
        .chain(network.sse.then_some(sse::PATHS[0]));
    (server.0.options.log)(&format!(
        "listening on {}",
        endpoints
            .map(|path| format!("http://{address}{path}"))
            .collect::<Vec<_>>()
            .join(" and ")
    ));
    let door = Limited {
        listener,
        room: Arc::new(Semaphore::new(network.max_connections)),
    };
    tokio::select! {
        _ = axum::serve(door, routes).with_graceful_shutdown(stop.clone().cancelled_owned()) => {}
        () = server.out_of_patience() => {}
    }
    server.wind_down().await;
    Ok(())
}

fn route_path(given: &str) -> Result<String> {
    let path = format!("/{}", given.trim_matches('/'));
    if path == HEALTH
        || sse::PATHS.contains(&path.as_str())
        || !path
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/-_.~".contains(c))
    {
        return Err(Error::usage(
            format!("{given:?} cannot be the HTTP path"),
            "use letters, digits and / - _ . and none of /sse, /message and /healthz",
        ));
    }
    Ok(path)
}

/// Accepts no more connections than there is room for. The others wait in the kernel's queue.
struct Limited {
    listener: TcpListener,
    room: Arc<Semaphore>,
}

struct Connection {
    stream: TcpStream,
    _room: Option<OwnedSemaphorePermit>,
}

impl axum::serve::Listener for Limited {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let room = self.room.clone().acquire_owned().await.ok();
        let (stream, address) = axum::serve::Listener::accept(&mut self.listener).await;
        let _ = stream.set_nodelay(true);
        (
            Connection {
                stream,
                _room: room,
            },
            address,
        )
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
