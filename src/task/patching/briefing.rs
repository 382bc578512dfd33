//! What a model or a worker is shown of the project before it is asked for anything.

use super::Footing;
use crate::repo::{Excerpts, Roles};
use crate::run::{Brief, Flow, Run, Source};
use crate::text;
use crate::tool::ToolId;

const NAMED_SECRET_FILES: usize = 10;

pub(super) struct Briefing {
    /// The run's own, with the files and the check's output.
    pub(super) brief: Brief,
    /// The files that the model is shown whole, and may edit.
    pub(super) editable: Vec<String>,
}

impl Briefing {
    /// A worker has the files themselves.
    pub(super) fn for_worker(run: &Run, footing: &Footing) -> Self {
        let brief = Brief::clone(run.brief());
        Self {
            brief,
            editable: Vec::new(),
        }
        .with_output(footing)
    }

    /// The files are shown as they are with the footing's patch.
    pub(super) async fn for_model(run: &Run, roles: &Roles, footing: &Footing) -> Flow<Self> {
        let mut brief = Brief::clone(run.brief());
        let clues = format!("{}\n{}", brief.problem, footing.trial.output);
        let scope = run.within(&format!("from/{}", footing.patch.digest()));
        let excerpts = scope.excerpts(&footing.patch, clues).await?;
        let whole = excerpts.files.iter().filter(|file| file.lines.is_none());
        let editable = whole
            .map(|file| file.path.clone())
            .filter(|path| !roles.protects(path))
            .collect();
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
        let is_cut = !footing.trial.passed && footing.trial.whole_output() != footing.trial.output;
        brief.tools.extend(is_cut.then(ToolId::check_output));
        brief
            .tools
            .extend(run.offers_shell().await?.then(ToolId::command));
        brief
            .context
            .extend(as_context(excerpts, |path| roles.protects(path)));
        Ok(Self { brief, editable }.with_output(footing))
    }

    fn with_output(mut self, Footing { trial, .. }: &Footing) -> Self {
        let output = (!trial.passed).then(|| Source::new("the check's output", &trial.output));
        self.brief.context.extend(output);
        self
    }
}

/// What is to be changed comes after the tests, and so nearest to the question.
fn as_context(mut excerpts: Excerpts, is_protected: impl Fn(&str) -> bool) -> Vec<Source> {
    let mut sources = Vec::new();
    excerpts.files.sort_by_key(|file| !is_protected(&file.path));
    for file in excerpts.files {
        let lines = file.lines.map_or(String::new(), |(first, last)| {
            format!(", lines {first} to {last} only")
        });
        let standing = if is_protected(&file.path) {
            ", protected"
        } else {
            ""
        };
        sources.push(Source::new(
            format!("{}{lines}{standing}", file.path),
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
