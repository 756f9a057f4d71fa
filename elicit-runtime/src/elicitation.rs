//! The trait of types that a person can be asked for.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::shape::{Field, Shape};
use crate::{Communicator, ElicitError, communicator, json};

/// A type that a person can be asked for.
#[diagnostic::on_unimplemented(
    message = "a person cannot be asked for `{Self}`",
    label = "this type has no shape",
    note = "put `#[elicit]` on the type, or for another crate's type write `#[elicit(with = Proxy)]` on the field"
)]
pub trait Elicitation: Serialize + DeserializeOwned + 'static {
    /// The description of this type. It must agree with what serde reads and writes.
    const SHAPE: &'static Shape;

    /// Asks for a value, in as few rounds as its dependent choices allow.
    ///
    /// The keys of a struct's form start at its fields. Any other type's start at `value`.
    fn elicit(
        communicator: &impl Communicator,
    ) -> impl Future<Output = Result<Self, ElicitError>> + Send {
        ask(communicator, None)
    }

    /// Asks for a value with `prompt` as the message, in place of the type's own.
    fn elicit_with(
        communicator: &impl Communicator,
        prompt: &str,
    ) -> impl Future<Output = Result<Self, ElicitError>> + Send {
        ask(communicator, Some(prompt))
    }
}

async fn ask<T: Elicitation>(
    communicator: &impl Communicator,
    prompt: Option<&str>,
) -> Result<T, ElicitError> {
    let value = communicator::fill(communicator, Field::new::<T>("value"), prompt).await?;
    json::from_value(&value).map_err(|error| ElicitError::Failed(error.to_string()))
}
