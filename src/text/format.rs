//! Shortening text, and wording numbers and lists.

use std::borrow::Cow;

use itertools::Itertools;

/// The first few of `names`, with commas, and how many more there are.
pub(crate) fn some_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// At most `limit` characters, ending in an ellipsis when some were left out.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.chars().nth(limit) {
        None => Cow::Borrowed(text),
        Some(_) => Cow::Owned(
            text.chars()
                .take(limit.saturating_sub(1))
                .chain(['…'])
                .collect(),
        ),
    }
}

/// About `limit` characters from its start and its end, with a line between them that says how many are left out.
pub(crate) fn clip_middle(text: &str, limit: usize) -> Cow<'_, str> {
    let left_out = text.chars().count().saturating_sub(limit);
    if left_out == 0 {
        return Cow::Borrowed(text);
    }
    let start: String = text.chars().take(limit / 2).collect();
    let end: String = text.chars().skip(limit / 2 + left_out).collect();
    Cow::Owned(format!("{start}{}{end}", cut_mark(left_out, "character")))
}

/// The line that stands where so many of `unit` were left out.
pub(crate) fn cut_mark(count: usize, unit: &str) -> String {
    format!("\n[… {} left out …]\n", counted(count, unit))
}

/// What follows the last such line, or else all.
pub(crate) fn after_last_cut(text: &str) -> &str {
    text.rsplit(" left out …]").next().unwrap_or(text)
}

/// The text on one line, in at most `limit` characters.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    clip(&text.split_whitespace().take(limit).join(" "), limit).into_owned()
}

/// A measured number, to four significant digits or as a whole number.
pub(crate) fn figure(value: f64) -> String {
    if value.fract() == 0.0 {
        // Adding zero takes the sign off a negative zero.
        return (value + 0.0).to_string();
    }
    let places = (3.0 - value.abs().log10().floor()).clamp(0.0, 20.0) as usize;
    format!("{value:.places$}")
}

/// `1 call`, `2 calls`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_by_characters() {
        assert_eq!(clip("思考思考", 3), "思考…");
        assert_eq!(one_line(" a\n b ", 3), "a b");
        assert_eq!(
            clip_middle("思考abc思考", 4),
            "思考\n[… 3 characters left out …]\n思考"
        );
    }
}
