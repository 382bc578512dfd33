//! Each SOP as an MCP prompt, which editors offer as a slash command.

use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value, json};

use crate::Result;
use crate::forge::sop::Sop;
use crate::forge::{Lens, Variables};

pub(super) fn advertised(sop: Sop) -> Prompt {
    let needed = sop.missing_variables(&Variables::new());
    let argument = |name: String| {
        let description = format!("Fills {{{{{name}}}}}");
        let is_needed = needed.contains(&name);
        PromptArgument::new(name)
            .with_description(description)
            .with_required(is_needed)
    };
    let variables = sop.variables().into_iter().filter(|name| name != "task");
    let task = PromptArgument::new("task").with_description("What to work on");
    let arguments = [task].into_iter().chain(variables.map(argument)).collect();
    let description = if sop.description.is_empty() {
        "A saved procedure".into()
    } else {
        sop.description
    };
    Prompt::new(sop.name, Some(description), Some(arguments))
}

/// Editors send an empty text for what the user has left out.
pub(super) fn filled_in(mut sop: Sop, given: &Map<String, Value>) -> Result<GetPromptResult> {
    let argument = |name: &str| {
        given
            .get(name)?
            .as_str()
            .filter(|text| !text.trim().is_empty())
    };
    let with_value = |name: String| argument(&name).map(|value| (name, value.to_owned()));
    let variables = Variables::from_iter(sop.variables().into_iter().filter_map(with_value));
    let mut call =
        json!({"task": argument("task").unwrap_or("<the task at hand>"), "sop": sop.name});
    if !variables.is_empty() {
        call["vars"] = json!(variables).to_string().into();
    }
    sop.fill(&variables)?;
    sop.hide_secrets();
    let mut text = format!(
        "Follow the procedure `{}`. Call forge_start with {call}, then do one step at a time and submit each through \
         forge_step.\n\nIts steps:",
        sop.name,
    );
    let steps = sop.steps.into_iter().map(|step| step.instruction);
    let lens_step = |lens: &Lens| format!("{}: {}", lens.role, lens.instruction);
    for (step, number) in steps.chain(sop.lenses.iter().map(lens_step)).zip(1..) {
        text += &format!("\n{number}. {step}");
    }
    let message = PromptMessage::new_text(Role::User, text);
    Ok(GetPromptResult::new(vec![message]).with_description(sop.description))
}
