//! Applies schemars' attributes to the schema of one field, variant or type.

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::node::{ANNOTATIONS, Node, any_of, is_null, merge, node, or_null, resolved, text};
use crate::value::shape::{Edits, Number, Shape};

/// The keywords that a field's rules can hold.
const BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum minLength \
    maxLength minItems maxItems minProperties maxProperties pattern format";

/// A schema that is being changed. The expansion calls one method for each attribute.
pub struct Edit<'a> {
    generator: &'a mut SchemaGenerator,
    pub(super) schema: Node,
    /// The schema without the rules, which Rust code is free to break in a result.
    unconstrained: Node,
    /// One for each edit that could not be made.
    pub(super) warnings: Vec<String>,
    /// A type without a shape that the schema came from, to be asked about what no schema shows.
    pub(super) source: Option<Shape>,
}

pub(super) fn apply(edits: Edits, schema: Node, generator: &mut SchemaGenerator) -> Edit<'_> {
    let mut edit = Edit {
        generator,
        unconstrained: schema.clone(),
        schema,
        warnings: Vec::new(),
        source: None,
    };
    edits(&mut edit);
    if edit.generator.contract().is_serialize() {
        edit.schema.retain(|keyword, _| is_annotation(keyword));
        std::mem::swap(&mut edit.schema, &mut edit.unconstrained);
        edit.schema.append(&mut edit.unconstrained);
    }
    edit
}

/// Whether a keyword says nothing about which values are valid, as is true of any unknown one.
pub(super) fn is_annotation(keyword: &str) -> bool {
    const STRUCTURE: &str = "$ref type enum const multipleOf items prefixItems contains \
        minContains maxContains uniqueItems unevaluatedItems properties required \
        additionalProperties patternProperties propertyNames unevaluatedProperties \
        dependentRequired dependentSchemas allOf anyOf oneOf not if then else";
    !(BOUNDS.split(' ').chain(STRUCTURE.split(' '))).any(|known| known == keyword)
}

/// What a schema admits besides `null`, with any reference followed, and whether it admits `null`.
pub(super) fn without_null(schema: Node, definitions: &Node) -> (Node, bool) {
    let mut schema = resolved(schema, definitions);
    let branches = schema.get_mut("anyOf").and_then(Value::as_array_mut);
    let Some(branches) = branches.filter(|branches| branches.iter().any(is_null)) else {
        return (schema, false);
    };
    let others = any_of(branches.drain(..).filter(|branch| !is_null(branch)));
    schema.shift_remove("anyOf");
    merge(&mut schema, others);
    (resolved(schema, definitions), true)
}

impl Edit<'_> {
    /// Changes what the schema admits besides `null`.
    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        let schema = std::mem::take(&mut self.schema);
        let nullable;
        (self.schema, nullable) = without_null(schema, self.generator.definitions());
        change(self);
        if nullable {
            self.schema = or_null(std::mem::take(&mut self.schema));
        }
    }

    /// Puts a rule on each alternative of the value for which `keyword` gives one, by its type.
    fn constrain(
        &mut self,
        rule: &str,
        value: Option<Value>,
        keyword: impl Fn(&str) -> Option<String>,
    ) {
        let Some(value) = value else {
            return self.warn(&format!(
                "`{rule}` has no effect: a schema cannot hold its operand"
            ));
        };
        self.change(|edit| {
            let mut is_put = false;
            let mut put = |schema: &mut Node| {
                if let Some(keyword) = text(schema, "type").and_then(&keyword) {
                    tighten(schema, keyword, value.clone());
                    is_put = true;
                }
            };
            match edit.schema.get_mut("anyOf") {
                Some(Value::Array(all)) => all
                    .iter_mut()
                    .filter_map(Value::as_object_mut)
                    .for_each(put),
                _ => put(&mut edit.schema),
            }
            if !is_put {
                edit.warn(&format!("`{rule}` has no effect on this type"));
            }
        });
    }

    /// Bounds a number. `end` is `min` or `max`, and `None` stands for a limit that is no number.
    pub fn range(&mut self, end: &str, limit: Option<Number>) {
        let keyword = |ty: &str| matches!(ty, "integer" | "number").then(|| format!("{end}imum"));
        if limit.is_none_or(|limit| limit.as_f64().is_finite()) {
            self.constrain("range", limit.and_then(number), keyword);
        }
    }

    /// Bounds the length of a text or a collection, with the arguments of `range`.
    pub fn length(&mut self, end: &str, limit: Option<Number>) {
        self.constrain("length", limit.and_then(number), |ty| match ty {
            "string" => Some(format!("{end}Length")),
            "array" => Some(format!("{end}Items")),
            "object" => Some(format!("{end}Properties")),
            _ => None,
        });
    }

    /// `None` stands for an operand that is no text.
    pub fn pattern(&mut self, pattern: Option<String>) {
        self.constrain("pattern", pattern.map(Value::from), of_text("pattern"));
    }

    /// A pattern for the text, letter for letter.
    pub fn contains(&mut self, part: Option<String>) {
        let pattern = part.map(|part| regex_lite::escape(&part).into());
        self.constrain("contains", pattern, of_text("pattern"));
    }

    /// Takes JSON Schema's name for the format.
    pub fn format(&mut self, format: &str) {
        self.constrain(format, Some(format.into()), of_text("format"));
    }

    /// Refuses `null`, which also makes an `Option` required.
    pub fn required(&mut self) {
        let schema = std::mem::take(&mut self.schema);
        self.schema = without_null(schema, self.generator.definitions()).0;
    }

    /// Applies rules to the items of a list. garde also takes `inner` for what an `Option` holds.
    pub fn items(&mut self, edits: Edits) {
        self.change(|edit| {
            let Some(items) = edit.schema.get_mut("items") else {
                return edits(edit);
            };
            let inner = apply(edits, node(items.take()), edit.generator);
            *items = inner.schema.into();
            edit.warnings.extend(inner.warnings);
        });
    }

    /// Says that an object takes no other keys.
    pub fn close(&mut self) {
        if self.schema.contains_key("properties") {
            self.schema
                .insert("additionalProperties".into(), false.into());
        }
    }

    /// Sets the title or the description.
    pub fn words(&mut self, keyword: &str, words: impl Into<String>) {
        self.set(keyword, words.into());
    }

    /// One keyword of `extend`.
    pub fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        let set = |edit: &mut Self| _ = edit.schema.insert(keyword.to_owned(), value.into());
        if is_annotation(keyword) {
            set(self)
        } else {
            self.change(set)
        }
    }

    /// Like schemars, leaves out one that is not JSON.
    pub fn example(&mut self, example: impl Serialize) {
        if let Value::Array(examples) = self.schema.entry("examples").or_insert(json!([])) {
            examples.extend(serde_json::to_value(example));
        }
    }

    /// Runs a transform on the whole schema.
    pub fn transform(&mut self, mut transform: impl Transform) {
        let mut schema = Schema::from(std::mem::take(&mut self.schema));
        transform.transform(&mut schema);
        self.schema = node(schema.into());
    }

    /// Swaps in the schema of another type.
    pub fn replace_with<T: JsonSchema + ?Sized>(&mut self) {
        self.replace(|generator| generator.subschema_for::<T>());
    }

    /// Swaps in the schema of a type whose `Deserialize` may know aliases too.
    pub(crate) fn replace_with_readable<T: JsonSchema + DeserializeOwned>(&mut self) {
        self.replace_with::<T>();
        self.source = Some(Shape::plain::<T>());
    }

    /// Swaps in another schema, under the field's own words and constraints.
    pub fn replace(&mut self, describe: impl FnOnce(&mut SchemaGenerator) -> Schema) {
        let new = node(describe(self.generator).into());
        let old = std::mem::replace(&mut self.schema, new);
        let (old, was_nullable) = without_null(old, self.generator.definitions());
        let mut words = old.clone();
        words.retain(|keyword, _| ANNOTATIONS.contains(&keyword.as_str()));
        self.schema.extend(words);
        if old.keys().any(|keyword| is_bound(keyword)) {
            self.adopt(old);
        }
        self.unconstrained = match was_nullable {
            true => or_null(self.schema.clone()),
            false => self.schema.clone(),
        };
    }

    /// Takes on the rules of a scalar's own `JsonSchema`, which may be written by hand.
    pub(crate) fn adopt_schema_of<T: JsonSchema>(&mut self) {
        let mut own = node(T::json_schema(self.generator).into());
        if let Some(words) = own.shift_remove("description") {
            self.schema.entry("description").or_insert(words);
        }
        self.adopt(own);
    }

    /// Takes on the bounds of another schema of the same type.
    fn adopt(&mut self, other: Node) {
        self.change(|edit| {
            if edit.schema.get("type") == other.get("type") {
                let is_text = text(&other, "type") == Some("string");
                for (keyword, value) in other {
                    if keyword == "enum" || is_bound(&keyword) && (is_text || keyword != "format") {
                        tighten(&mut edit.schema, keyword, value);
                    }
                }
            }
        });
    }

    /// Has the server say this when it starts.
    pub fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.to_owned());
    }
}

pub(super) fn is_bound(keyword: &str) -> bool {
    BOUNDS.split(' ').any(|bound| bound == keyword)
}

/// By way of text, which keeps every digit of an integer and adds none to an `f32`.
fn number(limit: Number) -> Option<Value> {
    limit.to_string().parse().ok()
}

fn of_text(keyword: &str) -> impl Fn(&str) -> Option<String> {
    move |ty| (ty == "string").then(|| keyword.to_owned())
}

/// Adds a rule without losing one that the type or an `#[elicit]` option has stated already.
fn tighten(schema: &mut Node, keyword: String, value: Value) {
    let is_least = keyword.starts_with("min") || keyword.ends_with("Minimum");
    let ends = (schema.get(&keyword).and_then(Value::as_f64)).zip(value.as_f64());
    let is_looser = ends.is_some_and(|(old, new)| if is_least { new < old } else { new > old });
    if !is_looser
        && let Some(old @ Value::String(_)) = schema.insert(keyword.clone(), value)
        && schema[&keyword] != old
    {
        merge(schema, node(json!({"allOf": [{keyword: old}]})));
    }
}
