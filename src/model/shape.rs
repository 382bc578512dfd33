//! What a reply must look like. It follows from the reply's type, and gives the schema that is sent, the prompt's
//! sketch and the reader's rules.

use itertools::Itertools;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// Given a `maxLength` of this or more, older builds of llama.cpp keep to no schema at all.
const LENGTH_THAT_BREAKS_GRAMMARS: usize = 2000;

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
    Object(Vec<(String, Shape)>),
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
    /// A number with a fraction is taken to be a score, and a list to be lenient.
    pub(crate) fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        Self::from_schema(settings.into_generator().subschema_for::<T>().as_value())
    }

    fn from_schema(schema: &Value) -> Self {
        if let Some(given) = schema["anyOf"].get(0) {
            return Self::Nullable(Box::new(Self::from_schema(given)));
        }
        // An optional value has two types, of which the second is null.
        let optional_type = schema["type"].get(0);
        let bound = |keyword: &str| schema[keyword].as_u64();
        let size = |keyword: &str| bound(keyword).map(|size| size as usize);
        let shape = match (
            optional_type.unwrap_or(&schema["type"]).as_str(),
            schema["enum"].as_array(),
        ) {
            (_, Some(names)) => Self::choice(names.iter().filter_map(Value::as_str)),
            (Some("number"), _) => Self::Score,
            (Some("integer"), _) => Self::Whole(
                bound("minimum").unwrap_or(0),
                bound("maximum").unwrap_or(u64::MAX),
            ),
            (Some("array"), _) => Self::List {
                item: Box::new(Self::from_schema(&schema["items"])),
                min: size("minItems").unwrap_or(0),
                max: size("maxItems").unwrap_or(usize::MAX),
                lenient: true,
            },
            (Some("object"), _) => {
                let fields = schema["properties"].as_object().into_iter().flatten();
                let fields = fields.map(|(name, field)| (name.clone(), Self::from_schema(field)));
                Self::Object(fields.collect())
            }
            _ => Self::Text(size("maxLength")),
        };
        if optional_type.is_some() {
            Self::Nullable(Box::new(shape))
        } else {
            shape
        }
    }

    /// The list at `path` is asked for with `least` to `most` items.
    pub(crate) fn with_count(self, path: &str, least: usize, most: usize) -> Self {
        self.changed(path, |shape| {
            if let Self::List { min, max, .. } = shape {
                *min = least;
                *max = most;
            }
        })
    }

    /// The list at `path` is not read unless it has just so many items.
    pub(crate) fn with_exactly(self, path: &str, count: usize) -> Self {
        self.with_count(path, count, count).changed(path, |shape| {
            if let Self::List { lenient, .. } = shape {
                *lenient = false;
            }
        })
    }

    /// Has every list that would be cut refused instead.
    pub(crate) fn forbid_cutting(&mut self) {
        if let Self::List { min, lenient, .. } = self
            && std::mem::take(lenient)
        {
            *min = (*min).min(1);
        }
        match self {
            Self::List { item: inner, .. } | Self::Nullable(inner) => inner.forbid_cutting(),
            Self::Object(fields) => fields.iter_mut().for_each(|(_, own)| own.forbid_cutting()),
            Self::Text(_) | Self::Score | Self::Whole(..) | Self::Choice(_) => {}
        }
    }

    /// The value at `path`, where it is not null, has this narrower shape.
    pub(crate) fn with(self, path: &str, narrower: Self) -> Self {
        self.changed(path, |shape| match shape {
            Self::Nullable(inner) => **inner = narrower,
            other => *other = narrower,
        })
    }

    /// The field at `path` is not asked for.
    pub(crate) fn without(self, path: &str) -> Self {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        self.changed(parent, |shape| {
            if let Some(fields) = shape.fields() {
                fields.retain(|(own, _)| own != name);
            }
        })
    }

    /// The optional field at `path` has to be given.
    pub(crate) fn requiring(self, path: &str) -> Self {
        self.changed(path, |shape| {
            if let Self::Nullable(inner) = shape {
                *shape = (**inner).clone();
            }
        })
    }

    /// The fields at `path` are asked for in this order, after any that it leaves out.
    pub(crate) fn ordered(self, path: &str, order: &[&str]) -> Self {
        self.changed(path, |shape| {
            if let Some(fields) = shape.fields() {
                fields.sort_by_key(|(name, _)| order.iter().position(|own| own == name));
            }
        })
    }

    /// `path` is field names with dots between them, and leads through lists and optional values.
    fn changed(mut self, path: &str, change: impl FnOnce(&mut Self)) -> Self {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        let found = names.try_fold(&mut self, |shape, name| {
            let (_, field) = shape.fields()?.iter_mut().find(|(own, _)| own == name)?;
            Some(field)
        });
        debug_assert!(found.is_some(), "the reply has no `{path}`");
        if let Some(found) = found {
            change(found);
        }
        self
    }

    pub(crate) fn fields(&mut self) -> Option<&mut Vec<(String, Self)>> {
        match self {
            Self::Object(fields) => Some(fields),
            Self::List { item: inner, .. } | Self::Nullable(inner) => inner.fields(),
            Self::Text(_) | Self::Score | Self::Whole(..) | Self::Choice(_) => None,
        }
    }

    pub(crate) fn choice(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Choice(names.into_iter().map(|name| name.to_string()).collect())
    }

    pub(crate) fn schema(&self, keywords: Keywords) -> Value {
        let (kind, bounds) = match self {
            Self::Text(None | Some(LENGTH_THAT_BREAKS_GRAMMARS..)) => {
                ("string", json!({"minLength": 1}))
            }
            Self::Text(Some(most)) => ("string", json!({"minLength": 1, "maxLength": most})),
            Self::Score => ("number", json!({"minimum": 0, "maximum": 1})),
            Self::Whole(min, max) => ("integer", json!({"minimum": min, "maximum": max})),
            Self::List { min, max, .. } => ("array", json!({"minItems": min, "maxItems": max})),
            Self::Choice(names) => return json!({"type": "string", "enum": names}),
            Self::Nullable(inner) => {
                return json!({"anyOf": [inner.schema(keywords), {"type": "null"}]});
            }
            Self::Object(fields) => return object_schema(fields, keywords),
        };
        let mut schema = json!({"type": kind});
        if let Self::List { item, .. } = self {
            schema["items"] = item.schema(keywords);
        }
        match keywords {
            Keywords::Portable => schema["description"] = bounds.to_string().into(),
            Keywords::All => {
                for (keyword, bound) in bounds.as_object().into_iter().flatten() {
                    schema[keyword] = bound.clone();
                }
            }
        }
        schema
    }

    /// How a prompt ends.
    pub(crate) fn prompt_line(&self) -> String {
        format!("\nReply with only this JSON: {}", self.sketch())
    }

    /// The shape in a line. It is not JSON, so a model that echoes it has not given a reply.
    pub(crate) fn sketch(&self) -> String {
        match self {
            Self::Text(_) => "string".into(),
            Self::Score => "0..1".into(),
            Self::Whole(min, max) => format!("{min}..{max}"),
            Self::Choice(names) => names.iter().map(|name| format!("\"{name}\"")).join("|"),
            Self::List { item, min, max, .. } if min == max => {
                format!("[{max} of {}]", item.sketch())
            }
            Self::List { item, min, max, .. } => format!("[{min} to {max} of {}]", item.sketch()),
            Self::Nullable(inner) => format!("{} or null", inner.sketch()),
            Self::Object(fields) => {
                let field = |(name, shape): &(_, Self)| format!("\"{name}\": {}", shape.sketch());
                format!("{{{}}}", fields.iter().map(field).join(", "))
            }
        }
    }
}

/// Strict servers want every field to be required, and no other to be allowed.
fn object_schema(fields: &[(String, Shape)], keywords: Keywords) -> Value {
    let properties: Map<_, _> = fields
        .iter()
        .map(|(name, shape)| (name.clone(), shape.schema(keywords)))
        .collect();
    let required: Vec<_> = fields.iter().map(|(name, _)| name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
