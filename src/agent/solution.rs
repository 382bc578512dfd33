//! What a model wrote in reply to a plain question: its steps and its answer.

use super::{Fault, Received};
use crate::answer::{self, Form, Gist};
use crate::pattern::{Pattern, pattern};
use crate::tool::ToolResult;

const STATE_RESULT: &str =
    "Now give only the result of that reply, on one line that starts with `Answer:`.";
const STATE_EXACTLY: &str = "A program reads your answer, so give it once more with nothing around it: a short result \
    on one line that starts with `Answer:`, or anything longer in one fenced block. Make its fence longer than any inside it.";
const STATE_CHOICE: &str = "Now reply with only one of the allowed answers, as it is written.";
const SEVERAL: &str = "it gives several results";

/// The length that a model is asked to keep one thought to, where it writes JSON.
pub(crate) const THOUGHT_CHARS: usize = 1000;

static NUMBERED: Pattern = pattern!(
    r"(?i)^(?:#+ )?(?:\*\*)?(?:step |thought )?[0-9]{1,3}(?: \(revises (?:step )?([0-9]+)\))?[.):](?:\*\*)?(?: +|$)",
    r"(?:\(revises (?:step )?([0-9]+)\) *)?",
);

#[derive(Debug, Default)]
pub(crate) struct Step {
    pub(crate) thought: String,
    pub(crate) revises: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Solution {
    /// What it says besides its answer.
    pub(crate) steps: Vec<Step>,
    pub(crate) answer: String,
}

impl Solution {
    pub(crate) fn read(received: &Received<'_>, form: Form) -> Result<Self, Fault> {
        let prose = received.prose()?;
        if is_noise(prose) {
            return Err("it holds no words, figures or code".into());
        }
        if !received.brief.choices.is_empty() {
            return Self::read_choice(received, prose);
        }
        let request = match form {
            Form::Exact => STATE_EXACTLY,
            _ => STATE_RESULT,
        };
        let parts = match received.follow_up {
            Some(follow_up) => form.take_after(prose, follow_up).ok_or(SEVERAL)?,
            None => form.take(prose).ok_or(Fault::NoResult(request))?,
        };
        if let [sum] = received.tool_results
            && overrules(sum, &received.brief.problem, &parts.answer)
        {
            return Err(format!(
                "its result differs from {}; if it takes a further step, use a tool for that too",
                sum.line()
            )
            .into());
        }
        Ok(Self {
            steps: Step::all_in(&parts.explanation),
            answer: parts.answer,
        })
    }

    /// A choice that a sentence only mentions is not taken.
    fn read_choice(received: &Received<'_>, prose: &str) -> Result<Self, Fault> {
        let said = received.follow_up.unwrap_or(prose);
        let marked = Form::Short.take(said);
        let among = |said: &str| answer::choice_among(said, &received.brief.choices);
        let choice = among(said).or_else(|| among(&marked.as_ref()?.answer));
        let explanation = match received.follow_up {
            Some(_) => prose,
            None => marked.as_ref().map_or("", |parts| &parts.explanation),
        };
        match (choice, received.follow_up) {
            (Some(choice), _) => Ok(Self {
                steps: Step::all_in(explanation),
                answer: choice.into(),
            }),
            (None, None) => Err(Fault::NoResult(STATE_CHOICE)),
            (None, Some(_)) => Err("it is none of the answers that are allowed".into()),
        }
    }

    /// What it says besides its answer, which may be nothing.
    pub(crate) fn explanation(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.thought.clone()).collect()
    }

    /// A long answer is not shown a second time as its own thought.
    pub(crate) fn shown_thoughts(&self) -> Vec<String> {
        if self.answer.contains('\n') {
            return self.explanation();
        }
        self.thoughts()
    }

    /// A reply that is nothing but its answer is its own one thought.
    pub(crate) fn thoughts(&self) -> Vec<String> {
        if self.steps.is_empty() {
            return vec![self.answer.clone()];
        }
        self.explanation()
    }
}

/// Whether the model has put the problem's own sum to a tool, got a whole number, and answers with another number.
fn overrules(sum: &ToolResult, problem: &str, answer: &str) -> bool {
    let squeezed = |text: &str| text.replace(char::is_whitespace, "");
    let rest = squeezed(problem).replacen(&squeezed(&sum.call.input), "", 1);
    let is_the_problem = answer::is_bare_sum(problem) && !rest.contains(char::is_numeric);
    let is_whole_number = sum.output.parse::<num_bigint::BigInt>().is_ok();
    is_the_problem && is_whole_number && {
        let given = Gist::of(answer, "");
        given.is_quantity() && !given.is_same(&Gist::of(&sum.output, ""))
    }
}

/// A few signs can be an answer, such as `>=`. Control codes with no word beside them cannot.
fn is_noise(text: &str) -> bool {
    let has_controls = text.contains(|c| c != '\r' && crate::text::is_control(c));
    has_controls && !console::strip_ansi_codes(text).contains(char::is_alphanumeric)
}

impl Step {
    /// The numbered steps of a text, or else its paragraphs. What leads up to the first number belongs to that step.
    pub(crate) fn all_in(explanation: &str) -> Vec<Self> {
        let is_numbered = explanation.lines().any(|line| NUMBERED.is_match(line));
        let mut steps: Vec<Step> = Vec::new();
        let mut is_fenced = false;
        let mut follows_gap = false;
        let mut has_seen_number = false;
        for line in explanation.lines() {
            let number = NUMBERED.captures(line).filter(|_| !is_fenced);
            let begins_step = if is_numbered {
                number.is_some() && has_seen_number
            } else {
                follows_gap
            };
            let awaits_more = steps
                .last()
                .is_some_and(|step| !is_numbered && step.thought.trim_end().ends_with(':'));
            if steps.is_empty() || (begins_step && !awaits_more) {
                steps.push(Step::default());
            }
            has_seen_number |= number.is_some();
            is_fenced ^= line.trim_start().starts_with("```");
            follows_gap = line.trim().is_empty() && !is_fenced;
            let Some(step) = steps.last_mut() else {
                continue;
            };
            let mut words = line;
            if let Some(number) = number {
                let revised = number.get(1).or(number.get(2));
                step.revises = revised.and_then(|earlier| earlier.as_str().parse().ok());
                words = &line[number[0].len()..];
            }
            step.thought += words;
            step.thought += "\n";
        }
        for step in &mut steps {
            step.thought = step.thought.trim().into();
        }
        steps.retain(|step| !step.thought.is_empty());
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thoughts(explanation: &str) -> Vec<(String, Option<usize>)> {
        let steps = Step::all_in(explanation).into_iter();
        steps.map(|step| (step.thought, step.revises)).collect()
    }

    #[test]
    fn steps_are_the_numbered_ones_or_else_the_paragraphs() {
        assert_eq!(
            thoughts("So:\n1. Add.\n\n2.5 is the sum.\n**Step 2 (revises 1):** Take away."),
            [
                ("So:\nAdd.\n\n2.5 is the sum.".into(), None),
                ("Take away.".into(), Some(1))
            ]
        );
        assert_eq!(
            thoughts("Try:\n\n```\na\n\nb\n```\n\nIt works."),
            [
                ("Try:\n\n```\na\n\nb\n```".into(), None),
                ("It works.".into(), None)
            ]
        );
    }
}
