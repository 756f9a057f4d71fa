//! Describes types: to programs through two traits, and to models through [`SpecPlugin`].
//!
//! All of it is read from the type's shape, so it cannot disagree with its forms or its schema.
//!
//! ```
//! use elicit_runtime::spec::Pattern;
//! use elicit_runtime::{ElicitIntrospect, ElicitSpec, elicit};
//!
//! /// A port that needs no privileges.
//! #[elicit(range = 1024..=65535, ensures = "any user may listen on it")]
//! struct Port(u16);
//!
//! assert_eq!(Port::pattern(), Pattern::Primitive);
//! let spec = Port::type_spec();
//! assert_eq!(spec.category("bounds")[0].description, "a number from 1024 to 65535");
//! assert_eq!(spec.category("ensures")[0].description, "any user may listen on it");
//! ```

mod bounds;
mod categories;
mod graph;
mod index;
mod metadata;
mod names;
mod plugin;

pub use categories::{Category, Entry, TypeSpec};
pub use metadata::{FieldMetadata, Pattern, TypeMetadata, VariantMetadata};
pub use plugin::SpecPlugin;

use self::names::TypeNames;
use crate::value::traits::Elicitation;

/// The structure of a type. Every [`Elicitation`] has it.
pub trait ElicitIntrospect: Elicitation {
    /// How a person is asked for the type.
    fn pattern() -> Pattern {
        Pattern::of(Self::SHAPE)
    }

    /// The type's name, prompt, fields and variants.
    fn metadata() -> TypeMetadata {
        TypeMetadata::of(Self::SHAPE, &TypeNames::default())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Elicitation> ElicitIntrospect for T {}

/// The contract of a type, in words. Every [`Elicitation`] has it.
pub trait ElicitSpec: Elicitation {
    /// The type's fields, variants and bounds, and what its `requires`, `ensures` and `spec` options say.
    fn type_spec() -> TypeSpec {
        TypeSpec::of(Self::SHAPE, &TypeNames::default())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Elicitation> ElicitSpec for T {}
