//! Text in which `{{column}}` stands for a cell.

use std::str::FromStr;

use super::Row;
use super::choices::{self, Choices};
use crate::pattern::{Pattern, pattern};

/// Braces around anything else are text, as in an example of JSON.
static PLACEHOLDER: Pattern = pattern!(r#"\{\{ *([^{}"\s](?:[^{}"\n]*[^{}"\s])?) *\}\}"#);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Template(pub(crate) String);

impl FromStr for Template {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        if !PLACEHOLDER.is_match(written) {
            return Err(
                "it names no column, so every row would ask the same; write one as {{column}}",
            );
        }
        Ok(Self(written.into()))
    }
}

impl Template {
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        PLACEHOLDER
            .captures_iter(&self.0)
            .filter_map(|found| Some(found.get(1)?.as_str()))
    }

    /// None if all the cells that it names are empty. What a cell holds is never taken for a placeholder.
    pub(super) fn filled_from(&self, row: &Row) -> Option<String> {
        let mut has_text = false;
        let filled = PLACEHOLDER.replace_all(&self.0, |found: &regex::Captures<'_>| {
            let cell = row.filled(&found[1]);
            has_text |= cell.is_some();
            match Choices::of(row)
                .filter(|choices| choices.are_all_in(&found[1]) && choices.count() <= choices::MOST)
            {
                Some(choices) => choices.listed(),
                None => cell.map_or(String::new(), |cell| cell.text().into()),
            }
        });
        has_text.then(|| filled.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::input::table::Cell;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn cells_go_in_as_they_are_whatever_they_hold(
            [first, second] in prop::array::uniform2(r#"x(\{\{b\}\}|\{\{|\}\}|\$1|\$\{b\}|["\\思\n ]){0,6}x"#),
            between in r#" (\{"k": 1\}|\{\{"k"\}\}|\$0|[思:\n]){0,4} "#,
        ) {
            let cells = vec![("a".into(), Cell::of(&first)), ("b".into(), Cell::of(&second))];
            let template: Template = ["{{a}}", &between, "{{ b }}"].concat().parse().unwrap();
            prop_assert_eq!(template.columns().collect::<Vec<_>>(), ["a", "b"]);
            prop_assert_eq!(template.filled_from(&Row { number: 1, cells }), Some([first, between, second].concat()));
        }
    }
}
