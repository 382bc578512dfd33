//! What a person types in a chat.

use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Behavior, Config, Editor};

use crate::cli::{pages, prompts};
use crate::task::Algorithm;
use crate::{Error, Result, text};

pub(super) const HELP: &str = "\
/file PATH    add a file, a folder, a picture or an address to the next turn
/model NAME   go on with another model; alone, say which it is
/retry        ask the last question again, in place of its answer
/got TEXT     ask by that strategy, or by auto, vote, dialectic and the rest;
              alone, take the last question again in that way
/new          begin another conversation
/exit         end, as Ctrl-D does
A line that ends in \\ goes on in the next. Ctrl-C stops a reply.";

const COMMANDS: [&str; 6] = ["file", "model", "retry", "new", "help", "exit"];

#[derive(Debug, PartialEq)]
pub(super) enum Line {
    Ask(Algorithm, String),
    /// The last question, in the same way unless another is named.
    Again(Option<Algorithm>),
    File(PathBuf),
    Model(Option<String>),
    New,
    Help,
    Exit,
}

pub(super) struct Keyboard(Editor<(), MemHistory>);

impl Keyboard {
    /// `history` begins with its oldest line. It is not saved: the runs hold it, and it goes with them.
    pub(super) fn new(history: impl Iterator<Item = String>) -> Result<Self> {
        let config = Config::builder()
            .behavior(Behavior::Stdio)
            .auto_add_history(true)
            .build();
        let mut editor = Editor::with_history(config, MemHistory::new()).map_err(failure)?;
        for line in history {
            editor
                .add_history_entry(text::printable(&line))
                .map_err(failure)?;
        }
        Ok(Self(editor))
    }

    /// None at the end of the input. Ctrl-C drops what was typed.
    pub(super) fn read(&mut self) -> Result<Option<String>> {
        let mut typed = String::new();
        loop {
            match self.0.readline(if typed.is_empty() { "› " } else { "  " }) {
                Ok(line) => match line.strip_suffix('\\') {
                    Some(start) => typed += &format!("{start}\n"),
                    None if typed.is_empty() && line.trim().is_empty() => {}
                    None => return Ok(Some(typed + &line)),
                },
                Err(ReadlineError::Interrupted) => typed.clear(),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(failure(error)),
            }
        }
    }
}

fn failure(error: ReadlineError) -> Error {
    prompts::failure(std::io::Error::other(error))
}

impl Line {
    /// Only a slash and a word make a command, so `/usr/bin` and `// a comment` are text.
    pub(super) fn of(typed: &str) -> Result<Self> {
        let (first, rest) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        let is_word =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
        let Some(name) = first.strip_prefix('/').filter(is_word) else {
            return Ok(Self::Ask(Algorithm::Direct, typed.into()));
        };
        let rest = Some(rest.trim()).filter(|rest| !rest.is_empty());
        let offered = || Algorithm::offered().map(|(algorithm, _)| algorithm);
        let strategy =
            Algorithm::named(name).filter(|named| offered().any(|offered| offered == *named));
        Ok(match (name, rest, strategy) {
            (_, Some(problem), Some(strategy)) => Self::Ask(strategy, problem.into()),
            (_, None, Some(strategy)) => Self::Again(Some(strategy)),
            ("retry", None, _) => Self::Again(None),
            ("file", Some(path), _) => Self::File(path_in(path)),
            ("model", model, _) => Self::Model(model.map(String::from)),
            ("new", None, _) => Self::New,
            ("help", ..) => Self::Help,
            ("exit" | "quit", None, _) => Self::Exit,
            _ if COMMANDS.contains(&name) => {
                return Err(Error::usage(
                    format!("that is not how /{name} is written"),
                    "/help shows how",
                ));
            }
            _ => {
                let near = text::suggestion(
                    name,
                    COMMANDS
                        .into_iter()
                        .chain(offered().map(Algorithm::command)),
                );
                let hint = near
                    .unwrap_or_else(|| "/help lists them; a space before it makes it text".into());
                return Err(Error::usage(
                    format!("there is no command /{}", text::clip(name, 40)),
                    hint,
                ));
            }
        })
    }
}

/// A terminal puts quotes or backslashes into the path of a file that is dropped on it.
fn path_in(typed: &str) -> PathBuf {
    let bare = typed.trim_matches(['\'', '"']).replace("\\ ", " ");
    match bare.strip_prefix("~/").zip(std::env::home_dir()) {
        _ if PathBuf::from(typed).exists() || pages::address_in(typed.as_ref()).is_some() => {
            typed.into()
        }
        Some((rest, home)) => home.join(rest),
        None => bare.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slash_and_a_word_make_a_command() {
        for text in ["/usr/bin is gone", "// why?", " /new", "/"] {
            assert_eq!(
                Line::of(text).unwrap(),
                Line::Ask(Algorithm::Direct, text.into())
            );
        }
        assert_eq!(
            Line::of("/vote\na\nb").unwrap(),
            Line::Ask(Algorithm::Vote, "a\nb".into())
        );
        assert_eq!(
            Line::of("/file 'a b.png'").unwrap(),
            Line::File("a b.png".into())
        );
        assert!(Line::of("/modle x").unwrap_err().hint.contains("model"));
        assert!(Line::of("/fix it").is_err());
    }
}
