//! Finds, before anyone is asked, what makes a type impossible to ask for.

use std::collections::HashSet;

use super::input::is_scalar;
use crate::value::shape::{Field, Kind, Shape};

/// The reason why no form can be made for this shape, if there is one.
pub(crate) fn audit(shape: &'static Shape) -> Result<(), String> {
    for shape in shape.reachable() {
        let name = shape.name;
        match shape.kind {
            Kind::Enum(choice) if choice.variants.is_empty() => {
                return Err(format!("`{name}` has no variant to choose"));
            }
            Kind::Enum(choice) => {
                for variant in choice.variants {
                    distinct_keys(name, &variant.payload)?;
                }
            }
            Kind::Map { key, .. } if !can_be_key(key.get().core()) => {
                let key = key.get().name;
                return Err(format!(
                    "`{key}` cannot be the key of a JSON object; use a list of pairs"
                ));
            }
            kind => distinct_keys(name, &kind)?,
        }
    }
    Ok(())
}

/// Whether choices computed at run time can stand in for this shape's input.
pub(crate) fn can_offer_choices(shape: &Shape) -> bool {
    match shape.kind.innermost() {
        Kind::List { item, .. } => is_scalar(item.get().core()),
        kind => is_scalar(kind),
    }
}

fn can_be_key(kind: &Kind) -> bool {
    is_scalar(kind) && !matches!(kind, Kind::Duration)
}

fn distinct_keys(type_name: &str, kind: &Kind) -> Result<(), String> {
    let Kind::Struct(fields) = *kind else {
        return Ok(());
    };
    let mut members = Vec::new();
    flatten_into(fields, &mut members);
    let mut seen = HashSet::new();
    for field in &members {
        let key = field.name;
        let shadows = |other: &&Field| {
            let rest = key.strip_prefix(&format!("{}.", other.name));
            rest.is_some_and(|rest| has_key(other.shape().core(), rest))
        };
        if !seen.insert(key) || members.iter().any(shadows) {
            return Err(format!(
                "two fields of `{type_name}` have the form key `{key}`; rename one"
            ));
        }
    }
    Ok(())
}

/// Lists the fields that share one level of keys.
fn flatten_into(fields: &'static [Field], members: &mut Vec<&'static Field>) {
    // A struct that flattens itself in a `Box` has no end, and surely repeats a key.
    const ENDLESS: usize = 4_096;
    for field in fields {
        if let Kind::Struct(inner) = *field.shape().core()
            && field.flatten
            && !std::ptr::eq(inner, fields)
            && members.len() < ENDLESS
        {
            flatten_into(inner, members);
        } else {
            members.push(field);
        }
    }
}

/// Whether a value of this kind may have a field at `key`, below its own.
fn has_key(kind: &Kind, key: &str) -> bool {
    match *kind {
        Kind::Struct(fields) => fields
            .iter()
            .any(|field| field.flatten || key.starts_with(field.name)),
        Kind::Option(inner) => !is_scalar(inner.get().core()),
        kind => !is_scalar(&kind),
    }
}
