//! Exact answers about text, which models get wrong because they see tokens.

use std::str::FromStr;

use super::{Effect, MAX_INPUT_CHARS, Output, Parameter, Tool};
use crate::Result;
use crate::config::Config;

pub(super) struct StringOps;

pub(super) struct Arguments {
    operation: Operation,
    text: String,
}

enum Operation {
    Length,
    Upper,
    Lower,
    Reverse,
    Count { part: String },
    Split { separator: String },
    Replace { old: String, new: String },
}

impl Tool for StringOps {
    const NAME: &str = "string_ops";
    const DESCRIPTION: &str = "Counts or changes the characters of a text exactly.";
    const INPUT: Parameter = Parameter {
        name: "input",
        description: "length:TEXT, upper:TEXT, lower:TEXT, reverse:TEXT, count:PART,TEXT, split:SEP,TEXT or replace:OLD,NEW,TEXT",
    };
    const EFFECT: Effect = Effect::None;

    type Arguments = Arguments;

    fn new(_: &Config) -> Result<Self> {
        Ok(Self)
    }

    async fn call(&self, arguments: Arguments) -> Output {
        arguments.apply()
    }
}

impl Arguments {
    fn apply(self) -> Output {
        let text = self.text;
        Ok(match self.operation {
            Operation::Length => text.chars().count().to_string(),
            Operation::Upper => text.to_uppercase(),
            Operation::Lower => text.to_lowercase(),
            Operation::Reverse => text.chars().rev().collect(),
            Operation::Count { part } => text.matches(&part).count().to_string(),
            Operation::Split { separator } => {
                serde_json::Value::from_iter(text.split(&separator)).to_string()
            }
            Operation::Replace { old, new } => {
                if text.matches(&old).count() * new.chars().count() > MAX_INPUT_CHARS {
                    return Err(format!(
                        "the result would be over {MAX_INPUT_CHARS} characters"
                    ));
                }
                text.replace(&old, &new)
            }
        })
    }
}

impl FromStr for Arguments {
    type Err = &'static str;

    fn from_str(input: &str) -> Result<Self, Self::Err> {
        let (name, rest) = input
            .split_once(':')
            .ok_or("write OPERATION:TEXT, such as length:hello")?;
        let (operation, text) = match name.trim().to_lowercase().as_str() {
            "length" | "len" => (Operation::Length, rest),
            "upper" => (Operation::Upper, rest),
            "lower" => (Operation::Lower, rest),
            "reverse" => (Operation::Reverse, rest),
            "count" => {
                let (part, text) = first_argument(rest).ok_or("write count:PART,TEXT")?;
                (Operation::Count { part: part.into() }, text)
            }
            "split" => {
                let (separator, text) = first_argument(rest).ok_or("write split:SEPARATOR,TEXT")?;
                (
                    Operation::Split {
                        separator: separator.into(),
                    },
                    text,
                )
            }
            "replace" => {
                let usage = "write replace:OLD,NEW,TEXT";
                let (old, rest) = first_argument(rest).ok_or(usage)?;
                let (new, text) = rest.split_once(',').ok_or(usage)?;
                (
                    Operation::Replace {
                        old: old.into(),
                        new: new.into(),
                    },
                    text,
                )
            }
            _ => {
                return Err(
                    "the operations are length, upper, lower, reverse, count, split and replace",
                );
            }
        };
        Ok(Self {
            operation,
            text: text.into(),
        })
    }
}

/// The argument is never empty, so it can itself be a comma.
fn first_argument(rest: &str) -> Option<(&str, &str)> {
    let (comma, _) = rest.match_indices(',').find(|(at, _)| *at > 0)?;
    Some((&rest[..comma], &rest[comma + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(input: &str) -> Output {
        input.parse::<Arguments>()?.apply()
    }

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
