//! Writes the schema of a struct, and of the parts that are flattened into it.

use serde_json::{Value, json};

use super::{Writer, forget_defaults};
use crate::value::convert::DURATION_FIELDS;
use crate::value::schema::node::{
    Node, is_annotation, is_union, merge, node, subschemas, without_null,
};
use crate::value::shape::{Bounds, Field, Kind, Shape, scalars};

impl Writer<'_> {
    pub(super) fn structure(&mut self, fields: &[Field]) -> Node {
        let mut schema = node(json!({"type": "object", "properties": {}}));
        for field in fields {
            if field.secret && self.is_output() {
                continue;
            }
            let part = if field.flatten {
                self.spread_field(field)
            } else {
                let required = field.is_required() && !(field.may_be_skipped && self.is_output());
                property(field.name, self.field(field, Bounds::NONE), required)
            };
            merge(&mut schema, part);
        }
        if is_union(&schema) {
            // It would apply to the keys of the union's branches too.
            schema.shift_remove("additionalProperties");
        }
        schema
    }

    pub(in crate::value::schema) fn spread_field(&mut self, field: &Field) -> Node {
        if field.secret && self.is_output() {
            return Node::new();
        }
        let (shape, edits) = field.link.parts();
        let mut schema = self.spread_shape(shape);
        if edits.is_some() {
            let edited = self.edited(schema, edits);
            let is_optional;
            (schema, is_optional) = without_null(edited, self.generator.definitions());
            // These describe the flattened part, and would be taken to describe the whole object.
            schema.retain(|keyword, value| !is_annotation(keyword) && *value != false);
            if is_optional {
                loosen(&mut schema);
            }
        }
        if field.default.is_some() || field.may_be_skipped && self.is_output() {
            loosen(&mut schema);
        }
        if field.secret {
            forget_defaults(&mut schema);
        }
        schema
    }

    fn spread_shape(&mut self, shape: &'static Shape) -> Node {
        let rust_type = (shape.rust_type)();
        if self.flattening.contains(&rust_type) {
            return Node::new();
        }
        self.flattening.push(rust_type);
        let schema = self.spread(&self.as_crossing(shape).kind);
        self.flattening.pop();
        schema
    }

    /// What a flattened value adds to the schema of the object around it.
    pub(super) fn spread(&mut self, kind: &Kind) -> Node {
        match *kind {
            Kind::Struct(fields) => self.structure(fields),
            Kind::Duration => self.structure(DURATION_FIELDS),
            Kind::Newtype(field) => self.spread_field(field),
            Kind::Option(inner) => {
                let mut schema = self.spread_shape(inner.get());
                loosen(&mut schema);
                schema
            }
            Kind::Map { value, .. } => {
                node(json!({"additionalProperties": self.shape(value.get(), Bounds::NONE)}))
            }
            Kind::Any => node(json!({"additionalProperties": {}})),
            Kind::Enum(choice) => self.enumeration(choice, true),
            scalars!() | Kind::Unit => Node::new(),
            Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => Node::new(),
        }
    }
}

/// An object with one property.
pub(in crate::value::schema) fn property(name: &str, schema: Node, required: bool) -> Node {
    let mut object = node(json!({"type": "object", "properties": {name: schema}}));
    if required {
        object.insert("required".into(), json!([name]));
    }
    object
}

/// Lets a flattened part be left out altogether.
fn loosen(schema: &mut Node) {
    schema.shift_remove("required");
    for (keyword, _, inner) in subschemas(schema) {
        if let ("anyOf" | "allOf", Value::Object(inner)) = (keyword, inner) {
            loosen(inner);
        }
    }
}
