//! Asking for a file of tests.

use crate::agent::{Fault, Question, Received};
use crate::answer;
use crate::run::{Prompt, Spread};

pub(crate) struct WriteTests<'a> {
    /// The claim, and what came of the last file.
    pub(crate) notes: String,
    pub(crate) path: &'a str,
    pub(crate) wanted: Wanted<'a>,
    /// Of the try, from 1.
    pub(crate) number: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Several,
    /// Where only the exit code is known, one wrong test would spoil all the others.
    One,
    /// The last file again, with no other test than these.
    Only(&'a str),
}

impl Question for WriteTests<'_> {
    const KIND: &'static str = "write_tests";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        let path = self.path;
        let afresh = |tests: &str| {
            format!(
                "Write the test file {path}, to find out whether the claim is true. Import the code under test, and do not \
                copy it. Give {tests} Expect the result that is right by the code's documentation and purpose, whatever \
                its lines now do. Do not test what the change is meant to alter, and where you can, call only what was \
                there before it."
            )
        };
        let task = match self.wanted {
            Wanted::Several => afresh(
                "five short test cases, each with one assertion. Use small, valid inputs of different kinds that reach \
                the changed lines, edge cases too.",
            ),
            Wanted::One => afresh(
                "one short test, with one assertion, on a small, valid input that would show the fault.",
            ),
            Wanted::Only(names) => {
                format!("Write {path} again with only these tests, as they are: {names}.")
            }
        };
        Prompt {
            role: "tester".into(),
            notes: self.notes.clone(),
            instruction: format!(
                "{task} Reply with only the file, in one code block, without comments."
            ),
            size: 2048,
            spread: Spread::for_attempt(self.number),
            names_check: true,
            is_dispensable: true,
            ..Prompt::default()
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        let reply = received.prose()?;
        match &answer::code_blocks(reply)[..] {
            [] => Ok(format!("{reply}\n")),
            [file] => Ok(format!("{file}\n")),
            _ => Err("it has several code blocks, where one is to hold the whole file".into()),
        }
    }
}
