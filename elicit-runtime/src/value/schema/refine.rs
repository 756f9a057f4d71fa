//! Turns what schemars' attributes add to a field's schema into a shape, so that it is enforced.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{OnceLock, PoisonError, RwLock};

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::describe::Writer;
use super::edit::{Edit, apply, is_annotation, is_bound, or_null, without_null};
use super::node::{Node, node, text};
use super::{infer, of_shape, rules};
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
    let description =
        text(&after, "description").filter(|&new| Some(new) != text(&before, "description"));
    let description = description.map(|words| &*words.to_owned().leak());
    let mut shape = with_rules(declared, before, after, generator.definitions());
    if let Some(source) = source {
        let kind = Kind::Newtype(keep(Field::linked("0", link(shape))));
        shape = keep(Shape {
            kind,
            prompts: shape.prompts,
            ..source
        });
    }
    description.map_or(shape, |words| keep(shape.prompt(words)))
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
        let Edit {
            schema,
            warnings: own,
            ..
        } = apply(edits, before.clone(), &mut generator);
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
    let mut added = after.clone();
    added.retain(|keyword, value| match keyword.as_str() {
        // A number's format is its width, which its Rust type has too.
        "format" if text(after, "type") != Some("string") => false,
        "type" if value == "number" && text(before, "type") == Some("integer") => false,
        // It holds the pattern or format that was there before.
        "allOf"
            if text(before, "type") == Some("string") && text(after, "type") == Some("string") =>
        {
            !["pattern", "format"]
                .iter()
                .any(|old| before.contains_key(*old))
        }
        // An unknown key is always refused.
        "additionalProperties" if *value == false && before.contains_key("properties") => false,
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
    if is_built_in(shape)
        && added
            .keys()
            .any(|keyword| !is_bound(keyword) && keyword != "items")
    {
        return infer::from_schema(whole(after, nullable).into(), definitions.clone()).get();
    }
    let of_items = |schema: &Node| node(schema.get("items").cloned().unwrap_or_default());
    let kind = match shape.kind {
        Kind::Option(inner) => match with_rules(inner.get(), before, after, definitions) {
            inner if nullable => {
                return keep(Shape {
                    kind: Kind::Option(link(inner)),
                    ..*shape
                });
            }
            inner => return inner,
        },
        Kind::Newtype(field) => {
            let (before, after) = (whole(before, was_nullable), whole(after, nullable));
            let link = link(with_rules(field.shape(), before, after, definitions));
            let kind = Kind::Newtype(keep(Field { link, ..*field }));
            return keep(Shape { kind, ..*shape });
        }
        Kind::List { item, unique } if added.shift_remove("items").is_some() => {
            let item = with_rules(item.get(), of_items(&before), of_items(&after), definitions);
            Kind::List {
                item: link(item),
                unique,
            }
        }
        Kind::Array { item, len } if added.shift_remove("items").is_some() => {
            let item = with_rules(item.get(), of_items(&before), of_items(&after), definitions);
            Kind::Array {
                item: link(item),
                len,
            }
        }
        kind => kind,
    };
    let mut rules = rules::of(&added, &kind);
    if text(&added, "format") == Some("ip") {
        rules.check = Some(|text| match text.as_str().map(str::parse::<IpAddr>) {
            Some(Ok(_)) => Ok(()),
            _ => Err("expected an IP address such as 192.0.2.1 or 2001:db8::1".to_owned()),
        });
    }
    let others = added
        .keys()
        .filter(|keyword| !is_bound(keyword) && *keyword != "type");
    let others = others.filter(|keyword| !rules.unenforced.contains(&keyword.as_str()));
    let others = others.map(|keyword| &*keyword.clone().leak());
    rules.unenforced = Vec::from_iter(rules.unenforced.iter().copied().chain(others)).leak();
    let inner = Shape { kind, ..*shape };
    if shape.rules.is_none() {
        return keep(Shape { rules, ..inner });
    }
    // The type has rules of its own, and one place cannot hold both.
    let kind = Kind::Newtype(keep(Field::linked("0", link(keep(inner)))));
    keep(Shape {
        kind,
        rules,
        edits: None,
        ..*shape
    })
}

/// Whether the shape says no more than a schema can, so that nothing is lost by going by the schema.
fn is_built_in(shape: &Shape) -> bool {
    shape.rules.is_none()
        && match shape.kind {
            Kind::Text(_) | Kind::Duration | Kind::Newtype(_) | Kind::Tuple(_) => false,
            Kind::Struct(_) | Kind::Enum(_) => false,
            Kind::Unit | Kind::Bool | Kind::Integer { .. } | Kind::Float { .. } => true,
            Kind::String | Kind::Any => true,
            Kind::Option(_) | Kind::List { .. } | Kind::Array { .. } | Kind::Map { .. } => shape
                .kind
                .links()
                .iter()
                .all(|link| is_built_in(link.get())),
        }
}

fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn link(shape: &'static Shape) -> Link {
    Link::Inferred(keep(OnceLock::from(*shape)))
}
