//! Where a problem and its context come from: arguments, files and stdin.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;

use super::ui::Ui;
use super::{Context, pages};
use crate::input::{ContextFiles, Source, stdin, walk};
use crate::store::runs;
use crate::strategy::Values;
use crate::task::Options;
use crate::text::encoding;
use crate::tool::ToolId;
use crate::{Error, Result, files, notice, secrets, text};

#[derive(Debug, Default, clap::Args)]
pub(super) struct ContextArgs {
    /// Add files, folders, pictures, PDFs or pages; globs too, and `-` is stdin, however long it takes
    #[arg(short = 'f', long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Do not read piped input as context
    #[arg(long)]
    no_stdin: bool,
    /// The other words that a shell makes of `-f docs/*.md`
    #[arg(hide = true)]
    more_words: Vec<String>,
}

/// A command's own argument, by its name.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    /// Left out, it is read from stdin.
    Needed(&'static str),
    Optional(&'static str),
}

#[derive(Default)]
pub(super) struct Input {
    pub(super) problem: String,
    pub(super) context: Vec<Source>,
    pub(super) warnings: Vec<String>,
}

fn read_text(source: impl std::io::Read, name: &str) -> Result<String> {
    files::read_text(source, name, text::MAX_INPUT_BYTES)
}

fn stdin_text() -> Result<String> {
    read_text(stdin::open(), "stdin")
}

/// The files in a diff may each have an encoding of their own.
pub(super) fn stdin_diff(limit: usize) -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Err(Error::usage(
            "no diff is piped in",
            "pipe one in, as in `git diff | rtk review -`",
        ));
    }
    let mut diff = files::read_bytes(stdin::open(), "the diff", limit)?;
    if encoding_rs::Encoding::for_bom(&diff).is_some() {
        return Ok(encoding::decode(diff).text);
    }
    // Otherwise all of it would pass for one line of a header.
    if !diff.trim_ascii_end().contains(&b'\n') {
        diff.iter_mut()
            .filter(|byte| **byte == b'\r')
            .for_each(|byte| *byte = b'\n');
    }
    let starts = memchr::memmem::find_iter(&diff, b"\ndiff ").map(|at| at + 1);
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([diff.len()]).collect();
    let decoded = |file: &[usize]| {
        let decoded = encoding::decode(&diff[file[0]..file[1]]);
        if let Some(guess) = decoded.guess() {
            notice::give(&encoding::warning_of_guess("a file in the diff", &guess));
        }
        decoded.text
    };
    Ok(bounds.windows(2).map(decoded).collect())
}

pub(super) fn file_or_stdin(path: &Path) -> Result<String> {
    if path == Path::new("-") {
        stdin_text()
    } else {
        read_text(files::open(path)?, &path.display().to_string())
    }
}

/// An argument's text, or stdin's when it is `-` or left out. `what` names it in the error.
pub(super) fn argument_or_stdin(given: Option<String>, what: &str) -> Result<String> {
    match given {
        Some(text) if text != "-" => Ok(text),
        None if std::io::stdin().is_terminal() => Err(missing(what)),
        _ => Ok(stdin_text()?.trim_end_matches(['\r', '\n']).into()),
    }
}

/// It waits for a pipe's first byte or its end, however long that takes. With `--no-stdin` it is false.
pub(super) fn has_piped_text() -> bool {
    stdin::has_text()
}

fn missing(what: &str) -> Error {
    Error::usage(
        format!("no {what} was given"),
        "give it as an argument in quotes, or pipe it in",
    )
}

impl ContextArgs {
    /// Takes the words that follow `-f` and are paths as more files, and gives the one that is left. `first` is the word
    /// that the command has taken for its argument.
    pub(super) fn set_apart_from_files(
        &mut self,
        first: Option<String>,
        argument: Argument,
        context: &Context,
    ) -> Result<Option<String>> {
        let (Argument::Needed(name) | Argument::Optional(name)) = argument;
        if self.no_stdin {
            stdin::decline();
        }
        let more = std::mem::take(&mut self.more_words);
        let is_path =
            |word: &String| !self.files.is_empty() && Path::new(word).symlink_metadata().is_ok();
        let follows_flag = !self.files.is_empty()
            && context.matches.index_of(name) > context.matches.index_of("files");
        // In `-f a.txt tests`, the last is a question, though a folder may have that name.
        let is_question = |word: &String| {
            let is_only_candidate = || matches!(argument, Argument::Needed(_)) && !has_piped_text();
            more.is_empty() && (!word.contains(['.', '/', '\\']) || is_only_candidate())
        };
        let is_first_a_file = follows_flag
            && first
                .as_ref()
                .is_some_and(|word| is_path(word) && !is_question(word));
        let (mut paths, mut words): (Vec<_>, Vec<_>) =
            first.into_iter().partition(|_| is_first_a_file);
        for word in more {
            let is_glob =
                !words.is_empty() && !self.files.is_empty() && walk::is_glob(Path::new(&word));
            if is_path(&word) || is_glob {
                paths.push(word)
            } else {
                words.push(word)
            }
        }
        let follows_last = matches!(context.matches.try_get_one::<String>("follows"), Ok(Some(id)) if id == "last");
        if let Some(id) = words.first()
            && follows_last
            && runs::is_id(id)
        {
            return Err(Error::usage(
                format!("{id} looks like a run's id, and not like a {name}"),
                format!("to follow that run up, write --continue={id}"),
            ));
        }
        let has_flag = context.matches.try_contains_id("tools").unwrap_or(false);
        let names_tools = |word: &&String| word.split(',').all(|name| ToolId::named(name).is_ok());
        if has_flag
            && words.len() > 1
            && let Some(tools) = words.iter().find(names_tools)
        {
            return Err(Error::usage(
                format!("unexpected argument {:?}", text::clip(tools, 100)),
                format!("to choose tools, write --tools={}", text::clip(tools, 100)),
            ));
        }
        if let [_, extra, ..] = words.as_slice() {
            let is_no_file = if self.files.is_empty() {
                ""
            } else {
                ", which is no file either"
            };
            return Err(Error::usage(
                format!(
                    "unexpected argument {:?}{is_no_file}",
                    text::clip(extra, 100)
                ),
                format!("give one {name}, in quotes if it has several words, and files after -f"),
            ));
        }
        let looks_like_file = |word: &&String| {
            let is_one_path = word.contains('/') && !word.contains([' ', ':']);
            Path::new(word).is_file() || (is_one_path && Path::new(word).extension().is_some())
        };
        if follows_flag && let Some(word) = words.first().filter(looks_like_file) {
            context
                .ui
                .warn(&format!("{word} is taken as the {name}, and not as a file"));
        }
        let paths = Vec::from_iter(paths.into_iter().map(PathBuf::from));
        self.ensure_no_secret_among(&paths, name, context)?;
        self.files.extend(paths);
        Ok(words.pop())
    }

    /// In `-f config/*`, it is the shell that has named each file, and not a person. `more` are the paths after the first.
    fn ensure_no_secret_among(
        &self,
        more: &[PathBuf],
        argument: &str,
        context: &Context,
    ) -> Result<()> {
        if more.is_empty() {
            return Ok(());
        }
        let places = |name| context.matches.indices_of(name).into_iter().flatten();
        let words = BTreeSet::from_iter(places(argument).chain(places("more_words")));
        let named = self.files.iter().zip(places("files"));
        let firsts = named.filter_map(|(path, place)| words.contains(&(place + 1)).then_some(path));
        let files = firsts.chain(more).filter(|path| path.is_file());
        match secrets::secret_among(files.map(PathBuf::as_path)).first() {
            Some(path) => Err(Error::usage(
                format!(
                    "{} is a secret file, among several after one -f",
                    path.display()
                ),
                "put the glob in quotes to leave it out, or give it a -f of its own to have it sent",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn names_stdin(&self) -> bool {
        self.files.iter().any(|path| path == Path::new("-"))
    }

    /// `arguments` are those of the run that it is for.
    pub(super) async fn gather(
        &self,
        problem: Option<String>,
        what: &str,
        arguments: &Values,
        ui: Ui,
    ) -> Result<Input> {
        let stdin_is_problem = problem.as_deref().is_none_or(|problem| problem == "-");
        if problem.is_none() && self.no_stdin {
            return Err(missing(what));
        }
        if stdin_is_problem && self.names_stdin() {
            return Err(Error::usage(
                format!("stdin cannot be both the {what} and context"),
                format!("give the {what} as an argument"),
            ));
        }
        let is_split = arguments.contains_key("split");
        if is_split && stdin_is_problem && self.files.is_empty() {
            ui.warn(&format!("stdin is the {what}, and only context is split; to have it split, give a question too"));
        }
        let mut files = ContextFiles::new(is_split);
        let needs_all = Options::ask_for_verdict(arguments);
        pages::add_all(&mut files, &self.files, needs_all).await?;
        let problem = argument_or_stdin(problem, what)?;
        let is_stdin_taken = stdin_is_problem || self.names_stdin() || self.no_stdin;
        let takes_stdin = !is_stdin_taken && !problem.trim().is_empty() && stdin::is_offered();
        if takes_stdin {
            match files.add_piped()? {
                Some(bytes) => ui.note(&format!("stdin is taken as context ({})", HumanBytes(bytes as u64))),
                None if stdin::is_stream() => ui.warn(
                    "the pipe on stdin was empty; `2>&1 |` pipes a command's errors too, and --no-stdin reads no pipe",
                ),
                None => {}
            }
        }
        let (context, mut warnings) = files.finish();
        if let Some(name) = empty_source(&context) {
            if needs_all {
                return Err(Error::usage(
                    format!("a verdict needs all of its input, and {name} as context is empty"),
                    "see whether the command that was to write it has failed",
                ));
            }
            warnings.push(format!("{name} is empty"));
        }
        Ok(Input {
            problem,
            context,
            warnings,
        })
    }

    /// Only what `-f` names, for a command that takes no problem.
    pub(super) async fn files_alone(&self) -> Result<Input> {
        let (context, warnings) = pages::read_all(&self.files).await?;
        Ok(Input {
            context,
            warnings,
            ..Input::default()
        })
    }
}

/// One that may never have arrived. Among a folder's files, an empty one is usual.
fn empty_source(context: &[Source]) -> Option<&str> {
    let is_blank = |source: &&Source| source.text.trim().is_empty();
    let has_nothing = context.iter().all(|source| is_blank(&source));
    let mut blank = context.iter().filter(is_blank);
    Some(
        &blank
            .find(|source| has_nothing || source.name == "stdin")?
            .name,
    )
}
