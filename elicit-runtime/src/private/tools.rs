//! What the expansion of a tool calls.
//!
//! A macro cannot see through aliases, so [`Probe`] lets the compiler choose: an inherent method
//! wins where its bounds hold, and [`Fallback`]'s method of the same name serves every other type.

use std::error::Error;
use std::fmt::Display;
use std::marker::PhantomData;

use rmcp::Json;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use crate::call::approval::{Confirm, Kept, Retype, Unread};
pub use crate::call::round::{Halt, Question, Round, Visit};
pub use crate::call::tool::{ApprovalSpec, Declared, Output, Param, Returns, Run, Tool};
pub use crate::call::tool::{Plugin, Toolset};
pub use crate::value::message::FilledText;
pub use inventory::submit;
pub use std::borrow::ToOwned;
pub use std::boxed::Box;
pub use std::format;
pub use std::option::Option::{None, Some};
pub use std::sync::Arc;

use super::Inward;
use super::output::fitted;
use crate::error::ToolError;
use crate::value::digest::Digest;
use crate::value::schema::{self, Describe};
use crate::value::shape::{Field, Shape};
use crate::value::traits::Elicitation;

/// A type that the model can send.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's argument",
    label = "the model has no way to send this",
    note = "put `#[elicit]` on the type, or derive `Deserialize` and `JsonSchema`",
    note = "for a value that the host supplies, write `#[elicit(context)] name: &Type`"
)]
pub trait Argument: DeserializeOwned + JsonSchema + 'static {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema + 'static> Argument for T {}

/// A type that a tool can return.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's result",
    label = "there is no way to send this to the model",
    note = "put `#[elicit]` on the type, or derive `Serialize` and `JsonSchema`"
)]
pub trait Returned: Serialize + JsonSchema {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Returned for T {}

/// A loaded value to which an approval can be bound.
#[diagnostic::on_unimplemented(
    message = "the approval is bound to this loaded value, so `{Self}` needs `Serialize`",
    label = "a change to this must void the approval",
    note = "derive `Serialize`, or write `#[elicit(load = …, volatile)]` if the approval is not about this value"
)]
pub trait Loaded: Serialize {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + ?Sized> Loaded for T {}

/// Makes a loaded value part of what is approved.
pub fn bind<T: Loaded + ?Sized>(round: &Round, name: &str, value: &T) -> Result<(), Halt> {
    round.bind(name, Digest::default().serialized(value))
}

/// Stands for a type, to choose by its traits.
pub struct Probe<T>(PhantomData<fn() -> T>);

impl<T> Probe<T> {
    /// The probe of `T`.
    pub const NEW: Self = Self(PhantomData);

    /// The probe of a value's type.
    pub fn of(_: &T) -> Self {
        Self::NEW
    }
}

impl<T: Elicitation> Probe<T> {
    /// The type's shape.
    pub fn shape(self) -> Option<&'static Shape> {
        Some(T::SHAPE)
    }

    /// An argument of this type, with `options` applied to its field.
    pub fn argument(self, name: &'static str, options: fn(Field) -> Field) -> Param {
        Param::argument(options(Field::new::<T>(name)), None)
    }

    /// The value of such an argument.
    pub fn read(self, round: &Round, name: &str) -> Result<T, Halt> {
        round.argument(name)
    }
}

impl<T, E> Probe<Result<T, E>> {
    /// The probe of the value on success.
    pub fn success(self) -> Probe<T> {
        Probe::NEW
    }

    /// The value on success. `text` words the error.
    pub fn unwrap(
        self,
        result: Result<T, E>,
        text: impl FnOnce(E) -> ToolError,
    ) -> Result<T, Halt> {
        result.map_err(|error| Halt::Failed(text(error)))
    }
}

impl Probe<Box<dyn Error + Send + Sync>> {
    /// The one box of an error that [`Causes`] does not cover.
    pub fn text(self, error: Box<dyn Error + Send + Sync>) -> ToolError {
        ToolError::of(&*error)
    }
}

/// Words an error that can have causes. [`Fallback::text`] takes `&self`, so it is tried later.
pub trait Causes<E> {
    /// The error's message, with its causes kept apart.
    fn text(self, error: E) -> ToolError;
}

impl<'a, E: Into<Box<dyn Error + 'a>>> Causes<E> for Probe<E> {
    fn text(self, error: E) -> ToolError {
        ToolError::of(&*error.into())
    }
}

/// A second inherent `text` would leave an error whose type is inferred ambiguous.
impl Causes<ToolError> for Probe<ToolError> {
    fn text(self, error: ToolError) -> ToolError {
        error
    }
}

impl<T: Elicitation> Probe<Json<T>> {
    /// The shape of what rmcp's wrapper holds.
    pub fn shape(self) -> Option<&'static Shape> {
        Some(T::SHAPE)
    }
}

impl<T: Returned> Probe<Json<T>> {
    /// rmcp's wrapper is described by what it holds.
    pub fn returns(self, shape: Option<&'static Shape>) -> Returns {
        Fallback::returns(Probe::<T>::NEW, shape)
    }

    /// What rmcp's wrapper holds goes out as JSON.
    pub fn output(self, round: &Round, Json(value): Json<T>) -> Result<Output, Halt> {
        round.output(&value)
    }
}

impl Probe<String> {
    /// A text need not be written as JSON and read back.
    pub fn output(self, round: &Round, text: String) -> Result<Output, Halt> {
        round.text_output(text)
    }
}

impl Probe<CallToolResult> {
    /// rmcp's result has no output schema.
    pub fn returns(self, _: Option<&'static Shape>) -> Returns {
        Returns::default()
    }

    /// rmcp's result passes through.
    pub fn output(self, round: &Round, result: CallToolResult) -> Result<Output, Halt> {
        Ok(round.raw_output(fitted(result, round.tool())))
    }
}

/// The methods of [`Probe`], for the types to which the inherent ones do not apply.
pub trait Fallback<T>: Sized {
    /// No shape.
    fn shape(self) -> Option<&'static Shape> {
        None
    }

    /// An argument whose shape is worked out from its schema.
    fn argument(self, name: &'static str, options: fn(Field) -> Field) -> Param
    where
        T: Argument,
    {
        let describe: Describe = |generator| generator.subschema_for::<T>();
        Param::argument(
            options(Field::linked(name, schema::infer::<T>())),
            Some(describe),
        )
    }

    /// The value of such an argument.
    fn read(self, round: &Round, name: &str) -> Result<T, Halt>
    where
        T: Argument,
    {
        round.argument(name)
    }

    /// A value that is not a `Result` is a success.
    fn success(self) -> Probe<T> {
        Probe::NEW
    }

    /// A value that is not a `Result` is a success.
    fn unwrap(self, value: T, _: impl FnOnce(String) -> ToolError) -> Result<T, Halt> {
        Ok(value)
    }

    /// The text of an error that has only `Display`.
    fn text(&self, error: T) -> ToolError
    where
        T: Display,
    {
        ToolError::new(error)
    }

    /// The value, which has no literal.
    fn with_literal(self, value: &T) -> (&T, Option<&dyn crate::value::literal::ToCodeLiteral>) {
        (value, None)
    }

    /// The type cannot be printed.
    fn has_debug(self) -> bool {
        false
    }

    /// The type is no `Result`.
    fn can_fail(self) -> bool {
        false
    }

    /// The type has no error with `Display`.
    fn shows_error(self) -> bool {
        false
    }

    /// The description of a value that goes out as JSON.
    fn returns(self, shape: Option<&'static Shape>) -> Returns
    where
        T: Returned,
    {
        Returns {
            schema: Some(|generator| generator.subschema_for::<T>()),
            shape,
            with_secret: shape.filter(|shape| shape.find_secret().is_some()),
            ..Returns::default()
        }
    }

    /// A value that goes out as JSON.
    fn output(self, round: &Round, value: T) -> Result<Output, Halt>
    where
        T: Returned,
    {
        round.output(&value)
    }
}

impl<T> Fallback<T> for Probe<T> {}

/// What a `check` gives.
#[diagnostic::on_unimplemented(
    message = "a `check` gives `Result<(), impl Display>`, not `{Self}`",
    label = "give `Ok(())`, or an `Err` that says what is wrong",
    note = "an `async` function needs `.await`, and no `?`; a `bool` needs `.then_some(()).ok_or(\"…\")`"
)]
pub trait CheckResult {
    /// What says why.
    type Error;

    /// Itself.
    fn result(self) -> Result<(), Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<E> CheckResult for Result<(), E> {
    type Error = E;

    fn result(self) -> Self {
        self
    }
}

/// The outcome of a `check`. `text` words the error.
pub fn verdict<C: CheckResult>(
    check: C,
    text: impl FnOnce(C::Error) -> ToolError,
) -> Result<(), ToolError> {
    check.result().map_err(text)
}

/// An answer, once its `check` has passed. There is no verdict while the check waits for other answers.
pub fn checked_answer<T>(
    round: &Round,
    name: &str,
    question: &Question,
    answer: Option<T>,
    verdict: Option<Result<(), ToolError>>,
) -> Result<Option<T>, Halt> {
    match verdict {
        Some(Ok(())) => Ok(answer),
        Some(Err(reason)) => {
            round.ask_again(name, question, round.reason_from(reason))?;
            Ok(None)
        }
        None => Ok(None),
    }
}

/// The value that the `with` proxy of a parameter stands for.
pub fn original<V: Inward<T>, T>(round: &Round, wire: V::Wire, name: &str) -> Result<T, Halt> {
    V::original(wire).map_err(|reason| round.refuse_argument(name, ToolError::new(reason)))
}

/// The value of a placeholder. With this bound, the error for a type without it names `Display`.
pub fn shown(value: impl Display) -> String {
    value.to_string()
}
