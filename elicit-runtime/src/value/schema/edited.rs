//! Works out the shape of a field whose schema comes from code, as with `schema_with` or `transform`.
//!
//! The macro cannot read such a schema, so it is run once, when the field is first used.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::describe::Writer;
use super::edit::apply;
use super::infer::{from_schema, keep, keep_one, link, newtype};
use super::node::{Node, is_annotation, is_bound, node, text, without_null};
use super::{of_shape, rules};
use crate::value::shape::{Bounds, Edits, Kind, Link, RuleList, Shape};
use crate::value::traits::Elicitation;

/// The declared shape after its edits. It is worked out once, and kept for good.
pub(crate) fn edited_shape(declared: fn() -> &'static Shape, edits: Edits) -> &'static Shape {
    type Key = (usize, usize);
    static KNOWN: RwLock<BTreeMap<Key, &'static Shape>> = RwLock::new(BTreeMap::new());
    thread_local!(static OPEN: RefCell<Vec<Key>> = const { RefCell::new(Vec::new()) });

    // Functions that share an address share their code, so they give the same shape.
    let key = (declared as usize, edits as usize);
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    if let Some(&shape) = known.get(&key) {
        return shape;
    }
    drop(known);
    let declared = declared();
    if OPEN.with_borrow(|open| open.contains(&key)) {
        // The type holds itself, and its schema asks only whether this field is required.
        return match declared.kind {
            Kind::Any => Option::<Value>::SHAPE,
            _ => declared,
        };
    }
    OPEN.with_borrow_mut(|open| open.push(key));
    let shape = work_out(declared, edits);
    OPEN.with_borrow_mut(Vec::pop);
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    known.entry(key).or_insert(shape)
}

fn work_out(declared: &'static Shape, edits: Edits) -> &'static Shape {
    let mut settings = SchemaSettings::draft2020_12();
    // A person chooses among them by name.
    settings.untagged_enum_variant_titles = true;
    let mut generator = settings.into_generator();
    let before = node(of_shape(declared, &mut generator).into());
    let edit = apply(edits, before.clone(), &mut generator);
    let definitions = generator.definitions();

    let added = added(&before, &edit.schema, definitions);
    let is_restructured = added.keys().any(|keyword| !is_bound(keyword));
    let mut shape = if is_restructured && is_built_in(declared) {
        from_schema(edit.schema.into(), definitions.clone()).get()
    } else {
        let (after, is_nullable) = without_null(edit.schema, definitions);
        match declared.kind {
            Kind::Option(inner) if !is_nullable => with_rules(inner.get(), added, &after),
            _ => with_rules(declared, added, &after),
        }
    };
    if let Some(mut source) = edit.source {
        source.kind = newtype(link(*shape));
        source.prompts = shape.prompts;
        shape = keep_one(source);
    }
    match edit.description {
        Some(words) => keep_one(shape.prompt(keep(&words))),
        None => shape,
    }
}

/// The shape, under the rules that were added to its schema.
fn with_rules(shape: &'static Shape, mut added: Node, schema: &Node) -> &'static Shape {
    // The shape keeps its own type, which the `Deserialize` behind it needs.
    added.shift_remove("type");
    if added.is_empty() {
        return shape;
    }
    let structure = added.keys().filter(|keyword| !is_bound(keyword));
    let mut unenforced = Vec::from_iter(structure.map(|keyword| keep(keyword)));
    added.retain(|keyword, _| is_bound(keyword));
    if let Some(json_type) = schema.get("type") {
        added.insert("type".into(), json_type.clone());
    }
    let mut rules = rules::of(&added, shape.kind.innermost());
    unenforced.extend(rules.unenforced);
    rules.unenforced = unenforced.leak();

    let mut all = Vec::from_iter(shape.rules.also.iter());
    all.push(rules);
    let mut bounded = *shape;
    bounded.rules.also = RuleList::Inferred(all.leak());
    keep_one(bounded)
}

/// The keywords that the edits of a type and of its variants add. Only a field's are enforced.
pub(crate) fn added_to_type(shape: &Shape) -> Vec<String> {
    let mut keywords = Vec::new();
    let mut compare = |edits, write: &dyn Fn(&mut Writer<'_>) -> Node| {
        let mut generator = SchemaGenerator::default();
        let before = write(&mut Writer::new(&mut generator));
        let after = apply(edits, before.clone(), &mut generator).schema;
        let mut added = added(&before, &after, generator.definitions());
        added.shift_remove("type");
        keywords.extend(added.keys().cloned());
    };
    if let Some(edits) = shape.edits {
        compare(edits, &|writer| {
            writer.kind(&shape.kind, Bounds::NONE.and(&shape.rules))
        });
    }
    if let Kind::Enum(choice) = shape.kind {
        for variant in choice.variants {
            if let Some(edits) = variant.edits {
                compare(edits, &|writer| {
                    writer.variant(choice.tagging, variant, false)
                });
            }
        }
    }
    keywords
}

/// The keywords that restrict a value in `after`, and did not in `before`.
fn added(before: &Node, after: &Node, definitions: &Node) -> Node {
    let is_same_inside = |old: &Value, new: &Value| {
        // Without the definitions, a recursive type ends at its `$ref`.
        added(&node(old.clone()), &node(new.clone()), &Node::new()).is_empty()
    };
    let (before, _) = without_null(before.clone(), definitions);
    let (mut after, _) = without_null(after.clone(), definitions);
    let is_text = text(&after, "type") == Some("string");
    after.retain(
        |keyword, new| match (keyword.as_str(), before.get(keyword)) {
            // A number's format is its width, which its Rust type has too.
            ("format", _) if !is_text => false,
            ("type", Some(old)) if old == "integer" && new == "number" => false,
            // An unknown key is always refused.
            ("additionalProperties", _) if *new == false && before.contains_key("properties") => {
                false
            }
            ("items" | "additionalProperties", Some(old)) => !is_same_inside(old, new),
            (_, old) => !is_annotation(keyword) && old != Some(new),
        },
    );
    after
}

/// Whether the shape says no more than a schema can, so that nothing is lost by going by the schema.
fn is_built_in(shape: &Shape) -> bool {
    let is_plain = match shape.kind {
        Kind::Text(_) | Kind::Duration | Kind::Newtype(_) | Kind::Tuple(_) => false,
        Kind::Struct(_) | Kind::Enum(_) => false,
        Kind::Unit | Kind::Bool | Kind::Integer { .. } | Kind::Float { .. } => true,
        Kind::String | Kind::Any => true,
        Kind::Option(_) | Kind::List { .. } | Kind::Array { .. } | Kind::Map { .. } => true,
    };
    let mut parts = shape.kind.links().into_iter().map(Link::get);
    is_plain && shape.rules.is_none() && parts.all(is_built_in)
}
