//! The user's JSON Schema. A few lines of one can ask for work that doubles with each level, so that is counted first.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::sync::blocking;
use crate::{Error, Result, text};

const MAX_VIOLATIONS: usize = 5;
/// The most subschemas that may apply to one value, with every reference followed.
const MAX_RULES_FOR_A_VALUE: u64 = 10_000;
/// The most over all the parts of a schema, which bounds the counting itself.
const MAX_RULES_IN_ALL: u64 = 5_000_000;
/// To say why an answer fails takes memory for every rule that is tried. Past this many, it only fails.
const MAX_RULES_TO_EXPLAIN: u64 = 200_000;
/// Keeps the counting within a thread's stack.
const MAX_DEPTH: usize = 500;

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
/// Keywords whose subschemas apply to the value itself.
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];
const FOR_ANY_FIELD: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];
const FOR_ANY_ITEM: [&str; 5] = [
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
];

pub(crate) struct Schema {
    source: Value,
    validator: jsonschema::Validator,
}

impl Schema {
    pub(crate) async fn compile(source: Value) -> Result<Self> {
        blocking(move || Self::new(source)).await
    }

    fn new(source: Value) -> Result<Self> {
        let unusable =
            |cause: &str, hint| Error::usage(format!("the schema cannot be used: {cause}"), hint);
        if Counter::new(&source).count_each_part().is_err() {
            let cause = format!(
                "with its references followed, more than {MAX_RULES_FOR_A_VALUE} of its parts apply to one value"
            );
            return Err(unusable(&cause, "nest anyOf, oneOf and allOf less deeply"));
        }
        let validator = jsonschema::validator_for(&source).map_err(|error| {
            let hint = "give a valid JSON Schema, whose references stay within the file";
            let cause = match error.instance_path().as_str() {
                "" => error.to_string(),
                place => format!("at {place}, {error}"),
            };
            unusable(&text::clip(&cause, 500), hint)
        })?;
        Ok(Self { source, validator })
    }

    /// How `answer` departs from the schema, in words for the model. This blocks.
    pub(super) fn misfit(&self, answer: &str) -> Option<String> {
        let faults = match serde_json::from_str::<Value>(answer) {
            Err(error) => format!("it is not JSON: {error}"),
            Ok(json) if self.validator.is_valid(&json) => return None,
            Ok(json) => self.faults(&json),
        };
        Some(format!("The answer does not fit the schema: {faults}"))
    }

    fn faults(&self, json: &Value) -> String {
        if Counter::new(&self.source)
            .count_within(MAX_RULES_TO_EXPLAIN, &self.source, json)
            .is_err()
        {
            return "it is too large or too deeply nested to say where".into();
        }
        let mut faults = Vec::new();
        for fault in self.validator.iter_errors(json).take(MAX_VIOLATIONS) {
            let cause = fault.to_string();
            let cause = text::clip(&cause, 300);
            faults.push(match fault.instance_path().as_str() {
                "" => cause.to_string(),
                path => format!("at `{path}`: {cause}"),
            });
        }
        faults.join("; ")
    }
}

struct TooMany;

/// Counts the subschemas that a validator would try if none of them settled the matter early.
struct Counter<'a> {
    root: &'a Value,
    /// Every object in the schema.
    parts: Vec<&'a Value>,
    /// The parts that a reference can name by an id or an anchor.
    named: HashMap<&'a str, &'a Value>,
    /// The subschemas being counted, each with its value. To meet a pair again is to go in a circle.
    open: Vec<(*const Value, *const Value)>,
    left: u64,
}

impl<'a> Counter<'a> {
    fn new(root: &'a Value) -> Self {
        let mut parts = Vec::new();
        let mut named = HashMap::new();
        let mut unvisited = vec![root];
        while let Some(part) = unvisited.pop() {
            match part {
                Value::Array(items) => unvisited.extend(items),
                Value::Object(fields) => {
                    unvisited.extend(fields.values());
                    parts.push(part);
                    for keyword in ["$id", "id", "$anchor", "$dynamicAnchor"] {
                        named.extend(part[keyword].as_str().map(|name| (last_name(name), part)));
                    }
                }
                _ => {}
            }
        }
        Self {
            root,
            parts,
            named,
            open: Vec::new(),
            left: 0,
        }
    }

    fn count_each_part(mut self) -> Result<(), TooMany> {
        let mut in_all = 0;
        for part in std::mem::take(&mut self.parts) {
            in_all += self.count_within(MAX_RULES_FOR_A_VALUE, part, &Value::Null)?;
            if in_all > MAX_RULES_IN_ALL {
                return Err(TooMany);
            }
        }
        Ok(())
    }

    fn count_within(
        &mut self,
        most: u64,
        schema: &'a Value,
        value: &Value,
    ) -> Result<u64, TooMany> {
        self.left = most;
        self.count(schema, value)?;
        Ok(most - self.left)
    }

    fn count(&mut self, schema: &'a Value, value: &Value) -> Result<(), TooMany> {
        let rules = match schema {
            Value::Array(schemas) => {
                return schemas
                    .iter()
                    .try_for_each(|schema| self.count(schema, value));
            }
            Value::Object(rules) => rules,
            _ => return Ok(()),
        };
        self.left = self.left.checked_sub(1).ok_or(TooMany)?;
        let pair = (std::ptr::from_ref(schema), std::ptr::from_ref(value));
        if self.open.contains(&pair) {
            return Ok(());
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(TooMany);
        }
        self.open.push(pair);
        self.count_in_place(rules, value)?;
        // These two go through the other keywords again, to learn what those have covered.
        if rules.contains_key("unevaluatedProperties") || rules.contains_key("unevaluatedItems") {
            self.count_in_place(rules, value)?;
        }
        self.count_inside(schema, value)?;
        self.open.pop();
        Ok(())
    }

    fn count_in_place(
        &mut self,
        rules: &'a Map<String, Value>,
        value: &Value,
    ) -> Result<(), TooMany> {
        for (keyword, inner) in rules {
            let keyword = keyword.as_str();
            if IN_PLACE.contains(&keyword) {
                self.count(inner, value)?;
            } else if ["dependentSchemas", "dependencies"].contains(&keyword) {
                self.count_each_of(inner, value)?;
            } else if REFERENCES.contains(&keyword)
                && let Some(target) = inner.as_str().and_then(|reference| self.resolve(reference))
            {
                self.count(target, value)?;
            }
        }
        Ok(())
    }

    fn count_inside(&mut self, schema: &'a Value, value: &Value) -> Result<(), TooMany> {
        for (name, field) in value.as_object().into_iter().flatten() {
            self.count(&schema["properties"][name], field)?;
            self.count_each_of(&schema["patternProperties"], field)?;
            for keyword in FOR_ANY_FIELD {
                self.count(&schema[keyword], field)?;
            }
        }
        for item in value.as_array().into_iter().flatten() {
            for keyword in FOR_ANY_ITEM {
                self.count(&schema[keyword], item)?;
            }
        }
        Ok(())
    }

    fn count_each_of(&mut self, table: &'a Value, value: &Value) -> Result<(), TooMany> {
        table
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(_, schema)| self.count(schema, value))
    }

    fn resolve(&self, reference: &str) -> Option<&'a Value> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self.named.get(fragment).copied();
        }
        let document = self
            .named
            .get(last_name(address))
            .copied()
            .unwrap_or(self.root);
        let pointer = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        document.pointer(&pointer)
    }
}

/// What is the same in an id and in a relative reference to it.
fn last_name(id: &str) -> &str {
    id.trim_end_matches('#')
        .rsplit(['/', '#'])
        .next()
        .unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn doubling(levels: usize, reference: fn(usize) -> String) -> Value {
        let mut definitions = Map::new();
        for level in 0..levels {
            let next = json!({"$ref": reference(level + 1)});
            definitions.insert(
                format!("d {level}"),
                json!({"$anchor": format!("a{level}"), "anyOf": [next, next]}),
            );
        }
        definitions.insert(
            format!("d {levels}"),
            json!({"$anchor": format!("a{levels}"), "type": "integer"}),
        );
        json!({"$defs": definitions, "properties": {"n": {"$ref": reference(0)}}})
    }

    #[test]
    fn work_that_doubles_at_each_level_is_refused() {
        let references: [fn(usize) -> String; 2] =
            [|n| format!("#/$defs/d%20{n}"), |n| format!("#a{n}")];
        for reference in references {
            assert!(Schema::new(doubling(30, reference)).is_err());
            let small = Schema::new(doubling(4, reference)).unwrap();
            assert!(small.misfit(r#"{"n": "one"}"#).unwrap().contains("at `/n`"));
        }
    }

    #[test]
    fn a_recursive_schema_is_taken_and_a_deep_answer_costs_little() {
        let list = json!({"type": "array", "items": {"$ref": "#"}});
        let schema = Schema::new(json!({"anyOf": [list, list, {"type": "integer"}]})).unwrap();
        let nested = |leaf: &str| format!("{}{leaf}{}", "[".repeat(60), "]".repeat(60));
        assert_eq!(schema.misfit(&nested("1")), None);
        assert!(
            schema
                .misfit(&nested("null"))
                .unwrap()
                .contains("too deeply nested")
        );
    }
}
