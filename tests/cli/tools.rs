//! The tools, by hand and in a run.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

/// A model that calls the calculator wherever it may, with a new sum each time.
fn eager() -> Endpoint {
    Endpoint::new(|seen| {
        let sum = |index: usize| format!("{} * 1000 + {index}", seen.number + 1);
        if seen.question().contains("<tool") {
            return Act::Say(
                (0..4)
                    .map(|index| format!("<tool name=\"calculator\">{}</tool>\n", sum(index)))
                    .collect(),
            );
        }
        if !seen.asks_for_json() {
            return Script::sure("done").reply(seen);
        }
        let mut reply = Script::never_concluding().json(seen);
        let call = |index: usize| json!({"tool": "calculator", "input": sum(index)});
        if seen.asks_for("tool_calls") {
            reply["tool_calls"] = (0..4).map(call).collect();
        }
        for (index, thought) in reply["steps"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .enumerate()
        {
            thought
                .get_mut("tool_call")
                .into_iter()
                .for_each(|field| *field = call(index));
        }
        Act::Say(reply.to_string())
    })
}

#[test]
fn every_strategy_uses_tools_and_keeps_exactly_to_the_allowance() {
    for strategy in [
        &["seq"][..],
        &["got"],
        &["reflexion", "--max-attempts", "1"],
        &["dialectic"],
        &["vote", "--max-samples", "1"],
    ] {
        let endpoint = eager();
        let outcome = Home::with(&endpoint).json(
            &[
                strategy,
                &["Why?", "--tools=calculator", "--max-tool-calls", "5"],
            ]
            .concat(),
        );
        assert_eq!(
            json!([outcome["total_tool_calls"], outcome["tools_used"]]),
            json!([5, {"calculator": 5}]),
            "{strategy:?}"
        );
        assert!(
            endpoint
                .calls()
                .iter()
                .any(|call| call.question().contains("000 + 0) → "))
        );
    }
}

#[test]
fn a_guess_at_a_tools_result_is_neither_kept_nor_shown_again() {
    let endpoint = Endpoint::new(|seen| {
        let call = "<tool name=\"calculator\">47 * 86</tool>";
        Act::Say(match seen.number {
            0 => format!("1. Multiply: {call}\n2. That gives 4192.\nAnswer: 4192"),
            _ => format!("{call}\n2. The calculator gave 4042.\nAnswer: 4042"),
        })
    });
    let outcome = Home::with(&endpoint).json(&["seq", "What is 47 * 86?", "--tools=calculator"]);
    let steps = outcome["steps"].as_array().unwrap().iter();
    let thoughts: Vec<&Value> = steps.map(|step| &step["thought"]).collect();
    assert_eq!(thoughts, ["Multiply:", "The calculator gave 4042."]);
    assert_eq!(outcome["final_answer"], "4042");

    let calls = endpoint.calls();
    assert!(
        calls[0]
            .question()
            .contains("<tool name=\"calculator\">2 + 3</tool>")
    );
    let second = calls[1].question();
    assert!(
        second.contains("→ 4042") && !second.contains("4192"),
        "{second}"
    );
    for words in ["If you need a further result", "If any steps remain"] {
        assert!(second.contains(words), "{second}");
    }
}

#[test]
fn the_words_between_calls_are_kept_but_not_an_answer_before_them() {
    let endpoint = Endpoint::new(|seen| {
        Act::Say(match seen.number {
            0 => "1. Apples: <tool name=\"calculator\">2 * 3</tool>\n2. Pears.\nAnswer: 25\n<tool name=\"calculator\">4 * 5</tool>",
            _ => "3. Add them.\nAnswer: 26",
        }.into())
    });
    let outcome =
        Home::with(&endpoint).json(&["seq", "What is 2 * 3 + 4 * 5?", "--tools=calculator"]);
    let steps = outcome["steps"].as_array().unwrap().iter();
    let thoughts: Vec<&Value> = steps.map(|step| &step["thought"]).collect();
    assert_eq!(thoughts, ["Apples:", "Pears.", "Add them."]);
}

#[test]
fn a_reply_that_repeats_a_sum_and_ignores_its_result_is_not_the_answer() {
    for strategy in [&["seq"][..], &["ask"], &["vote", "--max-samples", "1"]] {
        let endpoint = Endpoint::new(|seen| {
            Act::Say(
                match seen.number {
                    0 | 1 => "<tool name=\"calculator\">47 * 86</tool>\nAnswer: 4192",
                    _ => "4042",
                }
                .into(),
            )
        });
        let arguments = [strategy, &["What is 47 * 86?", "--tools=calculator"]].concat();
        let outcome = Home::with(&endpoint).json(&arguments);
        assert_eq!(outcome["final_answer"], "4042", "{strategy:?}");
    }
}

const PRODUCT: &str = "What is 47 * 86?";
const CALL: &str = "<tool name=\"calculator\">47 * 86</tool>";

/// The last reply is given from then on.
fn in_turn(replies: &[&str]) -> Endpoint {
    let replies: Vec<String> = replies.iter().map(|&reply| reply.into()).collect();
    Endpoint::new(move |seen| Act::Say(replies[seen.number.min(replies.len() - 1)].clone()))
}

#[test]
fn a_repeated_sum_whose_result_is_heeded_costs_no_further_call() {
    let endpoint = in_turn(&[CALL, &format!("{CALL}\nAnswer: 4,042")]);
    let outcome = Home::with(&endpoint).json(&["auto", PRODUCT]);
    assert_eq!(outcome["final_answer"], "4,042");
    assert_eq!(
        (endpoint.calls().len(), &outcome["warnings"][0]),
        (2, &Value::Null)
    );
}

#[test]
fn an_answer_that_contradicts_the_calculator_is_corrected_or_warned_of() {
    let endpoint = in_turn(&[CALL, "47 * 86 = 4000\nAnswer: 4000", "Answer: 4042"]);
    let outcome = Home::with(&endpoint).json(&["auto", PRODUCT]);
    assert_eq!(outcome["final_answer"], "4042");

    for strategy in ["seq", "ask", "vote"] {
        let endpoint = in_turn(&[CALL, "Answer: 4000"]);
        let outcome = Home::with(&endpoint).json(&[strategy, PRODUCT, "--tools=calculator"]);
        assert_eq!(
            outcome["warnings"],
            json!(["the answer differs from calculator(47 * 86) → 4042"]),
            "{strategy}"
        );
    }
}

#[test]
fn a_call_that_cannot_be_made_is_no_answer_and_the_model_is_told_why() {
    let malformed = "is not written as <tool";
    for (call, flag, why) in [
        ("<tool name=\"calculator\">47 * 86", "--tools", malformed),
        (
            "<tool name=\"calculator\" input=\"47 * 86\"/>",
            "--tools",
            malformed,
        ),
        (
            "Let me see.\n<calculator>47 * 86</calculator>",
            "--tools",
            malformed,
        ),
        (CALL, "--no-tools", "is not on offer"),
        (CALL, "--tools=string_ops", "is not on offer"),
        (CALL, "--max-tool-calls=0", "the answer is due"),
    ] {
        let endpoint = in_turn(&[call, "Answer: 4042"]);
        let outcome = Home::with(&endpoint).json(&["auto", PRODUCT, flag]);
        assert_eq!(
            json!([outcome["status"], outcome["final_answer"]]),
            json!(["answered", "4042"]),
            "{call} {flag}"
        );
        assert!(
            endpoint.calls()[1].question().contains(why),
            "{call} {flag}"
        );
    }
}

#[test]
fn a_call_that_may_be_markup_which_the_user_wants_is_an_answer() {
    let foreign = "<calculator>47 * 86</calculator>";
    let in_xml = "Put 47 * 86 in XML.";
    for (problem, flag, reply, is_answer) in [
        (PRODUCT, None, foreign, true),
        (in_xml, Some("--tools"), foreign, true),
        (in_xml, None, CALL, true),
        (
            in_xml,
            Some("--tools"),
            "<tool name=\"calculator\">47 * 86",
            false,
        ),
    ] {
        let endpoint = in_turn(&[reply, "4042"]);
        let mut arguments = vec!["ask", problem];
        arguments.extend(flag);
        let outcome = Home::with(&endpoint).json(&arguments);
        let expected = if is_answer { reply } else { "4042" };
        assert_eq!(outcome["final_answer"], expected, "{problem} {flag:?}");
    }
}

#[test]
fn a_call_beyond_the_allowance_is_warned_of() {
    let second = "<tool name=\"calculator\">4042 + 5</tool>\nAnswer: 4047";
    for replies in [[CALL, second], [&format!("{CALL}{second}"), "Answer: 4047"]] {
        let endpoint = in_turn(&replies);
        let outcome =
            Home::with(&endpoint).json(&["auto", "What is 47 * 86 + 5?", "--max-tool-calls=1"]);
        assert_eq!(
            outcome["warnings"],
            json!(["a tool call was not made, since max_tool_calls allows no more"])
        );
    }
    // It is the repeat that ends the calls here.
    let endpoint = in_turn(&[CALL, CALL, second]);
    let outcome = Home::with(&endpoint).json(&["auto", "What is 47 * 86 + 5?"]);
    assert_eq!(
        json!([outcome["final_answer"], outcome["warnings"][0]]),
        json!(["4047", null])
    );
}

#[test]
fn an_echo_of_the_placeholder_is_asked_again_and_leaves_no_trace() {
    let endpoint = in_turn(&["Answer: <result>", "Answer: Lima"]);
    let outcome = Home::with(&endpoint).json(&["seq", "What is the capital of Peru?"]);
    assert_eq!(outcome["final_answer"], "Lima");
}

#[test]
fn a_model_that_only_repeats_its_call_does_not_use_up_every_thought() {
    let endpoint = in_turn(&[&format!("I will multiply.\n{CALL}")]);
    let outcome = Home::with(&endpoint).json(&["auto", PRODUCT]);
    assert_eq!(outcome["status"], "unsettled");
    assert_eq!(endpoint.calls().len(), 6);
}

#[test]
fn tags_that_the_system_prompt_asks_for_stay_on_the_answer() {
    let endpoint = in_turn(&["<result>4042</result>"]);
    let system = "Always reply as <result>N</result>.";
    let outcome = Home::with(&endpoint).json(&["seq", PRODUCT, "--system", system]);
    assert_eq!(outcome["final_answer"], "<result>4042</result>");
}

#[test]
fn the_model_sees_a_tools_error_and_a_missing_tool_is_a_warning() {
    let endpoint = Endpoint::new(|seen| {
        match seen.number {
        0 => Act::Say(
            json!({"thoughts": ["try"], "tool_calls": [{"tool": "calculator", "input": "1/0"}], "answer": "a guess"})
                .to_string(),
        ),
        _ => Script::sure("undefined").reply(seen),
    }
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
    assert!(!endpoint.calls()[0].prompt().contains("web_fetch"));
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
