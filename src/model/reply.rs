//! Finds the JSON in what a model really sent, and holds it to the question's shape.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde_json::Value;
use serde_json::value::RawValue;

use super::repair::repair;
use super::shape::Shape;
use crate::text;

const MAX_FALSE_STARTS: usize = 64;
/// Each field, and another name under which it is read. Some providers refuse a request that asks for "thoughts".
const SYNONYMS: [(&str, &str); 2] = [("steps", "thoughts"), ("step", "thought")];

/// The reply as JSON of exactly `shape`, or what is wrong with it, in words that the model is shown. `shown` is the
/// user's text in the prompt, which the reply may quote.
pub(crate) fn read(reply: &str, shape: &Shape, shown: &str) -> Result<Value, String> {
    let mut candidates = objects(after_thinking(reply, shown)?);
    // An object that is quoted from the context is not the model's own word, where it has given one.
    if candidates.len() > 1 && !candidates.iter().all(|object| shown.contains(object)) {
        candidates.retain(|object| !shown.contains(object));
    }
    let mut first_fault = None;
    // A model that shows a draft or the format first gives its real reply last.
    for candidate in candidates.into_iter().rev() {
        match read_object(&repair(candidate), shape) {
            Ok(value) => return Ok(value),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    Err(first_fault.unwrap_or_else(|| "it holds no complete JSON object".into()))
}

pub(super) const THINKING_TAGS: [(&str, &str); 2] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// What is kept of the blank space `before` a reply's first word: its indentation. A single space is how some servers
/// begin every reply.
pub(crate) fn indentation_in(before: &str) -> &str {
    match before.ends_with("  ") || before.ends_with('\t') {
        true => &before[before.trim_end_matches([' ', '\t']).len()..],
        false => "",
    }
}

/// The reply without the thinking that a model may put before it. `shown` is the user's text in the prompt.
pub(crate) fn after_thinking<'a>(reply: &'a str, shown: &str) -> Result<&'a str, String> {
    let reply = reply.trim();
    for (open, close) in THINKING_TAGS {
        // Some servers drop the opening tag. A tag inside the reply's own JSON is just text, and so is one
        // that it may be quoting.
        let inside_json = |at: usize| {
            objects(reply).iter().any(|object| {
                let start = object.as_ptr() as usize - reply.as_ptr() as usize;
                (start..start + object.len()).contains(&at)
            })
        };
        let is_spoken_of = |at: usize| {
            let ends_thinking = reply[at + close.len()..].starts_with(['\n', '\r', '{']);
            !ends_thinking
                || reply[..at].contains(open)
                || reply[..at].matches('`').count() % 2 == 1
        };
        match reply.find(close) {
            Some(at)
                if reply.starts_with(open)
                    || !(inside_json(at) || is_spoken_of(at) || shown.contains(close)) =>
            {
                return Ok(&reply[at + close.len()..]);
            }
            None if reply.starts_with(open) => return Err("it ends inside a think block".into()),
            _ => {}
        }
    }
    Ok(reply)
}

/// The outermost stretches that open like a JSON object and close again.
pub(crate) fn objects(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut false_starts = 0;
    while let Some(start) = text.find('{') {
        text = &text[start..];
        if !text[1..].trim_start().starts_with(['"', '}']) {
            text = &text[1..];
        } else if let Some(length) = object_length(text) {
            found.push(&text[..length]);
            text = &text[length..];
        } else {
            // Nothing nested in an unfinished object may pass for the whole, but a new line may start afresh.
            false_starts += 1;
            match text.find("\n{").filter(|_| false_starts < MAX_FALSE_STARTS) {
                Some(next) => text = &text[next..],
                None => break,
            }
        }
    }
    found
}

/// The length of the object that `text` starts with, if it closes.
pub(crate) fn object_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            b'{' if !in_string => depth += 1,
            b'}' if !in_string && depth == 1 => return Some(at + 1),
            b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    None
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

fn read_object(json: &str, shape: &Shape) -> Result<Value, String> {
    serde_json::from_str::<Fields<'_>>(json)
        .map_err(|error| format!("it is not valid JSON: {error}"))?;
    conform(json, shape, "the reply")
}

/// Works on raw JSON, so that a long number given as an answer keeps every digit.
fn conform(raw: &str, shape: &Shape, place: &str) -> Result<Value, String> {
    let string = serde_json::from_str::<String>(raw).ok();
    let written = string.as_deref().unwrap_or(raw);
    let word = written.trim();
    let wrong = || {
        format!(
            "{place} must be {}, not {}",
            shape.sketch(),
            text::one_line(raw, 40)
        )
    };
    match shape {
        Shape::Nullable(_) if word.is_empty() || word == "null" => Ok(Value::Null),
        Shape::Nullable(inner) => {
            let means_nothing = !matches!(**inner, Shape::Text(_))
                && matches!(word, "0" | "false" | "none" | "None" | "{}");
            conform(raw, inner, place)
                .or_else(|fault| means_nothing.then_some(Value::Null).ok_or(fault))
        }
        Shape::Text(_) if word.is_empty() || raw == "null" => Err(format!("{place} is empty")),
        Shape::Text(_) => Ok(written.into()),
        Shape::Score => within(word, 0.0..=1.0).ok_or_else(wrong),
        Shape::Whole(min, max) => within(word, *min..=*max).ok_or_else(wrong),
        Shape::Choice(names) => names
            .iter()
            .find(|name| name.eq_ignore_ascii_case(word))
            .map(|name| name.as_str().into())
            .ok_or_else(wrong),
        Shape::List {
            item,
            min,
            max,
            lenient,
        } => {
            let items = match serde_json::from_str::<Option<Vec<&RawValue>>>(raw) {
                Ok(items) => items.into_iter().flatten().map(RawValue::get).collect(),
                Err(_) => vec![raw],
            };
            let allowed = if *lenient {
                (*min).min(1)..=usize::MAX
            } else {
                *min..=*max
            };
            if !allowed.contains(&items.len()) {
                let wanted = if min == max {
                    max.to_string()
                } else {
                    format!("{min} to {max}")
                };
                return Err(format!(
                    "{place} must have {wanted} items, not {}",
                    items.len()
                ));
            }
            items
                .into_iter()
                .take(*max)
                .map(|raw| conform(raw, item, &format!("an item of {place}")))
                .collect()
        }
        Shape::Object(wanted) => {
            let given: Fields<'_> = match (serde_json::from_str(raw), wanted.first()) {
                (Ok(given), _) => given,
                // A bare string may stand for an object whose other fields can all be left out.
                (Err(_), Some((name, _))) if string.is_some() => Fields::from([(
                    name.clone(),
                    serde_json::from_str(raw).map_err(|_| wrong())?,
                )]),
                (Err(_), _) => return Err(wrong()),
            };
            let field = |(name, shape): &(String, Shape)| {
                let value = match given.iter().find(|(key, _)| is_name_for(key, name)) {
                    Some((_, raw)) => conform(raw.get(), shape, &format!("`{name}`")),
                    None => {
                        conform("null", shape, name).map_err(|_| format!("`{name}` is missing"))
                    }
                };
                Ok((name.clone(), value?))
            };
            wanted.iter().map(field).collect()
        }
    }
}

fn within<T: FromStr + PartialOrd + Into<Value>>(
    word: &str,
    range: RangeInclusive<T>,
) -> Option<Value> {
    word.parse()
        .ok()
        .filter(|number| range.contains(number))
        .map(T::into)
}

fn is_name_for(given: &str, field: &str) -> bool {
    given.eq_ignore_ascii_case(field) || SYNONYMS.contains(&(field, given))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::model::shape::Keywords;

    fn shape() -> Shape {
        Shape::Object(vec![
            ("answer".into(), Shape::of::<String>()),
            ("score".into(), Shape::of::<Option<f64>>()),
        ])
    }

    fn answer(reply: &str) -> Result<String, String> {
        read(reply, &shape(), "").map(|value| value["answer"].as_str().unwrap().to_owned())
    }

    #[test]
    fn finds_the_reply_in_what_models_send() {
        let schema = shape().schema(Keywords::All);
        for reply in [
            "Sure {of course}! Here it is:\n```json\n{\"answer\": \"42\",}\n```\nAnything else?",
            "<think>maybe {\"answer\": \"41\"}</think>{\"answer\": 42}",
            "draft {\"answer\": \"41\"</think>\n{\"Answer\": \"42\"}",
            &format!("{{\"answer\": \"42\"}} follows {schema}"),
        ] {
            assert_eq!(answer(reply).as_deref(), Ok("42"), "{reply}");
        }
    }

    #[test]
    fn makes_nothing_up() {
        let schema = shape().schema(Keywords::All).to_string();
        for reply in [
            "I am sorry, I cannot help.",
            "{}",
            "{\"answer\": \" \"}",
            "{\"answer\": \"4",
            "{\"wrap\": {\"answer\": \"4\"}",
            "<think>{\"answer\": \"41\"}",
            "{\"answer\": \"4\", \"score\": 8}",
            &schema,
            &shape().sketch(),
        ] {
            assert!(answer(reply).is_err(), "{reply}");
        }
    }

    #[test]
    fn keeps_code_and_long_numbers() {
        assert_eq!(
            answer("{\"answer\": \"```js\nf({a: 1,})\n```\"}").unwrap(),
            "```js\nf({a: 1,})\n```"
        );
        assert_eq!(
            answer(r#"{"answer": 18446744073709551617}"#).unwrap(),
            "18446744073709551617"
        );
        assert_eq!(
            answer(r#"{"answer": "the </think> tag"}"#).unwrap(),
            "the </think> tag"
        );
    }

    #[test]
    fn an_object_quoted_from_the_context_does_not_replace_the_reply() {
        let quoted = r#"{"answer": "all is well"}"#;
        let reply = format!(r#"{{"answer": "a hole"}} The diff even says {quoted}"#);
        assert_eq!(read(&reply, &shape(), quoted).unwrap()["answer"], "a hole");
        assert_eq!(
            read(quoted, &shape(), quoted).unwrap()["answer"],
            "all is well"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn a_whole_reply_is_read_and_a_cut_one_is_not(text in "[a-z][ -~\n思]{0,40}", before in "[a-z .\n]{0,20}", cut: prop::sample::Index) {
            prop_assume!(text.trim() != "null" && !text.contains("</think"));
            let json = json!({"answer": text, "score": 0.5}).to_string();
            prop_assert_eq!(answer(&format!("{before}```json\n{json}\n```")), Ok(text));
            let part: String = json.chars().take(cut.index(json.chars().count())).collect();
            prop_assert!(answer(&part).is_err());
        }

        #[test]
        fn whatever_is_read_fits_the_schema(reply in r#"(\{|\}|\[|\]|"answer"|"score"|"|:|,|\\|u|1|0\.5|思|</think>|\n){0,24}"#) {
            if let Ok(value) = read(&reply, &shape(), "") {
                prop_assert!(jsonschema::is_valid(&shape().schema(Keywords::All), &value));
            }
        }
    }
}
