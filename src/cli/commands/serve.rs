//! `rtk serve`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use super::Exit;
use crate::cli::{Context, examples, signals, ui};
use crate::config::{Kind, Seconds};
use crate::mcp::{self, Network, Server, Toolset};
use crate::{Error, Result};

const OLD_FLAGS: [&str; 4] = ["-transport", "-port", "-base-url", "-http-path"];

/// Serve the same tools over MCP
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk serve", "MCP_AUTH_TOKEN=… rtk serve --transport http --host 0.0.0.0 --allow-host rtk.example.com"]))]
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
    /// The address by which clients reach the server, when behind a proxy [env: MCP_BASE_URL]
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

fn wait(written: &str) -> Result<Duration, String> {
    let seconds = Kind::Duration.coerce(&written.into())?;
    Ok(Seconds(seconds.as_f64().unwrap_or_default()).duration())
}

/// Rewrites the arguments of `reasoning-tools` for clap: no command means `serve`, and the old flags have one dash.
pub(in crate::cli) fn from_old_flags(
    mut arguments: Vec<OsString>,
    root: &clap::Command,
) -> Vec<OsString> {
    let words: Vec<_> = arguments
        .iter()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let has_command = words
        .iter()
        .any(|word| word == "help" || root.find_subcommand(word).is_some());
    let has_command = has_command && !words.iter().any(|word| word.starts_with("--toolsets"));
    let opens_with = |wanted: &[&str]| {
        words
            .first()
            .is_some_and(|first| wanted.contains(&first.as_str()))
    };
    if words
        .iter()
        .any(|word| word.trim_start_matches('-').trim_end_matches("=true") == "generate-config")
        && !has_command
    {
        return ["reasoning-tools", "config", "init", "--yaml"]
            .map(Into::into)
            .into();
    }
    let is_flag = words.first().is_none_or(|first| first.starts_with('-'));
    if !opens_with(&["serve"])
        && (has_command || !is_flag || opens_with(&["-h", "--help", "-V", "--version"]))
    {
        return arguments;
    }
    for (argument, word) in arguments.iter_mut().skip(1).zip(&words) {
        if OLD_FLAGS.contains(&word.split('=').next().unwrap_or_default()) {
            *argument = format!("-{word}").into();
        }
    }
    if !opens_with(&["serve"]) {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine_with(mcp::policy(args.max_runs.into()))?;
    let env = engine.config.env.clone();
    let given =
        |flag: Option<String>, variable: &str| flag.or_else(|| env.get(variable).map(Into::into));
    let (host, port) = (given(args.host, "MCP_HOST"), given(args.port, "MCP_PORT"));
    let usual = if host.is_some() || port.is_some() || std::io::stdin().is_terminal() {
        "dual"
    } else {
        "stdio"
    };
    let (sse, streamable) = match given(args.transport, "MCP_TRANSPORT")
        .map_or(usual.into(), |name| name.to_lowercase())
        .as_str()
    {
        "stdio" => (false, false),
        "sse" => (true, false),
        "http" | "streamable-http" | "streamable_http" => (false, true),
        "dual" | "both" | "sse+http" | "sse+streamable-http" => (true, true),
        other => {
            return Err(Error::usage(
                format!("there is no transport `{other}`"),
                "choose from stdio, sse, http and dual",
            ));
        }
    };
    // A client may close stdin and then send a signal; that must not count as a second signal.
    let stop = signals::interruption().child_token();
    let log = Arc::new(|line: &str| {
        ui::printer::queue_log_line(crate::text::printable(line).into_owned())
    });
    let server = Server::new(
        engine,
        mcp::Options {
            toolsets: args.toolsets,
            max_wait: args.max_wait,

            stop,
            log,
        },
    );
    if !sse && !streamable {
        return mcp::serve_stdio(server).await.map(|()| 0);
    }
    let port = port.map_or(Ok(9847), |port| {
        port.trim_start_matches(':').parse().map_err(|_| {
            Error::usage(
                format!("`{port}` is not a port"),
                "give a number up to 65535",
            )
        })
    })?;
    let from_variable = env
        .get("MCP_ALLOW_HOSTS")
        .into_iter()
        .flat_map(|names| names.split(','))
        .map(|name| name.trim().to_owned());
    let network = Network {
        host: host.unwrap_or("127.0.0.1".into()),
        port,
        sse,
        http_path: streamable
            .then(|| given(args.http_path, "MCP_HTTP_PATH").unwrap_or("/mcp".into())),
        base_url: given(args.base_url, "MCP_BASE_URL"),
        allowed_hosts: args
            .allowed_hosts
            .into_iter()
            .chain(from_variable)
            .collect(),
        token: env.get("MCP_AUTH_TOKEN").map(Into::into),
        max_connections: args.max_connections.into(),
    };
    mcp::serve_network(server, network).await.map(|()| 0)
}
