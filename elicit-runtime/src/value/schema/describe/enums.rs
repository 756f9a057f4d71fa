//! Writes the schema of an enum, under each of serde's ways to tag it.

use serde_json::{Value, json};

use super::{Writer, annotate, describe, property};
use crate::value::schema::node::{Node, merge, node};
use crate::value::shape::{Bounds, Enum, Kind, Tagging, Variant};

impl Writer<'_> {
    pub(super) fn enumeration(&mut self, choice: Enum, flattened: bool) -> Node {
        let tagging = choice.tagging;
        let variants = choice.variants;
        let is_bare_name = |variant: &Variant| {
            let has_words = variant.label.or(variant.doc).is_some() || variant.edits.is_some();
            variant.is_unit() && !variant.untagged && !has_words
        };
        if tagging == Tagging::External && !flattened && variants.iter().all(is_bare_name) {
            let names: Vec<_> = variants.iter().map(|variant| variant.name).collect();
            return node(json!({"type": "string", "enum": names}));
        }
        let branches = variants.iter().map(|variant| {
            let mut branch = self.variant(tagging, variant, flattened);
            annotate(&mut branch, "title", variant.label);
            describe(&mut branch, variant.doc);
            Value::from(self.edited(branch, variant.edits))
        });
        match branches.collect::<Vec<_>>() {
            branches if branches.is_empty() => node(false.into()),
            branches => node(json!({"anyOf": branches})),
        }
    }

    pub(in crate::value::schema) fn variant(
        &mut self,
        tagging: Tagging,
        variant: &Variant,
        flattened: bool,
    ) -> Node {
        let name = node(json!({"type": "string", "enum": [variant.name]}));
        let payload = &variant.payload;
        match variant.tagging(tagging) {
            Tagging::Untagged if flattened => self.spread(payload),
            Tagging::Untagged => self.kind(payload, Bounds::NONE),
            Tagging::External if variant.is_unit() && !flattened => name,
            Tagging::External => {
                let mut schema = property(variant.name, self.kind(payload, Bounds::NONE), true);
                if !flattened {
                    schema.insert("additionalProperties".into(), false.into());
                }
                schema
            }
            Tagging::Internal(tag) => {
                let mut schema = property(tag, name, true);
                merge(&mut schema, self.spread(payload));
                schema
            }
            Tagging::Adjacent(tag, content) => {
                let mut schema = property(tag, name, true);
                if !variant.is_unit() {
                    let required = !matches!(payload, Kind::Newtype(field) if !field.is_required());
                    let payload = self.kind(payload, Bounds::NONE);
                    merge(&mut schema, property(content, payload, required));
                }
                schema
            }
        }
    }
}
