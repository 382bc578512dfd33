//! A request to reason, as a front end or a program puts it.

use std::path::PathBuf;

use serde_json::Value;

use crate::answer::Form;
use crate::run::Source;
use crate::strategy::Values;
use crate::task::{Algorithm, ProjectScope, Request};

/// A problem, and how to go about it.
#[derive(Clone, Debug, Default)]
pub struct Job {
    pub(crate) request: Request,
    pub(crate) problem: String,
    pub(crate) context: Vec<Source>,
    /// Shared arguments and the task's own, as they were given.
    pub(crate) arguments: Values,
    pub(crate) schema: Option<Value>,
    pub(crate) choices: Vec<String>,
    pub(crate) project: ProjectScope,
    /// The run that this one follows up.
    pub(crate) follows: Option<String>,
    /// It takes that run's place in the conversation.
    pub(crate) replaces_followed: bool,
    /// Another than zero draws other samples.
    pub(crate) salt: u64,
    pub(crate) unsaved: bool,
    pub(crate) replay: Option<PathBuf>,
    /// No fall-backs and no lessons, so that runs can be compared.
    pub(crate) isolated: bool,
    /// What an evaluation needs of the answer.
    pub(crate) graded_as: Option<Form>,
    pub(crate) warnings: Vec<String>,
}

impl Job {
    /// A job with every setting at its configured default.
    pub fn new(algorithm: Algorithm, problem: impl Into<String>) -> Self {
        Self::of(Request::of(algorithm), problem)
    }

    pub(crate) fn of(request: Request, problem: impl Into<String>) -> Self {
        Self {
            request,
            problem: problem.into(),
            ..Self::default()
        }
    }

    /// Sets an argument by its MCP name, such as `max_nodes`, `provider` or `check`. It is validated when the job runs.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.arguments.insert(name.into(), value.to_string().into());
        self
    }

    /// Adds a piece of context, such as a file's text.
    #[must_use]
    pub fn with_context(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.context.push(Source::new(name, text));
        self
    }

    /// Keeps the run out of the store and the memory.
    #[must_use]
    pub fn unsaved(self) -> Self {
        Self {
            unsaved: true,
            ..self
        }
    }
}
