//! What a model wrote in reply to a plain question: its steps, its tool calls and its answer.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::stray_call;
use super::tool_calls::{self, Taken, WrittenCall};
use crate::answer::{self, Finder, Form, Parts};
use crate::model::reply;
use crate::model::shape::Shape;
use crate::pattern::{Pattern, pattern};
use crate::run::{Fault, Received};

/// The length that a model is asked to keep one thought to, where it writes JSON.
pub(crate) const THOUGHT_CHARS: usize = 1000;

static NUMBERED: Pattern = pattern!(
    r"(?i)^(?:#+ )?(?:\*\*)?(?:step |thought )?[0-9]{1,3}(?: \(revises (?:step )?([0-9]+)\))?[.):](?:\*\*)?(?: +|$)",
    r"(?:\(revises (?:step )?([0-9]+)\) *)?",
);
/// A reply in the JSON form has no more than a lead-in and a fence around it.
const AROUND_JSON_BYTES: usize = 200;

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Step {
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(crate) thought: String,
    pub(crate) revises: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Written {
    /// All of it, apart from its tool calls.
    pub(crate) text: String,
    /// What it says besides its answer.
    pub(crate) steps: Vec<Step>,
    /// Those before its last call, if it calls in prose, where it may go on to make up the result.
    pub(crate) steps_before_calls: Option<Vec<Step>>,
    pub(crate) calls: Vec<WrittenCall>,
    pub(crate) answer: Option<String>,
    /// Set if it came in that form.
    pub(crate) json: Option<JsonForm>,
}

/// Every field in which a plain question may be answered as JSON, as some callers do.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct JsonForm {
    thoughts: Vec<Step>,
    thought: Option<String>,
    argument: Option<String>,
    reasoning: Option<String>,
    lesson: Option<String>,
    pub(crate) thesis: Option<String>,
    pub(crate) antithesis: Option<String>,
    pub(crate) synthesis: Option<String>,
    tool_calls: Vec<WrittenCall>,
    answer: Option<String>,
}

impl Written {
    /// A refusal is a fault, and so is an empty reply.
    pub(crate) fn read(received: &Received<'_>, form: Form) -> Result<Self, Fault> {
        let prose = received.prose()?;
        let written = if is_json_form(prose, received) {
            Self::from_json(received)?
        } else {
            Self::from_prose(prose, received, form)
        };
        if is_noise(&written.text) && written.calls.is_empty() {
            return Err("it holds no words, figures or code".into());
        }
        if written.calls.is_empty() {
            let may_want_markup = may_want_markup(received);
            stray_call::refuse(&written.text, received, may_want_markup)?;
            if !may_want_markup && written.json.is_none() && answer::is_empty_frame(&written.text) {
                return Err("it leaves the answer blank".into());
            }
        }
        let problem = &received.brief.problem;
        let said = written
            .answer
            .as_ref()
            .filter(|_| written.json.is_some())
            .unwrap_or(&written.text);
        if written.calls.is_empty() && answer::is_refusal(said, problem) {
            return Err("it declines to answer".into());
        }
        Ok(written)
    }

    /// For a question that has to end in an answer.
    pub(crate) fn take_answer(&mut self) -> Result<String, Fault> {
        match self.answer.take() {
            Some(answer) => Ok(answer),
            None if !self.calls.is_empty() => Err(tool_calls::in_place_of_answer()),
            None if self.json.is_some() => Err("`answer` is missing".into()),
            None => Err(Fault::NoAnswer),
        }
    }

    /// For a question whose reply is wanted whole.
    pub(crate) fn into_text(mut self) -> Result<String, Fault> {
        if self.json.is_some() && self.answer.is_some() || !self.calls.is_empty() {
            return self.take_answer();
        }
        Ok(self.text)
    }

    pub(crate) fn explanation(&self) -> String {
        match self.answer.as_deref().and_then(|_| self.steps.first()) {
            Some(_) => self.thoughts().join("\n\n"),
            None => self.text.clone(),
        }
    }

    /// A reply that is nothing but its answer is its own one thought.
    pub(crate) fn thoughts(&self) -> Vec<String> {
        if self.steps.is_empty() {
            return vec![self.text.clone()];
        }
        self.steps.iter().map(|step| step.thought.clone()).collect()
    }

    fn from_prose(prose: &str, received: &Received<'_>, form: Form) -> Self {
        let Taken {
            rest: text,
            lead_up,
            calls,
        } = if received.brief.tools.is_empty() {
            Taken::without_calls(prose)
        } else {
            let may_be_markup = form != Form::Number && may_want_markup(received);
            tool_calls::take_from(prose, received.shared, may_be_markup)
        };
        let finder = Finder {
            form,
            problem: &received.brief.problem,
            is_for_program: received.brief.is_examined(),
            keeps_tags: may_want_markup(received),
        };

        let parts = if received.brief.is_gated {
            Some(Parts {
                explanation: String::new(),
                answer: text.clone(),
            })
        } else {
            finder.find(&text)
        };
        // What leads up to a call is no answer, however it ends.
        let parts = parts.filter(|_| calls.is_empty() || answer::states_answer(&text));
        let steps_before_calls = lead_up.map(|lead_up| {
            let stated = finder
                .find(&lead_up)
                .filter(|_| answer::states_answer(&lead_up));
            steps_in(&stated.map_or(lead_up, |parts| parts.explanation))
        });
        Self {
            steps: steps_in(parts.as_ref().map_or(&text, |parts| &parts.explanation)),
            steps_before_calls,
            answer: parts.map(|parts| parts.answer),
            text,
            calls,
            json: None,
        }
    }

    fn from_json(received: &Received<'_>) -> Result<Self, Fault> {
        let json = reply::read(received.text, &Shape::of::<JsonForm>(), received.shared)?;
        let mut form: JsonForm = serde_json::from_value(json).map_err(|error| error.to_string())?;
        let mut steps = std::mem::take(&mut form.thoughts);
        for thought in [&form.thought, &form.argument, &form.reasoning, &form.lesson]
            .into_iter()
            .flatten()
        {
            steps.push(Step {
                thought: thought.clone(),
                revises: None,
            });
        }
        let thoughts: Vec<&str> = steps.iter().map(|step| step.thought.as_str()).collect();
        let text = match (thoughts.join("\n"), &form.answer) {
            (thoughts, _) if !thoughts.is_empty() => thoughts,
            (_, Some(answer)) => answer.clone(),
            (nothing, None) if !form.tool_calls.is_empty() => nothing,
            _ => return Err("it says nothing".into()),
        };
        Ok(Self {
            text,
            steps,
            steps_before_calls: None,
            calls: std::mem::take(&mut form.tool_calls),
            answer: form.answer.clone(),
            json: Some(form),
        })
    }
}

fn may_want_markup(received: &Received<'_>) -> bool {
    let brief = received.brief;
    let mut asked = brief.system.iter().chain([&brief.problem]);
    let mut material = brief.context.iter();
    asked.any(|words| answer::speaks_of_markup(words))
        || material.any(|source| answer::holds_tag(&source.text))
}

/// JSON whose fields the user has asked for is the answer itself, however they are called.
fn is_json_form(prose: &str, received: &Received<'_>) -> bool {
    let mut shape = Shape::of::<JsonForm>();
    let fields = shape.fields().map(std::mem::take).unwrap_or_default();
    let is_field = |name: &str| fields.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
    let names: Vec<String> = match reply::objects(prose).pop() {
        Some(object) if prose.len() - object.len() > AROUND_JSON_BYTES => return false,
        Some(object) if !stands_apart(object, prose) => return false,
        Some(object) => match serde_json::from_str::<Map<String, Value>>(object) {
            Ok(object) => object.keys().cloned().collect(),
            Err(_) => first_name(object).into_iter().collect(),
        },
        None => match first_name(prose) {
            Some(name) => vec![name],
            None => return false,
        },
    };
    let brief = received.brief;
    let asked = match &brief.schema {
        Some(schema) => schema.to_string(),
        None => brief.problem.clone() + brief.system.as_deref().unwrap_or_default(),
    };
    let wants_json = brief.schema.is_some() || asked.to_lowercase().contains("json");
    let is_asked_for = |name: &String| {
        asked.contains(name.as_str()) || received.shared.contains(&format!("\"{name}\""))
    };
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let has_thoughts = has("thoughts") && has("answer");
    let is_users_own = wants_json
        && (names.iter().all(is_asked_for) || (brief.schema.is_none() && !has("thoughts")));
    (has_thoughts || names.iter().all(|name| is_field(name))) && !is_users_own
}

/// Whether `object` is set apart from the words around it, as one inside a line of code is not.
fn stands_apart(object: &str, prose: &str) -> bool {
    let Some((before, after)) = prose.rsplit_once(object) else {
        return false;
    };
    if !object.contains('"') {
        return prose == object;
    }
    let last_line = before.trim_end().lines().next_back().unwrap_or_default();
    let follows_fence = last_line.contains("```");
    let follows_words = last_line.is_empty()
        || (last_line.ends_with([':', '.', '!', '：']) && !before.contains("```"));
    let has_own_fields = object.contains("\"thoughts\"");
    has_own_fields
        || ((follows_fence || follows_words)
            && !after.trim_start().starts_with([')', '}', ']', ';']))
}

/// A few signs can be an answer, such as `>=`. Control codes with no word beside them cannot.
fn is_noise(text: &str) -> bool {
    let has_controls = text.contains(|c| c != '\r' && crate::text::is_control(c));
    has_controls && !console::strip_ansi_codes(text).contains(char::is_alphanumeric)
}

/// Of an object that may be broken or unfinished.
fn first_name(object: &str) -> Option<String> {
    let (name, _) = object
        .strip_prefix('{')?
        .trim_start()
        .strip_prefix('"')?
        .split_once('"')?;
    Some(name.into())
}

/// Its numbered steps, or else its paragraphs. What leads up to the first number belongs to that step.
fn steps_in(explanation: &str) -> Vec<Step> {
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
            steps.push(Step {
                thought: String::new(),
                revises: None,
            });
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

#[cfg(test)]
mod tests {
    use super::*;

    fn thoughts(explanation: &str) -> Vec<(String, Option<usize>)> {
        let steps = steps_in(explanation).into_iter();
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
