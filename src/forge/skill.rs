//! Agent Skills: a folder with a `SKILL.md`. One that rtk has written holds its SOP's file, and so reads back whole.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::json;

use super::Variables;
use super::sop::Sop;
use crate::{Error, Result, files, secrets, text};

pub(crate) const FILE: &str = "SKILL.md";
/// What follows the fence of the block that holds the SOP.
const BLOCK: &str = "toml rtk-sop";
/// In the front matter of a skill that rtk may write again.
const MAKER: &str = "  generator: reasoning-tools";
const MAX_NAME_CHARS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;

pub(crate) fn is_skill(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case(FILE))
}

/// A skill may be named by its folder.
pub(crate) fn file_at(path: &Path) -> PathBuf {
    match path.join(FILE) {
        file if file.is_file() => file,
        _ => path.into(),
    }
}

/// Those that agents find in a project, as in `.agents/skills`.
pub(super) fn in_project(root: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let hidden =
        entries(root).filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    let folders = hidden.flat_map(|entry| entries(&entry.path().join("skills")));
    let all = folders.map(|entry| entry.path().join(FILE));
    all.filter(|file| file.is_file()).sorted().collect()
}

/// The SOP's file within a skill that rtk has written.
pub(crate) fn exported_in(source: &str) -> Option<String> {
    let source = text::with_line_feeds(source.contains(BLOCK).then_some(source)?);
    let opens = |event: &Event<'_>| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if **info == *BLOCK);
    let mut events = Parser::new(&source).skip_while(|event| !opens(event));
    events.next()?;
    let lines = events.map_while(|event| match event {
        Event::Text(line) => Some(line.into_string()),
        _ => None,
    });
    Some(lines.collect())
}

/// A skill's steps may name its scripts by paths from its own folder.
pub(super) fn note_of_files_beside(path: &Path) -> String {
    let path = files::resolved(path);
    let folder = path
        .parent()
        .filter(|folder| folder.read_dir().is_ok_and(|entries| entries.count() > 1));
    folder.map_or(String::new(), |folder| {
        format!("\n\nThe skill's own files are in {}.", folder.display())
    })
}

/// Gives the file's path. Somebody else's skill of that name is left alone, and an edited one is moved aside.
pub(crate) fn write(skills: &Path, name: &str, content: &str) -> Result<PathBuf> {
    let folder = skills.join(name);
    std::fs::create_dir_all(&folder).map_err(|error| files::unwritable(&folder, error))?;
    let path = folder.join(FILE);
    if std::fs::read(&path).is_ok_and(|old| memchr::memmem::find(&old, MAKER.as_bytes()).is_none())
    {
        return Err(Error::usage(
            format!("{} is a skill that rtk has not written", path.display()),
            "move it away, or choose another folder",
        ));
    }
    files::Output::named(&path)?.write(content)?;
    Ok(path)
}

pub(crate) fn with_front_matter(name: &str, description: &str, body: &str) -> String {
    // JSON's strings are YAML's too. Some readers end the front matter at any three dashes.
    let description = text::one_line(&text::printable(description), MAX_DESCRIPTION_CHARS);
    let description = json!(description).to_string().replace("---", r"-\u002d-");
    format!(
        "---\nname: {}\ndescription: {description}\nmetadata:\n{MAKER}\n---\n\n{body}",
        json!(name)
    )
}

impl Sop {
    /// Its name in the letters that a skill's may have.
    pub(crate) fn skill_name(&self) -> Result<String> {
        let name = self.name.to_lowercase();
        let mut words = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let name = String::from_iter(words.join("-").chars().take(MAX_NAME_CHARS));
        match name.trim_end_matches('-') {
            "" => Err(Error::usage(
                format!(
                    "a skill's name is made of a-z and 0-9, and {} has none",
                    self.name
                ),
                "save the SOP under another name first",
            )),
            name => Ok(name.into()),
        }
    }

    pub(crate) fn to_skill(&self) -> Result<String> {
        let (mut toml, mut shown) = (self.to_toml()?, self.clone());
        shown.hide_secrets();
        if shown != *self || secrets::find_and_hide_in(&mut toml) {
            return Err(Error::usage(
                format!("{} holds a secret, and a skill is for sharing", self.name),
                "take it from a variable that has no default, or name the check in the config",
            ));
        }
        let description = format!(
            "Follow the procedure {}, step by step. {}",
            self.name, self.description
        );
        let needed = self.missing_variables(&Variables::new());
        let flags = needed
            .iter()
            .map(|name| format!(" --var {name}=VALUE"))
            .join("");
        let values = match needed.is_empty() {
            true => String::new(),
            false => format!(
                " Give forge_start the values of {} in `vars`, and ask the user for any that you do not know.",
                needed.join(", ")
            ),
        };
        let call = json!({"task": "…", "sop": self.name});
        let fence = text::fence_for(&toml);
        let body = format!(
            "Go through this procedure with rtk's forge, which gives you one step at a time and runs each step's check.\n\n\
             1. Begin: `rtk forge start \"TASK\" --sop PATH{flags}`, where PATH is this file. With no shell, call the tool \
             forge_start with `{call}`.{values}\n\
             2. Do the step that you are given, and only that one. Keep to the notes that come with it.\n\
             3. Submit what it produced: `rtk forge step ID --index N \"OUTPUT\"`, or the tool forge_step. If a check refuses \
             it, mend the cause and submit again.\n\
             4. Go on until the session is over.\n\n\
             {fence}{BLOCK}\n{toml}{fence}\n"
        );
        Ok(with_front_matter(&self.skill_name()?, &description, &body))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::config::Syntax;
    use crate::forge::checklist;
    use crate::forge::sop::SopStep;
    use crate::forge::sop_file::SopFile;

    const AWKWARD: &str = r#"x(```|~~~|---|toml rtk-sop|\{\{a\}\}|## Steps|1\. |'{3}|[\n\r\t "\\思\x00\x1b\x85\u{a0}]){0,12}"#;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_skill_is_valid_and_reads_back_as_its_sop(
            name in "[a-zA-Z0-9][a-zA-Z _思-]{0,80}",
            [description, notes, first, second] in prop::array::uniform4(AWKWARD),
            check in prop::option::of("make [a-z]{1,4}"),
        ) {
            let steps = vec![first.into(), SopStep { check, ..second.into() }];
            let sop = Sop { name, description, notes, steps, ..Sop::default() };
            let as_toml = SopFile::parse(Path::new(&format!("{}.toml", sop.name)), &sop.to_toml().unwrap()).unwrap();
            let skill = sop.to_skill().unwrap();
            let read = SopFile::parse(Path::new(FILE), &skill).unwrap();
            prop_assert_eq!((read.sop, read.warnings), (as_toml.sop, Vec::new()));
            let matter: serde_json::Value = Syntax::Yaml.parse(&skill[checklist::front_matter(&skill).unwrap()]).unwrap();
            let [name, description] = ["name", "description"].map(|key| matter[key].as_str().unwrap());
            let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
            prop_assert!(name.split('-').all(is_word) && name.len() <= 64 && !description.is_empty());
        }
    }
}
