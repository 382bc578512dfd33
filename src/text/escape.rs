//! Text that is safe to print, or to set in Markdown.

use std::borrow::Cow;

/// The text with every line ending as a line feed.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a character could move a terminal's cursor, change its state or reorder what it shows.
pub(crate) fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Anywhere in a line of a log, GitHub's runner takes what follows this for a command.
pub(crate) const RUNNER_COMMAND: &str = "##[";

/// Text that is safe to print: control characters are spelled out, as in `\u{1b}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) && !text.contains(RUNNER_COMMAND) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text
        .replace("\r\n", "\n")
        .replace(RUNNER_COMMAND, "## [")
        .chars()
    {
        if is_control(c) {
            safe.extend(c.escape_unicode())
        } else {
            safe.push(c)
        }
    }
    Cow::Owned(safe)
}

/// A code fence that nothing in `text` can close.
pub(crate) fn fence_for(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest_run.max(2) + 1)
}

/// The inside of a code fence that encloses the whole text, or else the text.
pub(crate) fn unfenced(text: &str) -> &str {
    let trimmed = text.trim();
    let fence = &trimmed[..trimmed.len() - trimmed.trim_start_matches('`').len()];
    let inside = trimmed
        .split_once('\n')
        .and_then(|(_, rest)| rest.strip_suffix(fence));
    match inside {
        Some(inside) if fence.len() >= 3 && !inside.lines().any(|line| line.starts_with(fence)) => {
            inside.trim_end_matches(['\r', '\n'])
        }
        _ => text,
    }
}

/// For a command that the user is to copy.
pub(crate) fn shell_word(word: &str) -> String {
    match word
        .chars()
        .all(|c| c.is_alphanumeric() || "_-./".contains(c))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            printable("a\x1b[2J\r\nb\u{9b}\tc\r"),
            "a\\u{1b}[2J\nb\\u{9b}\tc\\u{d}"
        );
    }

    #[test]
    fn only_a_fence_around_everything_is_removed() {
        assert_eq!(unfenced("```py\n  x = 1\n```\n"), "  x = 1");
        assert_eq!(unfenced("````\n```\nx\n```\n````"), "```\nx\n```");
        let two = "```\na\n```\nand\n```\nb\n```";
        assert_eq!(unfenced(two), two);
    }
}
