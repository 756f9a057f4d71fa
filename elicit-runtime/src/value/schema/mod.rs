//! JSON Schemas that every client accepts, for shapes and for types that only schemars describes.

mod describe;
mod edit;
mod edited;
mod infer;
mod keywords;
mod node;
mod nulls;
mod own;
mod pattern;
mod portable;
mod rules;
mod tool;

use schemars::{Schema, SchemaGenerator};

pub(crate) use describe::of_shape;
pub use edit::Edit;
pub(crate) use edited::{added_to_type, edited_shape};
pub(crate) use infer::infer;
pub(crate) use own::{fields_with_own_rules, missing_from_own_schema};
pub(crate) use tool::{Input, OutputSchema, input, output};

/// Gives a type's schema, as `|generator| generator.subschema_for::<T>()` does.
pub(crate) type Describe = fn(&mut SchemaGenerator) -> Schema;
