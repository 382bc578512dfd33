//! `rtk serve`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Exit;
use crate::cli::ui::printer;
use crate::cli::{Context, examples, signals};
use crate::config::{Environment, Kind, Seconds};
use crate::mcp::{self, Network, Roots, Server, Toolset};
use crate::{Error, Result, text};

const DEFAULT_PORT: u16 = 9847;

/// Serve the same tools over MCP
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk serve", "MCP_AUTH_TOKEN=… rtk serve --transport http --host 0.0.0.0 --allow-host rtk.example.com"]), args = crate::cli::flags::sandbox("Checks"))]
pub(in crate::cli) struct Args {
    /// stdio, sse, http or dual; by default dual if a port or host is given or stdin is a terminal, else stdio [env: MCP_TRANSPORT]
    #[arg(long, value_name = "NAME")]
    transport: Option<String>,
    /// The address to listen on; any but loopback needs MCP_AUTH_TOKEN [env: MCP_HOST] [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    host: Option<String>,
    /// The port; 0 takes a free one [env: MCP_PORT] [default: 9847]
    #[arg(long, value_name = "N")]
    port: Option<String>,
    /// The address that clients use; for a server behind a proxy [env: MCP_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The path of the streamable HTTP endpoint [env: MCP_HTTP_PATH] [default: /mcp]
    #[arg(long, value_name = "PATH")]
    http_path: Option<String>,
    /// Accept this name in the Host and Origin headers too [env: MCP_ALLOW_HOSTS]
    #[arg(long = "allow-host", value_name = "NAME", value_delimiter = ',')]
    allowed_hosts: Vec<String>,
    /// Offer only these tools
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "reason,think,forge"
    )]
    toolsets: Vec<Toolset>,
    /// A folder in which clients may name files; by default the client's roots or the working folder, and over a network none
    #[arg(long = "root", value_name = "FOLDER", value_parser = folder)]
    roots: Vec<PathBuf>,
    /// How long a call waits for a run before it returns `running`
    #[arg(long, value_name = "TIME", default_value = "50s", value_parser = wait)]
    max_wait: Duration,
    /// Most runs at once
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u16).range(1..))]
    max_runs: u16,
    /// Most open connections
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u16).range(1..))]
    max_connections: u16,
}

fn folder(written: &str) -> Result<PathBuf, String> {
    let folder = dunce::canonicalize(written)
        .ok()
        .filter(|folder| folder.is_dir() && folder.parent().is_some());
    folder.ok_or("give a project's folder".into())
}

fn wait(written: &str) -> Result<Duration, String> {
    let seconds = Kind::Duration.coerce(&written.into())?;
    Ok(Seconds(seconds.as_f64().unwrap_or_default()).duration())
}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Transport {
    Stdio,
    Sse,
    #[strum(
        serialize = "http",
        serialize = "streamable-http",
        serialize = "streamable_http"
    )]
    Http,
    #[strum(
        serialize = "dual",
        serialize = "both",
        serialize = "sse+http",
        serialize = "sse+streamable-http"
    )]
    Dual,
}

pub(super) async fn run(mut args: Args, context: &Context) -> Exit {
    let engine = context.engine_with(mcp::policy(args.max_runs.into()))?;
    let env = engine.config.env.clone();
    args.complete_from(&env);
    let transport = args.transport()?;
    let options = mcp::Options {
        toolsets: args.toolsets.clone(),
        max_wait: args.max_wait,
        roots: if transport == Transport::Stdio && args.roots.is_empty() {
            Roots::OfClient
        } else {
            Roots::Given(args.roots.clone())
        },
        // A client may close stdin and then send a signal; that must not count as a second signal.
        stop: signals::interruption().child_token(),
        log: Arc::new(|line: &str| printer::queue_log_line(text::printable(line).into_owned())),
    };
    let server = Server::new(engine, options);
    if transport == Transport::Stdio {
        mcp::serve_stdio(server).await?;
    } else {
        mcp::serve_network(server, args.network(transport, &env)?).await?;
    }
    Ok(0)
}

impl Args {
    /// A flag wins over its variable, but the allowed hosts add up.
    fn complete_from(&mut self, env: &Environment) {
        for (flag, variable) in [
            (&mut self.transport, "MCP_TRANSPORT"),
            (&mut self.host, "MCP_HOST"),
            (&mut self.port, "MCP_PORT"),
            (&mut self.base_url, "MCP_BASE_URL"),
            (&mut self.http_path, "MCP_HTTP_PATH"),
        ] {
            if flag.is_none() {
                *flag = env.get(variable).map(String::from);
            }
        }
        if let Some(names) = env.get("MCP_ALLOW_HOSTS") {
            self.allowed_hosts
                .extend(names.split(',').map(|name| name.trim().to_owned()));
        }
    }

    fn transport(&self) -> Result<Transport> {
        let wants_network =
            self.host.is_some() || self.port.is_some() || std::io::stdin().is_terminal();
        match &self.transport {
            None if wants_network => Ok(Transport::Dual),
            None => Ok(Transport::Stdio),
            Some(name) => name.parse().map_err(|_| {
                Error::usage(
                    format!("there is no transport `{name}`"),
                    "choose from stdio, sse, http and dual",
                )
            }),
        }
    }

    fn network(self, transport: Transport, env: &Environment) -> Result<Network> {
        let port = match &self.port {
            None => DEFAULT_PORT,
            Some(port) => port.trim_start_matches(':').parse().map_err(|_| {
                Error::usage(
                    format!("`{port}` is not a port"),
                    "give a number up to 65535",
                )
            })?,
        };
        let http_path = self.http_path.unwrap_or("/mcp".into());
        Ok(Network {
            host: self.host.unwrap_or("127.0.0.1".into()),
            port,
            sse: transport != Transport::Http,
            http_path: (transport != Transport::Sse).then_some(http_path),
            base_url: self.base_url,
            allowed_hosts: self.allowed_hosts,
            token: env.get("MCP_AUTH_TOKEN").map(String::from),
            max_connections: self.max_connections.into(),
        })
    }
}
