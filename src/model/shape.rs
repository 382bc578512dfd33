//! What a reply must look like. One description gives the schema, the prompt's sketch and the reader's rules.

use serde_json::{Map, Value, json};

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Text that is not empty. The limit in characters guides the model; a longer text is still read.
    Text(Option<usize>),
    /// A number from 0 to 1.
    Score,
    Whole(u64, u64),
    Choice(Vec<String>),
    List {
        item: Box<Shape>,
        min: usize,
        max: usize,
        /// A reply with too few is still read, and one with too many is cut.
        lenient: bool,
    },
    Object(Vec<(&'static str, Shape)>),
    Nullable(Box<Shape>),
}

/// How much of JSON Schema a server takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Keywords {
    All,
    /// Structure only. Bounds go into descriptions.
    Portable,
}

impl Shape {
    pub(crate) fn object(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Object(fields.into_iter().collect())
    }

    pub(crate) fn choice(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Choice(names.into_iter().map(Into::into).collect())
    }

    pub(crate) fn list(self, min: usize, max: usize) -> Self {
        Self::List {
            item: Box::new(self),
            min,
            max,
            lenient: false,
        }
    }

    pub(crate) fn lenient_list(self, min: usize, max: usize) -> Self {
        Self::List {
            item: Box::new(self),
            min,
            max,
            lenient: true,
        }
    }

    pub(crate) fn or_null(self) -> Self {
        Self::Nullable(Box::new(self))
    }

    pub(crate) fn schema(&self, keywords: Keywords) -> Value {
        let (mut schema, bounds) = match self {
            Self::Text(None) => (json!({"type": "string"}), json!({"minLength": 1})),
            Self::Text(Some(most)) => (
                json!({"type": "string"}),
                json!({"minLength": 1, "maxLength": most}),
            ),
            Self::Score => (
                json!({"type": "number"}),
                json!({"minimum": 0, "maximum": 1}),
            ),
            Self::Whole(min, max) => (
                json!({"type": "integer"}),
                json!({"minimum": min, "maximum": max}),
            ),
            Self::List { item, min, max, .. } => (
                json!({"type": "array", "items": item.schema(keywords)}),
                json!({"minItems": min, "maxItems": max}),
            ),
            Self::Choice(names) => return json!({"type": "string", "enum": names}),
            Self::Nullable(inner) => {
                return json!({"anyOf": [inner.schema(keywords), {"type": "null"}]});
            }
            Self::Object(fields) => {
                let properties: Map<_, _> = fields
                    .iter()
                    .map(|(name, shape)| ((*name).into(), shape.schema(keywords)))
                    .collect();
                let required: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                return json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
            }
        };
        match (keywords, schema.as_object_mut(), bounds) {
            (Keywords::All, Some(schema), Value::Object(bounds)) => schema.extend(bounds),
            (Keywords::Portable, Some(schema), bounds) => {
                drop(schema.insert("description".into(), bounds.to_string().into()))
            }
            _ => {}
        }
        schema
    }

    /// How a prompt ends.
    pub(crate) fn prompt_line(&self) -> String {
        format!("\nJSON: {}", self.sketch())
    }

    /// The shape in a line. It is not JSON, so a model that echoes it has not given a reply.
    pub(crate) fn sketch(&self) -> String {
        match self {
            Self::Text(_) => "string".into(),
            Self::Score => "0..1".into(),
            Self::Whole(min, max) => format!("{min}..{max}"),
            Self::Choice(names) => names
                .iter()
                .map(|name| format!("\"{name}\""))
                .collect::<Vec<_>>()
                .join("|"),
            Self::List { item, min, max, .. } if min == max => {
                format!("[{max} of {}]", item.sketch())
            }
            Self::List { item, min, max, .. } => format!("[{min} to {max} of {}]", item.sketch()),
            Self::Nullable(inner) => format!("{} or null", inner.sketch()),
            Self::Object(fields) => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|(name, shape)| format!("\"{name}\": {}", shape.sketch()))
                    .collect();
                format!("{{{}}}", fields.join(", "))
            }
        }
    }
}
