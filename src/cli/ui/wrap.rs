//! Line breaking by display width.

use console::{measure_text_width, strip_ansi_codes};
use unicode_width::UnicodeWidthChar;

/// With fewer columns than this beside its margin, a line reads better as the terminal breaks it.
const LEAST_ROOM: usize = 12;

/// Breaks at spaces and after wide characters, and inside a word only when it fills a line. Styles take no room.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut line = String::new();
        let mut used = 0;
        for word in paragraph.split_inclusive(|c: char| c == ' ' || c.width() == Some(2)) {
            let needed = measure_text_width(word.trim_end());
            // Closing punctuation may overhang, since no line should start with it.
            let overhang = if word.starts_with(['，', '。', '、', '；', '？', '！', '）']) {
                2
            } else {
                0
            };
            if used > 0 && used + needed > width + overhang {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
                used = 0;
            }
            if needed <= width || word.contains('\x1b') {
                line += word;
                used += measure_text_width(word);
                continue;
            }
            for c in word.chars() {
                if used + c.width().unwrap_or(0) > width {
                    lines.push(std::mem::take(&mut line));
                    used = 0;
                }
                line.push(c);
                used += c.width().unwrap_or(0);
            }
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
}

/// Goes on under the line's own indent, or under the rails of the tree that it is a row of.
pub(super) fn wrap_hanging(line: &str, width: usize) -> String {
    let text = line.trim_start_matches([' ', '│', '├', '└', '─', '↳']);
    wrap_after(&line[..line.len() - text.len()], text, width)
}

/// `text` follows `lead`, and goes on in the same column. Only the terminal knows how wide a tab is.
pub(super) fn wrap_after(lead: &str, text: &str, width: usize) -> String {
    let room = width.saturating_sub(measure_text_width(lead));
    let has_tab = text.contains('\t');
    if room < LEAST_ROOM || has_tab || measure_text_width(text) <= room {
        return format!("{lead}{text}");
    }
    let margin: String = strip_ansi_codes(lead)
        .chars()
        .map(|c| {
            if matches!(c, '│' | '├') {
                '│'
            } else {
                ' '
            }
        })
        .collect();
    format!("{lead}{}", wrap(text, room).join(&format!("\n{margin}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("先数锯的次数", 5), ["先数", "锯的", "次数"]);
        assert_eq!(wrap("abcdefg\nh", 3), ["abc", "def", "g", "h"]);
    }

    #[test]
    fn a_row_of_a_tree_keeps_its_rails() {
        let wrapped = |line| wrap_hanging(line, 20);
        assert_eq!(
            wrapped("│  ├─ one two three four"),
            "│  ├─ one two three\n│  │  four"
        );
        assert_eq!(
            wrapped("└─ one two three four"),
            "└─ one two three\n   four"
        );
        for kept in [
            "│  │  │  └─ one two three",
            "  fits ",
            "\tone two three four five",
        ] {
            assert_eq!(wrapped(kept), kept);
        }
    }
}
