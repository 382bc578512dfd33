//! All that follows from the list of tasks.

use serde::Serialize;

use super::{Algorithm, Detail, Request, Task, TaskPlan, WorksOn};
use crate::Result;
use crate::strategy::{Offer, Param, Values};

/// A line gives a task's variant, its type, its name in outcomes, and the key under which its own plan is stored.
macro_rules! tasks {
    ($($(#[$attribute:meta])* $variant:ident: $module:ident::$task:ident = $name:literal $(in $key:literal)?,)*) => {
        /// A way to reason.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Algorithm {
            $($(#[$attribute])* #[serde(rename = $name)] $variant,)*
        }

        impl Algorithm {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in outcomes and in MCP.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(crate) fn descriptor(self) -> Descriptor {
                match self { $(Self::$variant => <$module::$task as Task>::DESCRIPTOR,)* }
            }

            pub(crate) fn works_on(self) -> WorksOn {
                match self { $(Self::$variant => $module::$task::WORKS_ON,)* }
            }

            pub(crate) fn params(self) -> &'static [Param] {
                match self { $(Self::$variant => $module::$task::PARAMS,)* }
            }

            pub(crate) fn options(self) -> impl Iterator<Item = &'static Param> {
                match self { $(Self::$variant => $module::$task::OPTIONS,)* }.iter().copied().flatten()
            }

            pub(crate) fn has_model(self) -> bool {
                match self { $(Self::$variant => $module::$task::HAS_MODEL,)* }
            }

            pub(crate) fn usual_problem(self) -> &'static str {
                match self { $(Self::$variant => $module::$task::USUAL_PROBLEM,)* }
            }

            fn delegates(self) -> &'static [Self] {
                match self { $(Self::$variant => $module::$task::DELEGATES,)* }
            }

            pub(crate) fn evidence(self, status: Status, answer: Option<&str>) -> Option<&'static str> {
                match self { $(Self::$variant => $module::$task::evidence(status, answer),)* }
            }
        }

        /// Which task is asked for, with its own input.
        #[derive(Clone, Debug)]
        pub(crate) enum Request {
            $($variant(<$module::$task as Task>::Request),)*
        }

        impl Request {
            pub(crate) fn of(algorithm: Algorithm) -> Self {
                match algorithm { $(Algorithm::$variant => Self::$variant(Default::default()),)* }
            }

            pub(crate) fn algorithm(&self) -> Algorithm {
                match self { $(Self::$variant(_) => Algorithm::$variant,)* }
            }

            pub(crate) async fn plan(self, recorded: Option<TaskPlan>, setup: &mut Setup<'_>) -> Result<TaskPlan> {
                Ok(match self {
                    $(Self::$variant(request) => {
                        let recorded = match recorded {
                            Some(TaskPlan::$variant { own }) => Some(own),
                            _ => None,
                        };
                        let task = setup.plan.params.$module.clone().unwrap_or_default();
                        TaskPlan::$variant { own: task.plan(request, recorded, setup).await? }
                    })*
                })
            }
        }

        /// Which task runs, with its own plan.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "algorithm")]
        pub(crate) enum TaskPlan {
            $(#[serde(rename = $name)] $variant {
                #[serde($(rename = $key,)? default, skip_serializing_if = "registry::is_unit")]
                own: <$module::$task as Task>::Plan,
            },)*
        }

        impl TaskPlan {
            fn empty(algorithm: Algorithm) -> Self {
                match algorithm { $(Algorithm::$variant => Self::$variant { own: Default::default() },)* }
            }

            fn algorithm(&self) -> Algorithm {
                match self { $(Self::$variant { .. } => Algorithm::$variant,)* }
            }

            pub(crate) fn own(&self) -> &dyn OwnPlan {
                match self { $(Self::$variant { own } => own,)* }
            }

            pub(crate) fn own_mut(&mut self) -> &mut dyn OwnPlan {
                match self { $(Self::$variant { own } => own,)* }
            }

            fn changed_input(&self, now: &Self) -> Option<&'static str> {
                match (self, now) {
                    $((Self::$variant { own }, Self::$variant { own: now }) => $module::$task::changed_input(own, now),)*
                    _ => None,
                }
            }

            /// It is boxed because tasks nest.
            fn run<'a>(&'a self, plan: &'a Plan, run: &'a Run) -> BoxFuture<'a, Report> {
                match self {
                    $(Self::$variant { own } => Box::pin(async move {
                        plan.params.$module.clone().unwrap_or_default().run(own, plan, run).await
                    }),)*
                }
            }
        }

        /// Which task ran, with its own result fields.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "algorithm")]
        pub(crate) enum Detail {
            $(#[serde(rename = $name)] $variant(<$module::$task as Task>::Detail),)*
        }

        $(impl From<<$module::$task as Task>::Detail> for Detail {
            fn from(own: <$module::$task as Task>::Detail) -> Self {
                Self::$variant(own)
            }
        })*

        impl Detail {
            pub(crate) fn empty(algorithm: Algorithm) -> Self {
                match algorithm { $(Algorithm::$variant => Self::$variant(Default::default()),)* }
            }

            pub(crate) fn algorithm(&self) -> Algorithm {
                match self { $(Self::$variant(_) => Algorithm::$variant,)* }
            }

            pub(crate) fn cards(&self, final_answer: Option<&str>) -> Cards {
                match self { $(Self::$variant(own) => own.cards(final_answer),)* }
            }

            pub(crate) fn remarks(&self) -> Vec<String> {
                match self { $(Self::$variant(own) => $module::$task::remarks(own),)* }
            }

            pub(crate) fn has_read_all(&self) -> bool {
                match self { $(Self::$variant(own) => $module::$task::has_read_all(own),)* }
            }
        }

        /// The parameters of a task, and of the strategies that it may hand over to.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub(crate) struct Params {
            $(
                #[serde(rename = $name, default, skip_serializing_if = "Option::is_none")]
                $module: Option<$module::$task>,
            )*
        }

        impl Params {
            /// Adds a task at its defaults for this provider.
            pub(crate) fn add(&mut self, algorithm: Algorithm, provider: &ProviderName) {
                match algorithm { $(Algorithm::$variant => self.$module = Some(Task::defaults_for(provider)),)* }
            }

            /// Sets those of `values` that the task has a parameter for.
            pub(crate) fn set(&mut self, algorithm: Algorithm, values: &Values) -> Result<()> {
                match algorithm {
                    $(Algorithm::$variant => registry::set(self.$module.get_or_insert_default(), values),)*
                }
            }

            pub(crate) fn values(&self, algorithm: Algorithm) -> Values {
                match algorithm { $(Algorithm::$variant => registry::values_of(&self.$module),)* }
            }

            pub(crate) fn suit(&mut self, provider: &ProviderName) -> Result<()> {
                $(if let Some(task) = &mut self.$module {
                    Task::suit(task, provider)?;
                })*
                Ok(())
            }

            pub(crate) fn models(&self) -> Vec<ModelChoice> {
                let mut models = Vec::new();
                $(models.extend(self.$module.iter().flat_map(Task::models));)*
                models
            }
        }
    };
}

pub(super) use tasks;

impl Algorithm {
    /// The ones that are a command and an MCP tool of their own.
    pub(crate) fn offered() -> impl Iterator<Item = (Self, Offer)> {
        Self::ALL
            .iter()
            .filter_map(|algorithm| Some((*algorithm, algorithm.descriptor().offer?)))
    }

    pub(crate) fn uses_memory(self) -> bool {
        self.with_delegates()
            .any(|algorithm| algorithm.descriptor().uses_memory)
    }

    pub(crate) fn command(self) -> &'static str {
        self.descriptor().command
    }

    pub(crate) fn tool_name(self) -> &'static str {
        self.descriptor().tool_name.unwrap_or(self.name())
    }

    /// What an evaluation calls it.
    pub(crate) fn label(self) -> &'static str {
        if self == Self::Direct {
            self.name()
        } else {
            self.command()
        }
    }

    pub(crate) fn config_table(self) -> String {
        format!("algorithms.{}", self.descriptor().config_table)
    }

    /// By any of its names.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let is_called = |known: &Self| {
            known.name() == name
                || known.command() == name
                || known.descriptor().aliases.contains(&name.as_str())
        };
        Self::ALL.iter().copied().find(is_called)
    }

    /// It, and whatever it may hand over to.
    pub(crate) fn with_delegates(self) -> impl Iterator<Item = Self> + Clone {
        [self].into_iter().chain(self.delegates().iter().copied())
    }

    /// Its parameters, and those of whatever it may hand over to.
    pub(crate) fn all_params(self) -> impl Iterator<Item = &'static Param> + Clone {
        self.with_delegates().flat_map(Self::params)
    }

    pub(crate) fn gives_patch(self) -> bool {
        self.works_on() == WorksOn::Tree
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self::empty(Algorithm::default())
    }
}

impl Default for Request {
    fn default() -> Self {
        Self::of(Algorithm::default())
    }
}

impl Default for TaskPlan {
    fn default() -> Self {
        Self::empty(Algorithm::default())
    }
}

pub(super) fn is_unit<T>(_: &T) -> bool {
    size_of::<T>() == 0
}

pub(super) fn values_of(task: &impl Serialize) -> Values {
    match serde_json::to_value(task) {
        Ok(serde_json::Value::Object(values)) => values,
        _ => Values::new(),
    }
}

pub(super) fn set<T: Task>(task: &mut T, values: &Values) -> Result<()> {
    let mut all = values_of(task);
    all.extend(values.clone());
    *task = T::read(&all)?;
    Ok(())
}
