//! What the attributes of serde and schemars add to a shape. Only the expansion sets these.

use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use super::{Field, Link, RuleList, Rules, Shape, Variant};
use crate::value::schema::Edit;

/// The effect of schemars' attributes on a schema.
pub(crate) type Edits = fn(&mut Edit<'_>);

/// Gives the schema of a type's own `JsonSchema`, if it has one.
pub(crate) type OwnSchema = fn(&mut SchemaGenerator) -> Option<Schema>;

/// Runs a field's `deserialize_with`. Gives its result as JSON, or `null` if that has none.
pub(crate) type CustomReader = fn(&Value) -> Result<Value, String>;

#[doc(hidden)]
impl Field {
    /// A field whose type may have no shape, in which case an edit gives it a schema.
    pub const fn probed(name: &'static str, shape: fn() -> &'static Shape) -> Self {
        Self::linked(name, Link::Declared(shape))
    }

    pub const fn edit(mut self, edits: Edits) -> Self {
        if let Link::Declared(shape) = self.link {
            self.link = Link::Edited(shape, edits);
        }
        self
    }

    /// Sets the rules of schemars', validator's and garde's attributes, one for each.
    pub const fn also(mut self, rules: &'static [fn() -> Rules]) -> Self {
        self.rules.also = RuleList::Declared(rules);
        self
    }

    pub const fn reader(mut self, reader: CustomReader) -> Self {
        self.reader = Some(reader);
        self
    }

    /// When it is left out, serde fills it in. Its default is only shown.
    pub const fn omittable(mut self) -> Self {
        self.omittable = true;
        self
    }

    /// serde would fill in the same default.
    pub const fn known_to_serde(mut self) -> Self {
        self.is_default_known_to_serde = true;
        self
    }
}

impl Field {
    /// Whether a value that is left out stays out, since only serde can fill it in rightly.
    pub(crate) fn stays_out(&self) -> bool {
        self.omittable || self.is_default_known_to_serde && !self.shape().reads_back()
    }

    /// Whether the field has a reader of its own, which takes this value.
    pub(crate) fn reader_takes(&self, value: &Value) -> bool {
        self.reader.is_some_and(|reader| reader(value).is_ok())
    }
}

#[doc(hidden)]
impl Shape {
    pub const fn edit(mut self, edits: Edits) -> Self {
        self.edits = Some(edits);
        self
    }

    pub const fn own_schema(mut self, schema: OwnSchema) -> Self {
        self.own_schema = Some(schema);
        self
    }

    /// Names the variant of `#[serde(other)]`, which is not among those listed.
    pub const fn catch_all(mut self, variant: &'static str) -> Self {
        self.catch_all = Some(variant);
        self
    }

    /// Sets the shape in which serde writes the type, where that is not the one it reads.
    pub const fn written(mut self, shape: &'static Shape) -> Self {
        self.written = Some(shape);
        self
    }
}

impl Shape {
    /// Whether what serde writes for a value is sure to be accepted, and read as that value.
    pub(crate) fn reads_back(&'static self) -> bool {
        let is_as_declared = |link: Link| match link {
            Link::Edited(declared, _) => std::ptr::eq(link.get(), declared()),
            Link::Declared(_) => true,
            Link::Inferred(_) => false,
        };
        let is_plain = |shape: &Shape| {
            // serde does not check these rules, so a value in Rust may break them.
            let mut fields = shape.kind.fields().into_iter();
            fields.all(|field| field.rules.also.is_empty())
                && shape.written.is_none()
                && shape.kind.links().into_iter().all(is_as_declared)
        };
        self.reachable().into_iter().all(is_plain)
    }
}

#[doc(hidden)]
impl Variant {
    pub const fn edit(mut self, edits: Edits) -> Self {
        self.edits = Some(edits);
        self
    }
}
