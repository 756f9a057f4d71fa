//! Compares the shape that `derive(Elicit)` wrote with the type's own `JsonSchema`.
//!
//! The derive sees only the fields. It cannot tell that `Deserialize` and `JsonSchema` are written by
//! hand, and take something else.

use schemars::SchemaGenerator;
use serde_json::Value;

use super::node::{Node, is_union, list, names, node, text, without_null};
use super::{of_shape, rules};
use crate::value::shape::{Bounds, Extra, Field, Kind, Shape};

/// Something that the shape would have a caller send, and that the type's own schema does not have.
pub(crate) fn missing_from_own_schema(shape: &'static Shape) -> Option<String> {
    let mut generator = SchemaGenerator::default();
    let own = node(shape.own_schema?(&mut generator)?.into());
    let (own, _) = without_null(own, generator.definitions());
    let derived = node(of_shape(shape, &mut generator).into());
    let (derived, _) = without_null(derived, generator.definitions());

    if let (Some(needed), Some(offered)) = (json_types(&derived), json_types(&own))
        && let Some(missing) = needed.iter().find(|name| !offered.contains(name))
    {
        return Some(format!("the JSON type `{missing}`"));
    }
    if let (Some(needed), Some(offered)) = (names(&derived), names(&own))
        && let Some(missing) = needed.iter().find(|name| !offered.contains(name))
    {
        return Some(format!("the name `{missing}`"));
    }
    // A branch of a union may have any key.
    if is_union(&own) {
        return None;
    }
    let offered = own.get("properties")?.as_object()?;
    let mut needed = list(&derived, "required").iter().filter_map(Value::as_str);
    let missing = needed.find(|key| !offered.contains_key(*key))?;
    Some(format!("the key `{missing}`"))
}

/// The fields for which the type's own schema states a rule that their attributes do not.
pub(crate) fn fields_with_own_rules(shape: &Shape) -> Vec<&'static str> {
    let mut generator = SchemaGenerator::default();
    let own = shape.own_schema.and_then(|own| own(&mut generator));
    let (Some(own), Kind::Struct(fields)) = (own, shape.kind) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for field in fields {
        if let Some(property) = own.get("properties").and_then(|all| all.get(field.name)) {
            let (property, _) = without_null(node(property.clone()), generator.definitions());
            if !field.rules.is_validated && is_stricter(&property, field) {
                names.push(field.name);
            }
        }
    }
    names
}

/// Whether a schema refuses some number, text or length that the field admits.
fn is_stricter(schema: &Node, field: &Field) -> bool {
    let (kind, held) = Bounds::NONE.and(&field.rules).through(field.shape());
    let stated = rules::of(schema, kind);
    let both = held.clone().and(&stated);
    match kind {
        Kind::Integer { .. } | Kind::Float { .. } => {
            let is_step = |extra: &Extra| matches!(extra, Extra::MultipleOf(_));
            let has_new_step = both.extras.iter().any(is_step) && !held.extras.iter().any(is_step);
            has_new_step || both.range_of(kind) != held.range_of(kind)
        }
        Kind::String => {
            let has_new_pattern = stated
                .pattern
                .is_some_and(|new| !held.patterns.contains(&new));
            has_new_pattern || both.format != held.format || both.lengths() != held.lengths()
        }
        Kind::List { .. } | Kind::Map { .. } => both.lengths() != held.lengths(),
        // The schema of any other type describes what its own `Deserialize` checks.
        _ => false,
    }
}

/// The JSON types that a schema admits, if it names them all.
fn json_types(schema: &Node) -> Option<Vec<&str>> {
    match text(schema, "type") {
        Some("integer") => return Some(vec!["number"]),
        Some(name) => return Some(vec![name]),
        None => {}
    }
    let mut types = Vec::new();
    for branch in list(schema, "anyOf").iter().chain(list(schema, "oneOf")) {
        types.extend(json_types(branch.as_object()?)?);
    }
    if types.is_empty() { None } else { Some(types) }
}
