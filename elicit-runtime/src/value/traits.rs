//! The traits of types that a person can be asked for.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::form::communicator::{self, Communicator, ElicitError};
use crate::value::convert;
use crate::value::hidden::Keeper;
use crate::value::shape::{Field, Shape, Variant};

/// A type that a person can be asked for.
#[diagnostic::on_unimplemented(
    message = "a person cannot be asked for `{Self}`",
    label = "this type has no shape",
    note = "put `#[elicit]` on the type, or for another crate's type write `#[elicit(from_schema)]` or `#[elicit(with = Proxy)]` on the field"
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

    /// The parts that the type's form does not show, which `prefill` carries over.
    #[doc(hidden)]
    fn prefill_keeper() -> Keeper<Self> {
        Keeper::none()
    }
}

/// The words that ask for a type. Every [`Elicitation`] has them.
pub trait Prompt: Elicitation {
    /// The `prompt` option, else the doc comment.
    fn prompt() -> Option<&'static str> {
        Self::SHAPE.prompts.plain
    }

    /// The prompt in a style, else the plain one.
    fn prompt_in(style: &str) -> Option<&'static str> {
        Self::SHAPE.prompts.in_style(Some(style))
    }
}

impl<T: Elicitation> Prompt for T {}

/// A choice among a fixed list of values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a choice",
    note = "a choice is an `#[elicit]` enum whose variants hold no data"
)]
pub trait Select: Elicitation {
    /// The values, in the order of their declaration, without the skipped ones.
    fn options() -> Vec<Self>;

    /// What a person sees for each of the [`options`](Self::options): its `label`, else serde's name.
    fn labels() -> Vec<&'static str> {
        let variants = Self::SHAPE.core().unit_variants().unwrap_or_default();
        variants.iter().map(Variant::shown).collect()
    }

    /// The option that has exactly this label.
    fn from_label(label: &str) -> Option<Self> {
        let labels = Self::labels();
        let position = convert::position(labels.iter().map(|&own| (own, own)), label, false)?;
        Self::options().into_iter().nth(position)
    }
}

async fn ask<T: Elicitation>(
    communicator: &impl Communicator,
    prompt: Option<&str>,
) -> Result<T, ElicitError> {
    let value = communicator::fill(communicator, Field::new::<T>("value"), prompt).await?;
    convert::typed_answer(T::SHAPE, &value, None)
        .map_err(|error| ElicitError::Failed(error.to_string()))
}
