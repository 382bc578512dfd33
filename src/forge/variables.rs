//! An SOP's `{{variables}}`. A value is written into instructions, and never into a command.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::sop::Sop;
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result, secrets, text};

/// Values by their names.
pub(crate) type Variables = BTreeMap<String, String>;

const MAX_VALUE_BYTES: usize = 16 << 10;
const PREFIX: &str = "REASONING_VAR_";

/// After a dollar sign it is a CI system's, and so is text.
static PLACEHOLDER: Pattern = pattern!(r"(\$?)\{\{ *([\p{Alphabetic}_][\w-]*) *\}\}");
static REFERENCE: Pattern = pattern!(r"REASONING_VAR_(\w+)");

/// The name under which a check gets it. Two names that share this are one variable.
pub(super) fn exported_name(name: &str) -> String {
    format!("{PREFIX}{}", name.to_uppercase().replace('-', "_"))
}

fn placeholders_in(text: &str) -> Vec<&str> {
    if !text.contains("{{") {
        return Vec::new();
    }
    let all = PLACEHOLDER
        .captures_iter(text)
        .map(|found| found.extract().1);
    all.filter_map(|[dollar, name]| dollar.is_empty().then_some(name))
        .collect()
}

/// Values by their exported names. Of two, the later counts.
struct Values<'a>(BTreeMap<String, &'a String>);

impl<'a> Values<'a> {
    fn of(all: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        Self(
            all.into_iter()
                .map(|(name, value)| (exported_name(name), value))
                .collect(),
        )
    }

    fn get(&self, name: &str) -> Option<&'a String> {
        self.0.get(&exported_name(name)).copied()
    }

    fn leaves_as_written(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| exported_name(value) == exported_name(&itself(name)))
    }
}

/// The value that leaves a placeholder as it is written.
fn itself(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// With every secret hidden, even a plain word: here its name tells what it is.
pub(super) fn shown(variables: &Variables) -> Variables {
    let shown =
        |(name, value): (&String, &String)| (name.clone(), secrets::scrub_variable(name, value));
    variables.iter().map(shown).collect()
}

/// What a value holds is never taken for a placeholder.
fn filled(text: &str, values: &Values<'_>) -> String {
    let replacement = |found: &regex::Captures<'_>| {
        let (whole, [dollar, name]) = found.extract();
        let value = values
            .get(name)
            .filter(|_| dollar.is_empty() && !values.leaves_as_written(name));
        value.map_or(whole.to_owned(), String::clone)
    };
    PLACEHOLDER.replace_all(text, replacement).into()
}

impl Sop {
    fn texts(&self) -> impl Iterator<Item = &String> {
        let steps = self.steps.iter().map(|step| &step.instruction);
        steps
            .chain(self.lenses.iter().map(|lens| &lens.instruction))
            .chain([&self.notes])
    }

    /// In the order in which they are first used.
    pub(crate) fn variables(&self) -> Vec<String> {
        let written =
            (self.texts().map(String::as_str).chain(self.checks())).flat_map(placeholders_in);
        let referring = self.checks().filter(|check| check.contains(PREFIX));
        let of_checks = referring.flat_map(|check| REFERENCE.captures_iter(check));
        (written.map(String::from))
            .chain(self.defaults.keys().cloned())
            .chain(of_checks.map(|found| found[1].to_lowercase()))
            .unique_by(|name| exported_name(name))
            .collect()
    }

    pub(crate) fn missing_variables(&self, given: &Variables) -> Vec<String> {
        // An empty value is what a shell makes of a variable that is not set.
        let given = given.iter().filter(|(_, value)| !value.is_empty());
        let values = Values::of(self.defaults.iter().chain(given));
        let mut names = self.variables();
        names.retain(|name| values.get(name).is_none());
        names
    }

    /// For text whose author knew no variables, and may have meant a template of some other kind.
    pub(super) fn make_variables_optional(&mut self) {
        for name in self.missing_variables(&Variables::new()) {
            self.defaults.insert(name.clone(), itself(&name));
        }
    }

    /// Writes the values in, and gives them all.
    pub(crate) fn fill(&mut self, given: &Variables) -> Result<Variables> {
        self.ensure_fits(given)?;
        let all = Values::of(self.defaults.iter().chain(given));
        let with_value = |name: String| all.get(&name).map(|value| (name, value.clone()));
        let values = Variables::from_iter(self.variables().into_iter().filter_map(with_value));
        if values.is_empty() {
            return Ok(values);
        }
        let longest = values.values().map(String::len).max().unwrap_or_default();
        let places: usize = self.texts().map(|text| placeholders_in(text).len()).sum();
        text::check_size("the plan with its variables", places * longest)?;
        let shown = shown(&values);
        let by_name = Values::of(&shown);
        let steps = self.steps.iter_mut().map(|step| &mut step.instruction);
        let lenses = self.lenses.iter_mut().map(|lens| &mut lens.instruction);
        for text in steps.chain(lenses).chain([&mut self.notes]) {
            *text = filled(text, &by_name);
        }
        Ok(values)
    }

    pub(super) fn ensure_none_is_in_a_command(&self, given: &Variables) -> Result<()> {
        let values = Values::of(self.defaults.iter().chain(given));
        let is_ours = |name: &&str| !values.leaves_as_written(name);
        if let Some(name) = self.checks().flat_map(placeholders_in).find(is_ours) {
            return Err(Error::usage(
                format!(
                    "a check holds {}, but a value is never written into a command: write \"${}\"",
                    itself(name),
                    exported_name(name)
                ),
                "correct the SOP",
            ));
        }
        Ok(())
    }

    fn ensure_fits(&self, given: &Variables) -> Result<()> {
        self.ensure_none_is_in_a_command(given)?;
        let known = self.variables();
        let exported = BTreeSet::from_iter(known.iter().map(|name| exported_name(name)));
        let is_known = |name: &str| exported.contains(&exported_name(name));
        if let Some(name) = given.keys().find(|name| !is_known(name)) {
            let hint = match known.is_empty() {
                true => "it has none, so leave that out".into(),
                false => format!("it has {}", text::some_of(&known, 20)),
            };
            return Err(Error::usage(
                format!(
                    "the SOP {} has no variable `{}`",
                    self.name,
                    text::clip(name, 60)
                ),
                hint,
            ));
        }
        for (name, value) in given.iter().chain(&self.defaults) {
            text::check_size_within(
                &format!("the value of `{name}`"),
                value.len(),
                MAX_VALUE_BYTES,
            )?;
            if value.contains('\0') || name.contains(['=', '\0']) {
                return Err(Error::usage(
                    format!("{name:?} and its value cannot be a variable"),
                    "leave out NULs, and `=` in a name",
                ));
            }
        }
        match &self.missing_variables(given)[..] {
            [] => Ok(()),
            missing => Err(Error::usage(
                format!(
                    "the SOP {} needs a value for {}",
                    self.name,
                    text::some_of(missing, 20)
                ),
                "give each with --var NAME=VALUE, or under `defaults` in its file",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn values_go_in_as_they_are_and_other_braces_stay(
            [first, second] in prop::array::uniform2(r#"x(\{\{b\}\}|\{\{|\}\}|\$1|\$\{b\}|["\\思\n ]){0,6}x"#),
            between in r#" (\$\{\{ a \}\}|\{\{ \.Values \}\}|\{\{"k"\}\}|\$0|[思:\n]){0,4} "#,
        ) {
            let mut sop = Sop { notes: ["{{a}}", &between, "{{ B }}"].concat(), ..Sop::default() };
            prop_assert_eq!(sop.variables(), ["a", "B"]);
            sop.fill(&[("a".into(), first.clone()), ("b".into(), second.clone())].into()).unwrap();
            prop_assert_eq!(sop.notes, [first, between, second].concat());
        }

        #[test]
        fn optional_variables_leave_any_text_as_it_is(notes in r"(\{\{|\}\}|[aAß思$ _-]){0,20}") {
            let mut sop = Sop { notes: notes.clone(), ..Sop::default() };
            sop.make_variables_optional();
            sop.fill(&Variables::new()).unwrap();
            prop_assert_eq!(sop.notes, notes);
        }
    }
}
