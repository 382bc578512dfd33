//! The HTTP transports, on one port.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use super::guard::{self, Guard};
use super::sessions::{self, Sessions};
use super::{MAX_MESSAGE_BYTES, Server, connections};
use crate::compat::sse;
use crate::{Error, Result};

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
    network.check_base_url()?;
    let http_path = network.http_path.as_deref().map(route_path).transpose()?;
    let (listener, address) = network.listen().await?;

    let mut routes = Router::new();
    let mut endpoints = Vec::new();
    if let Some(path) = &http_path {
        routes = routes.merge(streamable_routes(&server, path));
        endpoints.push(format!("http://{address}{path}"));
    }
    if network.sse {
        let stop = server.options.stop.clone();
        let sse = sse::routes(server.clone(), network.base_url.as_deref(), stop);
        routes = routes.merge(sse.layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES)));
        endpoints.push(format!("http://{address}{}", sse::PATHS[0]));
    }
    let own_names = [network.host.clone(), address.to_string()];
    let names = network
        .allowed_hosts
        .iter()
        .chain(&network.base_url)
        .chain(&own_names);
    let guard = Arc::new(Guard::new(names, network.token.as_deref()));
    // Anyone may ask after the server's health, but nobody may keep a connection by that.
    let health = get(async || ([(header::CONNECTION, "close")], "ok\n"));
    let routes = routes
        .layer(from_fn_with_state(guard, guard::admit))
        .route(HEALTH, health);

    let options = &server.options;
    (options.log)(&format!("listening on {}", endpoints.join(" and ")));
    let stop = options.stop.clone();
    let serving = connections::serve(listener, routes, network.max_connections, stop);
    server.until_stopped(serving).await;
    Ok(())
}

impl Network {
    async fn listen(&self) -> Result<(TcpListener, SocketAddr)> {
        let unusable = |error: io::Error| {
            Error::setup(
                format!("cannot listen on {}:{}: {error}", self.host, self.port),
                "choose another --host or --port",
            )
        };
        let found = tokio::net::lookup_host((self.host.trim_matches(['[', ']']), self.port)).await;
        let mut addresses: Vec<_> = found.map_err(unusable)?.collect();
        addresses.sort_by_key(SocketAddr::is_ipv6);
        if self.token.is_none() && addresses.iter().any(|address| !address.ip().is_loopback()) {
            return Err(Error::setup(
                format!(
                    "{} can be reached from other machines, so a token is required",
                    self.host
                ),
                "set MCP_AUTH_TOKEN, or leave out --host",
            ));
        }
        let listener = TcpListener::bind(addresses.as_slice())
            .await
            .map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;
        Ok((listener, address))
    }

    fn check_base_url(&self) -> Result<()> {
        let is_url = |base: &str| {
            url::Url::parse(base).is_ok()
                && base.starts_with("http")
                && !base.contains(char::is_control)
        };
        match &self.base_url {
            Some(base) if !is_url(base) => Err(Error::usage(
                format!("the base URL {base:?} is not a URL"),
                "write it like https://rtk.example.com",
            )),
            _ => Ok(()),
        }
    }
}

fn streamable_routes(server: &Server, path: &str) -> Router {
    let sessions = Arc::new(Sessions::new());
    // The guard checks hosts, for both transports.
    let mut config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
        .with_cancellation_token(server.options.stop.clone());
    config.session_store = Some(sessions.clone());
    let server = server.clone();
    let service = StreamableHttpService::new(
        move || Ok(server.for_new_client()),
        sessions.manager.clone(),
        config,
    );
    Router::new()
        .route_service(path, service)
        .route_layer(from_fn_with_state(sessions, sessions::track))
}

fn route_path(given: &str) -> Result<String> {
    let path = format!("/{}", given.trim_matches('/'));
    let is_taken = path == HEALTH || sse::PATHS.contains(&path.as_str());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_.~".contains(c);
    if is_taken || !path.chars().all(is_plain) {
        return Err(Error::usage(
            format!("{given:?} cannot be the HTTP path"),
            "use letters, digits and / - _ . and none of /sse, /message and /healthz",
        ));
    }
    Ok(path)
}
