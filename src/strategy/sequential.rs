//! Numbered thoughts, each of which may revise an earlier one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::{Solution, answer_prompt, needs_no_instruction};
use super::{
    Descriptor, Method, Offer, Report, Standing, Strategy, failure_note, parameters, put_forward,
};
use crate::agent::slips;
use crate::agent::tool_calls;
use crate::agent::tool_loop::{Calls, MayUseTools, ToolLoop, Turn};
use crate::agent::written::{Step, Written};
use crate::answer::Form;
use crate::config::Kind;
use crate::run::{
    Best, Candidate, Evaluation, Fault, Flow, Milestone, Prompt, Question, Received, Run,
};
use crate::stored::is_default;
use crate::tool::{ToolCall, ToolResult};

const REVISING: &str = "Mark one that corrects an earlier one with (revises N).";
const OUTLINE_FIRST: &str = "First set out the main points in brief numbered steps. Then write `Answer:` on a line of its own.";

parameters! {
    struct Sequential {
        /// Most thoughts
        max_thoughts: usize = 10, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Named;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Named;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chain {
    steps: Vec<NumberedThought>,
    total_steps: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_results: Vec<ToolResult>,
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
        let mut thinking = Thinking {
            run,
            max_thoughts: self.max_thoughts,
            tools: ToolLoop::new(run, self.max_tool_calls),
            steps: Vec::new(),
            failures: String::new(),
            has_told_of_slip: false,
            best: Best::default(),
        };
        let ending = thinking.think().await;
        let Thinking {
            mut steps,
            mut best,
            tools,
            ..
        } = thinking;
        if let Some(last) = steps.last() {
            best.offer(Candidate::partial(&last.thought));
        }
        let total_steps = steps.len();
        for step in &mut steps {
            step.total_thoughts = total_steps;
        }
        Report::new(
            ending,
            best,
            Chain {
                steps,
                total_steps,
                tool_results: tools.results,
            },
        )
    }

    fn defaults_for_host() -> Self {
        Self {
            max_thoughts: 6,
            ..Self::default()
        }
    }
}

struct Thinking<'a> {
    run: &'a Run,
    max_thoughts: usize,
    tools: ToolLoop,
    steps: Vec<NumberedThought>,
    /// What the check and the calculator said of the answers so far.
    failures: String,
    has_told_of_slip: bool,
    best: Best,
}

impl Thinking<'_> {
    async fn think(&mut self) -> Flow<Standing> {
        let mut turn = 0;
        while self.steps.len() < self.max_thoughts {
            turn += 1;
            let name = format!("turn/{turn}");
            let question = ThinkOn {
                notes: self.notes(),
                thoughts_so_far: self.steps.len(),
                room: self.max_thoughts - self.steps.len(),
                form: self.run.form(),
                may_be_done: self.failures.is_empty()
                    && self.tools.results.last().is_some_and(|last| last.success),
                may_call: !self.tools.on_offer().is_empty(),
                is_bare: turn == 1 && needs_no_instruction(self.run),
            };
            let Some(Turn {
                reply: Some(reply),
                calls,
                is_guess,
            }) = self.tools.request(self.run, &name, &question).await?
            else {
                break;
            };
            // A model that is shown its own guess keeps to it.
            let thoughts = reply
                .thoughts_before_calls
                .filter(|_| is_guess)
                .unwrap_or(reply.thoughts);
            for thought in within(thoughts, question.room) {
                // A long answer is not shown a second time as its own thought.
                let text = crate::text::unfenced(&thought.thought);
                let is_only_the_answer =
                    text.contains('\n') && reply.answer.as_deref() == Some(text);
                self.add(thought, !is_only_the_answer);
            }
            match (
                self.tools.call_all(self.run, &name, calls).await?,
                reply.answer.filter(|_| !is_guess),
            ) {
                (Calls::Made, _) => {}
                (Calls::None, None) if self.steps.len() > question.thoughts_so_far => {}
                (Calls::None, None) => break,
                // A model that only repeats its calls has all that the tools can tell it.
                (Calls::Repeated, None) => self.tools.close(),
                (Calls::None | Calls::Repeated, Some(answer)) => {
                    if self.finds_slip(question.thoughts_so_far).await? {
                        self.best
                            .offer(Candidate::answer(&answer, Evaluation::default()));
                        continue;
                    }
                    let label = format!("t{}", self.steps.len());
                    let evaluation = put_forward(self.run, &label, &answer, &mut self.best).await?;
                    if let Some(standing) = Standing::of(&evaluation, true) {
                        return Ok(standing);
                    }
                    self.failures += &failure_note(&answer, &evaluation.feedback);
                }
            }
        }
        self.conclude().await
    }

    /// Puts the first wrong sum in the steps after `checked` to the calculator. It is done once, since a model that slips
    /// again is not helped by being told again.
    async fn finds_slip(&mut self, checked: usize) -> Flow<bool> {
        let calculator = self
            .tools
            .on_offer()
            .iter()
            .copied()
            .find(|tool| tool.name() == slips::TOOL);
        let may_look = self.run.form() == Form::Number
            && !self.has_told_of_slip
            && self.steps.len() < self.max_thoughts;
        let Some(tool) = calculator.filter(|_| may_look) else {
            return Ok(false);
        };
        let mut steps = self.steps.iter().skip(checked);
        let Some((number, slip)) =
            steps.find_map(|step| Some((step.thought_number, slips::first_in(&step.thought)?)))
        else {
            return Ok(false);
        };
        self.has_told_of_slip = true;
        self.failures += &format!(
            "Step {number} says that {} = {}, which is wrong. Correct it, and whatever follows from it.\n",
            slip.expression, slip.claimed
        );
        let call = ToolCall {
            tool,
            input: slip.expression,
        };
        self.tools.call_all(self.run, "slip", vec![call]).await?;
        Ok(true)
    }

    async fn conclude(&mut self) -> Flow<Standing> {
        if self.steps.is_empty() && self.tools.results.is_empty() {
            return Ok(Standing::Unsettled);
        }
        let question = Conclude {
            notes: self.notes(),
            form: self.run.form(),
        };
        let Some(conclusion) = self
            .tools
            .ask_without_tools(self.run, "conclude", &question)
            .await?
        else {
            return Ok(Standing::Unsettled);
        };
        let evaluation =
            put_forward(self.run, "conclusion", &conclusion.answer, &mut self.best).await?;
        Ok(Standing::of_last_resort(&evaluation))
    }

    fn add(&mut self, Step { thought, revises }: Step, is_shown: bool) {
        let number = self.steps.len() + 1;
        let revises = revises.filter(|earlier| (1..number).contains(earlier));
        let label = match revises {
            Some(earlier) => format!("t{number} revises t{earlier}"),
            None => format!("t{number}"),
        };
        if is_shown {
            self.run.report(
                &format!("thought/{number}"),
                Milestone::Thought {
                    node: &label,
                    text: &thought,
                },
            );
        }
        self.steps.push(NumberedThought {
            thought_number: number,
            total_thoughts: 0,
            thought,
            is_revision: revises.is_some(),
            revises_thought: revises,
            tool_calls_before: self.tools.results.len(),
        });
    }

    fn notes(&self) -> String {
        let mut notes = String::new();
        for step in &self.steps {
            let revision = step
                .revises_thought
                .map_or(String::new(), |earlier| format!(" (revises {earlier})"));
            notes += &format!("Step {}{revision}: {}\n", step.thought_number, step.thought);
        }
        notes + &self.failures
    }
}

/// Thoughts for which there is no number left are joined to the last, so none is lost.
fn within(mut thoughts: Vec<Step>, room: usize) -> Vec<Step> {
    let surplus = thoughts.split_off(room.min(thoughts.len()));
    if let Some(last) = thoughts.last_mut() {
        for step in surplus {
            last.thought += &format!("\n{}", step.thought);
        }
    }
    thoughts
}

struct ThinkOn {
    notes: String,
    thoughts_so_far: usize,
    /// How many thoughts the reply may add.
    room: usize,
    form: Form,
    /// A tool's result may be the answer, and a model that is told to go on makes up more steps.
    may_be_done: bool,
    may_call: bool,
    /// It is put with no instruction, as `ask` would put it.
    is_bare: bool,
}

#[derive(Deserialize, JsonSchema)]
struct NewThoughts {
    thoughts: Vec<Step>,
    #[serde(skip)]
    thoughts_before_calls: Option<Vec<Step>>,
    answer: Option<String>,
}

impl Question for ThinkOn {
    const KIND: &str = "think_on";
    const VERSION: u32 = 1;
    type Reply = NewThoughts;

    fn prompt(&self) -> Prompt {
        let next = self.thoughts_so_far + 1;
        let lead = match self.form {
            _ if next > 1 && self.may_be_done => {
                format!("If any steps remain, number them from {next}. {REVISING}")
            }
            _ if next > 1 => format!("Go on in numbered steps, from step {next}. {REVISING}"),
            Form::Open => "Solve this in numbered steps.".into(),
            Form::Document => OUTLINE_FIRST.into(),
            // A calculation falls into steps by itself, and asking for them only adds words.
            Form::Number | Form::Short | Form::Code | Form::Json => String::new(),
        };
        let prompt = Prompt {
            role: "thinker".into(),
            notes: self.notes.clone(),
            ..answer_prompt(self.form, &lead)
        };
        if self.is_bare { prompt.bare() } else { prompt }
    }

    /// Only a reply that waits for a tool, or says in JSON that it is not sure yet, may lack an answer.
    fn read(&self, received: &Received<'_>) -> Result<NewThoughts, Fault> {
        let mut written = Written::read(received, self.form)?;
        if written.answer.is_none() && written.calls.is_empty() && written.json.is_none() {
            return Err(Fault::NoAnswer);
        }
        if written.answer.is_none() && !written.calls.is_empty() && !self.may_call {
            return Err(tool_calls::in_place_of_answer());
        }
        if written.steps.is_empty() && !written.text.is_empty() {
            written.steps.push(Step {
                thought: written.text,
                revises: None,
            });
        }
        Ok(NewThoughts {
            thoughts: written.steps,
            thoughts_before_calls: written.steps_before_calls,
            answer: written.answer,
        })
    }
}

impl MayUseTools for ThinkOn {}

struct Conclude {
    notes: String,
    form: Form,
}

#[derive(Deserialize, JsonSchema)]
struct Conclusion {
    answer: String,
}

impl Question for Conclude {
    const KIND: &str = "conclude_thoughts";
    const VERSION: u32 = 1;
    type Reply = Conclusion;

    fn prompt(&self) -> Prompt {
        let lead = "There is no room for more steps. Give the best answer that they support.";
        Prompt {
            role: "thinker".into(),
            notes: self.notes.clone(),
            ..answer_prompt(self.form, lead)
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Conclusion, Fault> {
        let Solution { answer, .. } = Solution::read(received, self.form)?;
        Ok(Conclusion { answer })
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
            let card = Card::new(
                format!("t{number}"),
                format!("thought {number}"),
                &step.thought,
            );
            cards.push(card.note("revises", revised));
        }
        cards.extend(tools.map(tool_card));
        Cards::in_line(Layout::List, cards)
    }
}
