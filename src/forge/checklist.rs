//! A Markdown checklist as an SOP.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::page::{Lines, MARKER, Page, Part, Shape, Step, without_marks};
use crate::config::Syntax;
use crate::pattern::{Pattern, pattern};
use crate::text;

const WAY_OUT: &str = "pick its steps with `rtk sop save NAME -f FILE`, or make them the page's only numbered list, under `## Steps`";

/// Only a line that holds nothing else, so that "Check: that `main` is green" stays prose.
static CHECK: Pattern = pattern!(
    r"(?i)^\s*(?:(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?)?\**check\**:\**\s*(?:`([^`]+)`|``(.+)``)\s*$"
);

/// A page whose steps cannot be told without its user.
pub(crate) struct Doubt {
    pub(crate) cause: String,
    pub(crate) outline: Vec<Part>,
}

/// The front matter, the page after it, and the number of lines before that.
fn split(source: &str) -> (&str, &str, usize) {
    let Some(matter) = front_matter(source) else {
        return ("", source, 0);
    };
    let (above, body) = source.split_at(matter.end + "---".len());
    (&source[matter], body, above.matches('\n').count())
}

pub(super) fn doubt_about(source: &str) -> Option<Doubt> {
    let source = plain(source);
    let (_, body, above) = split(&source);
    let page = Page::of(body);
    let (cause, outline) = (page.steps().err()?, page.outline(above));
    (!outline.is_empty()).then_some(Doubt { cause, outline })
}

/// The keys of an SOP's file, from the front matter and the lists, and warnings. What is in no step
/// is a note. If there are `picks`, the steps begin there.
pub(super) fn read(source: &str, picks: &[Lines]) -> Result<(Value, Vec<String>), String> {
    let source = &plain(source);
    let (matter, body, above) = split(source);
    let mut keys = keys_in(matter)?;
    keys.retain(|_, value| !value.is_null());
    if keys.contains_key("steps") {
        return Err("`steps` cannot be in the front matter; list them in the page".into());
    }
    let page = Page::of(body);
    let found = match picks {
        [] => page.steps().map_err(|cause| format!("{cause}; {WAY_OUT}")),
        _ => page.steps_at(picks, above),
    }?;
    let steps: Vec<Value> = found
        .iter()
        .map(|step| step_of(&page, body, step))
        .collect::<Result<_, _>>()?;
    let checked_steps = steps.iter().filter(|step| step.is_object()).count();
    if checks_in(&page, body, &(0..body.len())).len() > checked_steps {
        return Err("a check belongs to no step; indent it under one, or write its command without `check:`".into());
    }
    keys.insert("steps".into(), steps.into());
    let description = keys
        .entry("description")
        .or_insert(page.description(&found).into());
    let pages_notes = page.notes(&found, description.as_str().unwrap_or_default());
    let own_notes = keys.get("notes").map(|notes| {
        notes
            .as_str()
            .ok_or("`notes` in the front matter must be one text")
    });
    let notes = format!(
        "{}\n\n{pages_notes}",
        own_notes.transpose()?.unwrap_or_default(),
    );
    keys.insert("notes".into(), notes.trim().into());
    let mut warnings = doubtful_checks(source);
    warnings.extend(page.loose_paragraphs(&found).iter().map(|loose| {
        format!(
            "{loose} is part of the step above it; if it leads into the next, end it with a colon"
        )
    }));
    Ok((keys.into(), warnings))
}

/// Front matter is often written by hand, with a value such as `When: always` that YAML wants in quotes.
fn keys_in(matter: &str) -> Result<Map<String, Value>, String> {
    let parse = |yaml: &str| Syntax::Yaml.parse::<Option<Map<String, Value>>>(yaml);
    let quoted = |line: &str| match line.split_once(": ") {
        Some((key, value)) if !key.starts_with([' ', '#', '-']) && parse(line).is_err() => {
            format!("{key}: {}\n", json!(value.trim()))
        }
        _ => format!("{line}\n"),
    };
    let loosely = |fault| parse(&String::from_iter(matter.lines().map(quoted))).or(Err(fault));
    let keys = parse(matter).or_else(loosely);
    Ok(keys
        .map_err(|fault| format!("in the front matter, {fault}"))?
        .unwrap_or_default())
}

pub(super) fn may_hold_steps(source: &str) -> bool {
    Page::of(&plain(source)).may_hold_steps()
}

/// Text that was copied from a web page may have no-break spaces, after which a dash begins no item. Text from a
/// terminal may have colours.
fn plain(source: &str) -> String {
    text::with_line_feeds(&console::strip_ansi_codes(source)).replace(['\u{a0}', '\u{202f}'], " ")
}

/// Warnings about the lines that may have been meant as checks, and are none.
fn doubtful_checks(source: &str) -> Vec<String> {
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

/// The lines of `range` that are no part of a code block and name a check, each with its command.
fn checks_in<'a>(page: &Page<'_>, body: &'a str, range: &Range<usize>) -> Vec<(usize, &'a str)> {
    let mut checks = Vec::new();
    let mut at = range.start;
    for (number, line) in body[range.clone()].split_inclusive('\n').enumerate() {
        at += line.len();
        let later = page.code_blocks.partition_point(|block| block.end < at - 1);
        let is_code = page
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

fn step_of(page: &Page<'_>, body: &str, step: &Step) -> Result<Value, String> {
    let mut lines: Vec<&str> = body[step.range.clone()].lines().collect();
    let first = lines.first().copied().unwrap_or_default();
    let first = match step.shape {
        Shape::Section(_) => without_marks(first).into(),
        Shape::Item { .. } => MARKER.replace(first, ""),
        Shape::Row | Shape::Paragraph => first.into(),
    };
    let labels = step.labels.iter().map(String::as_str);
    let first = itertools::join(labels.chain([first.trim_start()]), ": ");
    let mut checks = checks_in(page, body, &step.range);
    let check = checks.pop();
    if !checks.is_empty() {
        return Err(format!(
            "the step {:?} has several checks; join them with &&",
            text::clip(first.trim(), 60)
        ));
    }
    if (page.remedies_in(step)).any(|remedy| !checks_in(page, body, remedy).is_empty()) {
        return Err(format!(
            "the step {:?} has a check in its part for when it fails; move it above that, or write its command without `check:`",
            text::clip(first.trim(), 60)
        ));
    }
    // An item that is nothing but a check is its own instruction.
    if let Some((number @ 1.., _)) = check {
        lines.remove(number);
    }
    let rest = lines.get(1..).unwrap_or_default().join("\n");
    let own = format!("{first}\n{}", textwrap::dedent(&rest));
    let instruction = format!("{}\n\n{}", own.trim_end(), page.text(&step.tail).trim());
    Ok(match check {
        Some((_, command)) => json!({"instruction": instruction.trim(), "check": command}),
        None => instruction.trim().into(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lists_are_read_as_teams_write_them() {
        for (source, steps) in [
            ("- One\n-\u{a0}Two\n", json!(["One", "Two"])),
            (
                "## Step 1: One\n\nSlowly.\n\ncheck: `make`\n\n## Step 2: Two\n\n## Never\n\n- Three\n",
                json!([{"instruction": "Step 1: One\n\nSlowly.", "check": "make"}, "Step 2: Two"]),
            ),
            ("\x1b[32m- [ ] One\x1b[0m\n- [ ] Two", json!(["One", "Two"])),
            (
                "## Steps\n1. Warn\n### On db2 ##\n2. Stop\n3. Mend\n\n**On C#:**\n\n4. Stop\n",
                json!([
                    "Warn",
                    "On db2: Stop",
                    "On db2: Mend",
                    "On db2: On C#: Stop"
                ]),
            ),
            (
                "## 1. In C#\n## 2. In F# ##",
                json!(["1. In C#", "2. In F#"]),
            ),
            (
                "- On db2\n  - [ ] Stop\n- [ ] Tell",
                json!(["On db2: Stop", "Tell"]),
            ),
            (
                "## Steps\nIn `a/**`:\n\n1. Stop\n\nEither way:\n\n2. Tell\n### Back up\nNow.\n### Last\n3. Drop",
                json!([
                    "In `a/**`: Stop",
                    "Either way: Tell\n\n### Back up\nNow.",
                    "Last: Drop"
                ]),
            ),
            (
                "## Steps\n1. Stop\n\nIf not, see:\n\n- the log\n\n2. Mend",
                json!(["Stop\n\nIf not, see:\n\n- the log", "Mend"]),
            ),
            (
                "## Steps\n1. Stop\n\n**Warning: no way back**\n\n2. Drop",
                json!(["Stop", "Warning: no way back: Drop"]),
            ),
            (
                "## Steps\n**A**\n\n1. Load\n\n**Reference replica**\n\n2. Drop",
                json!(["A: Load", "Reference replica: Drop"]),
            ),
            (
                "- Mend\n\n  On db1:\n  - [ ] Stop\n\n  On db2:\n  - [ ] Drop\n- [ ] Tell",
                json!(["Mend: On db1: Stop", "Mend: On db2: Drop", "Tell"]),
            ),
            (
                "## Steps\n### A\n#### Step 1\n### B\nLog in.\n#### Step 2",
                json!(["A: Step 1", "B: Step 2"]),
            ),
            (
                "- On db2,\n  at night\n  ```\n  ssh\n  ```\n  - [ ] Stop\n- [ ] Tell",
                json!(["On db2, at night: Stop", "Tell"]),
            ),
            (
                "- [ ] Tell\n- On db2\n\t- [ ] Stop\n\t- [ ] Go\n",
                json!(["Tell", "On db2: Stop", "On db2: Go"]),
            ),
            (
                "- At night\n  - [ ] Stop\n\n  Then on db2:\n  - [ ] Drop\n- [ ] Tell",
                json!(["At night: Stop", "At night: Then on db2: Drop", "Tell"]),
            ),
            ("- One\r\n- Two\r\n", json!(["One", "Two"])),
            (
                "Owners:\n\n* ops\n\n## Steps\n\n1. One\n   - a detail\n2) Two\n",
                json!(["One\n- a detail", "Two"]),
            ),
            (
                "- Before\n  - [x] One\n- After\n  - [ ] Two\n    and more\n",
                json!(["Before: One", "After: Two\nand more"]),
            ),
            (
                "<!--\n- [ ] hidden\n-->\n- [ ] One\n\n```\n- [ ] code\n```\n",
                json!(["One\n\n```\n- [ ] code\n```"]),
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
            assert_eq!(read(source, &[]).unwrap().0["steps"], steps, "{source}");
        }
    }

    #[test]
    fn text_is_in_a_step_or_in_the_notes() {
        let steps = "## Steps\n1. One\n2. Two\n\nWarning: wait.\n\n<!-- old -->\n3. Three\n";
        let page = format!(
            "# Deploy\nNever on a Friday.\n## Prerequisites\n- VPN\n{steps}\nRelax.\n## If it fails\n1. Roll back\n"
        );
        let (keys, _) = read(&page, &[]).unwrap();
        assert_eq!(
            keys["steps"],
            json!(["One", "Two\n\nWarning: wait.", "Three"])
        );
        assert_eq!(
            keys["notes"],
            "# Deploy\nNever on a Friday.\n## Prerequisites\n- VPN\n\nRelax.\n## If it fails\n1. Roll back"
        );
        assert_eq!(
            read(&page, &["16".parse().unwrap()]).unwrap().0["steps"],
            json!(["Roll back"])
        );
    }

    #[test]
    fn whoever_picks_the_steps_is_told_where_a_paragraph_has_gone() {
        let (keys, warnings) = read(
            "1. Stop\n\nWait.\n\n2. Drop\n\nRest.\n\n3. Go",
            &["1-9".parse().unwrap()],
        )
        .unwrap();
        assert_eq!(
            keys["steps"],
            json!(["Stop\n\nWait.", "Drop\n\nRest.", "Go"])
        );
        assert!(warnings[1].starts_with("\"Rest.\""));
        assert!(warnings[0].starts_with("\"Wait.\" is part of the step above"));
    }

    #[test]
    fn steps_after_a_warning_do_not_turn_into_notes() {
        let cause = read("## Steps\n1. Build\n### Warning\nSlow.\n\n2. Ship", &[]).unwrap_err();
        assert!(cause.contains("the numbers go on"), "{cause}");
    }

    #[test]
    fn a_check_that_belongs_to_no_step_is_never_dropped() {
        for source in [
            "- [ ] Test\n\ncheck: `make`\n",
            "- [ ] Test\n  check: `a`\n  check: `b`\n",
            "1. One\n- check: `make`\n",
            "1. Ship\n   - If it fails:\n     1. Restore\n        check: `a`\n",
            "## Step 1\n## Step 2\n### Rollback\ncheck: `a`\n",
        ] {
            assert!(read(source, &[]).unwrap_err().contains("check"), "{source}");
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
            ("# Title\n\nWhen we\nship.\n\n1. One", "When we ship."),
            (
                "---\nhint: [a] [b]\ndescription: When: \"now\"\ntags:\n- a\n---\n- One",
                "When: \"now\"",
            ),
            ("---\ndescription:\n---\n# Title\n- One", "Title"),
            ("# Title\n- One", "Title"),
        ] {
            assert_eq!(read(source, &[]).unwrap().0["description"], description);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn any_page_gives_steps_or_an_error(source in r"(---|<!--|-->|## Steps\n|- |1\. |\[ \] |check: `x`|```|> |#|\n|\r|\t|  |é|a){0,30}") {
            if let Ok((keys, _)) = read(&source, &[]) {
                prop_assert!(keys["steps"].as_array().is_some_and(|steps| !steps.is_empty()));
            }
        }

        #[test]
        fn whatever_is_offered_can_be_picked(source in r"(---\n|<!--|-->|## |\*\*Step 1|:|\|a\n|- |1\. |\[ \] |```|> |\n|\r|\t|  |é|a){0,30}") {
            let source = plain(&source);
            let (_, body, above) = split(&source);
            let page = Page::of(body);
            for part in page.outline(above) {
                let steps = page.steps_at(&[part.lines], above).unwrap();
                prop_assert!(!steps.is_empty() && steps.iter().all(|step| step_of(&page, body, step).is_ok()));
            }
        }

        #[test]
        fn no_line_of_a_page_is_lost(
            starts in prop::collection::vec(r"(|- |1\. |2\. |- \[ \] |  - |### |## If |## Step 1 |## Step 2 |\*\*Step 1\*\* |\| |w:\n\n|## Steps\n|## Rules\n)", 1..9),
            gap in "\n\n?",
            picks in prop::collection::vec("[1-5](-[5-9])?", 0..3),
        ) {
            let lines = starts.iter().enumerate().map(|(number, start)| format!("{start}w{number}w{gap}"));
            let picks = Vec::from_iter(picks.iter().map(|lines| lines.parse().unwrap()));
            if let Ok((keys, _)) = read(&String::from_iter(lines), &picks) {
                let kept = keys.to_string();
                prop_assert!((0..starts.len()).all(|number| kept.contains(&format!("w{number}w"))), "{}", kept);
            }
        }
    }
}
