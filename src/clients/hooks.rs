//! rtk's stop hook in an agent's settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::{Value, json};

use super::settings::{self, Json};
use super::{Folders, is_rtk};
use crate::Result;

/// How long a client waits for the hook.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Agent {
    ClaudeCode,
    Codex,
    GeminiCli,
    Cursor,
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

    fn event(self) -> &'static str {
        match self {
            Self::ClaudeCode | Self::Codex => "Stop",
            Self::GeminiCli => "AfterAgent",
            Self::Cursor => "stop",
        }
    }

    fn hook(self, program: &str, check: Option<&str>) -> Value {
        let check = check.iter().flat_map(|check| ["--check", check]);
        let command = shell_words::join([program, "hook", "stop"].into_iter().chain(check));
        match self {
            Self::ClaudeCode | Self::Codex => {
                json!({"type": "command", "command": command, "timeout": PATIENCE.as_secs()})
            }
            Self::GeminiCli => {
                // It takes any other failure for a block, as when rtk has been removed.
                let command = if cfg!(unix) {
                    command + " || exit 1"
                } else {
                    command
                };
                json!({"type": "command", "name": "rtk", "command": command, "timeout": PATIENCE.as_secs() * 1000})
            }
            Self::Cursor => json!({"command": command, "timeout": PATIENCE.as_secs()}),
        }
    }
}

impl Entry {
    fn of(hook: CstObject, group: &CstObject) -> Option<Self> {
        let words = shell_words::split(hook.to_serde_value()?["command"].as_str()?).ok()?;
        let start = words
            .windows(3)
            .position(|three| is_rtk(&three[0]) && three[1..] == ["hook", "stop"])?;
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
    fn open(&self) -> Result<(Json, CstArray)> {
        let file = Json::read(&self.path)?;
        let list = file.list(&["hooks"], self.agent.event())?;
        Ok((file, list))
    }

    /// The checks that its hooks give to rtk.
    pub(crate) fn checks(&self) -> Result<Vec<String>> {
        let (_file, list) = self.open()?;
        Ok(Entry::all_in(&list)
            .into_iter()
            .filter_map(|entry| entry.check)
            .collect())
    }

    /// The new hook takes the place of an earlier one. Gives whether that is a change.
    pub(crate) fn install(&self, program: &str, check: Option<&str>) -> Result<bool> {
        let ((file, list), hook) = (self.open()?, self.agent.hook(program, check));
        let mut earlier = Entry::all_in(&list).into_iter();
        match (earlier.next(), self.agent) {
            (Some(entry), _) => settings::set(&entry.hook, "command", &hook["command"]),
            (None, Agent::Cursor) => drop(list.append(settings::input(&hook))),
            (None, _) => drop(list.append(settings::input(&json!({"hooks": [hook]})))),
        }
        earlier.for_each(Entry::remove);
        let top = file.object(&[])?;
        if self.agent == Agent::Cursor && top.get("version").is_none() {
            settings::set(&top, "version", &json!(1));
        }
        file.save()
    }

    /// Gives whether there was one.
    pub(crate) fn uninstall(&self) -> Result<bool> {
        let (file, list) = self.open()?;
        let entries = Entry::all_in(&list);
        if entries.is_empty() {
            return Ok(false);
        }
        entries.into_iter().for_each(Entry::remove);
        let (top, events) = (file.object(&[])?, file.object(&["hooks"])?);
        if let Some(event) = events
            .get(self.agent.event())
            .filter(|_| list.elements().is_empty())
        {
            event.remove();
        }
        // Cursor wants the key.
        if let Some(hooks) = top
            .get("hooks")
            .filter(|_| events.properties().is_empty() && self.agent != Agent::Cursor)
        {
            hooks.remove();
        }
        file.save()
    }
}
