//! A Markdown checklist as an SOP.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Map, Value, json};

use crate::config::Syntax;
use crate::pattern::{Pattern, pattern};
use crate::text;

static MARKER: Pattern = pattern!(r"^\s*(?:[-*+]|\d+[.)])\s*(?:\[[ xX]\])?");
/// Only a line that holds nothing else, so that "Check: that `main` is green" stays prose.
static CHECK: Pattern = pattern!(
    r"(?i)^\s*(?:(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?)?\**check\**:\**\s*(?:`([^`]+)`|``(.+)``)\s*$"
);

struct Item {
    range: Range<usize>,
    depth: usize,
    is_numbered: bool,
    has_box: bool,
}

#[derive(Default)]
struct Document {
    items: Vec<Item>,
    title: Option<String>,
    first_paragraph: Option<String>,
    code_blocks: Vec<Range<usize>>,
}

/// The keys of an SOP's file, from the front matter and the lists.
pub(super) fn read(source: &str) -> Result<Value, String> {
    // Text that was copied from a web page may have no-break spaces, after which a dash begins no item.
    let source = &text::with_line_feeds(source).replace('\u{a0}', " ");
    let (mut keys, body) = match front_matter(source) {
        Some(matter) => (
            Syntax::Yaml
                .parse::<Option<Map<String, Value>>>(&source[matter.clone()])?
                .unwrap_or_default(),
            &source[matter.end + "---".len()..],
        ),
        None => (Map::new(), source.as_str()),
    };
    let document = Document::of(body);
    let steps: Vec<Value> = document
        .steps()
        .map(|item| document.step(body, item))
        .collect::<Result<_, _>>()?;
    if steps.is_empty() {
        return Err("it has no list; write each step as `- [ ] the step`".into());
    }
    let checked_steps = steps.iter().filter(|step| step.is_object()).count();
    if document.checks_in(body, &(0..body.len())).len() > checked_steps {
        return Err("a check belongs to no step; indent it under one".into());
    }
    keys.insert("steps".into(), steps.into());
    let description = document
        .first_paragraph
        .or(document.title)
        .unwrap_or_default();
    keys.entry("description").or_insert(description.into());
    Ok(keys.into())
}

pub(super) fn has_list(source: &str) -> bool {
    !Document::of(source).items.is_empty()
}

/// Warnings about the lines that may have been meant as checks, and are none.
pub(super) fn doubtful_checks(source: &str) -> Vec<String> {
    let is_doubtful = |line: &&str| {
        let plain = line.replace('*', "").to_lowercase();
        plain
            .split([' ', '\t', '('])
            .any(|word| word.starts_with("check:"))
            && !CHECK.is_match(line)
    };
    let warning = |line: &str| {
        format!(
            "{:?} is only text; a check is a line of its own, such as: check: `make test`",
            text::clip(line.trim(), 60)
        )
    };
    source.lines().filter(is_doubtful).map(warning).collect()
}

/// What lies between two lines of dashes at the very start.
pub(super) fn front_matter(source: &str) -> Option<Range<usize>> {
    let mut lines = source.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let length: usize = lines
        .take_while(|line| line.trim_end() != "---")
        .map(str::len)
        .sum();
    (start + length < source.len()).then_some(start..start + length)
}

impl Document {
    fn of(body: &str) -> Self {
        let mut document = Self::default();
        let mut open_lists = Vec::new();
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TASKLISTS).into_offset_iter() {
            let words =
                || text::one_line(body[range.clone()].trim_matches(['#', '=', ' ', '\n']), 500);
            match event {
                Event::Start(Tag::List(first_number)) => open_lists.push(first_number.is_some()),
                Event::End(TagEnd::List(_)) => drop(open_lists.pop()),
                Event::Start(Tag::Item) => document.items.push(Item {
                    range,
                    depth: open_lists.len(),
                    is_numbered: open_lists.last() == Some(&true),
                    has_box: false,
                }),
                Event::TaskListMarker(_) => {
                    if let Some(item) = document.items.last_mut() {
                        item.has_box = true;
                    }
                }
                Event::Start(Tag::CodeBlock(_)) => document.code_blocks.push(range),
                Event::Start(Tag::Heading { .. }) if document.title.is_none() => {
                    document.title = Some(words())
                }
                Event::Start(Tag::Paragraph)
                    if document.items.is_empty() && document.first_paragraph.is_none() =>
                {
                    document.first_paragraph = Some(words());
                }
                _ => {}
            }
        }
        document
    }

    /// Items with a box or a number are steps, and hold whatever is nested in them. Plain bullets beside them are
    /// remarks.
    fn steps(&self) -> impl Iterator<Item = &Item> {
        let is_marked = |item: &Item| item.has_box || (item.is_numbered && item.depth == 1);
        let has_marked = self.items.iter().any(is_marked);
        let mut taken_up_to = 0;
        self.items.iter().filter(move |item| {
            let is_step = item.range.start >= taken_up_to && (is_marked(item) || !has_marked);
            if is_step {
                taken_up_to = item.range.end;
            }
            is_step
        })
    }

    /// The lines of `range` that are no part of a code block and name a check, each with its command.
    fn checks_in<'a>(&self, body: &'a str, range: &Range<usize>) -> Vec<(usize, &'a str)> {
        let mut checks = Vec::new();
        let mut at = range.start;
        for (number, line) in body[range.clone()].split_inclusive('\n').enumerate() {
            at += line.len();
            let later = self.code_blocks.partition_point(|block| block.end < at - 1);
            let is_code = self
                .code_blocks
                .get(later)
                .is_some_and(|block| block.start < at);
            if !is_code && let Some(found) = CHECK.captures(line) {
                let (_, [command]) = found.extract();
                checks.push((number, command.trim()));
            }
        }
        checks
    }

    fn step(&self, body: &str, item: &Item) -> Result<Value, String> {
        let mut lines: Vec<&str> = body[item.range.clone()].lines().collect();
        let first = MARKER
            .replace(lines.first().unwrap_or(&""), "")
            .into_owned();
        let mut checks = self.checks_in(body, &item.range);
        let check = checks.pop();
        if !checks.is_empty() {
            return Err(format!(
                "the step {:?} has several checks; join them with &&",
                text::clip(first.trim(), 60)
            ));
        }
        // An item that is nothing but a check is its own instruction.
        if let Some((number @ 1.., _)) = check {
            lines.remove(number);
        }
        let rest = lines.get(1..).unwrap_or_default().join("\n");
        let instruction = format!("{first}\n{}", textwrap::dedent(&rest));
        Ok(match check {
            Some((_, command)) => json!({"instruction": instruction.trim(), "check": command}),
            None => instruction.trim().into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lists_are_read_as_teams_write_them() {
        for (source, steps) in [
            ("- One\n-\u{a0}Two\n", json!(["One", "Two"])),
            ("- One\r\n- Two\r\n", json!(["One", "Two"])),
            (
                "Owners:\n\n* ops\n\n## Steps\n\n1. One\n   - a detail\n2) Two\n",
                json!(["One\n- a detail", "Two"]),
            ),
            (
                "- Before\n  - [x] One\n- After\n  - [ ] Two\n    and more\n",
                json!(["One", "Two\nand more"]),
            ),
            (
                "<!--\n- [ ] hidden\n-->\n- [ ] One\n\n```\n- [ ] code\n```\n",
                json!(["One"]),
            ),
            (
                "- [ ] Test\n  - **Check:** `make test`\n- [ ] Look\n  Check: that `main` is green\n",
                json!([{"instruction": "Test", "check": "make test"}, "Look\nCheck: that `main` is green"]),
            ),
            (
                "- [ ] Test\n  - [ ] check: `make`\n- [ ] check: `lint`\n",
                json!([{"instruction": "Test", "check": "make"}, {"instruction": "check: `lint`", "check": "lint"}]),
            ),
            (
                "1. Write\n   ```\n   check: `rm x`\n   ```\n",
                json!(["Write\n```\ncheck: `rm x`\n```"]),
            ),
        ] {
            assert_eq!(read(source).unwrap()["steps"], steps, "{source}");
        }
    }

    #[test]
    fn a_check_that_belongs_to_no_step_is_never_dropped() {
        for source in [
            "- [ ] Test\n\ncheck: `make`\n",
            "- [ ] Test\n  check: `a`\n  check: `b`\n",
            "1. One\n- check: `make`\n",
        ] {
            assert!(read(source).unwrap_err().contains("check"), "{source}");
        }
    }

    #[test]
    fn what_only_looks_like_a_check_gets_a_warning() {
        for (source, warnings) in [
            ("- Test\n  - check: cargo test\n", 1),
            ("- Test (check: `cargo test`)\n", 1),
            ("- Check the logs\n  - check: `make`\n", 0),
        ] {
            assert_eq!(doubtful_checks(source).len(), warnings, "{source}");
        }
    }

    #[test]
    fn the_description_is_the_front_matters_or_the_first_words() {
        for (source, description) in [
            ("---\ndescription: Own\n---\n# Title\n- One", "Own"),
            ("# Title\n\nWhen we\nship.\n\n- One", "When we ship."),
            ("# Title\n- One", "Title"),
        ] {
            assert_eq!(read(source).unwrap()["description"], description);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn any_page_gives_steps_or_an_error(source in r"(---|- |1\. |\[ \] |check: `x`|```|> |#|\n|\r|\t|  |é|a){0,30}") {
            if let Ok(keys) = read(&source) {
                prop_assert!(keys["steps"].as_array().is_some_and(|steps| !steps.is_empty()));
            }
        }
    }
}
