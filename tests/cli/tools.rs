//! The tools, by hand and in a run.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

#[test]
fn the_model_sees_a_tools_error_and_a_missing_tool_is_a_warning() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::calls("", &[("calculator", json!({"expression": "1/0"}))]),
        _ => Script::sure("undefined").reply(seen),
    });
    let home = Home::with(&endpoint)
        .config("tools.web_fetch = false\ncode_exec.python = 'no-such-python'");
    let outcome = home.json(&["seq", "Why?", "--tools"]);
    assert!(
        outcome["final_answer"] == "undefined"
            && endpoint.calls()[1].question().contains("division by zero")
    );
    assert!(
        outcome["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("code_exec is unavailable")
            && outcome["warnings"][1].is_null()
    );
    assert!(!endpoint.calls()[0].body.to_string().contains("web_fetch"));
}

#[test]
fn tools_run_by_hand() {
    let home = Home::new();
    assert_eq!(
        home.run(&["tool", "calculator", "-2^2"]).exits(0).stdout,
        "-4\n"
    );
    assert_eq!(
        home.pipe("length:思考\n", &["tool", "string_ops"])
            .exits(0)
            .stdout,
        "2\n"
    );
    home.run(&["tool", "calculator", "9^9^9"])
        .exits(1)
        .says("too large");
}

/// Python is the reference, so each expression is written for both.
#[test]
fn the_calculator_agrees_with_pythons_fractions() {
    fn expression(random: &mut fastrand::Rng, depth: u8) -> String {
        match (depth, random.u8(..8)) {
            (0, 0) => format!("<{}.{}>", random.u8(..), random.u8(..)),
            (0, _) => format!("<{}>", random.u8(..12)),
            (_, 0) => format!("-{}", expression(random, depth - 1)),
            (_, 1) => format!("({})**{}", expression(random, depth - 1), random.i8(-3..9)),
            (_, 2) => format!(
                "«({})//({})»",
                expression(random, depth - 1),
                expression(random, depth - 1)
            ),
            _ => format!(
                "{}{}{}",
                expression(random, depth - 1),
                ["+", "-", "*", "/", "%"][random.usize(..5)],
                expression(random, depth - 1)
            ),
        }
    }
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(1);
    let case = |_| {
        let written = expression(&mut random, 3);
        let ours = home
            .run(&[
                "tool",
                "calculator",
                &written
                    .replace(['<', '>'], "")
                    .replace('«', "(")
                    .replace('»', ")"),
            ])
            .stdout;
        json!([
            written
                .replace('<', "F('")
                .replace('>', "')")
                .replace('«', "F(")
                .replace('»', ")"),
            ours.split_whitespace().next()
        ])
    };
    home.write(
        "work/cases.json",
        (0..120).map(case).collect::<Value>().to_string(),
    );
    let compare = "import json\nfrom fractions import Fraction as F\nfor source, ours in json.load(open('cases.json')):\n  \
        try: right = eval(source)\n  except ZeroDivisionError: right = None\n  assert right == (ours and F(ours)), (source, ours)\nprint('agreed')";
    home.write("work/compare.py", compare)
        .shell("python3 compare.py")
        .exits(0)
        .prints("agreed");
}

#[test]
fn sandboxed_code_computes_but_reaches_nothing() {
    let home = Home::new()
        .env("A_SECRET", "hidden")
        .env("CODE_EXEC_TIMEOUT", "3");
    if home.json(&["tool"])[2]["available"] == false {
        // Where the kernel cannot enforce the sandbox, code must not run at all.
        home.run(&["tool", "code_exec", "print(1)"])
            .exits(2)
            .says("sandbox cannot be enforced");
        return;
    }
    let run = |source: &str| home.run(&["tool", "code_exec", source]);
    let puzzle = "import itertools, fractions, decimal, json, random, re, statistics, hashlib, datetime\n\
        print(sum(fractions.Fraction(a, b) for a, b in itertools.permutations([1, 2, 3], 2)))";
    assert_eq!(run(puzzle).exits(0).stdout, "8\n");
    assert_eq!(
        run("import os; print(os.environ.get('A_SECRET'))").stdout,
        "None\n"
    );

    let file = home.write("work/private", "mine").path("work/private");
    home.shell("rtk tool code_exec 'import os; print(os.read(7, 9))' 7< private")
        .exits(1)
        .says("Bad file descriptor");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    for (source, cause) in [
        (format!("print(open({file:?}).read())"), "PermissionError"),
        (format!("open({file:?}, 'w')"), "Error"),
        (format!("import os; os.truncate({file:?}, 0)"), "OSError"),
        (format!("import os; os.chmod({file:?}, 0)"), "OSError"),
        (
            format!(
                "import socket; socket.create_connection(('127.0.0.1', {}))",
                listener.local_addr().unwrap().port()
            ),
            "OSError",
        ),
        ("import os; os.fork()".into(), "OSError"),
        (
            "import subprocess; subprocess.run(['true'])".into(),
            "Error",
        ),
        ("while True: pass".into(), "time limit"),
        (
            "x = []\nwhile True: x.append(bytes(10**8))".into(),
            "MemoryError",
        ),
        ("1/0".into(), "ZeroDivisionError"),
    ] {
        run(&source).exits(1).says(cause);
    }
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && home.read("work/private") == "mine");
    assert!(run("print('x' * 10**6)").prints("output cut").stdout.len() < 20_000);
}

#[test]
fn pages_become_text_and_private_addresses_need_leave() {
    let other = Endpoint::site(|_| Act::status(200, "internal"));
    let target = other.url.clone();
    let site = Endpoint::site(move |seen| match seen.path.as_str() {
        "/away" => Act::status(302, "").with_header("location", &target),
        "/loop" => Act::status(302, "").with_header("location", "/loop"),
        "/big" => Act::status(200, "word ".repeat(1 << 20)),
        "/page" => Act::Raw {
            status: 200,
            headers: vec![("content-type", "text/html; charset=iso-8859-1".into())],
            body: b"<script>secret()</script><style>p{}</style><h1>Caf\xe9</h1><p>a &lt; b</p>"
                .into(),
        },
        path if path.starts_with("/search?q=two+words") => Act::status(
            200,
            json!({"results": [{"title": "Hit", "url": "https://a.test", "content": "gist"}]}),
        ),
        _ => Act::status(404, ""),
    });
    let fetch =
        |home: &Home, path: &str| home.run(&["tool", "web_fetch", &format!("{}{path}", site.url)]);
    fetch(&Home::new(), "/page")
        .exits(1)
        .says("web_fetch.allow_hosts");
    Home::new()
        .run(&[
            "tool",
            "web_fetch",
            &site.url.replace("127.0.0.1", "localhost"),
        ])
        .exits(1)
        .says("loopback");
    assert!(site.requests().is_empty());

    let home = Home::new().config(&format!(
        "[web_fetch]\nallow_hosts = '{}'\nsearxng_url = '{}'",
        site.url.trim_start_matches("http://"),
        site.url
    ));
    assert_eq!(fetch(&home, "/page").exits(0).stdout, "Café\n\na < b\n");
    assert!(fetch(&home, "/big").prints("left out").stdout.len() < 9000);
    fetch(&home, "/loop").exits(1).says("redirects");
    fetch(&home, "/gone").exits(1).says("404");
    fetch(&home, "/away").exits(1).says("loopback");
    assert!(other.requests().is_empty());
    home.run(&["tool", "web_fetch", "Search: two words"])
        .prints("1. Hit\nhttps://a.test\ngist");
    home.run(&[
        "tool",
        "web_fetch",
        &format!("file://{}", home.path("work").display()),
    ])
    .exits(1)
    .says("only http");
}
