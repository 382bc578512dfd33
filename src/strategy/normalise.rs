//! When two answers are the same answer.

use serde_json::Value;

use crate::text;

const WRAPPERS: [(&str, &str); 10] = [
    ("**", "**"),
    ("__", "__"),
    ("*", "*"),
    ("`", "`"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("\\boxed{", "}"),
    ("\\text{", "}"),
    ("\"", "\""),
];

/// A form in which case, spacing, emphasis and the way a number is written no longer show.
pub(crate) fn normalise(answer: &str) -> String {
    let answer = text::unfenced(answer).trim();
    if let Ok(mut json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(answer) {
        json.sort_all_objects();
        return json.to_string();
    }
    let lower = answer.to_lowercase().replace('−', "-").replace('×', "*");
    let mut core = only_boxed(&lower).unwrap_or(&lower);
    loop {
        let bare = core.trim().trim_end_matches(['.', '。']);
        let unwrapped = WRAPPERS.iter().find_map(|(open, close)| {
            bare.strip_prefix(open)?
                .strip_suffix(close)
                .filter(|inside| !inside.is_empty())
        });
        let Some(inside) = unwrapped
            .or_else(|| bare.strip_prefix("answer:"))
            .or_else(|| bare.strip_prefix("the answer is "))
        else {
            return number(bare).unwrap_or_else(|| without_idle_spaces(bare));
        };
        core = inside;
    }
}

/// What is inside the text's one `\boxed{…}`.
fn only_boxed(text: &str) -> Option<&str> {
    let (_, rest) = text
        .split_once("\\boxed{")
        .filter(|(_, rest)| !rest.contains("\\boxed{"))?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some(&rest[..end])
}

/// A decimal number without its padding. It stays text, so no digit is ever rounded away.
pub(crate) fn number(written: &str) -> Option<String> {
    let (sign, digits) = written
        .strip_prefix('-')
        .map_or(("", written.trim_start_matches('+')), |rest| ("-", rest));
    let (whole, places) = digits.split_once('.').unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(',').collect();
    let is_grouped = groups.len() == 1
        || ((1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3));
    let whole = groups.concat();
    if !is_grouped
        || whole.len() + places.len() == 0
        || !whole
            .bytes()
            .chain(places.bytes())
            .all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    Some(
        match (whole.trim_start_matches('0'), places.trim_end_matches('0')) {
            ("", "") => "0".into(),
            (whole, "") => format!("{sign}{whole}"),
            (whole, places) => format!("{sign}{whole:0>1}.{places}"),
        },
    )
}

/// A space matters only between two letters or digits.
fn without_idle_spaces(text: &str) -> String {
    text.split_whitespace()
        .fold(String::new(), |mut joined, word| {
            if joined.ends_with(|c: char| c.is_alphanumeric())
                && word.starts_with(|c: char| c.is_alphanumeric())
            {
                joined.push(' ');
            }
            joined + word
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_answer_in_other_dress_is_the_same() {
        for group in [
            &[
                "1000",
                "1,000",
                "1000.0",
                "**1,000**.",
                "So $\\boxed{1000}$ it is",
                "The answer is 1000",
                "+01000",
            ][..],
            &["New  York", "new york.", "`NEW YORK`"],
            &["(1 + 2) * 3", "(1+2)×3"],
            &["0.5", ".50"],
            &[r#"{"a": 1, "b": 2}"#, "```json\n{\"b\":2,\"a\":1}\n```"],
        ] {
            assert!(
                group
                    .iter()
                    .all(|answer| normalise(answer) == normalise(group[0])),
                "{group:?}"
            );
        }
    }

    #[test]
    fn different_answers_stay_apart() {
        for (a, b) in [
            ("1,5", "15"),
            ("1 2", "12"),
            ("-3", "3"),
            ("100", "1"),
            ("18446744073709551617", "18446744073709551616"),
        ] {
            assert_ne!(normalise(a), normalise(b));
        }
    }
}
