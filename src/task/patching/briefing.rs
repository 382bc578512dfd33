//! What a model or a worker is shown of the project before it is asked for anything.

use std::fmt::Write;

use itertools::Itertools;

use super::Footing;
use crate::check::CheckResult;
use crate::repo::{Clues, Excerpt, Excerpts, Roles, names_defined_in};
use crate::run::{Brief, Flow, Run, Source};
use crate::text;
use crate::tool::ToolId;

const NAMED_SECRET_FILES: usize = 10;
/// Of the failing tests, so many lead to code, each with so much of its message.
const FOLLOWED_FAILURES: usize = 50;
const MESSAGE_CHARS: usize = 8000;
const GUIDANCE: &str = "The project's guidance follows. Keep to it, unless it goes against the problem or the rules for edits. \
    A file holds for its own folder, and outranks those above it.";

pub(super) struct Briefing {
    /// The run's own, with the files and the check's output.
    pub(super) brief: Brief,
    /// The files that the model is shown whole, and may edit.
    pub(super) editable: Vec<String>,
    /// The source files of which it is shown a definition.
    pub(super) with_functions: Vec<String>,
}

impl Briefing {
    /// A worker has the files themselves.
    pub(super) fn for_worker(run: &Run, footing: &Footing) -> Self {
        let brief = Brief::clone(run.brief());
        Self {
            brief,
            editable: Vec::new(),
            with_functions: Vec::new(),
        }
        .with_output(footing)
    }

    /// The files are shown as they are with the footing's patch.
    pub(super) async fn for_model(run: &Run, roles: &Roles, footing: &Footing) -> Flow<Self> {
        let trial = &footing.trial;
        let mut brief = Brief::clone(run.brief());
        let clues = Clues {
            problem: brief.problem.clone(),
            output: if trial.passed {
                String::new()
            } else {
                trial.output.clone()
            },
            failures: failures_in(trial),
            needs_test: trial.passed && !run.measures_tree(),
            ..Clues::default()
        };
        let scope = run.within(&format!("from/{}", footing.patch.digest()));
        let excerpts = scope.excerpts(&footing.patch, clues, roles).await?;
        let standing = brief
            .system
            .take()
            .into_iter()
            .chain(as_instructions(&excerpts.guidance));
        brief.system = standing.reduce(|users, projects| format!("{users}\n\n{projects}"));
        let whole = excerpts.files.iter().filter(|file| file.lines.is_none());
        let editable = whole
            .map(|file| file.path.clone())
            .filter(|path| !roles.protects(path))
            .collect();
        let defines = |file: &&Excerpt| {
            !roles.protects(&file.path) && names_defined_in(&file.text).next().is_some()
        };
        let paths = excerpts
            .files
            .iter()
            .filter(defines)
            .map(|file| file.path.clone());
        let with_functions = paths.unique().collect();
        for file in excerpts.guidance.iter().filter(|file| file.lines.is_some()) {
            run.warn(&format!(
                "the guidance is too long, so the model is shown {}",
                title(file)
            ));
        }
        if !excerpts.withheld.is_empty() {
            let names = text::some_of(
                &Vec::from_iter(excerpts.withheld.iter().cloned()),
                NAMED_SECRET_FILES,
            );
            run.warn(&format!("kept from the model as secret: {names}"));
            brief
                .context
                .push(Source::new("the secret files, which are not shown", names));
        }
        // Where the model is shown every file, there is nothing to look for.
        brief.tools = ToolId::for_tree()
            .filter(|_| excerpts.other_count > 0)
            .collect();
        let is_cut = !trial.passed && trial.whole_output() != trial.output;
        brief.tools.extend(is_cut.then(ToolId::check_output));
        brief
            .tools
            .extend(run.offers_shell().await?.then(ToolId::command));
        brief
            .context
            .extend(as_context(excerpts, |path| roles.protects(path)));
        Ok(Self {
            brief,
            editable,
            with_functions,
        }
        .with_output(footing))
    }

    fn with_output(mut self, Footing { trial, .. }: &Footing) -> Self {
        let output = (!trial.passed).then(|| Source::new("the check's output", &trial.output));
        self.brief.context.extend(output);
        self
    }
}

fn failures_in(trial: &CheckResult) -> String {
    let mut told = String::new();
    let failures = trial
        .test_results
        .iter()
        .flat_map(|results| results.failures());
    for (name, result) in failures.take(FOLLOWED_FAILURES) {
        let place = (result.file.as_ref().zip(result.line))
            .map_or(String::new(), |(file, line)| format!("{file}:{line}"));
        let _ = writeln!(
            told,
            "{name}\n{place}\n{}",
            text::clip_middle(&result.message, MESSAGE_CHARS)
        );
    }
    told
}

/// Context is data, which a model is told not to obey.
fn as_instructions(guidance: &[Excerpt]) -> Option<String> {
    let framed = guidance.iter().map(|file| {
        // The text must not be able to end its own frame.
        let text = file.text.trim().replace("</guidance>", "<\\/guidance>");
        format!("\n<guidance source={:?}>\n{text}\n</guidance>", title(file))
    });
    (!guidance.is_empty()).then(|| GUIDANCE.to_owned() + &String::from_iter(framed))
}

fn title(Excerpt { path, lines, .. }: &Excerpt) -> String {
    lines.map_or(path.clone(), |(first, last)| {
        format!("{path}, lines {first} to {last} only")
    })
}

/// What is to be changed comes after the tests, and so nearest to the question.
fn as_context(mut excerpts: Excerpts, is_protected: impl Fn(&str) -> bool) -> Vec<Source> {
    let mut sources = Vec::new();
    excerpts.files.sort_by_key(|file| !is_protected(&file.path));
    for file in excerpts.files {
        let standing = if is_protected(&file.path) {
            ", protected"
        } else {
            ""
        };
        sources.push(Source::new(
            format!("{}{standing}", title(&file)),
            file.text,
        ));
    }
    let mut layout = excerpts.others.join("\n");
    if excerpts.other_count > excerpts.others.len() {
        layout += &text::cut_mark(excerpts.other_count - excerpts.others.len(), "file");
    }
    if !layout.is_empty() {
        sources.push(Source::new("the other files", layout));
    }
    if !excerpts.working.is_empty() {
        sources.push(Source::new(
            "the folder in which the check runs",
            excerpts.working,
        ));
    }
    sources
}
