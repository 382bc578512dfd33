//! A strategy's result as linked cards, from which every format of report is drawn.

use crate::forge::Done;
use crate::text;
use crate::tool::ToolResult;

pub(crate) trait ToCards {
    fn cards(&self, final_answer: Option<&str>) -> Cards;
}

#[derive(Debug, Default)]
pub(crate) struct Cards {
    pub(crate) layout: Layout,
    pub(crate) cards: Vec<Card>,
    /// What to say beside the answer.
    pub(crate) facts: Vec<(&'static str, String)>,
    pub(crate) chart: Option<Chart>,
}

#[derive(Debug)]
pub(crate) struct Chart {
    pub(crate) baseline: f64,
    pub(crate) is_higher_better: bool,
    /// By the number of their attempt, in order. One that failed has none.
    pub(crate) scores: Vec<(usize, Option<f64>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Layout {
    #[default]
    List,
    /// The first card is the root.
    Graph,
    /// Three cards side by side make a round.
    Rounds,
    /// Each card is a new version of the one before.
    Revisions,
    /// Each card is a patch, and so is the answer.
    Diffs,
}

#[derive(Debug, Default)]
pub(crate) struct Card {
    pub(crate) id: String,
    pub(crate) title: String,
    /// The tool calls that came before its text, each with its result.
    pub(crate) tools_used: Vec<String>,
    pub(crate) text: String,
    /// Its text is no Markdown.
    pub(crate) is_code: bool,
    pub(crate) score: Option<f64>,
    pub(crate) notes: Vec<(&'static str, String)>,
    /// Where it comes from. In a graph, all but the first came through merges.
    pub(crate) parents: Vec<String>,
    /// It lies on the way to the answer.
    pub(crate) is_best: bool,
}

impl Cards {
    pub(crate) fn new(layout: Layout, cards: Vec<Card>) -> Self {
        Self {
            layout,
            cards,
            ..Self::default()
        }
    }

    /// With each card linked to the one before it.
    pub(crate) fn in_line(layout: Layout, mut cards: Vec<Card>) -> Self {
        for index in 1..cards.len() {
            let before = cards[index - 1].id.clone();
            cards[index].parents.insert(0, before);
        }
        Self::new(layout, cards)
    }

    /// The steps of a forge plan, whoever did them.
    pub(crate) fn of_steps(trace: &[Done], sop: Option<&String>) -> Self {
        let mut cards = Vec::new();
        for (done, number) in trace.iter().zip(1..) {
            let title = format!("step {number}: {}", done.role);
            let card = Card::new(format!("step{number}"), title, &done.output);
            cards.push(card.note("instruction", [&done.instruction]));
        }
        let facts = sop.map(|sop| ("SOP", sop.clone())).into_iter().collect();
        Self {
            facts,
            ..Self::in_line(Layout::Revisions, cards)
        }
    }
}

impl Card {
    /// The labels of the notes that a model has written.
    pub(crate) const WRITTEN_NOTES: [&str; 4] = ["answer", "issue", "evaluation", "lesson"];

    pub(crate) fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        text: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            text: text.into(),
            ..Self::default()
        }
    }

    /// As in `a2`, which is titled `attempt 2`.
    pub(crate) fn numbered(id: &str, title: &str, number: usize, text: impl Into<String>) -> Self {
        Self::new(format!("{id}{number}"), format!("{title} {number}"), text)
    }

    /// Adds a note for each of `texts` that is not empty.
    pub(crate) fn note(
        mut self,
        label: &'static str,
        texts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let texts = texts.into_iter().map(Into::<String>::into);
        let notes = texts.filter(|text| !text.is_empty());
        self.notes.extend(notes.map(|text| (label, text)));
        self
    }

    /// An answer that is all of its text is not given twice.
    pub(crate) fn answer(self, answer: Option<&str>) -> Self {
        let answer = answer.filter(|answer| answer.trim() != self.text.trim());
        self.note("answer", answer)
    }

    pub(crate) fn checked(self, passed: Option<bool>) -> Self {
        let word = |passed| if passed { "passed" } else { "failed" };
        self.note("check", passed.map(word))
    }

    pub(crate) fn after_tools(self, results: &[ToolResult]) -> Self {
        let tools_used = results.iter().map(ToolResult::line).collect();
        Self { tools_used, ..self }
    }

    /// For calls that its text led to.
    pub(crate) fn tools<'a>(self, results: impl IntoIterator<Item = &'a ToolResult>) -> Self {
        self.note("tool", results.into_iter().map(ToolResult::line))
    }

    pub(crate) fn heading(&self) -> String {
        let title = text::one_line(&self.title, 200);
        match self.score {
            Some(score) => format!("{title} ({score:.2})"),
            None => title,
        }
    }
}
