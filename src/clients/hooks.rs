//! rtk's hooks in an agent's settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::{Value, json};

use super::settings::{self, Json};
use super::{Folders, is_rtk};
use crate::Result;

const PATIENCE_AT_START: Duration = Duration::from_secs(30);
/// How long a client waits to hear whether the agent may stop.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Agent {
    ClaudeCode,
    Codex,
    GeminiCli,
    Cursor,
}

/// When an agent runs rtk.
#[derive(Clone, Copy)]
enum Moment {
    Start,
    Stop,
}

impl Moment {
    fn command(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Stop => "stop",
        }
    }
}

/// One agent's file of hooks.
pub(crate) struct HookFile {
    agent: Agent,
    pub(crate) path: PathBuf,
}

/// rtk's entry, and the group that it lies in.
struct Entry {
    hook: CstObject,
    group: CstObject,
    check: Option<String>,
}

impl Agent {
    pub(crate) const ALL: [Self; 4] =
        [Self::ClaudeCode, Self::Codex, Self::GeminiCli, Self::Cursor];

    /// From the folder in which it is started.
    pub(crate) fn file(self) -> &'static Path {
        Path::new(match self {
            Self::ClaudeCode => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::GeminiCli => ".gemini/settings.json",
            Self::Cursor => ".cursor/hooks.json",
        })
    }

    pub(crate) fn in_folder(self, folder: &Path) -> HookFile {
        HookFile {
            agent: self,
            path: folder.join(self.file()),
        }
    }

    pub(crate) fn of_user(self, folders: &Folders<'_>) -> HookFile {
        let folder = match self {
            Self::ClaudeCode => folders.claude(),
            Self::Codex => folders.codex(),
            Self::GeminiCli => folders.gemini(),
            Self::Cursor => folders.cursor(),
        };
        HookFile {
            agent: self,
            path: folder.join(self.file().file_name().unwrap_or_default()),
        }
    }

    fn event(self, moment: Moment) -> &'static str {
        match (self, moment) {
            (Self::ClaudeCode | Self::Codex, Moment::Start) => "UserPromptSubmit",
            (Self::ClaudeCode | Self::Codex, Moment::Stop) => "Stop",
            (Self::GeminiCli, Moment::Start) => "BeforeAgent",
            (Self::GeminiCli, Moment::Stop) => "AfterAgent",
            (Self::Cursor, Moment::Start) => "beforeSubmitPrompt",
            (Self::Cursor, Moment::Stop) => "stop",
        }
    }

    fn hook(self, moment: Moment, program: &str, check: Option<&str>) -> Value {
        let check = check.iter().flat_map(|check| ["--check", check]);
        let words = [program, "hook", moment.command()];
        let command = shell_words::join(words.into_iter().chain(check));
        let seconds = match moment {
            Moment::Start => PATIENCE_AT_START.as_secs(),
            Moment::Stop => PATIENCE.as_secs(),
        };
        match self {
            Self::ClaudeCode | Self::Codex => {
                json!({"type": "command", "command": command, "timeout": seconds})
            }
            Self::GeminiCli => {
                // It takes any other failure for a block, as when rtk has been removed.
                let command = if cfg!(unix) {
                    command + " || exit 1"
                } else {
                    command
                };
                json!({"type": "command", "name": "rtk", "command": command, "timeout": seconds * 1000})
            }
            Self::Cursor => json!({"command": command, "timeout": seconds}),
        }
    }
}

impl Entry {
    fn of(hook: CstObject, group: &CstObject) -> Option<Self> {
        let words = shell_words::split(hook.to_serde_value()?["command"].as_str()?).ok()?;
        let start = words.windows(3).position(|three| {
            is_rtk(&three[0]) && three[1] == "hook" && ["start", "stop"].contains(&&*three[2])
        })?;
        let mut checks = words[start..].windows(2).filter_map(|two| match &*two[0] {
            "--check" => Some(&*two[1]),
            _ => two[1].strip_prefix("--check="),
        });
        Some(Self {
            check: checks.next_back().map(String::from),
            hook,
            group: group.clone(),
        })
    }

    /// Cursor has no groups.
    fn all_in(list: &CstArray) -> Vec<Self> {
        let objects = |list: &CstArray| {
            Vec::from_iter(list.elements().iter().filter_map(|node| node.as_object()))
        };
        let in_group = |group: CstObject| {
            let hooks = group
                .array_value("hooks")
                .map_or(vec![group.clone()], |hooks| objects(&hooks));
            hooks
                .into_iter()
                .filter_map(move |hook| Self::of(hook, &group))
        };
        objects(list).into_iter().flat_map(in_group).collect()
    }

    fn remove(self) {
        match self.group.array_value("hooks") {
            Some(hooks) if hooks.elements().len() > 1 => self.hook.remove(),
            _ => self.group.remove(),
        }
    }
}

impl HookFile {
    fn list(&self, file: &Json, moment: Moment) -> Result<CstArray> {
        file.list(&["hooks"], self.agent.event(moment))
    }

    /// The checks that its hooks give to rtk.
    pub(crate) fn checks(&self) -> Result<Vec<String>> {
        let file = Json::read(&self.path)?;
        let entries = Entry::all_in(&self.list(&file, Moment::Stop)?).into_iter();
        Ok(entries.filter_map(|entry| entry.check).collect())
    }

    /// The new hooks take the place of earlier ones. Gives whether that is a change.
    pub(crate) fn install(&self, program: &str, check: Option<&str>) -> Result<bool> {
        let file = Json::read(&self.path)?;
        // Only a check has to know how the agent has found the files.
        if check.is_some() {
            self.put(&file, Moment::Start, program, None)?;
        }
        self.put(&file, Moment::Stop, program, check)?;
        let top = file.object(&[])?;
        if self.agent == Agent::Cursor && top.get("version").is_none() {
            settings::set(&top, "version", &json!(1));
        }
        file.save()
    }

    fn put(&self, file: &Json, moment: Moment, program: &str, check: Option<&str>) -> Result<()> {
        let list = self.list(file, moment)?;
        let hook = self.agent.hook(moment, program, check);
        let mut earlier = Entry::all_in(&list).into_iter();
        match (earlier.next(), self.agent) {
            (Some(entry), _) => settings::set(&entry.hook, "command", &hook["command"]),
            (None, Agent::Cursor) => drop(list.append(settings::input(&hook))),
            (None, _) => drop(list.append(settings::input(&json!({"hooks": [hook]})))),
        }
        earlier.for_each(Entry::remove);
        Ok(())
    }

    /// Gives whether there was one.
    pub(crate) fn uninstall(&self) -> Result<bool> {
        let file = Json::read(&self.path)?;
        let (top, events) = (file.object(&[])?, file.object(&["hooks"])?);
        let mut was_there = false;
        for moment in [Moment::Start, Moment::Stop] {
            let Some(event) = events.get(self.agent.event(moment)) else {
                continue;
            };
            let list = self.list(&file, moment)?;
            let entries = Entry::all_in(&list);
            let has_own = !entries.is_empty();
            entries.into_iter().for_each(Entry::remove);
            if has_own && list.elements().is_empty() {
                event.remove();
            }
            was_there |= has_own;
        }
        // Cursor wants the key.
        if let Some(hooks) = top
            .get("hooks")
            .filter(|_| events.properties().is_empty() && self.agent != Agent::Cursor)
        {
            hooks.remove();
        }
        Ok(was_there && file.save()?)
    }
}
