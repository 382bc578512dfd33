//! Each SOP as an MCP prompt, which editors offer as a slash command.

use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::json;

use crate::forge::Lens;
use crate::forge::sop::Sop;

pub(super) fn advertised(sop: Sop) -> Prompt {
    let description = if sop.description.is_empty() {
        "A saved procedure".into()
    } else {
        sop.description
    };
    let task = PromptArgument::new("task").with_description("What to work on");
    Prompt::new(sop.name, Some(description), Some(vec![task]))
}

pub(super) fn filled_in(sop: Sop, task: Option<&str>) -> GetPromptResult {
    let task = task
        .filter(|task| !task.trim().is_empty())
        .unwrap_or("<the task at hand>");
    let mut text = format!(
        "Follow the procedure `{}`. Call forge_start with {}, then do one step at a time and submit each through \
         forge_step.\n\nIts steps:",
        sop.name,
        json!({"task": task, "sop": sop.name}),
    );
    let steps = sop.steps.into_iter().map(|step| step.instruction);
    let lens_step = |lens: &Lens| format!("{}: {}", lens.role, lens.instruction);
    for (step, number) in steps.chain(sop.lenses.iter().map(lens_step)).zip(1..) {
        text += &format!("\n{number}. {step}");
    }
    GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
        .with_description(sop.description)
}
