//! Asking a model for edits.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;

use super::{Assignment, objection};
use crate::agent::{Fault, Question, Received};
use crate::model::message::{Parameter, ToolCall, ToolSpec};
use crate::repo::Edits;
use crate::run::{Prompt, Spread};

const AFRESH: &str = "Start afresh";
const BLOCKS: &str = "Edit with `edit_file` if you have that tool. If not, write each edit as the file's path on a line of its own, and:\n\
    <<<<<<< SEARCH\nthe old lines, copied exactly\n=======\nthe new lines\n>>>>>>> REPLACE\n\
    An empty SEARCH makes a new file.";

const EDIT_FILE: ToolSpec = ToolSpec {
    name: "edit_file",
    description: "Replaces one stretch of a file. Call it once for each change.",
    parameters: &[
        Parameter {
            name: "path",
            description: "The file's path",
        },
        Parameter {
            name: "old_text",
            description: "Text that is in the file once, copied exactly; empty to make a new file",
        },
        Parameter {
            name: "new_text",
            description: "What takes its place",
        },
    ],
};

/// What a patch may change.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Remit {
    Source,
    SourceAndNewTests,
}

impl Remit {
    pub(super) fn protection(self) -> &'static str {
        match self {
            Self::Source => {
                "Tests, expected outputs and the check's settings are protected: change only the code under test."
            }
            Self::SourceAndNewTests => {
                "You may add tests. The tests that there are, their expected outputs and the check's settings are protected."
            }
        }
    }

    pub(super) fn rules(self) -> String {
        format!("{} {}", self.protection(), objection::WAY_OUT)
    }
}

#[derive(Deserialize)]
struct EditCall {
    path: String,
    old_text: String,
    new_text: String,
}

pub(super) struct ProposeEdits<'a> {
    pub(super) assignment: &'a Assignment<'a>,
    pub(super) remit: Remit,
    /// An earlier attempt's reply did not fit.
    pub(super) must_be_brief: bool,
    /// Edits have been made by calls, so a reply may just say that they are all.
    pub(super) has_edits: AtomicBool,
}

pub(super) struct WithEdits {
    /// What it says before its first edit.
    pub(super) explanation: String,
    /// All that it says.
    pub(super) words: String,
    /// They may be malformed.
    pub(super) edits: Result<Edits, String>,
    /// It has called the tool, and may have more to do once it hears back.
    pub(super) awaits_result: bool,
}

impl WithEdits {
    pub(super) fn starts_afresh(&self) -> bool {
        self.explanation
            .trim_start_matches(['*', '#', ' '])
            .starts_with(AFRESH)
    }
}

fn explanation(reply: &str) -> String {
    let marks = ["```", "<<<<<", "--- ", "diff --git", "<context "];
    let is_prose = |line: &&str| !marks.iter().any(|mark| line.starts_with(mark));
    let mut lines: Vec<&str> = reply.lines().take_while(is_prose).collect();
    lines.pop_if(|path| !path.trim().contains(' '));
    lines.join("\n").trim().into()
}

fn called_for(calls: &[ToolCall]) -> Result<Edits, String> {
    let calls = calls
        .iter()
        .map(|call| serde_json::from_str(&call.arguments));
    let calls: Vec<EditCall> = calls
        .collect::<Result<_, _>>()
        .map_err(|error| format!("a call's arguments are wrong: {error}"))?;
    Ok(Edits::replacing(calls.iter().map(|call| {
        (&*call.path, &*call.old_text, &*call.new_text)
    })))
}

impl Question for ProposeEdits<'_> {
    const KIND: &'static str = "propose_edits";
    const TOOL: Option<ToolSpec> = Some(EDIT_FILE);
    type Reply = WithEdits;

    fn prompt(&self) -> Prompt {
        let Assignment { goal, notes, .. } = self.assignment;
        let basis = match self.assignment.shows_parent {
            false => String::new(),
            true => format!(
                " Your edits go on top of the last diff shown. To drop that diff, begin with the words: {AFRESH}."
            ),
        };
        let brevity = match self.must_be_brief {
            true => {
                "An earlier reply was cut off at the output limit, so be brief, with few lines in each edit."
            }
            false => "Then make the edits.",
        };
        let rules = self.remit.rules();
        let instruction =
            format!("{BLOCKS}\n{rules}{basis}\n\n{goal} Say why in a sentence or two. {brevity}");
        Prompt {
            role: "programmer".into(),
            is_repeated: true,
            notes: notes.to_string(),
            instruction,
            size: 4096,
            may_repeat_input: true,
            names_check: true,
            takes_handover: true,
            spread: Spread::for_attempt(self.assignment.number),
            ..Prompt::default()
        }
    }

    /// Code that stands beside calls only explains them.
    fn read(&self, received: &Received<'_>) -> Result<WithEdits, Fault> {
        let awaits_result = !received.calls.is_empty();
        let has_edits = self.has_edits.load(Ordering::Relaxed);
        let prose = match received.prose() {
            Err(_) if (awaits_result || has_edits) && !received.cut_off => "",
            prose => prose?,
        };
        let edits = match awaits_result {
            true => called_for(received.calls),
            // Code with no path may just show what has been done.
            false if has_edits && !prose.contains("<<<<<<<") && !prose.contains("\n@@") => {
                Ok(Edits::read(prose).unwrap_or_default())
            }
            false => Edits::read(prose),
        };
        Ok(WithEdits {
            explanation: explanation(prose),
            words: prose.into(),
            edits,
            awaits_result,
        })
    }
}
