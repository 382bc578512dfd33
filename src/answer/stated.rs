//! An answer that a reply names as such: after a label, in a box, or after words such as "the answer is".

use std::ops::Range;

use super::quantity::Quantity;
use super::{Found, fences, notation};
use crate::pattern::{Pattern, pattern};

/// It stands for the answer in the instruction on how to give one.
const PLACEHOLDER: &str = "<result>";

/// In lower case, `answer:` is more likely a line of YAML or Python.
static LABEL: Pattern = pattern!(
    r"(?m)(?:^[#*_> -]{0,7}|[.!] +[*_]{0,2})",
    r"(?:(?:(?:The )?(?:Final|FINAL|Correct) )?(?:Answer|ANSWER)|(?:Final|Correct) answer|最终答案|答案|Respuesta|Resposta|Réponse|Antwort|Risposta|Ответ|答え)",
    r"(?:[*_]{0,2} ?[:：][*_]{0,2}|[*_]{0,2}[ \t]*$)[ \t]*",
);
/// How GSM8K marks its results.
static HASHES: Pattern = pattern!(r"(?m)^#### ([-$]?[0-9][0-9,.]*)[ \t]*$");
static LEAD_IN: Pattern = pattern!(
    r"(?i)(?:answer|correct (?:option|choice)|best (?:option|choice))(?: to [a-z ]{1,30})?",
    r" (?:is|would be|must be|will be)(?::\s*| +)|答案[是为][:：]?\s*|^answer: *",
);
/// After "the answer is", these begin a remark about it.
static REMARK: Pattern = pattern!(
    r"(?i)^(?:not|correct|right|wrong|incorrect|valid|based|given|found|obtained|calculated|unclear|as follows|that|to|in)(?:[ .,]|$)",
);
static CORRECTION: Pattern =
    pattern!(r"(?i)(?:^|[^a-z])(?:wait|actually|correction|oops|final|that(?:'s| is) wrong)[^a-z]");
static BOX: Pattern = pattern!(r"\\(?:boxed|fbox) ?\{");
static SENTENCE_END: Pattern =
    pattern!(r"[^A-Z]([.!](?: |$)|。|, (?:because|since|as|which) | (?:because|since) )");

pub(super) enum Result {
    None,
    One(Found),
    /// Different answers side by side, or one that is taken back.
    Hedge,
}

struct Statement {
    value: String,
    span: Range<usize>,
}

/// The last short answer, since a model that corrects itself does so later.
pub(super) fn last(reply: &str) -> Result {
    let labels = labelled_lines(reply);
    let label_start = labels.last().map_or(0, |label| label.span.start);
    if let Some(boxed) = boxed(reply).filter(|boxed| boxed.span.start >= label_start) {
        let answer =
            corrected_in(&reply[boxed.span.end..]).unwrap_or_else(|| without_escapes(&boxed.value));
        return Result::One(Found::within_explanation(answer));
    }
    if let Some(hashes) = HASHES
        .captures_iter(reply)
        .last()
        .and_then(|found| found.get(1))
    {
        return Result::One(Found::within_explanation(hashes.as_str()));
    }
    let is_labelled = !labels.is_empty();
    let statements = if is_labelled { labels } else { lead_ins(reply) };
    let Some(last) = statements.last() else {
        return Result::None;
    };
    if ends_in_hedge(reply, &statements) || (is_labelled && is_in_doubt(reply, &statements)) {
        return Result::Hedge;
    }
    let inner = lead_ins(&last.value).pop();
    let value = inner.as_ref().map_or(&last.value, |inner| &inner.value);
    Result::One(Found {
        answer: notation::undressed(value).into(),
        span: if is_labelled { last.span.clone() } else { 0..0 },
    })
}

/// The answer that follows words which take an earlier one back.
fn corrected_in(rest: &str) -> Option<String> {
    let mut corrections = CORRECTION.find_iter(rest);
    let correction = corrections.find(|word| !word.as_str().to_lowercase().contains("final"))?;
    let statement = lead_ins(&rest[correction.start()..]).pop()?;
    Some(notation::undressed(&statement.value).into())
}

/// All that follows the reply's one label. A text with several has them for reasons of its own.
pub(super) fn labelled_end(reply: &str) -> Option<Found> {
    let [label] = labels(reply).try_into().ok()?;
    let answer = reply[label.end..]
        .trim_start_matches(['\r', '\n'])
        .trim_end();
    (!answer.is_empty()).then(|| Found {
        answer: answer.into(),
        span: label.start..reply.len(),
    })
}

/// A box with no more than a sentence or two after it.
pub(super) fn closing_box(reply: &str) -> Option<Found> {
    const MOST_AFTER: usize = 400;
    let boxed = boxed(reply).filter(|boxed| reply.len() - boxed.span.end <= MOST_AFTER)?;
    let answer =
        corrected_in(&reply[boxed.span.end..]).unwrap_or_else(|| without_escapes(&boxed.value));
    Some(Found::within_explanation(answer))
}

/// `\$1{,}200` is for a typesetter.
pub(super) fn without_escapes(boxed: &str) -> String {
    boxed
        .replace("\\$", "$")
        .replace("\\%", "%")
        .replace("{,}", ",")
        .replace("\\,", " ")
}

pub(super) fn labels(reply: &str) -> Vec<Range<usize>> {
    let blocks = fences::spans(reply);
    let mut labels = Vec::new();
    for label in LABEL.find_iter(reply) {
        let after_full_stop = usize::from(label.as_str().starts_with(['.', '!']));
        if !fences::is_within(&blocks, label.start()) {
            labels.push(label.start() + after_full_stop..label.end());
        }
    }
    labels
}

/// Each label with the rest of its line, or with the paragraph below where that is empty.
fn labelled_lines(reply: &str) -> Vec<Statement> {
    let labels = labels(reply);
    let mut statements = Vec::new();
    for (index, label) in labels.iter().enumerate() {
        let limit = labels.get(index + 1).map_or(reply.len(), |next| next.start);
        let rest = &reply[label.end..limit];
        let line = rest.lines().next().unwrap_or_default();
        let length = if line.trim().is_empty() || line.trim_end().ends_with(':') {
            let gap = rest.len() - rest[line.len()..].trim_start().len();
            rest[gap..].find("\n\n").map_or(rest.len(), |end| gap + end)
        } else {
            let items = rest
                .split_inclusive('\n')
                .take_while(|next| is_item_like(line, next));
            items.map(str::len).sum::<usize>().max(line.len())
        };
        let mut value = crate::text::unfenced(&rest[..length]).trim();
        // The emphasis of `**Answer: 7**` opens in the label.
        if reply[label.clone()].matches("**").count() == 1 {
            value = value
                .trim_end_matches('.')
                .strip_suffix("**")
                .unwrap_or(value);
        }
        // A model that echoes the instruction's placeholder has given nothing.
        if !value.is_empty() && value != PLACEHOLDER {
            statements.push(Statement {
                value: value.into(),
                span: label.start..label.end + length,
            });
        }
    }
    statements
}

/// A list may go on below its label, an item to a line. A remark there looks different from the first item.
fn is_item_like(first: &str, line: &str) -> bool {
    let looks = |item: &str| {
        let is_figure = Quantity::read(&notation::plain(item.trim())).is_some();
        (
            is_figure,
            item.trim_start().starts_with('('),
            item.contains(": "),
        )
    };
    !line.trim().is_empty()
        && super::is_bare(line)
        && !line.trim_end().ends_with(['.', '!'])
        && looks(line) == looks(first)
}

fn lead_ins(reply: &str) -> Vec<Statement> {
    const MOST_CHARS: usize = 1000;
    let mut statements = Vec::new();
    for lead_in in LEAD_IN.find_iter(reply) {
        let rest = &reply[lead_in.end()..];
        let rest = &rest[..rest.floor_char_boundary(MOST_CHARS)];
        let line = match rest.strip_prefix("\\[").and(rest.find("\\]")) {
            Some(end) => &rest[..end + 2],
            None => rest.lines().next().unwrap_or_default(),
        };
        let end = SENTENCE_END.captures(line).and_then(|end| end.get(1));
        let value = &line[..end.map_or(line.len(), |end| end.start())];
        if !value.trim().is_empty() && !REMARK.is_match(value) {
            statements.push(Statement {
                value: value.trim().into(),
                span: lead_in.start()..lead_in.end() + value.len(),
            });
        }
    }
    statements
}

/// The last label's answer is taken back, or differs from an earlier one that it does not say it corrects.
fn is_in_doubt(reply: &str, labels: &[Statement]) -> bool {
    let is_taken_back = |label: &Statement| {
        CORRECTION
            .find(reply[label.span.end..].trim_start())
            .is_some_and(|word| word.start() == 0)
    };
    match labels {
        [.., last] if is_taken_back(last) => true,
        [.., before, last] => {
            before.value != last.value
                && !CORRECTION.is_match(&reply[before.span.end..last.span.end])
        }
        _ => false,
    }
}

fn ends_in_hedge(reply: &str, statements: &[Statement]) -> bool {
    for pair in statements.windows(2).rev() {
        let between = reply
            .get(pair[0].span.end..pair[1].span.start)
            .unwrap_or_default();
        let mut words = between.split(|c: char| !c.is_alphanumeric());
        let adjoins = words.all(|word| ["", "the", "or"].contains(&word.to_lowercase().as_str()));
        if !adjoins {
            return false;
        }
        if notation::plain(&pair[0].value) != notation::plain(&pair[1].value) {
            return true;
        }
    }
    false
}

/// The last box. Different ones in a row are one answer with several parts.
fn boxed(reply: &str) -> Option<Statement> {
    const MOST_BOXES: usize = 20;
    const MOST_BETWEEN: usize = 40;
    let blocks = fences::spans(reply);
    let openings: Vec<_> = BOX.find_iter(reply).collect();
    let mut boxes = openings
        .iter()
        .rev()
        .take(MOST_BOXES)
        .filter_map(|opening| {
            let inside = notation::braced(&reply[opening.end() - 1..])?;
            let span = opening.start()..opening.end() + inside.len() + 1;
            let is_answer = !inside.trim().is_empty() && !fences::is_within(&blocks, span.start);
            is_answer.then(|| (notation::undressed(inside), span))
        });
    let (last, mut span) = boxes.next()?;
    let mut values = vec![last];
    for (value, earlier) in boxes {
        let between = reply.get(earlier.end..span.start).unwrap_or_default();
        if between.len() > MOST_BETWEEN || between.contains(['\n', '=', '.']) {
            break;
        }
        span.start = earlier.start;
        if !values.contains(&value) {
            values.insert(0, value);
        }
    }
    Some(Statement {
        value: values.join(", "),
        span,
    })
}
