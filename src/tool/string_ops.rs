//! Exact answers about text, which models get wrong because they see tokens.

use super::{Body, Definition, MAX_INPUT_CHARS, Output, Parameter};

pub(super) const DEFINITION: Definition = Definition {
    name: "string_ops",
    description: "Counts or changes the characters of a text exactly.",
    input: Parameter {
        name: "input",
        description: "length:TEXT, upper:TEXT, lower:TEXT, reverse:TEXT, count:PART,TEXT, split:SEP,TEXT or replace:OLD,NEW,TEXT",
    },
    body: Body::Pure(apply),
};

const UNKNOWN: &str = "the operations are length, upper, lower, reverse, count, split and replace";

fn apply(input: &str) -> Output {
    let usage = "write OPERATION:TEXT, such as length:hello";
    let (operation, rest) = input.split_once(':').ok_or(usage)?;
    Ok(match operation.trim().to_lowercase().as_str() {
        "length" | "len" => rest.chars().count().to_string(),
        "upper" => rest.to_uppercase(),
        "lower" => rest.to_lowercase(),
        "reverse" => rest.chars().rev().collect(),
        "count" => {
            let (part, text) = first_argument(rest).ok_or("write count:PART,TEXT")?;
            text.matches(part).count().to_string()
        }
        "split" => {
            let (separator, text) = first_argument(rest).ok_or("write split:SEPARATOR,TEXT")?;
            serde_json::Value::from_iter(text.split(separator)).to_string()
        }
        "replace" => {
            let usage = "write replace:OLD,NEW,TEXT";
            let (old, rest) = first_argument(rest).ok_or(usage)?;
            let (new, text) = rest.split_once(',').ok_or(usage)?;
            if text.matches(old).count() * new.chars().count() > MAX_INPUT_CHARS {
                return Err(format!(
                    "the result would be over {MAX_INPUT_CHARS} characters"
                ));
            }
            text.replace(old, new)
        }
        _ => return Err(UNKNOWN.into()),
    })
}

/// The argument is never empty, so it can itself be a comma.
fn first_argument(rest: &str) -> Option<(&str, &str)> {
    let (comma, _) = rest.match_indices(',').find(|(at, _)| *at > 0)?;
    Some((&rest[..comma], &rest[comma + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn works_on_characters() {
        for (input, expected) in [
            ("LEN:思考 ", "3"),
            ("reverse:a:思", "思:a"),
            ("upper:ß", "SS"),
            ("count:r,strawberry, red", "4"),
            ("split:,,a,b c", r#"["a","b c"]"#),
            ("replace:a,,a,b", ",b"),
        ] {
            assert_eq!(apply(input).as_deref(), Ok(expected));
        }
        assert!(
            ["count:x", "sort:x", "hello"]
                .iter()
                .all(|input| apply(input).is_err())
        );
    }
}
