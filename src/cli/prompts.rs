//! Questions to the person at the terminal.

use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, Editor, FuzzySelect, Input, MultiSelect, Password, Select};

use super::signals;
use super::ui::compose;
use crate::{Error, Result, text};

fn answer_to<T, E: Into<std::io::Error>>(prompt: impl FnOnce() -> Result<T, E>) -> Result<T> {
    signals::undisturbed(prompt).map_err(failure)
}

pub(super) fn failure(error: impl Into<std::io::Error>) -> Error {
    let error = error.into();
    let _ = console::Term::stderr().show_cursor();
    match error.kind() {
        std::io::ErrorKind::Interrupted => Error::interrupted(),
        _ => Error::usage(
            format!("cannot ask at the terminal: {error}"),
            "give what is missing as flags",
        ),
    }
}

pub(super) fn line(prompt: &str) -> Result<String> {
    read_line(prompt, false)
}

pub(super) fn optional_line(prompt: &str) -> Result<String> {
    read_line(prompt, true)
}

fn read_line(prompt: &str, may_be_empty: bool) -> Result<String> {
    let theme = ColorfulTheme::default();
    let input = Input::<String>::with_theme(&theme)
        .with_prompt(prompt)
        .allow_empty(may_be_empty);
    Ok(answer_to(|| input.interact_text())?.trim().into())
}

/// It is not echoed, and may be empty.
pub(super) fn secret(prompt: &str) -> Result<String> {
    let theme = ColorfulTheme::default();
    let input = Password::with_theme(&theme)
        .with_prompt(prompt)
        .allow_empty_password(true);
    Ok(answer_to(|| input.interact())?.trim().into())
}

/// Typed or pasted, and ended by an empty line.
pub(super) fn long_text() -> Result<String> {
    answer_to(compose::read)
}

/// One or more lines, ended by an empty one.
pub(super) fn several(what: &str) -> Result<Vec<String>> {
    let mut lines = vec![line(&format!("{what} 1"))?];
    loop {
        let next = optional_line(&format!("{what} {} (empty to finish)", lines.len() + 1))?;
        if next.is_empty() {
            return Ok(lines);
        }
        lines.push(next);
    }
}

pub(super) fn choose<T: Copy>(prompt: &str, options: &[(T, &str)]) -> Result<T> {
    let theme = ColorfulTheme::default();
    let menu = Select::with_theme(&theme)
        .with_prompt(prompt)
        .items(options.iter().map(|(_, label)| label))
        .default(0);
    Ok(options[answer_to(|| menu.interact())?].0)
}

/// A menu draws itself wrongly if a label takes two rows.
fn fitted(label: &str) -> String {
    let room = usize::from(console::Term::stderr().size().1)
        .saturating_sub(4)
        .max(16);
    console::truncate_str(&text::printable(label), room, "…").into_owned()
}

/// The indexes of the labels that the person ticks.
pub(super) fn tick(prompt: &str, labels: &[&str]) -> Result<Vec<usize>> {
    let theme = ColorfulTheme::default();
    let menu = MultiSelect::with_theme(&theme)
        .with_prompt(prompt)
        .items(labels.iter().map(|label| fitted(label)))
        .report(false);
    let ticked = signals::with_ctrl_c_put_off(|| answer_to(|| menu.interact_opt()))?;
    ticked.ok_or_else(Error::interrupted)
}

/// The index of the label chosen from a list that narrows as the person types.
pub(super) fn search(prompt: &str, labels: &[String]) -> Result<usize> {
    let labels = (labels.iter()).map(|label| fitted(&text::one_line(label, 200)));
    let theme = ColorfulTheme::default();
    let menu = FuzzySelect::with_theme(&theme)
        .with_prompt(prompt)
        .items(labels)
        .default(0)
        .max_length(12);
    signals::with_ctrl_c_put_off(|| answer_to(|| menu.interact()))
}

pub(super) fn confirm(prompt: &str) -> Result<bool> {
    let theme = ColorfulTheme::default();
    let question = Confirm::with_theme(&theme)
        .with_prompt(prompt)
        .default(false);
    answer_to(|| question.interact())
}

/// None when the editor failed or was aborted.
pub(super) fn edit(text: &str, ending: &str) -> Result<Option<String>> {
    let edited = Editor::default()
        .extension(ending)
        .require_save(false)
        .edit(text);
    edited.map_err(|error| {
        Error::setup(
            format!("cannot run the editor: {error}"),
            "set EDITOR to one that exists",
        )
    })
}
