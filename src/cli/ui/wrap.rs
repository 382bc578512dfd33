//! Line breaking by display width.

use console::{measure_text_width, strip_ansi_codes};
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthChar;

/// With fewer columns than this beside its margin, a line reads better as the terminal breaks it.
const LEAST_ROOM: usize = 12;

/// Breaks at spaces and after wide characters, and inside a word only when it fills a line. Styles take no room.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(text, options);
    lines.into_iter().map(String::from).collect()
}

/// The same, but a command in backticks and a long word stay whole, so that they can be copied.
pub(super) fn wrap_around_commands(text: &str, width: usize) -> Vec<String> {
    // It is as wide as a space, and no text that is fit to print has a use for it.
    const GLUE: &str = "\u{fffc}";
    let parts = text.split('`').enumerate();
    let glued = parts.map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ => part.replace(' ', GLUE),
    });
    let options = Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let glued = itertools::join(glued, "`");
    let lines = textwrap::wrap(&glued, options).into_iter();
    lines.map(|line| line.replace(GLUE, " ")).collect()
}

/// textwrap's own rules for Chinese would also break a path or a flag.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let is_break = |at: &usize| {
        line[..*at].ends_with(|c: char| c == ' ' || c.width() == Some(2))
            && !line[*at..].starts_with([' ', '，', '。', '、', '；', '？', '！', '）'])
    };
    let breaks = line.char_indices().map(|(at, _)| at).filter(is_break);
    let ends: Vec<usize> = breaks.chain([line.len()]).collect();
    let word = |start: &mut usize, end| Some(Word::from(&line[std::mem::replace(start, end)..end]));
    Box::new(ends.into_iter().scan(0, word))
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
        .map(|c| if "│├".contains(c) { '│' } else { ' ' })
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
        assert_eq!(wrap("先数，锯", 4), ["先", "数，", "锯"]);
        assert_eq!(wrap("abcdefg\nh", 3), ["abc", "def", "g", "h"]);
    }

    #[test]
    fn a_command_is_never_broken() {
        assert_eq!(
            wrap_around_commands("or else run `rtk runs show abc`, and read it", 14),
            ["or else run", "`rtk runs show abc`,", "and read it"]
        );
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
