//! Writes the JSON Schema of a shape.

mod bounds;
mod enums;
mod structs;

use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

pub(super) use bounds::constrain;
pub(super) use structs::property;

use super::edit;
use super::node::{
    Node, any_of, lead_description, node, or_null, plain_name, subschemas, text, without_null,
};
use crate::value::convert::DURATION_FIELDS;
use crate::value::shape::{Bounds, Edits, Field, Kind, Lengths, Shape, Tagging, scalars};

/// The schema of a shape under the generator's contract. Only recursion needs a `$ref`.
pub(crate) fn of_shape(shape: &'static Shape, generator: &mut SchemaGenerator) -> Schema {
    Writer::new(generator).shape(shape, Bounds::NONE).into()
}

pub(super) struct Writer<'a> {
    generator: &'a mut SchemaGenerator,
    /// The types being written, and whether each has been met inside itself.
    open: Vec<(&'static str, bool)>,
    /// The types being flattened into the current object.
    flattening: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(generator: &'a mut SchemaGenerator) -> Self {
        Self {
            generator,
            open: Vec::new(),
            flattening: Vec::new(),
        }
    }

    fn is_output(&self) -> bool {
        self.generator.contract().is_serialize()
    }

    /// The shape in which the value is sent, which may differ between input and output.
    fn as_crossing(&self, shape: &'static Shape) -> &'static Shape {
        match shape.written {
            Some(written) if self.is_output() => written,
            _ => shape,
        }
    }

    fn edited(&mut self, schema: Node, edits: Option<Edits>) -> Node {
        match edits {
            Some(edits) => edit::apply(edits, schema, self.generator).schema,
            None => schema,
        }
    }

    fn shape(&mut self, shape: &'static Shape, bounds: Bounds) -> Node {
        let shape = self.as_crossing(shape);
        let can_recur = match shape.kind {
            Kind::Struct(_) | Kind::Tuple(_) | Kind::Enum(_) => true,
            // A definition is shared, so it cannot hold the bounds of one use.
            Kind::Newtype(_) => bounds.lengths() == Lengths::ANY && bounds.extras.is_empty(),
            Kind::Option(_) | Kind::List { .. } | Kind::Array { .. } | Kind::Map { .. } => false,
            scalars!() | Kind::Unit | Kind::Duration | Kind::Any => false,
        };
        if !can_recur {
            return self.inline(shape, bounds);
        }
        let rust_type = (shape.rust_type)();
        let name = plain_name(rust_type);
        if let Some((_, recurs)) = self.open.iter_mut().find(|(open, _)| *open == rust_type) {
            *recurs = true;
        } else if !self.generator.definitions().contains_key(&name) {
            self.open.push((rust_type, false));
            let schema = self.inline(shape, bounds);
            if self.open.pop().is_some_and(|(_, recurs)| !recurs) {
                return schema;
            }
            let definitions = self.generator.definitions_mut();
            definitions.insert(name.clone(), schema.into());
        }
        let path = &self.generator.settings().definitions_path;
        let path = path.trim_matches(['#', '/']);
        node(json!({"$ref": format!("#/{path}/{name}")}))
    }

    fn inline(&mut self, shape: &'static Shape, bounds: Bounds) -> Node {
        let flattening = std::mem::take(&mut self.flattening);
        let mut schema = self.kind(&shape.kind, bounds.and(&shape.rules));
        self.flattening = flattening;
        describe(&mut schema, shape.prompts.plain);
        self.edited(schema, shape.edits)
    }

    pub(super) fn field(&mut self, field: &Field, mut bounds: Bounds) -> Node {
        // A secret without a name keeps its place in a result.
        if field.secret && self.is_output() {
            return node(json!({"type": "null"}));
        }
        // Rust code can build a value that breaks its fields' rules, and a client throws away a
        // result that breaks the schema. So only an input's schema states them.
        if !self.is_output() {
            bounds = bounds.and(&field.rules);
        }
        let (shape, edits) = field.link.parts();
        let mut schema = self.shape(shape, bounds.clone());
        self.label(&mut schema, field);
        schema = self.edited(schema, edits);
        if edits.is_some() && !self.is_output() {
            schema = self.restate(schema, field.shape(), bounds);
        }
        if field.secret {
            forget_defaults(&mut schema);
        }
        schema
    }

    /// States all that is enforced in a schema that an edit may have replaced or loosened.
    fn restate(&self, schema: Node, shape: &Shape, bounds: Bounds) -> Node {
        let (kind, bounds) = bounds.through(shape);
        let is_number = matches!(kind, Kind::Integer { .. } | Kind::Float { .. });
        if !is_number && kind.length_keywords().is_none() {
            return schema;
        }
        let (mut schema, is_nullable) = without_null(schema, self.generator.definitions());
        constrain(&mut schema, kind, &bounds);
        // Only `inner` leads further in, so this ends even for a list that holds itself.
        if let Kind::List { item, .. } = kind
            && !bounds.extras.is_empty()
            && let Some(items) = schema.get_mut("items")
        {
            *items = self
                .restate(node(items.take()), item.get(), bounds.of_items())
                .into();
        }
        if is_nullable { or_null(schema) } else { schema }
    }

    /// Adds a field's title, prompt and default.
    pub(super) fn label(&self, schema: &mut Node, field: &Field) {
        annotate(schema, "title", field.title);
        describe(schema, field.prompts.plain);
        if self.is_output() {
            return;
        }
        if field.secret {
            schema.insert("writeOnly".into(), true.into());
            forget_defaults(schema);
        } else if let Some(default) = field.default
            && field.shape().find_secret().is_none()
        {
            schema.insert("default".into(), default());
        }
    }

    pub(super) fn kind(&mut self, kind: &Kind, bounds: Bounds) -> Node {
        let mut schema = node(match *kind {
            Kind::Unit => json!({"type": "null"}),
            Kind::Bool => json!({"type": "boolean"}),
            Kind::Integer { .. } => json!({"type": "integer"}),
            Kind::Float { .. } => json!({"type": "number"}),
            Kind::String => json!({"type": "string"}),
            Kind::Text(syntax) if bounds.format.is_none() => {
                json!({"type": "string", "description": sentence(syntax.expected)})
            }
            Kind::Text(_) => json!({"type": "string"}),
            Kind::Any => json!({}),
            Kind::Duration => return self.structure(DURATION_FIELDS),
            Kind::Struct(fields) => return self.structure(fields),
            Kind::Newtype(field) => return self.field(field, bounds),
            Kind::Option(inner) => {
                let inner = self.shape(inner.get(), bounds);
                return any_of([inner.into(), json!({"type": "null"})]);
            }
            Kind::List { item, unique } => {
                let mut list =
                    json!({"type": "array", "items": self.shape(item.get(), bounds.of_items())});
                if unique {
                    list["uniqueItems"] = true.into();
                }
                list
            }
            Kind::Array { item, len } => {
                let items = self.shape(item.get(), bounds.of_items());
                json!({"type": "array", "items": items, "minItems": len, "maxItems": len})
            }
            Kind::Tuple([]) => json!({"type": "array", "maxItems": 0}),
            Kind::Tuple(fields) => {
                let from_the_end = fields.iter().rev();
                let optional = from_the_end
                    .take_while(|field| field.default.is_some())
                    .count();
                if self.is_output() && fields.iter().any(|field| field.may_be_skipped) {
                    // The members after a skipped one move up.
                    return node(json!({"type": "array"}));
                }
                let items = fields.iter().map(|field| self.field(field, Bounds::NONE));
                json!({
                    "type": "array",
                    "prefixItems": items.collect::<Vec<_>>(),
                    "minItems": fields.len() - optional,
                    "maxItems": fields.len(),
                })
            }
            Kind::Map { key, value } => {
                let values = self.shape(value.get(), Bounds::NONE);
                let mut map = json!({"type": "object", "additionalProperties": values});
                if let Some(keys) = self.keys(key.get()) {
                    map["propertyNames"] = keys;
                }
                map
            }
            Kind::Enum(choice) => return self.enumeration(choice, false),
        });
        constrain(&mut schema, kind, &bounds);
        schema
    }

    /// The schema of a map's keys, which JSON writes as strings.
    fn keys(&mut self, key: &'static Shape) -> Option<Value> {
        match *key.core() {
            Kind::Integer { min: 0.., .. } => Some(json!({"pattern": "^[0-9]+$"})),
            Kind::Integer { .. } => Some(json!({"pattern": "^-?[0-9]+$"})),
            Kind::Bool => Some(json!({"enum": ["true", "false"]})),
            Kind::Enum(choice) if choice.tagging != Tagging::External => None,
            Kind::String | Kind::Text(_) | Kind::Enum(_) => {
                let keys = self.shape(key, Bounds::NONE);
                let is_any_text = keys.len() == 1 && text(&keys, "type").is_some();
                if is_any_text { None } else { Some(keys.into()) }
            }
            Kind::Unit | Kind::Float { .. } | Kind::Duration | Kind::Any | Kind::Option(_) => None,
            Kind::Newtype(_) | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => None,
            Kind::Map { .. } | Kind::Struct(_) => None,
        }
    }
}

fn forget_defaults(schema: &mut Node) {
    schema.shift_remove("default");
    for (_, _, inner) in subschemas(schema) {
        if let Value::Object(inner) = inner {
            forget_defaults(inner);
        }
    }
}

fn annotate(schema: &mut Node, keyword: &str, words: Option<&str>) {
    if let Some(words) = words {
        schema.insert(keyword.into(), words.into());
    }
}

/// Adds a doc comment in front of those of the types further in.
fn describe(schema: &mut Node, words: Option<&str>) {
    if let Some(words) = words {
        lead_description(schema, words);
    }
}

fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
