use proptest::prelude::*;

use super::*;

fn plain(source: &str) -> String {
    console::strip_ansi_codes(&render(source, 40)).into_owned()
}

#[test]
fn renders_structure() {
    assert_eq!(
        plain(
            "## Plan\n\n1. **Do** `x`\n2. Then\n   - more\n\n```\nlet a;\n\n```\nSee [it](http://a.test)."
        ),
        "Plan\n\n1. Do x\n2. Then\n   • more\n\n  let a;\n\nSee it (http://a.test)."
    );
}

#[test]
fn loses_nothing_of_code_or_arithmetic() {
    for source in [
        "2*3*4",
        r"^\d{4}\.\d+$",
        "# add\ndef __init__():\n    pass\n\n    return",
        "42.",
        "make \\\n  all",
        "<b>x</b> and\n\n<div>\ny\n</div>",
        "[1]: http://a.test",
    ] {
        assert_eq!(plain(source), source);
    }
    assert_eq!(
        plain(r"**So** 2*3*4 and __x__ \. &#27;[2J"),
        r"So 2*3*4 and __x__ \. &#27;[2J"
    );
}

#[test]
fn a_table_fits_by_wrapping_its_widest_column_or_as_lists() {
    let table =
        "| Name | Why | N |\n|---|---|--:|\n| cache | it keeps what was asked a moment ago | 12 |";
    assert_eq!(
        plain(table),
        [
            "Name  │ Why                         │  N",
            "──────┼─────────────────────────────┼───",
            "cache │ it keeps what was asked a   │ 12",
            "      │ moment ago                  │",
        ]
        .join("\n")
    );
    assert_eq!(
        console::strip_ansi_codes(&render(table, 18)),
        "Name: cache\nWhy: it keeps what\nwas asked a moment\nago\nN: 12"
    );
}

#[test]
fn a_row_with_too_many_bars_loses_no_word() {
    let shown = plain("| op | why |\n|---|---|\n| `a || b` | either |");
    assert!(shown.ends_with("| b` | either"), "{shown}");
}

#[test]
fn a_long_table_ends_at_a_blank_line() {
    let mut stream = Stream::new(80);
    let table = format!("a | b\n---|---\n{}", "one | two\n".repeat(1000));
    assert!(stream.push(&table).is_empty() && stream.is_long_table);
    assert_eq!(stream.push("\nSo.\n").len(), 1002);
    assert!(!stream.is_long_table);
}

#[test]
fn what_stays_open_does_not_grow_with_the_reply() {
    for piece in [
        "word ",
        "a line\n",
        "- an item\n",
        "> a quote\n",
        "```\ncode\n",
    ] {
        let mut stream = Stream::new(80);
        for _ in 0..2000 {
            stream.push(piece);
            assert!(
                stream.open.len() + stream.partial.len() < 2 * OPEN_BYTES,
                "{piece}"
            );
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn pieces_give_what_the_whole_does_and_no_word_is_lost(
        source in r"(\n|\n| |  |思|思|- |1\. |> |\n```\n|`|\*\*|\*|#|\\|<b>|\n---\n|\||\n\na\|b\n-\|-\n|\t|\x1b){0,40}",
        size in 1..9_usize,
    ) {
        let mut stream = Stream::new(40);
        let mut lines = Vec::new();
        for piece in Vec::from_iter(source.chars()).chunks(size) {
            lines.extend(stream.push(&String::from_iter(piece)));
            stream.preview();
        }
        lines.extend(stream.finish());
        prop_assert_eq!(lines.join("\n"), render(&source, 40));
        if !source.contains("```") {
            prop_assert_eq!(lines.concat().matches('思').count(), source.matches('思').count());
        }
    }
}

#[test]
fn an_answer_of_one_line_keeps_its_sign() {
    for answer in ["- 3", "> 5", "* 2", "---"] {
        assert_eq!(render(answer, 40), answer);
    }
}
