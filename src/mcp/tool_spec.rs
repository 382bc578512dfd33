//! What an MCP tool is made of. Its schema keeps to what every client takes: one plain type for each property, and no
//! references, unions, formats or nulls.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::Toolset;
use crate::config::Kind;
use crate::strategy::{Mcp, Param};
use crate::task::Algorithm;

/// What a forge or SOP tool does.
#[derive(Clone, Copy)]
pub(super) enum Verb {
    Help,
    Start,
    Step,
    Review,
    Stop,
    List,
    SopSave,
    SopList,
    SopGet,
    SopDelete,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Reason(Algorithm),
    RunResult,
    Providers,
    MemoryStats,
    Think,
    NumberedThought,
    Forge(Verb),
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain(Kind),
    Texts,
    /// Advertised as texts. One may also be an object with a check, or that object's JSON.
    Steps,
    Lenses,
    Json,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Required,
    Optional,
    Unadvertised,
}

pub(super) struct Argument {
    pub(super) name: &'static str,
    pub(super) form: Form,
    pub(super) presence: Presence,
    pub(super) help: String,
    default: Value,
}

/// What a tool does to the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Reads,
    Adds,
    /// It may overwrite or end something, but doing it twice changes nothing more.
    Replaces,
    /// It adds a record, and may call a provider.
    Calls,
}

pub(super) struct ToolSpec {
    pub(super) name: &'static str,
    pub(super) action: Action,
    pub(super) arguments: Vec<Argument>,
    /// Every call of it needs the client's project.
    pub(super) reads_project: bool,
    description: &'static str,
    effect: Effect,
}

impl Argument {
    pub(super) fn new(name: &'static str, form: Form) -> Self {
        Self {
            name,
            form,
            presence: Presence::Optional,
            help: String::new(),
            default: Value::Null,
        }
    }

    pub(super) fn help(mut self, help: &str) -> Self {
        self.help = help.into();
        self
    }

    /// None for a parameter that no client may set.
    pub(super) fn of(param: &Param) -> Option<Self> {
        let argument = Self {
            default: (param.default)(),
            ..Self::new(param.name, Form::Plain(param.kind))
        };
        Some(match param.mcp {
            Mcp::Withheld => return None,
            Mcp::Unlisted => argument.unadvertised(),
            Mcp::Described => argument.help(param.help),
            Mcp::DescribedAs(help) => argument.help(help),
        })
    }

    pub(super) fn required(mut self) -> Self {
        self.presence = Presence::Required;
        self
    }

    /// It is accepted all the same.
    pub(super) fn unadvertised(mut self) -> Self {
        self.presence = Presence::Unadvertised;
        self
    }

    pub(super) fn advertised_if(self, is_shown: bool) -> Self {
        if is_shown { self } else { self.unadvertised() }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.form {
            Form::Plain(Kind::Switch) => json!({"type": "boolean"}),
            // Few calls come near the bounds, and the error names them.
            Form::Plain(Kind::Whole(..)) => json!({"type": "integer"}),
            Form::Plain(Kind::Number(_, max)) if max >= 1e6 => json!({"type": "number"}),
            Form::Plain(Kind::Number(min, max)) => {
                json!({"type": "number", "minimum": min, "maximum": max})
            }
            Form::Plain(Kind::Choice(names)) => json!({"type": "string", "enum": names}),
            Form::Plain(Kind::Text | Kind::Names | Kind::Duration) | Form::Json => {
                json!({"type": "string"})
            }
            Form::Texts | Form::Steps => json!({"type": "array", "items": {"type": "string"}}),
            Form::Lenses => {
                let properties =
                    json!({"role": {"type": "string"}, "instruction": {"type": "string"}});
                json!({"type": "array", "items": {"type": "object", "properties": properties, "required": ["role", "instruction"]}})
            }
        };
        if !self.help.is_empty() {
            schema["description"] = self.help.as_str().into();
        }
        if self.default.is_number() || self.default == true {
            schema["default"] = self.default.clone();
        }
        schema
    }
}

pub(super) fn plain(name: &'static str, kind: Kind) -> Argument {
    Argument::new(name, Form::Plain(kind))
}

pub(super) fn text(name: &'static str) -> Argument {
    plain(name, Kind::Text)
}

pub(super) fn files() -> Argument {
    Argument::new("files", Form::Texts).help("Paths (also pictures, PDFs), folders, globs")
}

pub(super) fn variables() -> Argument {
    Argument::new("vars", Form::Json).help("The sop's variables: a JSON object, as a string")
}

impl ToolSpec {
    pub(super) fn new(name: &'static str, action: Action, effect: Effect) -> Self {
        Self {
            name,
            action,
            effect,
            reads_project: false,
            description: "",
            arguments: Vec::new(),
        }
    }

    pub(super) fn about(mut self, description: &'static str) -> Self {
        self.description = description;
        self
    }

    pub(super) fn with(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }

    pub(super) fn toolsets(&self) -> &'static [Toolset] {
        match self.action {
            Action::Reason(_) | Action::RunResult | Action::Providers | Action::MemoryStats => {
                &[Toolset::Reason]
            }
            Action::Think => &[Toolset::Think],
            Action::NumberedThought => &[Toolset::Sequential],
            // It also takes the caller's replies to a strategy's questions.
            Action::Forge(Verb::Step) => &[Toolset::Forge, Toolset::Reason],
            Action::Forge(_) => &[Toolset::Forge],
        }
    }

    pub(super) fn advertised(&self) -> Tool {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for argument in &self.arguments {
            if argument.presence != Presence::Unadvertised {
                properties.insert(argument.name.into(), argument.schema());
            }
            if argument.presence == Presence::Required {
                required.push(argument.name);
            }
        }
        let mut schema = Map::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), properties.into()),
        ]);
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        let annotations = ToolAnnotations::new()
            .read_only(self.effect == Effect::Reads)
            .open_world(self.effect == Effect::Calls);
        let annotations = match self.effect {
            Effect::Reads => annotations,
            Effect::Replaces => annotations.destructive(true).idempotent(true),
            Effect::Adds | Effect::Calls => annotations.destructive(false),
        };
        Tool::new(self.name, self.description, schema).with_annotations(annotations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Access;
    use crate::strategy::{Parameters, parameters};

    parameters! {
        struct Example {
            /// One that declares nothing
            max_silent: usize = 1, Kind::Whole(1, 9);
            /// One that does
            open: usize = 1, Kind::Whole(1, 9), untrusted: Free, mcp: Described;
        }
    }

    #[test]
    fn only_the_user_sets_a_parameter_that_declares_nothing() {
        let rights = Example::PARAMS
            .iter()
            .map(|param| (param.untrusted, Argument::of(param).is_some()));
        assert_eq!(
            Vec::from_iter(rights),
            [(Access::Guarded, false), (Access::Free, true)]
        );
    }
}
