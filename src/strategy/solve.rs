//! The plainest question, which several strategies share: solve the problem.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::tool_loop::MayUseTools;
use crate::agent::written::Written;
use crate::answer::Form;
use crate::model::ModelChoice;
use crate::model::request::CACHEABLE_BYTES;
use crate::run::{Fault, Medium, Prompt, Question, Received, Run, Spread};

/// The prompt of any question that asks for an answer of this form. `lead` goes before the words on how to give it.
pub(crate) fn answer_prompt(form: Form, lead: &str) -> Prompt {
    let how = match form {
        Form::Number => "Show the working, and end with the line: Answer: <result>",
        Form::Short => "Explain briefly, and end with the line: Answer: <result>",
        Form::Code => "Give the complete, working code in one fenced block.",
        Form::Json => "Give the JSON in one fenced block.",
        Form::Document => "Write the answer in full, so that it stands alone.",
        Form::Open => {
            "If the result is short, show what leads to it, and end with the line: Answer: <result>\n\
             If it is code or a longer text, give it in full, with no such line."
        }
    };
    Prompt {
        role: "solver".into(),
        instruction: format!("{lead} {how}"),
        medium: Medium::Text,
        size: if form.may_be_long() { 4096 } else { 3072 },
        may_repeat_input: form.may_be_long(),
        names_check: true,
        takes_handover: true,
        ..Prompt::default()
    }
}

/// Whether a first try is best put in the user's own words alone. A sum and a piece of code show by themselves what their
/// answer is, and any word on how to give it makes a weak model skip the work. With a large context it is worth more that
/// all of a run's prompts begin alike.
pub(crate) fn needs_no_instruction(run: &Run) -> bool {
    let brief = run.brief();
    matches!(run.form(), Form::Number | Form::Code)
        && !brief.is_examined()
        && !brief.lists_tools()
        && brief.context_bytes() < CACHEABLE_BYTES
}

pub(crate) struct Solve {
    pub(crate) form: Form,
    /// What earlier attempts have taught.
    pub(crate) notes: String,
    /// It should not come out as an earlier attempt did.
    pub(crate) is_retry: bool,
    /// It is one of many independent samples.
    pub(crate) is_sample: bool,
    /// Its model may well be asked again.
    pub(crate) is_repeated: bool,
    /// It is its model's first sample. For a sum that is the plain call, which the others then have to outvote.
    pub(crate) is_first: bool,
    /// It is put with no instruction.
    pub(crate) is_bare: bool,
    pub(crate) model: Option<ModelChoice>,
}

impl Solve {
    pub(crate) fn for_form(form: Form) -> Self {
        Self {
            form,
            notes: String::new(),
            is_retry: false,
            is_sample: false,
            is_repeated: false,
            is_first: false,
            is_bare: false,
            model: None,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Solution {
    pub(crate) thoughts: Vec<String>,
    pub(crate) answer: String,
}

impl Solution {
    pub(crate) fn read(received: &Received<'_>, form: Form) -> Result<Self, Fault> {
        let mut written = Written::read(received, form)?;
        Ok(Self {
            answer: written.take_answer()?,
            thoughts: written.thoughts(),
        })
    }

    /// A long answer is not shown a second time as its own thought.
    pub(crate) fn shown_thoughts(&self) -> &[String] {
        if self.answer.contains('\n') {
            self.explanation()
        } else {
            &self.thoughts
        }
    }

    /// The thoughts that say more than the answer does.
    pub(crate) fn explanation(&self) -> &[String] {
        match &self.thoughts[..] {
            [only] if crate::text::unfenced(only).trim() == self.answer.trim() => &[],
            thoughts => thoughts,
        }
    }
}

impl Question for Solve {
    const KIND: &str = "solve";
    const VERSION: u32 = 1;
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        let is_bare_sum = self.is_bare && self.form == Form::Number;
        let spread = match (self.is_sample, self.is_retry) {
            (true, _) if is_bare_sum && self.is_first => Spread::Steady,
            (true, _) if is_bare_sum => Spread::Moderate,
            (true, _) | (_, true) => Spread::Wide,
            (false, false) => Spread::Steady,
        };
        let prompt = Prompt {
            notes: self.notes.clone(),
            spread,
            is_dispensable: self.is_sample,
            is_repeated: self.is_repeated,
            model: self.model.clone(),
            ..answer_prompt(self.form, "")
        };
        if self.is_bare { prompt.bare() } else { prompt }
    }

    fn read(&self, received: &Received<'_>) -> Result<Solution, Fault> {
        Solution::read(received, self.form)
    }
}

impl MayUseTools for Solve {}
