//! Writing a step in the user's editor.

use crate::Result;
use crate::cli::prompts;
use crate::cli::ui::Ui;
use crate::forge::Step;

const OPENING: &str = "<!-- This step, as ";
const CLOSING: &str = "This note is not submitted. Leave the text as it is to go back. -->";

/// None if the text is left as it was.
pub(super) fn edit(step: &Step, text: &str, ui: Ui) -> Result<Option<String>> {
    let note = format!("{OPENING}{}:\n{}\n{CLOSING}", step.role, step.instruction);
    let edited = prompts::edit(&format!("{note}\n\n{text}"), ".md")?;
    let changed = edited
        .map(|edited| without_note(edited.trim_start_matches('\u{feff}')))
        .filter(|edited| edited.trim() != text.trim());
    if changed.is_none() {
        ui.note("nothing was changed, so nothing is submitted");
    }
    Ok(changed)
}

fn without_note(edited: &str) -> String {
    if let Some((before, rest)) = edited.split_once(OPENING)
        && let Some((_, after)) = rest.split_once(CLOSING)
    {
        let text = format!("{before}{}", after.trim_start_matches(['\r', '\n']));
        return text.trim_end().into();
    }
    edited.into()
}
