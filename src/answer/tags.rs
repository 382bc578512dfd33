//! The tags that a model puts around its result when it takes the instruction's placeholder for one.

use std::borrow::Cow;

use super::stated;
use crate::pattern::{Pattern, pattern};

/// In mixed case, as in `Task<Result>`, it is a type.
static TAG: Pattern = pattern!(r"</?(?:result|answer|RESULT|ANSWER)>\.?");
static OPENING: Pattern = pattern!(r"<(?:result|answer|RESULT|ANSWER)>");
/// Either tag may be missing. A result that holds markup of its own is left alone.
static TAGGED: Pattern = pattern!(
    r"^\s*(?:<(?:result|answer|RESULT|ANSWER)>\s*([^<\s](?:[^<]|<[ =0-9])*?)\s*</(?:result|answer|RESULT|ANSWER)>",
    r"|\*\*<(?:result|answer|RESULT|ANSWER)>([^<\s][^<\n]*)</(?:result|answer|RESULT|ANSWER)>\*\*",
    r"|<result>[ \t]*([^<\s.][^<\n]*)(?m:$)",
    r"|([^<\s`][^<\n]*?) *</result>)(?m:\.$)?",
);
/// HTML is not among them, as it has no such elements. A tag's name counts only within its own sentence, and one tag
/// only where it is said to hold the result, as a price tag or a git tag is not.
static MARKUP_WORDS: Pattern = pattern!(
    r"(?i)(?:^|[^a-z])(?:xml|tags? (?:named|called)",
    r"|(?:result|answer)(?:[^a-z.?!]{1,3}tag|[^.?!\n]{0,40}(?:[^a-z.?!]tags| (?:in|inside|within|into|with|as) an? (?:[a-z]+ )?tag))",
    r"|(?:tags[^a-z.?!]|tag (?:for|around) )[^.?!\n]{0,40}(?:result|answer))(?:$|[^a-z])",
);

pub(crate) fn holds_tag(text: &str) -> bool {
    TAG.is_match(text)
}

/// Whether the user's words may be asking for such tags.
pub(crate) fn speaks_of_markup(words: &str) -> bool {
    holds_tag(words) || MARKUP_WORDS.is_match(words)
}

/// Takes them off what follows the last label, or else off the end of a reply whose result `is_short`.
pub(super) fn taken_off(reply: &str, is_short: bool) -> Cow<'_, str> {
    let after_label = stated::labels(reply).pop().map(|label| label.end);
    let last_opening = || OPENING.find_iter(reply).last().map(|tag| tag.start());
    let Some(start) = after_label.or_else(|| last_opening().filter(|_| is_short)) else {
        return reply.into();
    };
    let (before, rest) = reply.split_at(start);
    let Some(tagged) = TAGGED.captures(rest) else {
        return reply.into();
    };
    let after = &rest[tagged.get_match().end()..];
    match tagged.iter().skip(1).flatten().next() {
        Some(result) if after_label.is_some() || after.trim().is_empty() => {
            format!("{before}{}{after}", result.as_str()).into()
        }
        _ => reply.into(),
    }
}

/// Whether `text` holds no more than a label and such tags.
pub(crate) fn is_empty_frame(text: &str) -> bool {
    let after_label = match stated::labels(text).first() {
        Some(label) if label.start == 0 && text[label.clone()].contains(':') => &text[label.end..],
        _ => text,
    };
    TAG.replace_all(after_label, "").trim().is_empty()
}
