//! A JSON Schema as people have it: on its own, or inside what an API takes.

use serde_json::Value;

use crate::{Error, Result};

#[rustfmt::skip]
const WRAPPERS: [&str; 10] = [
    "response_format", "format", "json_schema", "function", "schema", "input_schema", "inputSchema", "parameters",
    "response_schema", "responseSchema",
];
/// The values of `type` by which an API names its wrapper.
const WRAPPER_TYPES: [&str; 3] = ["json_schema", "function", "custom"];
/// Those that say what an answer must be. A title or a description checks nothing.
const KEYWORDS: &str = "type properties required items prefixItems enum const anyOf oneOf allOf not if $ref $dynamicRef \
    additionalProperties patternProperties propertyNames unevaluatedProperties unevaluatedItems dependentRequired \
    dependentSchemas dependencies contains pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength \
    maxLength minItems maxItems uniqueItems minProperties maxProperties";

fn has_keyword(schema: &Value) -> bool {
    let is_wrapper_type = schema["type"]
        .as_str()
        .is_some_and(|name| WRAPPER_TYPES.contains(&name));
    KEYWORDS
        .split_whitespace()
        .any(|keyword| schema.get(keyword).is_some() && !(keyword == "type" && is_wrapper_type))
}

pub(crate) fn unwrapped(mut schema: Value) -> Result<Value> {
    while !has_keyword(&schema) {
        let Some(wrapper) = WRAPPERS.iter().find(|name| schema[name].is_object()) else {
            return Err(Error::usage(
                "the schema has no keyword such as `type` or `properties`, so it would check nothing",
                r#"give a JSON Schema, and not an example of the answer: {"type": "object", "properties": {...}}"#,
            ));
        };
        schema = schema[wrapper].take();
    }
    Ok(schema)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_apis_wrapper_is_taken_off_and_an_example_is_refused() {
        let schema = json!({"properties": {"schema": {"type": "string"}}});
        for given in [
            schema.clone(),
            json!({"name": "n", "strict": true, "schema": schema}),
            json!({"response_format": {"type": "json_schema", "json_schema": {"name": "n", "schema": schema}}}),
            json!({"name": "n", "description": "d", "input_schema": schema}),
            json!({"type": "function", "function": {"name": "n", "parameters": schema}}),
        ] {
            assert_eq!(unwrapped(given).unwrap(), schema);
        }
        for given in [
            json!({}),
            json!({"title": "Emma", "year": 1815}),
            json!({"name": "n", "schema": {}}),
            json!([1]),
        ] {
            assert!(unwrapped(given).is_err());
        }
    }
}
