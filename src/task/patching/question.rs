//! Asking a model for edits.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Task;
use crate::agent::tool_loop::MayUseTools;
use crate::agent::written::Written;
use crate::answer::Form;
use crate::repo::Edits;
use crate::run::{Fault, Medium, Prompt, Question, Received, Spread};

pub(super) const PROTECTED: &str =
    "Tests and their settings are protected, and a change to them is refused.";
const AFRESH: &str = "Start afresh";
const BLOCKS: &str = "An edit is written as the file's path on a line of its own, and:\n\
    <<<<<<< SEARCH\nthe old lines, copied exactly\n=======\nthe new lines\n>>>>>>> REPLACE\n\
    An empty SEARCH makes a new file.";

/// The form in which edits are asked for. Every form is read, whichever it is.
#[derive(Clone, Copy)]
pub(super) enum EditForm {
    /// All that may be changed is shown, and is short.
    Whole,
    Any,
    /// An earlier attempt's reply did not fit.
    Shortest,
}

pub(super) struct ProposeEdits<'a> {
    pub(super) task: &'a Task<'a>,
    pub(super) form: EditForm,
    /// The files that are shown whole, and may be changed.
    pub(super) editable: &'a [String],
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WithEdits {
    #[serde(rename = "answer")]
    pub(super) text: String,
}

impl WithEdits {
    /// What it says before its first edit.
    pub(super) fn explanation(&self) -> String {
        let starts_edit = |line: &str| {
            ["```", "<<<<<", "--- ", "diff --git", "<context "]
                .iter()
                .any(|mark| line.starts_with(mark))
        };
        let mut lines: Vec<&str> = self
            .text
            .lines()
            .take_while(|line| !starts_edit(line))
            .collect();
        lines.pop_if(|path| !path.trim().contains(' '));
        lines.join("\n").trim().into()
    }

    pub(super) fn starts_afresh(&self) -> bool {
        self.explanation()
            .to_lowercase()
            .contains(&AFRESH.to_lowercase())
    }
}

impl Question for ProposeEdits<'_> {
    const KIND: &'static str = "propose_edits";
    const VERSION: u32 = 1;
    type Reply = WithEdits;

    fn prompt(&self) -> Prompt {
        let Task {
            number,
            goal,
            notes,
            shows_parent,
            ..
        } = self.task;
        let basis = match shows_parent {
            false => String::new(),
            true => format!(
                " Your edits go on top of the last diff shown. To drop that diff, begin with the words: {AFRESH}."
            ),
        };
        let task = format!("{basis}\n\n{goal} Say why in a sentence or two.");
        let instruction = match self.form {
            EditForm::Whole => format!(
                "{PROTECTED} You may change {}. To delete or rename a function, give a unified diff.{task} Give each top-level function or class \
                that you change in full, or else its whole file, in a fenced block under the file's path.",
                self.editable.join(", ")
            ),
            EditForm::Any => format!(
                "{BLOCKS} A short file, or a short top-level function, may be given whole instead, in a fenced block \
                under the file's path.\n{PROTECTED}{task} Then give the edits."
            ),
            EditForm::Shortest => format!(
                "{BLOCKS}\n{PROTECTED}{task} An earlier reply was cut off at the output limit, so be brief, and give \
                only SEARCH and REPLACE blocks, with few lines in each."
            ),
        };
        Prompt {
            role: "programmer".into(),
            is_repeated: true,
            notes: notes.to_string(),
            instruction,
            medium: Medium::Text,
            size: 4096,
            may_repeat_input: true,
            names_check: true,
            takes_handover: true,
            spread: if *number > 1 {
                Spread::Wide
            } else {
                Spread::Steady
            },
            ..Prompt::default()
        }
    }

    /// A reply with edits is an attempt even if they are malformed, so that the next one is told what to mend.
    fn read(&self, received: &Received<'_>) -> Result<WithEdits, Fault> {
        let prose = received.prose()?;
        if prose.starts_with('{') || Edits::read(prose).is_ok_and(|edits| edits.is_empty()) {
            let text = Written::read(received, Form::Document)?.into_text()?;
            if Edits::read(&text).is_ok_and(|edits| edits.is_empty()) {
                return Err("it holds no edit".into());
            }
            return Ok(WithEdits { text });
        }
        Ok(WithEdits { text: prose.into() })
    }
}

impl MayUseTools for ProposeEdits<'_> {}
