//! The trait of types that a person can be asked for.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::shape::Shape;

/// A type that a person can be asked for.
#[diagnostic::on_unimplemented(
    message = "a person cannot be asked for `{Self}`",
    label = "this type has no shape",
    note = "put `#[elicit]` on the type, or for another crate's type write `#[elicit(with = Proxy)]` on the field"
)]
pub trait Elicitation: Serialize + DeserializeOwned + 'static {
    /// The description of this type. It must agree with what serde reads and writes.
    const SHAPE: &'static Shape;
}
