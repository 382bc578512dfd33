//! The tools and their arguments. Schemas keep to what every client takes: one plain type for each
//! property, and no references, unions, formats or nulls.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::Toolset;
use super::forge::Verb;
use crate::config::Kind;
use crate::engine::Options;
use crate::engine::settings::StreamMode;
use crate::forge::Mode;
use crate::forge::session::SessionStatus;
use crate::strategy::{Algorithm, Offer, Param, Parameters};

const OFFSET: Kind = Kind::Whole(0, 1_000_000_000);
/// The shared arguments worth their place in every agent's context. The others are accepted all the same.
const ADVERTISED: [&str; 6] = [
    "provider",
    "model",
    "fallback_providers",
    "enable_tools",
    "enabled_tools",
    "max_calls",
];

#[derive(Clone, Copy)]
pub(super) enum Action {
    Reason(Algorithm),
    RunResult,
    Providers,
    MemoryStats,
    Think,
    Forge(Verb),
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Plain(Kind),
    Texts,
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
    help: String,
    default: Value,
}

/// What a tool does to the world.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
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
    pub(super) toolsets: &'static [Toolset],
    pub(super) arguments: Vec<Argument>,
    description: &'static str,
    effect: Effect,
}

impl Argument {
    fn new(name: &'static str, form: Form, help: &str) -> Self {
        Self {
            name,
            form,
            presence: Presence::Optional,
            help: help.into(),
            default: Value::Null,
        }
    }

    fn of(param: &Param) -> Self {
        Self {
            default: (param.default)(),
            ..plain(param.name, param.kind, param.help)
        }
    }

    fn required(self) -> Self {
        Self {
            presence: Presence::Required,
            ..self
        }
    }

    fn advertised_if(self, is_shown: bool) -> Self {
        Self {
            presence: if is_shown {
                self.presence
            } else {
                Presence::Unadvertised
            },
            ..self
        }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.form {
            Form::Plain(Kind::Switch) => json!({"type": "boolean"}),
            Form::Plain(Kind::Whole(min, max)) if max >= 1_000_000 => {
                json!({"type": "integer", "minimum": min})
            }
            Form::Plain(Kind::Whole(min, max)) => {
                json!({"type": "integer", "minimum": min, "maximum": max})
            }
            Form::Plain(Kind::Number(min, max)) => {
                json!({"type": "number", "minimum": min, "maximum": max})
            }
            Form::Plain(Kind::Choice(names)) => json!({"type": "string", "enum": names}),
            Form::Plain(Kind::Text | Kind::Names | Kind::Duration) | Form::Json => {
                json!({"type": "string"})
            }
            Form::Texts => json!({"type": "array", "items": {"type": "string"}}),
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

impl ToolSpec {
    pub(super) fn advertised(&self) -> Tool {
        let with = |wanted: fn(Presence) -> bool| {
            self.arguments
                .iter()
                .filter(move |argument| wanted(argument.presence))
        };
        let properties: Map<_, _> = with(|presence| presence != Presence::Unadvertised)
            .map(|argument| (argument.name.into(), argument.schema()))
            .collect();
        let required: Vec<_> = with(|presence| presence == Presence::Required)
            .map(|argument| argument.name)
            .collect();
        let mut schema = Map::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), properties.into()),
        ]);
        schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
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

fn plain(name: &'static str, kind: Kind, help: &str) -> Argument {
    Argument::new(name, Form::Plain(kind), help)
}

fn text(name: &'static str, help: &str) -> Argument {
    plain(name, Kind::Text, help)
}

fn reasoning(algorithm: Algorithm, offer: Offer, check_names: &[&str]) -> ToolSpec {
    let mut arguments = vec![
        text("problem", "").required(),
        text("context", "Code, data or other material"),
    ];
    for delegate in algorithm.with_delegates() {
        let is_shown = |param: &Param| delegate == algorithm && param.name != "batch_size";
        arguments.extend(
            delegate
                .params()
                .iter()
                .map(|param| Argument::of(param).advertised_if(is_shown(param))),
        );
    }
    arguments.extend(Options::PARAMS.iter().map(|param| {
        match param.name {
            "check" => text(
                "check",
                &format!("Name of a check: {}", check_names.join(", ")),
            )
            .advertised_if(!check_names.is_empty()),
            "fallback_providers" | "enabled_tools" => plain(param.name, param.kind, "Comma list"),
            "provider" | "model" => text(param.name, ""),
            name => Argument::of(param).advertised_if(ADVERTISED.contains(&name)),
        }
    }));
    let switches = ["stream", "stderr_stream", "mcp_logging", "mcp_progress"]
        .map(|name| plain(name, Kind::Switch, ""));
    let others = [
        plain("stream_mode", Kind::Choice(StreamMode::VARIANTS), ""),
        Argument::new("schema", Form::Json, ""),
    ];
    arguments.extend(
        switches
            .into_iter()
            .chain(others)
            .map(|argument| argument.advertised_if(false)),
    );
    ToolSpec {
        name: algorithm.name(),
        action: Action::Reason(algorithm),
        toolsets: &[Toolset::Reason],
        arguments,
        description: offer.advice,
        effect: Effect::Calls,
    }
}

pub(super) fn all(check_names: &[&str]) -> Vec<ToolSpec> {
    let tool = |name, action, toolsets, effect, description, arguments| ToolSpec {
        name,
        action,
        toolsets,
        arguments,
        description,
        effect,
    };
    let forge = |name, verb, effect, description, arguments| {
        tool(
            name,
            Action::Forge(verb),
            &[Toolset::Forge],
            effect,
            description,
            arguments,
        )
    };
    let (session, name) = (
        || text("session_id", "").required(),
        || text("name", "").required(),
    );
    let offset = || plain("offset", OFFSET, "A page's next_offset");
    let mut tools: Vec<_> = Algorithm::offered()
        .map(|(algorithm, offer)| reasoning(algorithm, offer, check_names))
        .collect();
    tools.extend([
        tool("run_result", Action::RunResult, &[Toolset::Reason], Effect::Calls, "Wait for a running run, resume a stopped one, or read a field that its result omitted.", vec![
            text("run_id", "").required(),
            text("field", "A name from `omitted`, or events"),
            offset(),
            plain("max_calls", Kind::Whole(1, 1_000_000), "A new budget when resuming"),
            plain("max_total_tokens", Kind::Whole(1, 1_000_000_000_000), "").advertised_if(false),
            plain("max_cost", Kind::Number(0.0, 1_000_000.0), "").advertised_if(false),
            plain("timeout", Kind::Duration, "").advertised_if(false),
            plain("max_tokens", Kind::Whole(1, 200_000), "").advertised_if(false),
            text("provider", "").advertised_if(false),
            text("model", "").advertised_if(false),
        ]),
        tool("list_providers", Action::Providers, &[Toolset::Reason], Effect::Reads, "List the providers, with each one's health and score.", vec![]),
        tool("memory_stats", Action::MemoryStats, &[Toolset::Reason], Effect::Reads, "Count the episodes in reflexion's memory.", vec![]),
        tool("think", Action::Think, &[Toolset::Think], Effect::Adds, "Note a thought before you act: weigh a tool's result, check a rule, or plan. It only logs it.", vec![
            text("thought", "").required(),
            text("topic", ""),
        ]),
        forge("forge_help", Verb::Help, Effect::Reads, "Learn when and how to use forge and SOPs. Read it once.", vec![]),
        forge("forge_start", Verb::Start, Effect::Adds, "Start a session that holds you to one step at a time, so you cannot jump to the conclusion. You do the thinking.", vec![
            text("task", "").required(),
            plain("mode", Kind::Choice(Mode::VARIANTS), "Left out, it follows from the other fields"),
            text("role", "seq: who is thinking"),
            Argument::new("steps", Form::Texts, "chain: the steps"),
            text("sop", "A saved procedure's name"),
            text("baseline_role", "deliberate: who drafts"),
            Argument::new("lenses", Form::Lenses, "deliberate: each rewrites the draft"),
            text("context", "").advertised_if(false),
        ]),
        ToolSpec {
            toolsets: &[Toolset::Forge, Toolset::Reason],
            ..forge("forge_step", Verb::Step, Effect::Adds, "Submit the open step of a session or a waiting run, and get the next.", vec![
                session(),
                text("output", "").required(),
                plain("index", OFFSET, "The index you were given; makes a repeat harmless"),
            ])
        },
        forge("forge_review", Verb::Review, Effect::Reads, "Read a session's record and its open step.", vec![session(), offset()]),
        forge("forge_stop", Verb::Stop, Effect::Replaces, "End a session for good, and get its last output.", vec![session()]),
        forge("forge_list", Verb::List, Effect::Reads, "List recent sessions, to find one to go on with.", vec![
            plain("status", Kind::Choice(SessionStatus::VARIANTS), ""),
            offset(),
        ]),
        forge("forge_sop_save", Verb::SopSave, Effect::Replaces, "Save a procedure that worked, or update the one of that name. Give steps or lenses.", vec![
            name(),
            text("description", "When to use it").required(),
            Argument::new("steps", Form::Texts, ""),
            Argument::new("lenses", Form::Lenses, ""),
            text("baseline_role", "").advertised_if(false),
            text("category", ""),
            Argument::new("tags", Form::Texts, ""),
            text("project", ""),
            text("source", ""),
        ]),
        forge("forge_sop_list", Verb::SopList, Effect::Reads, "Find a saved procedure before you make up your own.", vec![
            text("category", ""),
            text("tag", ""),
            text("q", "Words in the name or description"),
            offset(),
        ]),
        forge("forge_sop_get", Verb::SopGet, Effect::Reads, "Read a saved procedure.", vec![name()]),
        forge("forge_sop_delete", Verb::SopDelete, Effect::Replaces, "Delete a saved procedure.", vec![name()]),
    ]);
    tools
}
