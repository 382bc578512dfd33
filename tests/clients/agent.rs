//! A real client, whose model does as the test says.

use std::process::Child;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Endpoint, Home, Ran};
use crate::wires::{self, Turn};

/// It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Client {
    Codex,
    Gemini,
    Opencode,
}

impl Client {
    /// As `rtk mcp-config` calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::Gemini => "gemini-cli",
            Self::Opencode => "opencode",
        }
    }

    /// As docs/providers.md has it.
    pub(crate) fn as_provider(self) -> &'static str {
        match self {
            Self::Codex => "codex exec --skip-git-repo-check",
            Self::Gemini => "GEMINI_CLI_TRUST_WORKSPACE=true gemini",
            Self::Opencode => "opencode run",
        }
    }

    /// The printed entry, with the approval setting that its note names, and with these flags for the server.
    pub(crate) fn entry(self, home: &Home, flags: &[&str]) -> Value {
        let Ran { stdout, stderr, .. } = home.run(&["mcp-config", self.name()]).exits(0);
        let approval = stderr
            .split_once(", add ")
            .and_then(|(_, rest)| rest.split_once(" to the entry"));
        let approval = approval.map_or("", |(setting, _)| setting);
        let (mut entry, arguments): (Value, _) = match self {
            Self::Codex => (
                toml::from_str(&format!("{stdout}\n{approval}")).unwrap(),
                "/mcp_servers/rtk/args",
            ),
            Self::Gemini => {
                let approved =
                    stdout.replacen("\"command\"", &format!("{approval}, \"command\""), 1);
                (
                    serde_json::from_str(&approved).unwrap(),
                    "/mcpServers/rtk/args",
                )
            }
            Self::Opencode => (serde_json::from_str(&stdout).unwrap(), "/mcp/rtk/command"),
        };
        let arguments = entry
            .pointer_mut(arguments)
            .unwrap()
            .as_array_mut()
            .unwrap();
        arguments.extend(flags.iter().map(|flag| json!(flag)));
        entry
    }

    /// Writes its file: `entry`, its model, and whatever keeps it from calling home.
    pub(crate) fn set_up(self, home: Home, model: &Endpoint, entry: Value) -> Home {
        let with_entry = |settings: Value| -> Value {
            let both = [settings, entry].into_iter();
            both.flat_map(|keys| keys.as_object().unwrap().clone())
                .collect()
        };
        let address = format!("{}/v1", model.url);
        match self {
            Self::Codex => {
                let settings = with_entry(json!({
                    "model": "scripted",
                    "model_provider": "scripted",
                    "check_for_update_on_startup": false,
                    "analytics": {"enabled": false},
                    "model_providers": {"scripted": {"name": "scripted", "base_url": address, "wire_api": "responses"}},
                }));
                home.write(".codex/config.toml", toml::to_string(&settings).unwrap());
                home
            }
            Self::Gemini => {
                let settings = with_entry(json!({
                    "model": {"name": "gemini-2.5-pro"},
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": false},
                    "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                }));
                home.write(".gemini/settings.json", settings.to_string());
                home.env("GEMINI_API_KEY", "not-a-real-key")
                    .env("GOOGLE_GEMINI_BASE_URL", &model.url)
            }
            Self::Opencode => {
                let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": address, "apiKey": "none"}, "models": {"scripted": {}}});
                let settings = with_entry(
                    json!({"provider": {"scripted": provider}, "model": "scripted/scripted", "autoupdate": false}),
                );
                home.write(".config/opencode/opencode.json", settings.to_string());
                let switches = [
                    "MODELS_FETCH",
                    "AUTOUPDATE",
                    "DEFAULT_PLUGINS",
                    "LSP_DOWNLOAD",
                ];
                let offline = home.env("npm_config_offline", "true");
                switches.iter().fold(offline, |home, name| {
                    home.env(&format!("OPENCODE_DISABLE_{name}"), "1")
                })
            }
        }
    }
}

pub(crate) struct Agent {
    pub(crate) home: Home,
    /// The tools that have been called.
    pub(crate) used: Vec<String>,
    child: Child,
    turns: Sender<Turn>,
    results: Receiver<String>,
}

impl Agent {
    pub(crate) fn start(client: Client, home: Home, flags: &[&str]) -> Self {
        let (turns, next_turn) = channel();
        let (result, results) = channel();
        let next_turn = Mutex::new(next_turn);
        let model = Endpoint::new(move |seen| {
            let done = || Turn::Say("Done.".into());
            // A client also asks for such things as a title.
            if seen.body["tools"][0].is_null() {
                return wires::reply(seen, done());
            }
            if let Some(text) = wires::tool_result(seen) {
                let _ = result.send(text);
            }
            wires::reply(
                seen,
                next_turn.lock().unwrap().recv().unwrap_or_else(|_| done()),
            )
        });
        let entry = client.entry(&home, flags);
        let home = client.set_up(home, &model, entry);
        home.write("prompt", "Go.");
        let line = format!(
            "exec env {} <../prompt >../client.log 2>&1",
            client.as_provider()
        );
        let child = home.program("sh").args(["-c", &line]).spawn().unwrap();
        Self {
            home,
            used: Vec::new(),
            child,
            turns,
            results,
        }
    }

    /// What the client shows its model of the result.
    #[track_caller]
    pub(crate) fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.used.push(tool.into());
        self.turns
            .send(Turn::Call {
                tool: tool.into(),
                arguments,
            })
            .unwrap();
        let result = self.results.recv_timeout(PATIENCE);
        result.unwrap_or_else(|_| panic!("no result of {tool}:\n{}", self.home.read("client.log")))
    }

    /// The JSON in that, which must have arrived whole.
    #[track_caller]
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let text = self.text(tool, arguments);
        let from_start = text.find("{\"").map_or("", |start| &text[start..]);
        let json = serde_json::Deserializer::from_str(from_start)
            .into_iter()
            .next();
        json.and_then(Result::ok)
            .unwrap_or_else(|| panic!("{tool} gave {text}"))
    }

    pub(crate) fn finish(mut self) {
        self.turns.send(Turn::Say("Done.".into())).unwrap();
        assert!(
            self.child.wait().unwrap().success(),
            "{}",
            self.home.read("client.log")
        );
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
