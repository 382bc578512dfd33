//! The MCP server on a port.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::json;

use crate::signal;
use crate::support::{Home, Served, http, opening};

fn initialize() -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": opening()}).to_string()
}

#[test]
fn both_transports_share_a_port_and_a_stop_does_not_wait_for_open_streams() {
    let home = Home::new();
    let mut served = Served::start(&home, &[]);
    let mut stream = TcpStream::connect(&served.address).unwrap();
    write!(stream, "GET /sse HTTP/1.0\r\nhost: localhost\r\n\r\n").unwrap();
    let mut data = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| line.strip_prefix("data: ").map(str::to_owned));
    let post = format!("POST {}", data.next().unwrap());
    assert_eq!(http(&served.address, &post, &[], &initialize()).0, 202);
    assert!(data.next().unwrap().contains("reasoning-tools"));
    assert_eq!(http(&served.address, &post, &[], "{oops").0, 400);
    assert_eq!(
        http(
            &served.address,
            "POST /message?sessionId=other",
            &[],
            &initialize()
        )
        .0,
        404
    );
    assert_eq!(served.session()("think", json!({"thought": "a"})), "Noted.");
    signal(&served.child, Signal::TERM);
    assert!(served.child.wait().unwrap().success());
}

#[test]
fn strangers_are_turned_away_on_both_transports() {
    let home = Home::new().env("MCP_AUTH_TOKEN", "open-sesame");
    let served = Served::start(&home, &["--allow-host", "rtk.test", "--http-path", "tools"]);
    let token = ("authorization", "Bearer open-sesame");
    for (request, admitted) in [("POST /tools", 200), ("POST /message?sessionId=none", 404)] {
        for (headers, status) in [
            (&[][..], 401),
            (&[("authorization", "Bearer open-sesam")], 401),
            (&[token, ("host", "evil.test")], 403),
            (&[token, ("origin", "http://localhost.evil.test")], 403),
            (&[token, ("origin", "null")], 403),
            (
                &[
                    token,
                    ("host", "RTK.test:443"),
                    ("origin", "https://rtk.test"),
                ],
                admitted,
            ),
        ] {
            let (answered, response) = http(&served.address, request, headers, &initialize());
            assert!(
                answered == status && (status != 403 || response.contains("--allow-host")),
                "{headers:?}: {response}"
            );
        }
        assert_eq!(
            http(
                &served.address,
                request,
                &[token],
                &" ".repeat((8 << 20) + 1)
            )
            .0,
            413
        );
    }
    assert_eq!(
        [
            http(&served.address, "GET /sse", &[], "").0,
            http(&served.address, "GET /healthz", &[], "").0
        ],
        [401, 200]
    );
    home.without("MCP_AUTH_TOKEN")
        .run(&["serve", "--host", "0.0.0.0", "--port", "0"])
        .exits(2)
        .says("MCP_AUTH_TOKEN");
}

#[test]
fn a_hundred_clients_at_once_lose_nothing_even_with_few_connections() {
    let home = Home::new();
    let served = Served::start(
        &home,
        &["--transport", "streamable_http", "--max-connections", "20"],
    );
    let id = served.session()("forge_start", json!({"task": "t"}))["session_id"].clone();
    std::thread::scope(|scope| {
        for client in 0..100 {
            let served = &served;
            let id = &id;
            scope.spawn(move || {
                assert!(served.session()("forge_step", json!({"session_id": id, "output": client}))["index"].is_u64())
            });
        }
    });
    assert_eq!(home.json(&["forge", "review"])["steps_done"], 100);
    assert_eq!(http(&served.address, "GET /sse", &[], "").0, 404);
}

#[test]
fn with_no_token_only_the_servers_own_user_is_answered() {
    // Only root can act as another user.
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let status = |home: &Home, path: &str| {
        let served = Served::start(home, &[]);
        let script = format!(
            "import http.client, os\nlink = http.client.HTTPConnection('{}')\n'a'.encode('idna')\nos.setuid(65534)\n\
             link.request('GET', '{path}', headers={{'Authorization': 'Bearer open-sesame'}})\nprint(link.getresponse().status)",
            served.address
        );
        let printed = home.program("python3").args(["-c", &script]).output();
        String::from_utf8(printed.unwrap().stdout).unwrap()
    };
    let (open, guarded) = (
        Home::new(),
        Home::new().env("MCP_AUTH_TOKEN", "open-sesame"),
    );
    assert_eq!(
        [
            status(&open, "/mcp"),
            status(&open, "/sse"),
            status(&open, "/healthz"),
            status(&guarded, "/sse")
        ]
        .concat(),
        "403\n403\n200\n200\n"
    );
}
