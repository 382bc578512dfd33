//! The terminal: `ask` beside a peer, and what drawing costs a run.

use crate::support::terminal::Terminal;
use crate::support::{Act, Endpoint, Home, Ran, Script, Seen};
use crate::{heading, median, millis, needs};

const ROUNDS: usize = 31;

/// Milliseconds, and the peak of its memory in MiB. A child of this process would count its parent's peak as its own.
fn measured(home: &Home, program: &str, arguments: &[&str]) -> (f64, f64) {
    let mut command = home.program("/usr/bin/time");
    command.args(["-f%M", "-o../peak", program]).args(arguments);
    let time = millis(|| Ran::from(command.output().unwrap()).prints("Paris"));
    let peak: f64 = home.read("peak").trim().parse().unwrap();
    (time, peak / 1024.0)
}

pub(crate) fn peer() {
    let Some(aichat) = needs("BASELINE_AICHAT", "the program aichat") else {
        return;
    };
    heading(&[
        "Question",
        "rtk",
        "aichat",
        "Times its time",
        "Times its memory",
    ]);
    for (name, files) in [
        ("short", &[][..]),
        ("with a file of 1 MB", &["--file=log.txt"]),
    ] {
        let endpoint = Endpoint::new(|_| Act::Say("Paris".into()));
        let home = Home::with(&endpoint);
        let client = format!(
            "{{type: openai-compatible, name: own, api_base: '{}/v1', models: [{{name: m}}]}}",
            endpoint.url
        );
        home.write(
            ".config/aichat/config.yaml",
            format!("model: own:m\nclients: [{client}]\n"),
        );
        let round = |round: usize| {
            let lines = (0..20_000).map(|line| {
                format!("{round:03} {line:06} the worker has taken a job from its queue\n")
            });
            home.write("work/log.txt", String::from_iter(lines));
            [
                measured(
                    &home,
                    env!("CARGO_BIN_EXE_rtk"),
                    &[&["ask", "Where?"], files].concat(),
                ),
                measured(&home, &aichat, &[files, &["Where?"]].concat()),
            ]
        };
        let rounds = Vec::from_iter((0..ROUNDS).map(round));
        let has_file = |seen: &Seen| seen.body.to_string().contains("019999");
        assert!(
            endpoint
                .calls()
                .iter()
                .all(|seen| has_file(seen) != files.is_empty())
        );
        let [own, peer] = [0, 1].map(|who| {
            (
                median(rounds.iter().map(|round| round[who].0)),
                median(rounds.iter().map(|round| round[who].1)),
            )
        });
        println!(
            "| {name} | {:.0} ms, {:.0} MiB | {:.0} ms, {:.0} MiB | {:.2} | {:.2} |",
            own.0,
            own.1,
            peer.0,
            peer.1,
            own.0 / peer.0,
            own.1 / peer.1
        );
    }
}

pub(crate) fn drawing() {
    heading(&["Run", "On a terminal", "Into a pipe, with `-q`"]);
    let row = |name: String, endpoint: Endpoint, arguments: &[&str]| {
        let drawn = median((0..3).map(|_| {
            millis(|| {
                Terminal::run(&Home::with(&endpoint), arguments)
                    .exits(0)
                    .child
                    .id()
            })
        }));
        let piped = median((0..3).map(|_| {
            millis(|| {
                Home::with(&endpoint)
                    .run(&[arguments, &["-q"]].concat())
                    .exits(0)
            })
        }));
        println!("| {name} | {drawn:.0} ms | {piped:.0} ms |");
    };
    for nodes in ["300", "1000", "3000"] {
        let arguments = ["got", "Why?", "--max-nodes", nodes, "--max-depth", "50"];
        row(
            format!("a graph of {nodes} nodes"),
            Endpoint::scripted(Script::never_concluding()),
            &arguments,
        );
    }
    for kilobytes in [20, 200, 2000] {
        let part = "## A step\n\nSome **words** about it, which go on for a while.\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx = f(1)\n```\n\n";
        let reply = Vec::from_iter(part.repeat(kilobytes * 1000 / part.len()).chars());
        let delta = |piece: &[char]| serde_json::json!({"choices": [{"delta": {"content": String::from_iter(piece)}}]});
        let events = Vec::from_iter(reply.chunks(8).map(delta).chain(["[DONE]".into()]));
        row(
            format!("a reply of {kilobytes} KB"),
            Endpoint::new(move |_| Act::events(&events)),
            &["ask", "Why?"],
        );
    }
}
