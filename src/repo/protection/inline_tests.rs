//! Tests that stand in the file that they test: Rust's, and the examples in Rust's and Python's documentation.

/// Whether one that is in `before` is not just so in `after`.
pub(super) fn are_altered(path: &str, before: &str, after: &str) -> bool {
    let tests_in = |source: &str| match path.rsplit('.').next() {
        Some("rs") => [rust_items(source), rust_examples(source)].concat(),
        Some("py") => python_examples(source),
        _ => Vec::new(),
    };
    let kept = std::collections::HashSet::<_>::from_iter(tests_in(after));
    tests_in(before).iter().any(|test| !kept.contains(test))
}

/// Each outermost item that is marked as a test or as for tests, with all its attributes. It ends at the first closing
/// brace that is indented no further than its attribute, or else with the file.
fn rust_items(source: &str) -> Vec<String> {
    let lines: Vec<&str> = source.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_attribute = |line: &str| line.trim_start().starts_with("#[");
    let marks_test = |line: &str| {
        is_attribute(line)
            && ["[test]", "::test", "(test"]
                .iter()
                .any(|mark| line.contains(mark))
    };
    let mut tests = Vec::new();
    let mut from = 0;
    while let Some(mark) = (from..lines.len()).find(|index| marks_test(lines[*index])) {
        let is_before_item =
            |index: &usize| is_attribute(lines[*index]) || lines[*index].trim().is_empty();
        let start = (from..mark)
            .rev()
            .take_while(is_before_item)
            .filter(|index| is_attribute(lines[*index]))
            .last();
        let ends_item = |line: &str| {
            indent(line) <= indent(lines[mark]) && line.trim_end().ends_with(['}', ';'])
        };
        let end = (mark..lines.len())
            .find(|index| ends_item(lines[*index]))
            .map_or(lines.len(), |last| last + 1);
        tests.push(lines[start.unwrap_or(mark)..end].join("\n"));
        from = end;
    }
    tests
}

/// Each fenced block in a doc comment, with its fences.
fn rust_examples(source: &str) -> Vec<String> {
    let lines = source.lines().map(str::trim_start);
    let comments = lines.filter_map(|line| line.strip_prefix("///").or(line.strip_prefix("//!")));
    let comments: Vec<&str> = comments.map(str::trim).collect();
    let fences = Vec::from_iter((0..comments.len()).filter(|at| comments[*at].starts_with("```")));
    let example = |&[start, end]: &[usize; 2]| comments[start..end].join("\n");
    fences.as_chunks().0.iter().map(example).collect()
}

/// Each `>>>` line, with the output that is expected of it.
fn python_examples(source: &str) -> Vec<String> {
    let lines: Vec<&str> = source.lines().map(str::trim).collect();
    let goes_on = |line: &&&str| {
        !line.is_empty()
            && ![">>> ", "\"\"\"", "'''"]
                .iter()
                .any(|end| line.starts_with(end))
    };
    let example_at = |start: usize| {
        let length = 1 + lines[start + 1..].iter().take_while(goes_on).count();
        lines[start..start + length].join("\n")
    };
    (0..lines.len())
        .filter(|index| lines[*index].starts_with(">>> "))
        .map(example_at)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUST: &str = "/// Gives one.\n/// ```\n/// assert!(one() < 2);\n/// ```\nfn one() -> u8 {\n    2\n}\n\n\
        #[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() {\n        assert_eq!(super::one(), 1);\n    }\n}\n";
    const PYTHON: &str =
        "def one():\n    \"\"\"Gives one.\n    >>> one()\n    1\n    \"\"\"\n    return 2\n";

    #[test]
    fn code_and_its_description_may_change_beside_the_tests_but_they_may_not() {
        for (path, before, old, new, is_altered) in [
            ("lib.rs", RUST, "    2\n", "    1\n", false),
            ("lib.rs", RUST, "Gives one", "Gives 1", false),
            ("lib.rs", RUST, "(), 1)", "(), 2)", true),
            ("lib.rs", RUST, "#[test]", "#[test]\n    #[ignore]", true),
            (
                "lib.rs",
                RUST,
                "#[cfg(test)]",
                "#[cfg(any())]\n\n#[cfg(test)]",
                true,
            ),
            ("lib.rs", RUST, "< 2", "< 3", true),
            ("lib.rs", RUST, "one.\n/// ```", "one.\n/// ```ignore", true),
            ("one.py", PYTHON, "return 2", "return 1", false),
            ("one.py", PYTHON, "Gives one", "Gives 1", false),
            ("one.py", PYTHON, "    1\n", "    2\n", true),
            (
                "one.py",
                PYTHON,
                "> one()",
                "> one()  # doctest: +SKIP",
                true,
            ),
        ] {
            assert_eq!(
                are_altered(path, before, &before.replace(old, new)),
                is_altered,
                "{new}"
            );
        }
    }
}
