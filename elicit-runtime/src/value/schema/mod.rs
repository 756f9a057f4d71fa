//! JSON Schemas that every client accepts, for shapes and for types that only schemars describes.

mod describe;
mod edit;
mod infer;
mod keywords;
mod node;
mod nulls;
mod pattern;
mod portable;
mod refine;
mod rules;
mod tool;

use schemars::{Schema, SchemaGenerator};

pub(crate) use describe::of_shape;
pub use edit::Edit;
pub(crate) use infer::infer;
pub(crate) use refine::{field_warnings, refined, type_warnings};
pub(crate) use tool::{Input, input, output};

/// Gives a type's schema, as `|generator| generator.subschema_for::<T>()` does.
pub(crate) type Describe = fn(&mut SchemaGenerator) -> Schema;
