//! A stand-in for a model that knows little more than the schema that it is sent.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Act, Seen};

#[derive(Clone)]
pub struct Script {
    pub answer: String,
    /// Whether it answers when it could also go on thinking.
    pub concludes: bool,
    pub score: f64,
    pub delay: Duration,
}

impl Script {
    pub fn sure(answer: &str) -> Self {
        Self {
            answer: answer.into(),
            concludes: true,
            score: 1.0,
            delay: Duration::ZERO,
        }
    }

    pub fn never_concluding() -> Self {
        Self {
            concludes: false,
            score: 0.5,
            ..Self::sure("a guess")
        }
    }

    pub fn slow(self, millis: u64) -> Self {
        Self {
            delay: Duration::from_millis(millis),
            ..self
        }
    }

    /// The reply depends on the question alone. Thoughts have 120 characters.
    pub fn text(&self, seen: &Seen) -> String {
        if seen.asks_for_json() {
            return self.json(seen).to_string();
        }
        let question = seen.question();
        let mut hasher = DefaultHasher::new();
        question.hash(&mut hasher);
        let thought = format!(
            "{:-<120}",
            format!(
                "here is a thought that goes on for a while, {:x} ",
                hasher.finish()
            )
        );
        let asks = |words: &str| question.contains(words);
        if asks("only the lesson")
            || asks("case against the thesis")
            || (asks("Give one step") && !self.concludes)
        {
            return thought;
        }
        self.answer.clone()
    }

    pub fn json(&self, seen: &Seen) -> Value {
        if !seen.schema().is_object() {
            return json!({"evaluation": "with no schema to go by", "score": self.score});
        }
        let mut hasher = DefaultHasher::new();
        seen.question().hash(&mut hasher);
        fill(seen.schema(), "", &mut |name, is_optional| match name {
            "answer" if self.concludes || !is_optional => Some(self.answer.as_str().into()),
            "score" => Some(self.score.into()),
            "step" | "thought" | "thoughts" | "argument" | "lesson" => {
                name.hash(&mut hasher);
                Some(format!("{:-<120}", format!("{name} {:x} ", hasher.finish())).into())
            }
            _ => None,
        })
    }

    pub fn reply(&self, seen: &Seen) -> Act {
        std::thread::sleep(self.delay);
        Act::Say(self.text(seen))
    }
}

/// The least value that fits `schema`. `choose` may give any field's value, knowing its name and whether it may be null.
pub fn fill(
    schema: &Value,
    name: &str,
    choose: &mut dyn FnMut(&str, bool) -> Option<Value>,
) -> Value {
    match schema["type"].as_str() {
        Some("object") => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, inner)| (name.clone(), fill(inner, name, choose)))
            .collect(),
        Some("array") => {
            let in_words: Value =
                serde_json::from_str(schema["description"].as_str().unwrap_or_default())
                    .unwrap_or_default();
            (0..schema["minItems"]
                .as_u64()
                .or(in_words["minItems"].as_u64())
                .unwrap())
                .map(|_| fill(&schema["items"], name, choose))
                .collect()
        }
        kind => choose(name, kind.is_none()).unwrap_or_else(|| match kind {
            Some("string") => schema["enum"]
                .get(0)
                .cloned()
                .unwrap_or(format!("some {name}").into()),
            Some(_) => 1.into(),
            None => Value::Null,
        }),
    }
}
