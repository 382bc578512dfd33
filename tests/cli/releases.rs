//! What a released rtk stored and offered goes on working. Each folder under `fixtures/releases` is one release's own
//! output, and is never edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Client, Endpoint, Home, Script};

struct Release {
    folder: PathBuf,
    expected: Expected,
}

#[derive(Deserialize)]
struct Expected {
    shown: Vec<Shown>,
    replays: Vec<Replay>,
    stopped_run: String,
    waiting_run: String,
    open_session: String,
}

#[derive(Deserialize)]
struct Shown {
    command: Vec<String>,
    json: Value,
}

#[derive(Deserialize)]
struct Replay {
    recording: String,
    command: Vec<String>,
    exit: i32,
    outcome: BTreeMap<String, Value>,
}

fn releases() -> Vec<Release> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/releases");
    let mut releases = Vec::new();
    for entry in root.read_dir().unwrap() {
        let folder = entry.unwrap().path();
        let expected = read_json(&folder.join("expected.json"));
        releases.push(Release { folder, expected });
    }
    assert!(!releases.is_empty());
    releases
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap() {
        let entry = entry.unwrap();
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            std::fs::write(target, std::fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

impl Release {
    /// Puts the release's store into `home`, and its recordings into the working folder.
    fn install(&self, home: Home) -> Home {
        copy_folder(&self.folder.join("home"), &home.path("state"));
        copy_folder(&self.folder.join("recordings"), &home.path("work"));
        home
    }

    /// The rest of each line of its surface that starts with `kind`.
    fn names(&self, kind: &str) -> Vec<Vec<String>> {
        let lines: Vec<String> = read_json(&self.folder.join("surface.json"));
        let mut names = Vec::new();
        for line in lines {
            let mut words = line.split(' ').map(String::from);
            if words.next().as_deref() == Some(kind) {
                names.push(words.collect());
            }
        }
        assert!(!names.is_empty());
        names
    }
}

fn words(command: &[String]) -> Vec<&str> {
    command.iter().map(String::as_str).collect()
}

/// Later releases may add fields, but may not drop or change one.
#[track_caller]
fn assert_holds(now: &Value, released: &Value, place: &str) {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            for (name, value) in released {
                let Some(own) = now.get(name) else {
                    panic!("{place}.{name} is gone");
                };
                assert_holds(own, value, &format!("{place}.{name}"));
            }
        }
        (Value::Array(now), Value::Array(released)) => {
            assert_eq!(now.len(), released.len(), "{place}");
            for (index, value) in released.iter().enumerate() {
                assert_holds(&now[index], value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, released, "{place}"),
    }
}

#[test]
fn a_released_follow_up_goes_with_the_run_whose_text_it_holds() {
    let mut releases = releases().into_iter();
    let release = releases.find(|release| release.folder.ends_with("79403f2"));
    let home = release.unwrap().install(Home::new());
    let deleted = home.json(&["runs", "delete", "329225c9007e", "--follow-ups"]);
    assert_eq!(deleted["follow_ups"], json!(["a8d48bcc1dcc"]));
}

#[test]
fn its_store_opens_and_shows_the_same_fields() {
    for release in releases() {
        let home = release.install(Home::new());
        let state = home.path("state").display().to_string();
        for shown in &release.expected.shown {
            let printed = home.json(&words(&shown.command)).to_string();
            let now = serde_json::from_str(&printed.replace(&state, "~/home")).unwrap();
            assert_holds(&now, &shown.json, &shown.command.join(" "));
        }
    }
}

#[test]
fn its_runs_count_as_spent() {
    for release in releases() {
        let home = release.install(Home::new());
        let runs = home.json(&["runs", "list", "-n", "1000"]);
        let shown = (runs.as_array().unwrap().iter())
            .map(|run| home.json(&["runs", "show", run["run_id"].as_str().unwrap()]));
        let paid = shown.filter(|run| run["provider"] != "host");
        let calls: u64 = paid.filter_map(|run| run["usage"]["calls"].as_u64()).sum();
        let usage = home.json(&[
            "usage",
            "--by=command",
            "--since=2000-01-01",
            "--until=2999-01-01",
        ]);
        let rows = usage["rows"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["command"] != "batch or eval");
        assert!(calls > 0);
        assert_eq!(
            rows.map(|row| row["calls"].as_u64().unwrap()).sum::<u64>(),
            calls
        );
    }
}

#[test]
fn its_recordings_replay() {
    for release in releases() {
        let home = release.install(Home::new());
        for replay in &release.expected.replays {
            let mut arguments = words(&replay.command);
            arguments.extend(["--replay", &replay.recording, "--json"]);
            let outcome = home.run(&arguments).exits(replay.exit).json();
            for (field, value) in &replay.outcome {
                assert_eq!(&outcome[field], value, "{field} of {}", replay.recording);
            }
        }
    }
}

#[test]
fn its_open_runs_go_on() {
    for release in releases() {
        let endpoint = Endpoint::scripted(Script::sure("42"));
        let home = release.install(Home::with(&endpoint));
        let expected = &release.expected;

        let paid = home.json(&["runs", "show", &expected.stopped_run])["usage"]["calls"].clone();
        let resumed = home.json(&["runs", "resume", &expected.stopped_run]);
        assert_eq!(resumed["final_answer"], "42");
        assert_eq!(
            resumed["usage"]["calls"],
            paid.as_u64().unwrap() + endpoint.calls().len() as u64,
            "what the release paid for stays on the bill"
        );

        // A reply to a question that asked for JSON is not used, and today's question is shown.
        let step = || {
            home.json(&[
                "forge",
                "step",
                &expected.waiting_run,
                "It scatters.\nAnswer: Scattering",
            ])
        };
        let answered = Some(step())
            .filter(|outcome| outcome["status"] != "waiting")
            .unwrap_or_else(step);
        assert_eq!(answered["final_answer"], "Scattering");

        let stepped = home.json(&["forge", "step", &expected.open_session, "Shipped."]);
        assert_eq!(stepped["status"], "done");
    }
}

#[test]
fn its_evaluations_open_and_do_not_stand_for_todays_prompts() {
    let mut evaluated = releases();
    evaluated.retain(|release| release.folder.join("evaluation").is_dir());
    assert!(!evaluated.is_empty());
    for release in evaluated {
        let endpoint = Endpoint::scripted(Script::sure("42"));
        // A trial is found by its server's address, so that is the release's, and the endpoint is its proxy.
        let home = Home::with(&endpoint)
            .env("OPENAI_BASE_URL", "http://models.invalid/v1")
            .env("HTTP_PROXY", &endpoint.url);
        let folder = release.folder.join("evaluation");
        copy_folder(&folder, &home.path("state"));
        copy_folder(&folder, &home.path("work"));
        let shown: Shown = read_json(&folder.join("expected.json"));
        let command = words(&shown.command);
        assert_eq!(home.json(&command)["reused"], 0);
        let again = home.json(&command);
        assert_eq!(again["reused"], 4);
        for field in shown.json["arms"][0].as_object().unwrap().keys() {
            assert!(again["arms"][0].get(field).is_some(), "{field}");
        }
    }
}

#[test]
fn none_of_its_commands_and_flags_is_gone() {
    let home = Home::new();
    let mut helps = BTreeMap::new();
    for name in releases().iter().flat_map(|release| release.names("rtk")) {
        let (flags, command): (Vec<&str>, Vec<&str>) = words(&name)
            .into_iter()
            .partition(|word| word.starts_with('-'));
        let help = helps.entry(command.join(" ")).or_insert_with(|| {
            home.run(&[&command[..], &["--help"]].concat())
                .exits(0)
                .stdout
        });
        for flag in flags {
            let mut listed = help.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
            assert!(listed.any(|word| word == flag), "{name:?} is gone");
        }
    }
}

#[test]
fn none_of_its_tools_and_arguments_is_gone() {
    let home = Home::new().config("checks.tests = 'true'");
    let listing = Client::start(&home, &[]).request("tools/list", json!({}));
    let tools = listing["result"]["tools"].as_array().unwrap();
    for name in releases().iter().flat_map(|release| release.names("tool")) {
        let Some(tool) = tools.iter().find(|tool| tool["name"] == name[0]) else {
            panic!("{name:?} is gone");
        };
        if let Some(argument) = name.get(1) {
            assert!(
                tool["inputSchema"]["properties"][argument].is_object(),
                "{name:?} is gone"
            );
        }
    }
}

#[test]
fn none_of_its_config_keys_is_gone() {
    for release in releases() {
        // An empty value sets nothing, but an unknown key is still a warning.
        let mut file = String::new();
        for name in release.names("key") {
            file += &format!("{} = ''\n", name[0].replace('*', "mine"));
        }
        assert_eq!(
            Home::new()
                .config(&file)
                .run(&["config", "show"])
                .exits(0)
                .stderr,
            ""
        );
    }
}

#[test]
fn none_of_its_variables_is_gone() {
    for name in releases()
        .iter()
        .flat_map(|release| release.names("variable"))
    {
        let variable = &name[0];
        // A variable that is read shows as a setting's origin, or is named in the complaint about its value.
        let ran = Home::new()
            .without("OLLAMA_HOST")
            .env(variable, "1")
            .run(&["config", "show"]);
        let said = ran.stdout + &ran.stderr;
        assert!(said.contains(variable), "{variable} is not read");
    }
}
