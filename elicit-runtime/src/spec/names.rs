//! The names by which types go in a spec.

use std::collections::HashSet;

use crate::value::shape::{Field, Kind, Shape};

/// Gives short names, except to the Rust types that would then share one.
#[derive(Default)]
pub(super) struct Names {
    in_full: HashSet<&'static str>,
}

impl Names {
    /// Names that tell these types apart.
    pub(super) fn among(shapes: &[&Shape]) -> Self {
        let short = Self::default();
        let names: Vec<_> = shapes.iter().map(|shape| short.of(shape)).collect();
        let is_shared = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
        let shared = shapes.iter().filter(|shape| is_shared(&short.of(shape)));
        Self {
            in_full: shared.map(|shape| (shape.rust_type)()).collect(),
        }
    }

    /// The name of a field's type, which the shape of one that is known by its schema lacks.
    pub(super) fn of_field(&self, field: &Field) -> String {
        let shape = field.shape();
        match shape.deserializes {
            Some(serde) if serde.is_plain => without_paths((shape.rust_type)()),
            _ => self.of(field.link.parts().0),
        }
    }

    pub(super) fn of(&self, shape: &Shape) -> String {
        let (name, rust_type) = (shape.name, (shape.rust_type)());
        let parts = || {
            let links = shape.kind.links().into_iter();
            let parts: Vec<_> = links.map(|link| self.of(link.get())).collect();
            parts.join(", ")
        };
        match shape.kind {
            _ if self.in_full.contains(rust_type) => rust_type.to_owned(),
            Kind::Option(_) | Kind::List { .. } | Kind::Map { .. } => {
                format!("{name}<{}>", parts())
            }
            Kind::Array { len, .. } => format!("[{}; {len}]", parts()),
            Kind::Tuple(_) if !is_declared(shape) => format!("({})", parts()),
            _ if is_declared(shape) && !name.contains('<') => {
                let arguments = rust_type.find('<').map_or("", |start| &rust_type[start..]);
                format!("{name}{}", without_paths(arguments))
            }
            _ => name.to_owned(),
        }
    }
}

/// Whether somebody declared the type, unlike `u8`, a tuple or a `Vec`.
pub(super) fn is_declared(shape: &Shape) -> bool {
    match shape.kind {
        Kind::Struct(_) | Kind::Enum(_) | Kind::Newtype(_) | Kind::Text(_) => true,
        Kind::Tuple(_) | Kind::Unit => !(shape.rust_type)().starts_with('('),
        _ => false,
    }
}

/// Turns `a::Pair<b::Key, u8>` into `Pair<Key, u8>`.
pub(super) fn without_paths(name: &str) -> String {
    let words = name.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.ends_with(':')).collect()
}
