//! Getting a model from a hub, which is played on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::tiny_model::Tiny;
use crate::support::{Act, Endpoint, Home, Ran, Seen};

const REVISION: &str = "fcdab600285a1a9288ed2b08a38e2499bb9cca79";
const ONE_FILE: &str = "owner/tiny-GGUF";
const IN_CACHE: &str = ".cache/reasoning-tools/models/owner--tiny-GGUF/tiny-Q4_K_M.gguf";

fn whole(body: Vec<u8>) -> Act {
    Act::Raw {
        status: 200,
        headers: Vec::new(),
        body,
    }
}

fn model() -> Vec<u8> {
    Tiny("qwen3").gguf()
}

fn home_of(hub: &Endpoint) -> Home {
    Home::new().env("HF_ENDPOINT", &hub.url)
}

fn try_out(home: &Home, model: &str) -> Ran {
    home.run(&[
        "ask",
        "Why?",
        "-p=local",
        "-m",
        model,
        "--max-tokens=3",
        "--max-calls=1",
        "--json",
    ])
}

fn has_run(ran: Ran) -> Ran {
    assert_eq!(ran.json()["usage"]["completion_tokens"], 3, "{ran:?}");
    ran
}

fn token_of(seen: &Seen) -> Option<&str> {
    seen.headers.get("authorization")?.strip_prefix("Bearer ")
}

#[test]
fn a_download_resumes_and_two_processes_share_it() {
    let model = model();
    let sent = Arc::new(AtomicUsize::new(0));
    let length = model.len();
    let counter = sent.clone();
    let hub = Endpoint::site(move |seen| {
        let range = seen.headers.get("range");
        let from: usize = range.map_or(0, |range| {
            range["bytes=".len()..range.len() - 1].parse().unwrap()
        });
        let body = model[from..if from == 0 { length / 2 } else { length }].to_vec();
        counter.fetch_add(body.len(), Ordering::SeqCst);
        if from == 0 {
            return Act::Short { length, body };
        }
        Act::Raw {
            status: 206,
            headers: vec![(
                "content-range",
                format!("bytes {from}-{}/{length}", length - 1),
            )],
            body,
        }
    });
    let home = home_of(&hub);
    let test = [
        "ask",
        "Why?",
        "-p=local",
        "-m",
        ONE_FILE,
        "--max-tokens=3",
        "--max-calls=1",
        "--json",
    ];
    for child in [(); 2].map(|()| home.command(&test).spawn().unwrap()) {
        has_run(Ran::from(child));
    }
    assert_eq!(
        (sent.load(Ordering::SeqCst), hub.requests()[0].path.as_str()),
        (length, "/owner/tiny-GGUF/resolve/main/tiny-Q4_K_M.gguf")
    );
}

#[test]
fn a_part_that_is_whole_is_kept() {
    let range = format!("bytes */{}", model().len());
    let hub = Endpoint::site(move |_| Act::status(416, "").with_header("content-range", &range));
    let home = home_of(&hub);
    home.write(&format!("{IN_CACHE}.part"), model());
    has_run(try_out(&home, ONE_FILE));
}

#[test]
fn a_default_that_cannot_be_had_is_an_error_and_is_asked_for_again() {
    let hub = Endpoint::site(|_| Act::status(403, ""));
    let home = home_of(&hub);
    for _ in 0..2 {
        let ran = home
            .run(&["auto", "Why?"])
            .exits(2)
            .says("the default model cannot be had");
        let ran = ran
            .says("6.15 GB to download")
            .says("403")
            .says("start Ollama");
        assert_eq!(ran.stdout, "");
    }
    let paths: Vec<_> = hub.requests().into_iter().map(|seen| seen.path).collect();
    let pinned = format!("/HuggingFaceTB/SmolLM3-3B/resolve/{REVISION}/config.json");
    assert_eq!(paths, [pinned.as_str(); 2]);
}

#[test]
fn a_file_of_the_default_must_match_its_checksum_wherever_it_comes_from() {
    let of_right_size = " ".repeat(1915);
    let served = of_right_size.clone();
    let hub = Endpoint::site(move |_| Act::status(200, &served));
    let home = home_of(&hub);
    let snapshot = format!("models--HuggingFaceTB--SmolLM3-3B/snapshots/{REVISION}");
    home.write(
        &format!(".cache/huggingface/hub/{snapshot}/config.json"),
        of_right_size,
    );
    for _ in 0..2 {
        home.run(&["vote", "Why?"]).exits(2).says("wrong checksum");
    }
    assert_eq!(hub.requests().len(), 2);
}

#[test]
fn a_reply_that_is_not_the_rest_of_the_file_leaves_what_has_arrived() {
    let part = format!(
        ".cache/reasoning-tools/models/HuggingFaceTB--SmolLM3-3B/{REVISION}/config.json.part"
    );
    for (status, range) in [(200, ""), (206, "bytes 0-6/1915")] {
        let hub = Endpoint::site(move |_| {
            Act::status(status, "Sign in").with_header("content-range", range)
        });
        let home = home_of(&hub);
        home.write(&part, "the start");
        home.run(&["ask", "Why?"])
            .exits(2)
            .says("what has arrived is kept");
        assert_eq!(home.read(&part), "the start");
    }
}

#[test]
fn a_file_that_the_disk_has_no_room_for_is_not_begun() {
    let hub = Endpoint::site(|_| Act::Short {
        length: 1 << 60,
        body: Vec::new(),
    });
    try_out(&home_of(&hub), ONE_FILE)
        .exits(2)
        .prints("of room in");
    assert_eq!(hub.requests().len(), 1);
}

#[test]
fn a_rate_limit_is_waited_out_unless_that_takes_too_long() {
    for (header, soon, late) in [
        (
            "ratelimit",
            "\"resolvers\";r=0;t=0",
            "\"resolvers\";r=0;t=900",
        ),
        ("retry-after", "0", "900"),
    ] {
        let asked = AtomicUsize::new(0);
        let hub = Endpoint::site(move |_| match asked.fetch_add(1, Ordering::SeqCst) {
            0 => Act::status(429, "").with_header(header, late),
            1 => Act::status(429, "").with_header(header, soon),
            _ => whole(model()),
        });
        let home = home_of(&hub);
        try_out(&home, ONE_FILE).exits(2).prints("try again later");
        has_run(try_out(&home, ONE_FILE)).says("waiting 1.0s");
    }
}

#[test]
fn the_login_is_used_and_a_bad_token_is_named() {
    let private = || {
        Endpoint::site(|seen| match token_of(seen) {
            Some("hf_madeUp4Login7") => whole(model()),
            _ => Act::status(401, ""),
        })
    };
    let hub = private();
    let home = home_of(&hub).env("HF_TOKEN", "hf_madeUp9Expired2");
    home.write(".cache/huggingface/token", "hf_madeUp4Login7\n");
    try_out(&home, ONE_FILE)
        .exits(2)
        .prints("with the token in HF_TOKEN");
    let home = home
        .without("HF_TOKEN")
        .env("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    try_out(&home, ONE_FILE).exits(2).prints("needs HF_TOKEN");
    has_run(try_out(
        &home.without("HF_HUB_DISABLE_IMPLICIT_TOKEN"),
        ONE_FILE,
    ));
}

#[test]
fn a_bad_token_does_not_keep_a_public_model_away() {
    let hub = Endpoint::site(|seen| match token_of(seen) {
        Some(_) => Act::status(401, ""),
        None => whole(model()),
    });
    let home = home_of(&hub).env("HF_TOKEN", "hf_madeUp9Expired2");
    has_run(try_out(&home, ONE_FILE)).says("refuses the token in HF_TOKEN");
}

#[test]
fn shards_are_converted_one_by_one_and_only_the_result_is_kept() {
    let files = Tiny("smollm3").repository();
    let failures = AtomicUsize::new(1);
    let hub = Endpoint::site(move |seen| {
        let name = seen.path.rsplit('/').next().unwrap();
        match files.get(name) {
            Some(_) if name == "2.safetensors" && failures.swap(0, Ordering::SeqCst) > 0 => {
                Act::status(403, "")
            }
            Some(content) => whole(content.clone()),
            None => Act::status(404, ""),
        }
    });
    let home = home_of(&hub);
    try_out(&home, "owner/tiny")
        .exits(2)
        .says("converting 1.safetensors");
    let requests = hub.requests().len();
    has_run(try_out(&home, "owner/tiny"))
        .says("downloading 2.safetensors")
        .says("loading owner/tiny");
    assert!(
        !has_run(try_out(&home, "owner/tiny"))
            .stderr
            .contains("converting")
    );
    assert_eq!(hub.requests().len(), requests + 1);
    let kept = home.path(".cache/reasoning-tools/models/owner--tiny");
    let is_there =
        ["1.safetensors", "2.safetensors", "2.q8.gguf"].map(|name| kept.join(name).exists());
    assert_eq!(is_there, [false, false, true]);
}

#[test]
fn the_cache_of_the_hubs_own_client_is_read_and_left_as_it_is() {
    let hub = Endpoint::site(|_| Act::status(500, ""));
    let home = home_of(&hub)
        .env("HF_HUB_OFFLINE", "1")
        .env("HF_HOME", "~/hf");
    try_out(&home, "owner/tiny")
        .exits(2)
        .prints("HF_HUB_OFFLINE");
    home.write("hf/hub/models--owner--tiny/refs/main", "abc123");
    let place = |name: &str| format!("hf/hub/models--owner--tiny/snapshots/abc123/{name}");
    for (name, content) in Tiny("smollm3").repository() {
        home.write(&place(name), content);
    }
    has_run(try_out(&home, "owner/tiny"));
    assert!(hub.requests().is_empty() && home.path(&place("1.safetensors")).exists());
}
