//! Applies those of schemars' attributes that are written as JSON Schema or as code.
//!
//! Validation rules are not among them: the macro turns those into a field's `Rules`.

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::node::{
    ANNOTATIONS, Node, is_annotation, lead_description, node, or_null, text, without_null,
};
use crate::value::shape::{Edits, Shape};

/// A schema that is being changed. The expansion calls one method for each attribute.
pub struct Edit<'a> {
    generator: &'a mut SchemaGenerator,
    edited: Edited,
    /// The schema without the rules, which Rust code is free to break in a result.
    unconstrained: Node,
}

/// What some edits came to.
pub(super) struct Edited {
    pub(super) schema: Node,
    /// A description that is not a constant, for a form to show.
    pub(super) description: Option<String>,
    /// A type without a shape that the schema came from, to be asked about what no schema shows.
    pub(super) source: Option<Shape>,
}

pub(super) fn apply(edits: Edits, schema: Node, generator: &mut SchemaGenerator) -> Edited {
    let mut edit = Edit {
        generator,
        unconstrained: schema.clone(),
        edited: Edited {
            schema,
            description: None,
            source: None,
        },
    };
    edits(&mut edit);
    let mut edited = edit.edited;
    if edit.generator.contract().is_serialize() {
        let mut annotations = std::mem::replace(&mut edited.schema, edit.unconstrained);
        annotations.retain(|keyword, _| is_annotation(keyword));
        edited.schema.extend(annotations);
    }
    edited
}

impl Edit<'_> {
    /// Says that an object takes no other keys.
    pub fn close(&mut self) {
        let schema = &mut self.edited.schema;
        if schema.contains_key("properties") {
            schema.insert("additionalProperties".into(), false.into());
        }
    }

    /// Sets the title.
    pub fn title(&mut self, title: impl Into<String>) {
        self.set("title", title.into());
    }

    /// Puts a description in front of any that the schema has.
    pub fn description(&mut self, words: impl Into<String>) {
        let words = words.into();
        lead_description(&mut self.edited.schema, &words);
        self.edited.description = Some(words);
    }

    /// Sets one keyword of `extend`. A rule is for what the schema admits besides `null`.
    pub fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        let mut schema = std::mem::take(&mut self.edited.schema);
        let mut is_nullable = false;
        if !is_annotation(keyword) {
            (schema, is_nullable) = without_null(schema, self.generator.definitions());
        }
        schema.insert(keyword.to_owned(), value.into());
        self.edited.schema = if is_nullable { or_null(schema) } else { schema };
    }

    /// Adds an example. Like schemars, it leaves out one that is not JSON.
    pub fn example(&mut self, example: impl Serialize) {
        if let Value::Array(examples) = self.edited.schema.entry("examples").or_insert(json!([])) {
            examples.extend(serde_json::to_value(example));
        }
    }

    /// Runs a transform on the whole schema.
    pub fn transform(&mut self, mut transform: impl Transform) {
        let mut schema = Schema::from(std::mem::take(&mut self.edited.schema));
        transform.transform(&mut schema);
        self.edited.schema = node(schema.into());
    }

    /// Swaps in the schema of another type.
    pub fn replace_with<T: JsonSchema + ?Sized>(&mut self) {
        self.replace(|generator| generator.subschema_for::<T>());
    }

    /// Swaps in the schema of a type whose `Deserialize` may know aliases too.
    pub(crate) fn replace_with_readable<T: JsonSchema + DeserializeOwned>(&mut self) {
        self.replace_with::<T>();
        self.edited.source = Some(Shape::plain::<T>());
    }

    /// Swaps in another schema, under the field's own words.
    pub fn replace(&mut self, describe: impl FnOnce(&mut SchemaGenerator) -> Schema) {
        let mut schema = node(describe(self.generator).into());
        let old = std::mem::take(&mut self.edited.schema);
        let (old, was_nullable) = without_null(old, self.generator.definitions());
        for (keyword, value) in old {
            if let ("description", Some(words)) = (keyword.as_str(), value.as_str()) {
                lead_description(&mut schema, words);
            } else if ANNOTATIONS.contains(&keyword.as_str()) {
                schema.insert(keyword, value);
            }
        }
        self.edited.schema = schema.clone();
        self.unconstrained = if was_nullable {
            or_null(schema)
        } else {
            schema
        };
    }

    /// Takes on the rules of a scalar's own `JsonSchema`, which may be written by hand.
    pub(crate) fn adopt_schema_of<T: JsonSchema>(&mut self) {
        let own = node(T::json_schema(self.generator).into());
        let schema = &mut self.edited.schema;
        let is_text = text(&own, "type") == Some("string");
        let is_same_type = schema.get("type") == own.get("type");
        for (keyword, value) in own {
            if keyword == "description" && !schema.contains_key("description") {
                self.edited.description = value.as_str().map(str::to_owned);
                schema.insert(keyword, value);
            } else if is_same_type && !is_annotation(&keyword) && (is_text || keyword != "format") {
                schema.insert(keyword, value);
            }
        }
    }
}
