//! How one shape points to another.

use std::fmt;
use std::sync::OnceLock;

use super::{Edits, Kind, Shape};
use crate::value::schema;
use crate::value::traits::Elicitation;

/// A pointer to a shape that is followed late, so that shapes can be recursive.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// To a `const` shape.
    Declared(fn() -> &'static Shape),
    /// To a `const` shape, whose schema a field's `with`, `extend` or `transform` changes.
    Edited(fn() -> &'static Shape, Edits),
    /// To a shape worked out from a JSON Schema at start-up.
    Inferred(&'static OnceLock<Shape>),
}

impl Link {
    pub(crate) const fn to<T: Elicitation>() -> Self {
        Self::Declared(|| T::SHAPE)
    }

    pub(crate) fn get(self) -> &'static Shape {
        const UNKNOWN: &Shape = &Shape::new::<serde_json::Value>("Value", Kind::Any);
        match self {
            Self::Declared(shape) => shape(),
            Self::Edited(shape, edits) => schema::edited_shape(shape, edits),
            Self::Inferred(shape) => shape.get().unwrap_or(UNKNOWN),
        }
    }

    /// The shape without any edits, and those edits.
    pub(crate) fn parts(self) -> (&'static Shape, Option<Edits>) {
        match self {
            Self::Edited(shape, edits) => (shape(), Some(edits)),
            Self::Declared(_) | Self::Inferred(_) => (self.get(), None),
        }
    }

    pub(crate) fn declared(self) -> Option<&'static Shape> {
        match self {
            Self::Declared(shape) | Self::Edited(shape, _) => Some(shape()),
            Self::Inferred(_) => None,
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.get().name)
    }
}
