//! The tools and their arguments.

use strum::VariantNames;

use super::tool_spec::{
    Action, Argument, Effect, Form, ToolSpec, Verb, files, plain, text, variables,
};
use super::{numbered_thoughts, tasks};
use crate::config::Kind;
use crate::engine::views::LISTED_STATUSES;
use crate::forge::Mode;
use crate::strategy::Parameters;
use crate::task::{Continuation, Options};

const POSITION: Kind = Kind::Whole(0, 1_000_000_000);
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
    let mut tools = tasks::all(check_names);
    tools.extend([
        run_result(!check_names.is_empty()),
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

fn offset() -> Argument {
    plain("offset", POSITION).help("A page's next_offset")
}

fn run_result(has_checks: bool) -> ToolSpec {
    let mut tool = ToolSpec::new("run_result", Action::RunResult, Effect::Calls)
        .about(
            "Wait for a running run, resume a stopped one, \
            or read a field that its result omitted.",
        )
        .with(text("run_id").help("From an earlier result").required())
        .with(text("field").help("A name from `omitted`, or events"))
        .with(offset())
        .with(plain("max_calls", Kind::Whole(1, 1_000_000)).help("A new budget when resuming"));
    let more = Continuation::PARAMS.iter().filter_map(Argument::of);
    (tool.arguments).extend(more.map(|argument| argument.advertised_if(has_checks)));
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
        .with(text("thought").help("Your thought").required())
        .with(text("topic").help("To find it by"))
}

fn numbered_thought() -> ToolSpec {
    let number = |name| plain(name, Kind::Whole(1, 1_000_000_000));
    let switch = |name| plain(name, Kind::Switch);
    ToolSpec::new(numbered_thoughts::TOOL, Action::NumberedThought, Effect::Adds)
        .about(
            "Work through a problem yourself, one numbered thought a call. A thought may revise an earlier one, \
            or branch off from it. No model is called; the thoughts are logged.",
        )
        .with(text("thought").help("Your thought").required())
        .with(switch("nextThoughtNeeded").help("False once you have the answer").required())
        .with(number("thoughtNumber").help("Counted from 1").required())
        .with(number("totalThoughts").help("Your estimate, which may change").required())
        .with(switch("isRevision").help("It corrects an earlier thought"))
        .with(number("revisesThought").help("The number of that thought"))
        .with(number("branchFromThought").help("The thought at which it branches off"))
        .with(text("branchId").help("The branch's name"))
        .with(switch("needsMoreThoughts").help("The estimate was too low"))
}

fn forge(name: &'static str, verb: Verb, effect: Effect) -> ToolSpec {
    ToolSpec::new(name, Action::Forge(verb), effect)
}

fn session_tools() -> [ToolSpec; 6] {
    let session = || text("session_id").help("From forge_start").required();
    [
        forge("forge_help", Verb::Help, Effect::Reads)
            .about("Learn when and how to use forge and SOPs. Read it once."),
        forge("forge_start", Verb::Start, Effect::Adds)
            .about(
                "Start a session that holds you to one step at a time, \
                so you cannot jump to the conclusion. You do the thinking.",
            )
            .with(text("task").help("What to work on").required())
            .with(
                plain("mode", Kind::Choice(Mode::VARIANTS))
                    .help("Left out, it follows from the other fields"),
            )
            .with(text("role").help("seq: who is thinking"))
            .with(Argument::new("steps", Form::Steps).help("chain: the steps"))
            .with(text("sop").help("A saved procedure's name"))
            .with(variables())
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
            .with(plain("status", Kind::Choice(LISTED_STATUSES)).help("Only these"))
            .with(offset()),
    ]
}

fn sop_tools(check_names: &[&str]) -> [ToolSpec; 4] {
    let with_check = if check_names.is_empty() {
        "In order; {{name}} is a variable"
    } else {
        r#"In order; {{name}} is a variable. One may be the string {"instruction": …, "check": NAME}"#
    };
    let name = || text("name").help("The procedure's").required();
    [
        forge("forge_sop_save", Verb::SopSave, Effect::Replaces)
            .about(
                "Save a procedure that worked, or update the one of that name. \
                Give steps or lenses.",
            )
            .with(name())
            .with(text("description").help("When to use it").required())
            .with(Argument::new("steps", Form::Steps).help(with_check))
            .with(text("notes").help("Rules shown with every step"))
            .with(Argument::new("lenses", Form::Lenses).help("Each rewrites a draft"))
            .with(Argument::new("defaults", Form::Json).unadvertised())
            .with(text("baseline_role").unadvertised())
            .with(text("category").help("To find it by"))
            .with(Argument::new("tags", Form::Texts).help("To find it by"))
            .with(text("project").help("Where it is used"))
            .with(text("source").help("Where it came from")),
        forge("forge_sop_list", Verb::SopList, Effect::Reads)
            .about("Find a saved procedure before you make up your own.")
            .with(text("category").help("Only this one"))
            .with(text("tag").help("Only with this one"))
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
