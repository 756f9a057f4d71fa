//! Turns what schemars' attributes add to a field's schema into a shape, so that it is enforced.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{PoisonError, RwLock};

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::describe::Writer;
use super::edit::{Edit, apply, is_annotation, is_bound, without_null};
use super::infer::{from_schema, keep, keep_one, link, newtype};
use super::node::{Node, node, or_null, text};
use super::{of_shape, rules};
use crate::value::shape::{Bounds, Edits, Field, Kind, Link, Shape};
use crate::value::traits::Elicitation;

/// The declared shape with the rules of its edits. It is worked out once, and kept for good.
pub(crate) fn refined(declared: fn() -> &'static Shape, edits: Edits) -> &'static Shape {
    type Key = (usize, usize);
    static KNOWN: RwLock<BTreeMap<Key, &'static Shape>> = RwLock::new(BTreeMap::new());
    thread_local!(static OPEN: RefCell<Vec<Key>> = const { RefCell::new(Vec::new()) });

    // Functions that share an address share their code, so they give the same shape.
    let key = (declared as usize, edits as usize);
    if let Some(shape) = KNOWN
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .get(&key)
    {
        return shape;
    }
    let declared = declared();
    if OPEN.with_borrow(|open| open.contains(&key)) {
        // The type holds itself, and its schema asks only whether this field is required.
        let is_unknown = matches!(declared.kind, Kind::Any);
        return if is_unknown {
            Option::<Value>::SHAPE
        } else {
            declared
        };
    }
    OPEN.with_borrow_mut(|open| open.push(key));
    let shape = refine(declared, edits);
    OPEN.with_borrow_mut(Vec::pop);
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    known.entry(key).or_insert(shape)
}

fn refine(declared: &'static Shape, edits: Edits) -> &'static Shape {
    let mut settings = SchemaSettings::draft2020_12();
    // A person chooses among them by name.
    settings.untagged_enum_variant_titles = true;
    let mut generator = settings.into_generator();
    let before = node(of_shape(declared, &mut generator).into());
    let Edit {
        schema: after,
        source,
        ..
    } = apply(edits, before.clone(), &mut generator);
    let old = text(&before, "description");
    let description = text(&after, "description")
        .filter(|&new| Some(new) != old)
        .map(keep);
    let mut shape = with_rules(declared, before, after, generator.definitions());
    if let Some(mut source) = source {
        (source.kind, source.prompts) = (newtype(link(*shape)), shape.prompts);
        shape = keep_one(source);
    }
    description.map_or(shape, |words| keep_one(shape.prompt(words)))
}

/// What could not be done of a field's edits. Its shape lists the keywords that are not enforced.
pub(crate) fn field_warnings(field: &Field) -> Vec<String> {
    let Link::Edited(declared, edits) = field.link else {
        return Vec::new();
    };
    let mut generator = SchemaGenerator::default();
    let schema = node(of_shape(declared(), &mut generator).into());
    apply(edits, schema, &mut generator).warnings
}

/// The same for a type and its variants, whose edits change nothing but their schemas.
pub(crate) fn type_warnings(shape: &Shape) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut audit = |edits, write: &dyn Fn(&mut Writer<'_>) -> Node| {
        let mut generator = SchemaGenerator::default();
        let before = write(&mut Writer::new(&mut generator));
        let edit = apply(edits, before.clone(), &mut generator);
        let (schema, own) = (edit.schema, edit.warnings);
        let added = added(&before, &without_null(schema, generator.definitions()).0);
        let added = added.keys().filter(|keyword| *keyword != "type");
        warnings.extend(own.into_iter().chain(added.map(|keyword| {
            format!("`{keyword}` is in its schema, but only a field's is enforced; check it with `validate`")
        })));
    };
    if let Some(edits) = shape.edits {
        audit(edits, &|writer| {
            writer.kind(&shape.kind, Bounds::NONE.and(&shape.rules))
        });
    }
    if let Kind::Enum(choice) = shape.kind {
        for variant in choice.variants {
            if let Some(edits) = variant.edits {
                audit(edits, &|writer| {
                    writer.variant(choice.tagging, variant, false)
                });
            }
        }
    }
    warnings
}

/// The keywords that restrict a value in `after`, and did not in `before`.
fn added(before: &Node, after: &Node) -> Node {
    let are = |old, new| text(before, "type") == Some(old) && text(after, "type") == Some(new);
    let had = |keyword: &str| before.contains_key(keyword);
    let mut added = after.clone();
    added.retain(|keyword, value| match keyword.as_str() {
        // A number's format is its width, which its Rust type has too.
        "format" if text(after, "type") != Some("string") => false,
        "type" if are("integer", "number") => false,
        // It holds the pattern or format that was there before.
        "allOf" if are("string", "string") => !had("pattern") && !had("format"),
        // An unknown key is always refused.
        "additionalProperties" if *value == false && had("properties") => false,
        _ => !is_annotation(keyword) && before.get(keyword) != Some(value),
    });
    added
}

fn with_rules(
    shape: &'static Shape,
    before: Node,
    after: Node,
    definitions: &Node,
) -> &'static Shape {
    let (before, was_nullable) = without_null(before, definitions);
    let (after, nullable) = without_null(after, definitions);
    let mut added = added(&before, &after);
    if added.is_empty() && (nullable || !was_nullable) {
        return shape;
    }
    let whole = |schema: Node, nullable| if nullable { or_null(schema) } else { schema };
    let is_rule = |keyword: &String| is_bound(keyword) || keyword == "items";
    if is_built_in(shape) && !added.keys().all(is_rule) {
        return from_schema(whole(after, nullable).into(), definitions.clone()).get();
    }
    let inside = |inner: Link, before, after| with_rules(inner.get(), before, after, definitions);
    let items = |schema: &Node| node(schema.get("items").cloned().unwrap_or_default());
    let mut kind = shape.kind;
    match &mut kind {
        Kind::Option(inner) if !nullable => return inside(*inner, before, after),
        Kind::Option(inner) => {
            *inner = link(*inside(*inner, before, after));
            return keep_one(Shape { kind, ..*shape });
        }
        Kind::Newtype(field) => {
            let (before, after) = (whole(before, was_nullable), whole(after, nullable));
            let link = link(*inside(field.link, before, after));
            *field = keep_one(Field { link, ..**field });
            return keep_one(Shape { kind, ..*shape });
        }
        Kind::List { item, .. } | Kind::Array { item, .. } if added.contains_key("items") => {
            added.shift_remove("items");
            *item = link(*inside(*item, items(&before), items(&after)));
        }
        _ => {}
    }
    let mut rules = rules::of(&added, &kind);
    if text(&added, "format") == Some("ip") {
        rules.check = Some(|text| match text.as_str().map(str::parse::<IpAddr>) {
            Some(Ok(_)) => Ok(()),
            _ => Err("expected an IP address such as 192.0.2.1 or 2001:db8::1".to_owned()),
        });
    }
    let mut unenforced = rules.unenforced.to_vec();
    added.retain(|key, _| !is_bound(key) && key != "type" && !unenforced.contains(&key.as_str()));
    unenforced.extend(added.keys().map(|keyword| keep(keyword)));
    rules.unenforced = unenforced.leak();
    let mut refined = Shape { kind, ..*shape };
    if !shape.rules.is_none() {
        // The type has rules of its own, and one place cannot hold both.
        (refined.kind, refined.edits) = (newtype(link(refined)), None);
    }
    keep_one(Shape { rules, ..refined })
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
