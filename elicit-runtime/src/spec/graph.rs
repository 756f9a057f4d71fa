//! Draws a type and the types inside it as a Mermaid flowchart.

use std::fmt::Write as _;

use super::metadata::places;
use super::names::{TypeNames, is_declared};
use crate::value::shape::{Link, Shape};

/// One node for each declared type, and one edge for each field that holds one.
pub(super) fn mermaid(root: &'static Shape, names: &TypeNames) -> String {
    let mut nodes = root.reachable();
    nodes.retain(|shape| is_declared(shape));
    let mut chart = "graph TD\n".to_owned();
    for (id, shape) in nodes.iter().enumerate() {
        _ = writeln!(chart, "    t{id}[\"{}\"]", quoted(&names.of(shape)));
    }
    for (from, shape) in nodes.iter().enumerate() {
        for (place, field) in places(shape) {
            let label = match place {
                Some(place) => format!("|\"{}\"|", quoted(&place)),
                None => String::new(),
            };
            let held = held_by(field.shape());
            for (to, node) in nodes.iter().enumerate() {
                if held.contains(&(node.rust_type)()) {
                    _ = writeln!(chart, "    t{from} -->{label} t{to}");
                }
            }
        }
    }
    chart
}

/// The Rust names of the declared types that this one is, or holds in containers.
fn held_by(shape: &Shape) -> Vec<&'static str> {
    if is_declared(shape) {
        return vec![(shape.rust_type)()];
    }
    let parts = shape.kind.links().into_iter().filter_map(Link::declared);
    parts.flat_map(held_by).collect()
}

/// Mermaid reads markup even between quotes, so each character that could be markup is escaped.
fn quoted(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_alphanumeric() || " _-.,:()[]".contains(c) {
            escaped.push(c);
        } else {
            _ = write!(escaped, "#{};", u32::from(c));
        }
    }
    escaped
}
