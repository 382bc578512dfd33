//! The tools and their arguments.

use strum::VariantNames;

use super::numbered_thoughts;
use super::tool_spec::{Action, Argument, Effect, Form, ToolSpec, Verb};
use crate::compat::stream;
use crate::config::Kind;
use crate::engine::views::LISTED_STATUSES;
use crate::forge::Mode;
use crate::strategy::{Offer, Parameters};
use crate::task::{Algorithm, Options};

const POSITION: Kind = Kind::Whole(0, 1_000_000_000);
/// Explained by `ask` and `auto_reason`, where agents start. The other tools only name them.
const EXPLAINED_ONCE: [&str; 5] = ["continue", "schema", "escalate", "verdict", "max_cost"];
/// What a review has no use for.
const NOT_FOR_REVIEW: [&str; 6] = [
    "check",
    "check_timeout",
    "verdict",
    "strict",
    "split",
    "enabled_tools",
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
        review(),
        forge_run(check_names),
        run_result(),
        ToolSpec::new("list_providers", Action::Providers, Effect::Reads)
            .about("List the providers, with each one's health and score."),
        ToolSpec::new("memory_stats", Action::MemoryStats, Effect::Reads)
            .about("Count the episodes in reflexion's memory."),
        think(),
        numbered_thought(),
    ]);
    tools.extend(session_tools());
    tools.extend(sop_tools(check_names));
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

fn files() -> Argument {
    Argument::new("files", Form::Texts).help("Project paths, folders or globs")
}

fn reasoning(algorithm: Algorithm) -> ToolSpec {
    ToolSpec::new(
        algorithm.tool_name(),
        Action::Reason(algorithm),
        Effect::Calls,
    )
}

fn strategy(algorithm: Algorithm, offer: Offer, check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(algorithm)
        .about(offer.advice)
        .with(text("problem").required())
        .with(text("context"))
        .with(files())
        .with(text("continue").help("A run_id to follow up; give changed files again"))
        .with(Argument::new("schema", Form::Json).help("JSON Schema, as a string"));
    // `ask` is the tool to start with, so its list is the shortest.
    let is_shown = |name: &str| {
        algorithm != Algorithm::Direct || !["fallback_providers", "enabled_tools"].contains(&name)
    };
    with_parameters(tool, algorithm, check_names, is_shown)
}

fn review() -> ToolSpec {
    let tool = reasoning(Algorithm::Review)
        .about("Have another model find the faults in the project's uncommitted and unmerged changes, each at its line.")
        .with(text("base").help("Branch or commit to compare with"))
        .with(text("diff").help("A unified diff to review instead"))
        .with(text("context"))
        .with(files())
        .with(text("sop").unadvertised())
        .with(Argument::new("lenses", Form::Lenses).unadvertised());
    let is_shown = |name: &str| ["provider", "model", "max_cost"].contains(&name);
    let mut tool = with_parameters(tool, Algorithm::Review, &[], is_shown);
    tool.arguments
        .retain(|argument| !NOT_FOR_REVIEW.contains(&argument.name));
    tool
}

fn forge_run(check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(Algorithm::ForgeRun)
        .about("Have another model do every step of a procedure, or the rest of a session.")
        .with(text("task"))
        .with(text("sop").help("A saved procedure's name"))
        .with(Argument::new("steps", Form::Steps))
        .with(text("session_id"))
        .with(text("context"))
        .with(files())
        .with(plain("mode", Kind::Choice(Mode::VARIANTS)).unadvertised())
        .with(text("role").unadvertised())
        .with(text("baseline_role").unadvertised())
        .with(Argument::new("lenses", Form::Lenses).unadvertised())
        .with(text("continue").unadvertised())
        .with(Argument::new("schema", Form::Json).unadvertised());
    let is_shown = |name: &str| ["provider", "model", "verdict", "max_cost"].contains(&name);
    with_parameters(tool, Algorithm::ForgeRun, check_names, is_shown)
}

/// Adds the task's own parameters, and those that all share. `is_shown` narrows which of the latter are listed.
fn with_parameters(
    mut tool: ToolSpec,
    algorithm: Algorithm,
    check_names: &[&str],
    is_shown: impl Fn(&str) -> bool,
) -> ToolSpec {
    let own = algorithm.params().iter().chain(algorithm.options());
    tool.arguments.extend(own.filter_map(Argument::of));
    let of_delegates = algorithm.all_params().skip(algorithm.params().len());
    tool.arguments.extend(
        of_delegates
            .filter_map(Argument::of)
            .map(Argument::unadvertised),
    );
    for argument in Options::PARAMS.iter().filter_map(Argument::of) {
        let is_shown = is_shown(argument.name);
        tool = tool.with(match argument.name {
            "check" => argument
                .help(&format!("One of: {}", check_names.join(", ")))
                .advertised_if(is_shown && !check_names.is_empty()),
            _ => argument.advertised_if(is_shown),
        });
    }
    if !matches!(algorithm, Algorithm::Direct | Algorithm::Auto) {
        for argument in &mut tool.arguments {
            if EXPLAINED_ONCE.contains(&argument.name) {
                argument.help.clear();
            }
        }
    }
    let streaming = stream::ARGUMENTS.map(|(name, kind)| plain(name, kind).unadvertised());
    tool.arguments.extend(streaming);
    tool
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
    let changeable = Options::named(&CHANGEABLE).filter_map(Argument::of);
    tool.arguments
        .extend(changeable.map(Argument::unadvertised));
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

fn numbered_thought() -> ToolSpec {
    let number = |name| plain(name, Kind::Whole(1, 1_000_000_000));
    let switch = |name| plain(name, Kind::Switch);
    ToolSpec::new(numbered_thoughts::TOOL, Action::NumberedThought, Effect::Adds)
        .about(
            "Work through a problem yourself, one numbered thought a call. A thought may revise an earlier one, \
            or branch off from it. No model is called; the thoughts are logged.",
        )
        .with(text("thought").required())
        .with(switch("nextThoughtNeeded").help("False once you have the answer").required())
        .with(number("thoughtNumber").required())
        .with(number("totalThoughts").help("Your estimate, which may change").required())
        .with(switch("isRevision"))
        .with(number("revisesThought"))
        .with(number("branchFromThought"))
        .with(text("branchId").help("The branch's name"))
        .with(switch("needsMoreThoughts").help("The estimate was too low"))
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
            .with(Argument::new("steps", Form::Steps).help("chain: the steps"))
            .with(text("sop").help("A saved procedure's name"))
            .with(text("baseline_role").help("deliberate: who drafts"))
            .with(Argument::new("lenses", Form::Lenses).help("deliberate: each rewrites the draft"))
            .with(text("context").unadvertised())
            .with(files().unadvertised()),
        forge("forge_step", Verb::Step, Effect::Adds)
            .about("Submit the open step of a session or a waiting run, and get the next.")
            .with(session())
            .with(
                text("output")
                    .help("Your work for the step; JSON goes in as a string")
                    .required(),
            )
            .with(
                plain("index", POSITION).help("The index you were given; makes a repeat harmless"),
            ),
        forge("forge_review", Verb::Review, Effect::Reads)
            .about("Read the record and the open step of a session or a waiting run.")
            .with(session())
            .with(text("field").help("A name from `omitted`"))
            .with(offset()),
        forge("forge_stop", Verb::Stop, Effect::Replaces)
            .about("End a session for good, and get its last output.")
            .with(session()),
        forge("forge_list", Verb::List, Effect::Reads)
            .about("List recent sessions and waiting runs.")
            .with(plain("status", Kind::Choice(LISTED_STATUSES)))
            .with(offset()),
    ]
}

fn sop_tools(check_names: &[&str]) -> [ToolSpec; 4] {
    let with_check = if check_names.is_empty() {
        ""
    } else {
        r#"One may be the string {"instruction": …, "check": NAME}"#
    };
    let name = || text("name").required();
    [
        forge("forge_sop_save", Verb::SopSave, Effect::Replaces)
            .about(
                "Save a procedure that worked, or update the one of that name. \
                Give steps or lenses.",
            )
            .with(name())
            .with(text("description").help("When to use it").required())
            .with(Argument::new("steps", Form::Steps).help(with_check))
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
