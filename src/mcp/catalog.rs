//! The tools and their arguments.

use strum::VariantNames;

use super::forge::Verb;
use super::tool_spec::{Action, Argument, Effect, Form, ToolSpec};
use crate::config::Kind;
use crate::engine::Options;
use crate::engine::settings::StreamMode;
use crate::forge::Mode;
use crate::forge::session::SessionStatus;
use crate::strategy::{Algorithm, Offer, Parameters};

const POSITION: Kind = Kind::Whole(0, 1_000_000_000);
/// The shared arguments worth their place in every agent's context. The others are accepted all the same.
const ADVERTISED: [&str; 6] = [
    "provider",
    "model",
    "fallback_providers",
    "enable_tools",
    "enabled_tools",
    "max_calls",
];
/// What may be changed when a run is resumed, besides `max_calls`.
const CHANGEABLE: [&str; 7] = [
    "split",
    "max_total_tokens",
    "max_cost",
    "timeout",
    "max_tokens",
    "provider",
    "model",
];

pub(super) fn all(check_names: &[&str]) -> Vec<ToolSpec> {
    let mut tools = Vec::new();
    for (algorithm, offer) in Algorithm::offered() {
        tools.push(strategy(algorithm, offer, check_names));
    }
    tools.extend([
        run_result(),
        ToolSpec::new("list_providers", Action::Providers, Effect::Reads)
            .about("List the providers, with each one's health and score."),
        ToolSpec::new("memory_stats", Action::MemoryStats, Effect::Reads)
            .about("Count the episodes in reflexion's memory."),
        think(),
    ]);
    tools.extend(session_tools());
    tools.extend(sop_tools());
    tools
}

fn plain(name: &'static str, kind: Kind) -> Argument {
    Argument::new(name, Form::Plain(kind))
}

fn text(name: &'static str) -> Argument {
    plain(name, Kind::Text)
}

fn offset() -> Argument {
    plain("offset", POSITION).help("A page's next_offset")
}

fn strategy(algorithm: Algorithm, offer: Offer, check_names: &[&str]) -> ToolSpec {
    let mut tool = ToolSpec::new(
        algorithm.tool_name(),
        Action::Reason(algorithm),
        Effect::Calls,
    )
    .about(offer.advice)
    .with(text("problem").required())
    .with(text("context").help("Code, data or other material"));
    for delegate in algorithm.with_delegates() {
        for param in delegate.params() {
            let is_shown = delegate == algorithm && param.name != "batch_size";
            tool = tool.with(Argument::of(param).advertised_if(is_shown));
        }
    }
    for param in Options::PARAMS {
        tool = tool.with(match param.name {
            "check" => text("check")
                .help(&format!("Name of a check: {}", check_names.join(", ")))
                .advertised_if(!check_names.is_empty()),
            "fallback_providers" | "enabled_tools" => {
                plain(param.name, param.kind).help("Comma list")
            }
            "provider" | "model" => text(param.name),
            name => Argument::of(param).advertised_if(ADVERTISED.contains(&name)),
        });
    }
    for name in ["stream", "stderr_stream", "mcp_logging", "mcp_progress"] {
        tool = tool.with(plain(name, Kind::Switch).unadvertised());
    }
    tool.with(plain("stream_mode", Kind::Choice(StreamMode::VARIANTS)).unadvertised())
        .with(Argument::new("schema", Form::Json).unadvertised())
}

fn run_result() -> ToolSpec {
    let mut tool = ToolSpec::new("run_result", Action::RunResult, Effect::Calls)
        .about(
            "Wait for a running run, resume a stopped one, \
            or read a field that its result omitted.",
        )
        .with(text("run_id").required())
        .with(text("field").help("A name from `omitted`, or events"))
        .with(offset())
        .with(plain("max_calls", Kind::Whole(1, 1_000_000)).help("A new budget when resuming"));
    for param in Options::named(&CHANGEABLE) {
        tool = tool.with(Argument::of(param).unadvertised());
    }
    tool
}

fn think() -> ToolSpec {
    ToolSpec::new("think", Action::Think, Effect::Adds)
        .about(
            "Note a thought before you act: weigh a tool's result, check a rule, or plan. \
            It only logs it.",
        )
        .with(text("thought").required())
        .with(text("topic"))
}

fn forge(name: &'static str, verb: Verb, effect: Effect) -> ToolSpec {
    ToolSpec::new(name, Action::Forge(verb), effect)
}

fn session_tools() -> [ToolSpec; 6] {
    let session = || text("session_id").required();
    [
        forge("forge_help", Verb::Help, Effect::Reads)
            .about("Learn when and how to use forge and SOPs. Read it once."),
        forge("forge_start", Verb::Start, Effect::Adds)
            .about(
                "Start a session that holds you to one step at a time, \
                so you cannot jump to the conclusion. You do the thinking.",
            )
            .with(text("task").required())
            .with(
                plain("mode", Kind::Choice(Mode::VARIANTS))
                    .help("Left out, it follows from the other fields"),
            )
            .with(text("role").help("seq: who is thinking"))
            .with(Argument::new("steps", Form::Texts).help("chain: the steps"))
            .with(text("sop").help("A saved procedure's name"))
            .with(text("baseline_role").help("deliberate: who drafts"))
            .with(Argument::new("lenses", Form::Lenses).help("deliberate: each rewrites the draft"))
            .with(text("context").unadvertised()),
        forge("forge_step", Verb::Step, Effect::Adds)
            .about("Submit the open step of a session or a waiting run, and get the next.")
            .with(session())
            .with(text("output").required())
            .with(
                plain("index", POSITION).help("The index you were given; makes a repeat harmless"),
            ),
        forge("forge_review", Verb::Review, Effect::Reads)
            .about("Read a session's record and its open step.")
            .with(session())
            .with(offset()),
        forge("forge_stop", Verb::Stop, Effect::Replaces)
            .about("End a session for good, and get its last output.")
            .with(session()),
        forge("forge_list", Verb::List, Effect::Reads)
            .about("List recent sessions, to find one to go on with.")
            .with(plain("status", Kind::Choice(SessionStatus::VARIANTS)))
            .with(offset()),
    ]
}

fn sop_tools() -> [ToolSpec; 4] {
    let name = || text("name").required();
    [
        forge("forge_sop_save", Verb::SopSave, Effect::Replaces)
            .about(
                "Save a procedure that worked, or update the one of that name. \
                Give steps or lenses.",
            )
            .with(name())
            .with(text("description").help("When to use it").required())
            .with(Argument::new("steps", Form::Texts))
            .with(Argument::new("lenses", Form::Lenses))
            .with(text("baseline_role").unadvertised())
            .with(text("category"))
            .with(Argument::new("tags", Form::Texts))
            .with(text("project"))
            .with(text("source")),
        forge("forge_sop_list", Verb::SopList, Effect::Reads)
            .about("Find a saved procedure before you make up your own.")
            .with(text("category"))
            .with(text("tag"))
            .with(text("q").help("Words in the name or description"))
            .with(offset()),
        forge("forge_sop_get", Verb::SopGet, Effect::Reads)
            .about("Read a saved procedure.")
            .with(name()),
        forge("forge_sop_delete", Verb::SopDelete, Effect::Replaces)
            .about("Delete a saved procedure.")
            .with(name()),
    ]
}
