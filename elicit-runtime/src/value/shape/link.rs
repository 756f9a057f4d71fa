//! How one shape points to another.

use std::fmt;
use std::sync::OnceLock;

use super::{Kind, Shape};
use crate::value::traits::Elicitation;

/// A pointer to a shape that is followed late, so that shapes can be recursive.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// To a `const` shape.
    Declared(fn() -> &'static Shape),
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
            Self::Inferred(shape) => shape.get().unwrap_or(UNKNOWN),
        }
    }

    pub(crate) fn declared(self) -> Option<&'static Shape> {
        matches!(self, Self::Declared(_)).then(|| self.get())
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.get().name)
    }
}
