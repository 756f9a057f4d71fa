//! The names by which types go in a spec.

use std::collections::HashSet;

use crate::value::shape::{Field, Kind, Shape};

/// Names each type without its path, unless two types would then have the same name.
#[derive(Default)]
pub(super) struct TypeNames {
    in_full: HashSet<&'static str>,
}

impl TypeNames {
    /// Names that tell these types apart.
    pub(super) fn among(shapes: &[&Shape]) -> Self {
        let short = Self::default();
        let names: Vec<_> = shapes.iter().map(|shape| short.of(shape)).collect();
        let mut in_full = HashSet::new();
        for (shape, name) in shapes.iter().zip(&names) {
            let uses = names.iter().filter(|other| *other == name).count();
            if uses > 1 {
                in_full.insert((shape.rust_type)());
            }
        }
        Self { in_full }
    }

    /// The name of a field's type. A type without `#[elicit]` has no name in its shape, so its Rust
    /// type is used.
    pub(super) fn of_field(&self, field: &Field) -> String {
        let shape = field.shape();
        match shape.deserializes {
            Some(serde) if serde.is_plain => without_paths((shape.rust_type)()),
            _ => self.of(field.link.parts().0),
        }
    }

    pub(super) fn of(&self, shape: &Shape) -> String {
        let name = shape.name;
        let rust_type = (shape.rust_type)();
        if self.in_full.contains(rust_type) {
            return rust_type.to_owned();
        }
        let parts = || {
            let links = shape.kind.links().into_iter();
            let parts: Vec<_> = links.map(|link| self.of(link.get())).collect();
            parts.join(", ")
        };
        match shape.kind {
            Kind::Option(_) | Kind::List { .. } | Kind::Map { .. } => {
                format!("{name}<{}>", parts())
            }
            Kind::Array { len, .. } => format!("[{}; {len}]", parts()),
            Kind::Tuple(_) if !is_declared(shape) => format!("({})", parts()),
            _ if is_declared(shape) && !name.contains('<') => {
                let arguments = match rust_type.find('<') {
                    Some(start) => &rust_type[start..],
                    None => "",
                };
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
