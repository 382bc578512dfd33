//! The problem, put to one model as it stands.

use super::solve::Solution;
use crate::agent::tool_loop::{MayUseTools, ToolLoop};
use crate::agent::written::Written;
use crate::answer::Form;
use crate::model::ModelChoice;
use crate::run::{Fault, Flow, Medium, Opening, Prompt, Question, Received, Run};

pub(super) async fn ask(
    run: &Run,
    max_tool_calls: usize,
    model: Option<&ModelChoice>,
) -> Flow<Option<Solution>> {
    let question = Ask {
        form: run.form(),
        is_examined: run.brief().is_examined(),
        model: model.cloned(),
    };
    ToolLoop::new(run, max_tool_calls)
        .ask(run, "solve", &question)
        .await
}

/// The user's own words, with nothing added.
struct Ask {
    form: Form,
    is_examined: bool,
    /// Who is to answer, as one of several.
    model: Option<ModelChoice>,
}

impl Question for Ask {
    const KIND: &str = "ask";
    const VERSION: u32 = 1;
    type Reply = Solution;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "assistant".into(),
            medium: Medium::Text,
            opening: Opening::Bare,
            size: 4096,
            may_repeat_input: self.form.may_be_long(),
            takes_handover: true,
            is_dispensable: self.model.is_some(),
            model: self.model.clone(),
            ..Prompt::default()
        }
    }

    /// A person gets the whole reply, and a check or a schema the answer in it. There is no follow-up for either.
    fn read(&self, received: &Received<'_>) -> Result<Solution, Fault> {
        let mut written = Written::read(received, self.form)?;
        if written.answer.is_some() && (self.is_examined || written.json.is_some()) {
            return Ok(Solution {
                answer: written.take_answer()?,
                thoughts: written.thoughts(),
            });
        }
        Ok(Solution {
            answer: written.into_text()?,
            thoughts: Vec::new(),
        })
    }
}

impl MayUseTools for Ask {}
