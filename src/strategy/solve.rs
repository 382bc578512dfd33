//! The plainest questions, which several strategies share: the problem as it stands, and with a word on how to answer.

use crate::agent::{Fault, Question, Received, Solution, Tools};
use crate::answer::{self, Form};
use crate::model::ModelChoice;
use crate::run::{Flow, Opening, Prompt, Run, Spread};

const ANSWER_TOKENS: u32 = 4096;
/// All that is added to the user's own words where it is not known whether they ask for a result.
const MARK_ANY_RESULT: &str = "(Keep to the request's language. If one short result is asked for, work it out step by step, \
    and end with a line that starts with `Answer:` and holds only that result. Otherwise write no such line.)";

/// The prompt of any question that asks for an answer of this form. `lead` goes before the words on how to give it.
pub(crate) fn answer_prompt(form: Form, lead: &str) -> Prompt {
    let how = match form {
        Form::Open => {
            "(If all that is asked for is one number, name or choice, end with it on a line that starts with `Answer:`. \
             Otherwise write no such line.)"
        }
        Form::Short => {
            "Show the steps, and end with a line that starts with `Answer:` and holds only the result."
        }
        Form::Exact => {
            "A program reads your answer. Give code or a longer text whole, in one fenced block. Give a short result \
             after its steps, on a last line that starts with `Answer:`."
        }
        Form::Json => "Give the JSON in one fenced block.",
        Form::Whole => "Write the answer in full, so that it stands alone.",
    };
    Prompt {
        role: "solver".into(),
        instruction: format!("{lead} {how}"),
        size: ANSWER_TOKENS,
        may_repeat_input: form != Form::Short,
        names_check: true,
        takes_handover: true,
        ..Prompt::default()
    }
}

#[derive(Default)]
pub(crate) struct Solve {
    pub(crate) form: Form,
    /// What earlier attempts have taught.
    pub(crate) notes: String,
    pub(crate) spread: Spread,
    /// It is one of many independent samples.
    pub(crate) is_sample: bool,
    /// Its model may well be asked again.
    pub(crate) is_repeated: bool,
    pub(crate) model: Option<ModelChoice>,
    /// It stays as near to the plain call as it can.
    pub(crate) is_plain: bool,
}

impl Question for Solve {
    const KIND: &str = "solve";
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        if self.is_plain && matches!(self.form, Form::Open | Form::Short) {
            return plain_prompt(MARK_ANY_RESULT);
        }
        Prompt {
            notes: self.notes.clone(),
            spread: self.spread,
            is_dispensable: self.is_sample,
            is_repeated: self.is_repeated,
            model: self.model.clone(),
            ..answer_prompt(self.form, "")
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Solution, Fault> {
        let solution = Solution::read(received, self.form)?;
        // A model may mark a mere summary of a text, which must not take the text's place.
        let is_summary = self.is_plain
            && self.form == Form::Open
            && !solution.steps.is_empty()
            && !answer::is_bare(&solution.answer)
            && !answer::may_be_computed(&solution.answer, &received.brief.problem);
        match is_summary {
            true => Solution::read(received, Form::Whole),
            false => Ok(solution),
        }
    }
}

/// Puts the user's own words to a model, with nothing added. `model` is named where it is one of several.
pub(super) async fn plain_call(
    run: &Run,
    max_tool_calls: usize,
    model: Option<&ModelChoice>,
) -> Flow<Option<Solution>> {
    let graded_as = run.brief().graded_as;
    Tools::new(run, max_tool_calls)
        .ask(run, "solve", &Ask { model, graded_as })
        .await
}

fn plain_prompt(instruction: &str) -> Prompt {
    Prompt {
        role: "assistant".into(),
        instruction: instruction.into(),
        opening: Opening::Bare,
        size: ANSWER_TOKENS,
        may_repeat_input: true,
        takes_handover: true,
        ..Prompt::default()
    }
}

struct Ask<'a> {
    model: Option<&'a ModelChoice>,
    /// As the baseline of an evaluation, it is told how to answer, as the others are.
    graded_as: Option<Form>,
}

impl Question for Ask<'_> {
    const KIND: &'static str = "ask";
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        let how = match self.graded_as {
            Some(Form::Short) => MARK_ANY_RESULT.into(),
            Some(form @ Form::Exact) => answer_prompt(form, "").instruction,
            _ => String::new(),
        };
        Prompt {
            is_dispensable: self.model.is_some(),
            model: self.model.cloned(),
            ..plain_prompt(&how)
        }
    }

    /// The model was told of no mark, so a person gets all that it wrote.
    fn read(&self, received: &Received<'_>) -> Result<Solution, Fault> {
        match received.brief.form() {
            Form::Open => Solution::read(received, Form::Whole),
            form => Solution::read(received, form),
        }
    }
}
