//! Numbered thoughts, each of which may revise an earlier one.

use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::Solve;
use super::{Descriptor, Method, Offer, Report, Strategy, check_note, parameters, put_forward};
use crate::agent::{Conversation, Step, Tools};
use crate::config::Kind;
use crate::run::{Best, Candidate, Event, Flow, Run};
use crate::store::Status;
use crate::stored::is_default;
use crate::tool::ToolResult;

const MEND: &str = "Find the mistake, and answer again. Mark a step that corrects an earlier one with (revises N).";

parameters! {
    struct Sequential {
        /// Most thoughts
        max_thoughts: usize = 10, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Described;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Described;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chain {
    steps: Vec<NumberedThought>,
    total_steps: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tool_results: Vec<ToolResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NumberedThought {
    thought_number: usize,
    total_thoughts: usize,
    thought: String,
    #[serde(skip_serializing_if = "is_default")]
    is_revision: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    revises_thought: Option<usize>,
    /// How many of the run's tool calls had been made when it was written.
    #[serde(skip_serializing_if = "is_default")]
    tool_calls_before: usize,
}

impl Strategy for Sequential {
    const DESCRIPTOR: Descriptor = Descriptor {
        aliases: &["seq"],
        offer: Some(Offer {
            summary: "Think in numbered steps that may revise earlier ones",
            example: "\"How many weekdays are in March 2027?\" --tools",
            advice: "Have a model solve a problem whose path is clear, in numbered thoughts.",
        }),
        ..Descriptor::named("sequential")
    };

    type Detail = Chain;

    async fn reason(&self, run: &Run, _: &Method) -> Report<Chain> {
        self.chain(run, false).await
    }

    fn defaults_for_host() -> Self {
        Self {
            max_thoughts: 6,
            ..Self::default()
        }
    }
}

impl Sequential {
    /// One answer, to the user's own words, which is not mended if it fails.
    pub(crate) async fn first_answer(&self, run: &Run) -> Report<Chain> {
        self.chain(run, true).await
    }

    async fn chain(&self, run: &Run, is_first_answer: bool) -> Report<Chain> {
        let mut thinking = Thinking {
            run,
            max_thoughts: self.max_thoughts,
            tools: Tools::new(run, self.max_tool_calls),
            steps: Vec::new(),
            best: Best::default(),
        };
        let ending = thinking.think(is_first_answer).await;
        let Thinking {
            mut steps,
            mut best,
            tools,
            ..
        } = thinking;
        if let (Err(_), Some(last)) = (&ending, steps.last()) {
            best.offer(Candidate::partial(&last.thought));
        }
        let total_steps = steps.len();
        for step in &mut steps {
            step.total_thoughts = total_steps;
        }
        let detail = Chain {
            steps,
            total_steps,
            tool_results: tools.results,
        };
        Report {
            ending,
            best,
            detail,
        }
    }
}

impl Chain {
    pub(crate) fn thoughts(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.thought.clone()).collect()
    }
}

struct Thinking<'a> {
    run: &'a Run,
    max_thoughts: usize,
    tools: Tools,
    steps: Vec<NumberedThought>,
    best: Best,
}

impl Thinking<'_> {
    async fn think(&mut self, is_first_answer: bool) -> Flow<Status> {
        let question = Solve {
            form: self.run.brief().form(),
            is_plain: is_first_answer,
            ..Solve::default()
        };
        let mut conversation = Conversation::new(self.run, "turn/1", &question, &self.tools);
        while self.steps.len() < self.max_thoughts {
            let reply = conversation.reply(&mut self.tools).await;
            for (remark, tool_calls_before) in conversation.take_remarks() {
                self.add_all(Step::all_in(&remark), tool_calls_before, true);
            }
            let Some(mut solution) = reply? else { break };
            // A long answer is not shown a second time as its own thought.
            let is_shown = !solution.shown_thoughts().is_empty();
            if solution.steps.is_empty() {
                let thought = solution.answer.clone();
                solution.steps.push(Step {
                    thought,
                    revises: None,
                });
            }
            self.add_all(solution.steps, self.tools.results.len(), is_shown);
            let label = format!("t{}", self.steps.len());
            let evaluation =
                put_forward(self.run, &label, &solution.answer, &mut self.best).await?;
            if let Some(status) = Status::of(&evaluation, true) {
                return Ok(status);
            }
            if is_first_answer {
                break;
            }
            let next = self.steps.len() + 1;
            let said = check_note(&evaluation.feedback);
            conversation.say(&format!("{said}{MEND} The next step is {next}."), true);
        }
        Ok(Status::Unsettled)
    }

    /// Thoughts for which there is no number left are joined to the last, so none is lost.
    fn add_all(&mut self, steps: Vec<Step>, tool_calls_before: usize, is_shown: bool) {
        for step in steps {
            let is_full = self.steps.len() >= self.max_thoughts;
            match self.steps.last_mut().filter(|_| is_full) {
                Some(last) => last.thought += &format!("\n{}", step.thought),
                None => self.add(step, tool_calls_before, is_shown),
            }
        }
    }

    fn add(&mut self, Step { thought, revises }: Step, tool_calls_before: usize, is_shown: bool) {
        let number = self.steps.len() + 1;
        let revises = revises.filter(|earlier| (1..number).contains(earlier));
        let label = match revises {
            Some(earlier) => format!("t{number} revises t{earlier}"),
            None => format!("t{number}"),
        };
        if is_shown {
            self.run.report(
                &format!("thought/{number}"),
                Event::thought(&label, &thought),
            );
        }
        self.steps.push(NumberedThought {
            thought_number: number,
            total_thoughts: 0,
            thought,
            is_revision: revises.is_some(),
            revises_thought: revises,
            tool_calls_before,
        });
    }
}

impl ToCards for Chain {
    fn cards(&self, _: Option<&str>) -> Cards {
        let tool_card = |(result, number): (&ToolResult, usize)| {
            Card::new(format!("tool{number}"), "tool", result.line())
        };
        let mut tools = self.tool_results.iter().zip(1..).peekable();
        let mut cards = Vec::new();
        for step in &self.steps {
            while let Some(tool) = tools.next_if(|(_, number)| *number <= step.tool_calls_before) {
                cards.push(tool_card(tool));
            }
            let number = step.thought_number;
            let revised = step
                .revises_thought
                .map(|earlier| format!("thought {earlier}"));
            let card = Card::numbered("t", "thought", number, &step.thought);
            cards.push(card.note("revises", revised));
        }
        cards.extend(tools.map(tool_card));
        Cards::in_line(Layout::List, cards)
    }
}
