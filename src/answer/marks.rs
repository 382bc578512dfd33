//! The ways in which a reply marks a result: a label, a box, and the closing lines that public data sets use.

use super::{Found, fences, notation};
use crate::pattern::{Pattern, pattern};
use crate::text;

/// A reply with more than this is no single result.
const MOST_MARKS: usize = 100;
const BOX: &str = "\\boxed";

/// In lower case, `answer:` is more likely a line of YAML or Python.
static LABEL: Pattern = pattern!(
    r"(?m)(?:^[#*_> ]{0,7}|\. (?<inline>[*_]{0,2}))",
    r"(?:Final [Aa]nswer|FINAL ANSWER|Answer|ANSWER|(?<question>Question|Q))[*_]{0,2}[:：][*_]{0,2}[ \t]*",
);
/// GSM8K's `#### 18`, and MMLU's `The answer is (B).`
static CLOSING_LINE: Pattern = pattern!(
    r"answer is:? \**(\([A-Z]\))\**(?:\.|[ \t]*\n|$)",
    r"|(?:(?m:^)#### |answer is:? \**)([A-Z]|[-$]?[0-9](?:[0-9,./]*[0-9])?%?)[*.\s]*$",
);

/// Every mark, for a reply that must come to one result.
pub(super) fn all(reply: &str) -> Vec<Found> {
    let marks = set_apart(reply);
    if !marks.is_empty() {
        return marks;
    }
    let code = fences::spans(reply);
    let values = CLOSING_LINE
        .captures_iter(reply)
        .filter_map(|found| found.get(1).or(found.get(2)));
    let outside_code = values.filter(|value| !code.hold(value.start()));
    let found = |value: regex::Match<'_>| Found {
        answer: value.as_str().into(),
        span: 0..0,
    };
    outside_code.take(MOST_MARKS).map(found).collect()
}

/// The reply's only result, if the reply ends with it. A text that has questions of its own also has answers of its own.
pub(super) fn closing(reply: &str) -> Option<Found> {
    if LABEL
        .captures_iter(reply)
        .any(|label| label.name("question").is_some())
    {
        return None;
    }
    let last = super::the_one(set_apart(reply))?;
    let after = &reply[last.span.end..];
    let (line, below) = after.split_once('\n').unwrap_or((after, ""));
    (!line.contains(char::is_numeric) && !below.contains(char::is_alphanumeric)).then_some(last)
}

/// Labels and boxes, in their order. A box stays in its sentence, so its span is the empty one after it.
pub(super) fn set_apart(reply: &str) -> Vec<Found> {
    let code = fences::spans(reply);
    let mut marks = labelled(reply);
    // A box speaks for the label that holds it, unless the label gives further figures.
    marks.retain(|mark| match mark.answer.split_once(BOX) {
        Some((before, rest)) => {
            before.contains(char::is_numeric)
                || rest
                    .rsplit('}')
                    .next()
                    .is_some_and(|after| after.contains(char::is_numeric))
        }
        None => true,
    });
    for (at, _) in reply.match_indices(BOX).take(MOST_MARKS) {
        let rest = reply[at + BOX.len()..].trim_start();
        if let Some(inside) = notation::braced(rest).filter(|_| !reply[..at].ends_with('`')) {
            let end = reply.len() - rest.len() + inside.len() + 2;
            let answer = notation::without_escapes(notation::undressed(inside));
            marks.push(Found {
                answer,
                span: end..end,
            });
        }
    }
    marks.retain(|mark| !mark.answer.is_empty() && !code.hold(mark.span.start));
    marks.sort_by_key(|mark| mark.span.start);
    marks
}

/// A label marks the rest of its line or, if it has a line to itself, the rest of the reply. If its paragraph goes on, that
/// may be meant instead, and counts as a second mark.
fn labelled(reply: &str) -> Vec<Found> {
    let mut marks = Vec::new();
    for found in LABEL.captures_iter(reply).take(MOST_MARKS) {
        if found.name("question").is_some() {
            continue;
        }
        let label = found.get_match();
        let rest = &reply[label.end()..];
        let line = rest.lines().next().filter(|line| !line.trim().is_empty());
        let marked = line.unwrap_or(rest);
        let mut value = text::unfenced(marked.trim()).trim();
        // The emphasis of `**Answer: 7**` opens in the label.
        if label.as_str().matches("**").count() == 1 {
            value = value
                .trim_end_matches('.')
                .strip_suffix("**")
                .unwrap_or(value);
        }
        let undressed = notation::undressed(value);
        let is_sentence = value.starts_with(undressed) && value.contains(' ');
        marks.push(Found {
            answer: if is_sentence { value } else { undressed }.into(),
            span: found.name("inline").unwrap_or(label).start()..label.end() + marked.len(),
        });
        let paragraph = rest.split("\n\n").next().unwrap_or(rest).trim_end();
        if line.is_some() && paragraph.contains('\n') {
            marks.push(Found {
                answer: paragraph.into(),
                span: label.start()..label.end() + paragraph.len(),
            });
        }
    }
    marks
}

/// A model that was told when to mark a result may end with the label, and nothing after it.
pub(super) fn without_empty_label(reply: &str) -> &str {
    let before = reply.strip_suffix("\nAnswer:").map(str::trim_end);
    before
        .filter(|before| !before.is_empty() && !LABEL.is_match(before))
        .unwrap_or(reply)
}
