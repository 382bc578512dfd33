//! Taking notes on a part of the context, and making many notes into fewer.

use std::sync::Arc;

use super::stretch::{Passage, Stretch};
use crate::agent::{Fault, Question, Received};
use crate::run::{Brief, Event, Flow, Prompt, Run, Source};
use crate::strategy::parts::{Reader, Room};
use crate::text;

/// What has come of reading a part.
pub(super) enum Noted {
    Notes(String),
    Nothing,
    /// No reply could be used.
    Unread,
}

pub(super) struct NoteTaker;

impl Reader for NoteTaker {
    type Part = Passage;
    type Reply = Noted;

    fn plan(&self, parts: usize) -> String {
        format!(
            "reading the context in {}: {}, then any that it takes to combine the notes, and the strategy's own",
            text::counted(parts, "part"),
            text::counted(parts, "call")
        )
    }

    async fn read(&self, scope: &Run, part: &Passage, room: Room) -> Flow<Noted> {
        let scope = with_context(scope, part.0.iter().map(Stretch::numbered).collect());
        let Some(notes) = scope.ask("notes", &TakeNotes(room)).await? else {
            return Ok(Noted::Unread);
        };
        let word = notes.trim_matches(|c: char| !c.is_alphanumeric());
        if word.eq_ignore_ascii_case("NOTHING") {
            return Ok(Noted::Nothing);
        }
        let (node, text) = (&places(part), &notes);
        scope.report("noted", Event::thought(node, text));
        Ok(Noted::Notes(notes))
    }
}

pub(super) struct Combiner;

impl Reader for Combiner {
    type Part = Passage;
    type Reply = Option<String>;

    fn plan(&self, parts: usize) -> String {
        format!("combining the notes in {}", text::counted(parts, "call"))
    }

    async fn read(&self, scope: &Run, part: &Passage, room: Room) -> Flow<Option<String>> {
        let scope = with_context(scope, part.0.iter().map(Stretch::plain).collect());
        scope.ask("notes", &CombineNotes(room)).await
    }
}

pub(super) fn places(part: &Passage) -> String {
    text::some_of(&part.0.iter().map(Stretch::place).collect::<Vec<_>>(), 3)
}

/// Notes are no answer, so the tools, the schema and the check have no part in them.
fn with_context(scope: &Run, context: Vec<Source>) -> Run {
    let whole = scope.brief();
    let brief = Brief {
        problem: whole.problem.clone(),
        earlier: whole.earlier.clone(),
        system: whole.system.clone(),
        context,
        ..Brief::default()
    };
    scope.scope("", &Arc::new(brief))
}

fn prompt_for_notes(instruction: &str, room: Room) -> Prompt {
    Prompt {
        role: "reader".into(),
        instruction: instruction.into(),
        size: room.reply_tokens,
        is_dispensable: true,
        ..Prompt::default()
    }
}

struct TakeNotes(Room);

impl Question for TakeNotes {
    const KIND: &str = "take_notes";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        prompt_for_notes(
            "The context above is one part of a much longer one, with its lines numbered. Someone will answer the problem \
            from notes on all the parts, without seeing the text. Write the notes on this part: whatever in it bears on the \
            problem, with names, figures and key lines quoted exactly, each with its place as source:line. If the problem \
            calls for a count or a total, give this part's own. Be brief, and guess nothing about the other parts.\n\
            If nothing here bears on the problem, reply with the one word NOTHING.",
            self.0,
        )
    }

    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        Ok(received.prose()?.into())
    }
}

struct CombineNotes(Room);

impl Question for CombineNotes {
    const KIND: &str = "combine_notes";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        prompt_for_notes(
            "The context above holds notes on some parts of a long text. Someone will answer the problem from these and \
            from notes on the other parts. Combine them into one much shorter set of notes. Keep each distinct fact that \
            bears on the problem, with its exact figures and its place as source:line. Say once what is repeated, add up \
            counts, and leave out what does not bear on the problem.",
            self.0,
        )
    }

    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        Ok(received.prose()?.into())
    }
}
