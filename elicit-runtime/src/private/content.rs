//! What the expansion of a prompt, a resource or a completion makes of its value.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use rmcp::model::{GetPromptResult, PromptMessage, ResourceContents, Role};
use serde::Serialize;
use serde_json::{Value, json};
use tokio_util::bytes::Bytes;

use super::tools::Probe;
use crate::call::round::Halt;
use crate::call::tool::Output;
use crate::form::Choice;
use crate::value::json::{self, LazyJson};
use crate::value::shape::Shape;
use crate::value::traits::Elicitation;

/// A type that a prompt can return.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a prompt's result",
    label = "a prompt gives messages",
    note = "return a `String`, or rmcp's `PromptMessage`, `Vec<PromptMessage>` or `GetPromptResult`"
)]
pub trait Messages {
    /// The whole result.
    fn result(self) -> GetPromptResult;
}

/// A type that a resource gives without serializing it.
pub trait Contents {
    /// The result's `contents`. The server fills in a missing `uri`.
    fn contents(self) -> Value;
}

macro_rules! implement {
    ($trait:ident::$method:ident -> $output:ty { $($($type:ty),+ => |$value:ident| $body:expr;)* }) => {$($(
        #[diagnostic::do_not_recommend]
        impl $trait for $type {
            fn $method(self) -> $output {
                let $value = self;
                $body
            }
        }
    )+)*};
}

implement!(Messages::result -> GetPromptResult {
    String, &str, &String, Cow<'_, str> => |text| PromptMessage::new_text(Role::User, text).result();
    PromptMessage => |message| vec![message].result();
    Vec<PromptMessage> => |messages| GetPromptResult::new(messages);
    GetPromptResult => |result| result;
});

implement!(Contents::contents -> Value {
    String => |text| vec![Value::from_iter([("text", text)])].into();
    Vec<u8>, &[u8], &Vec<u8>, Cow<'_, [u8]>, Box<[u8]>, Arc<[u8]>, Bytes => |bytes| json!([{ "blob": BASE64.encode(bytes) }]);
    ResourceContents => |contents| json!([contents]);
    Vec<ResourceContents> => |contents| json!(contents);
});

impl<const N: usize> Contents for &[u8; N] {
    fn contents(self) -> Value {
        self.as_slice().contents()
    }
}

/// The output of a prompt.
pub fn messages(value: impl Messages) -> Result<Output, Halt> {
    Ok(Output::tree(json!(value.result())))
}

/// The output of a resource that does not exist.
pub fn not_found() -> Result<Output, Halt> {
    Ok(Output::tree(json!([])))
}

/// One item of what `choices`, `complete` or `list` gives.
///
/// A `Result` iterates over its one value, so a list that lacks its `?` arrives here whole.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be one item of this list",
    label = "if this gives a `Result` of the list, add `?`",
    note = "an item has `Display`, or is a `Choice::new(value, label)`"
)]
pub trait Candidate {
    /// Its value and its label.
    fn choice(self) -> Choice;
}

#[diagnostic::do_not_recommend]
impl<T: Into<Choice>> Candidate for T {
    fn choice(self) -> Choice {
        self.into()
    }
}

/// The items of a `choices` expression.
pub fn choices(items: impl IntoIterator<Item: Candidate>) -> Vec<Choice> {
    items.into_iter().map(Candidate::choice).collect()
}

/// The output of a `complete` or a `list` expression: a list with each value, followed by its label.
pub fn candidates(choices: Vec<Choice>) -> Output {
    let texts = choices.into_iter().flat_map(|one| [one.value, one.label]);
    Output::tree(texts.collect())
}

impl<T> Probe<Option<T>> {
    /// The resource, if it exists.
    pub fn found(self, value: Option<T>) -> Option<T> {
        value
    }
}

impl<T: Contents> Probe<T> {
    /// A `String`, bytes, or rmcp's own contents.
    pub fn contents(self, value: T) -> Result<Output, Halt> {
        Ok(Output::tree(value.contents()))
    }
}

/// A type that a resource gives as text or JSON.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a resource's result",
    label = "there is no way to send this to the client",
    note = "return a `String` or a `Vec<u8>`, or derive `Serialize`"
)]
pub trait Document: Serialize {}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Document for T {}

/// The methods of [`Probe`] for a resource, for the types to which the inherent ones do not apply.
pub trait ResourceFallback<T>: Sized {
    /// The shape of `T`, by which its secrets are found.
    const SHAPE: Option<&'static Shape>;

    /// A value that is not an `Option` exists.
    fn found(self, value: T) -> Option<T> {
        Some(value)
    }

    /// A string is text, and any other value goes out as JSON.
    fn contents(self, value: T) -> Result<Output, Halt>
    where
        T: Document,
    {
        let text = match json::to_result(&value, Self::SHAPE).map_err(Halt::failed)? {
            LazyJson::Tree(Value::String(text)) => return Ok(Output::tree(text.contents())),
            LazyJson::Tree(value) => value.to_string(),
            LazyJson::Text(text) => text,
        };
        let contents = json!([{ "text": text, "mimeType": "application/json" }]);
        Ok(Output::tree(contents))
    }
}

impl<T: Elicitation> ResourceFallback<T> for Probe<T> {
    const SHAPE: Option<&'static Shape> = Some(T::SHAPE);
}

/// A reference is tried later, so this serves the types without a shape.
impl<T> ResourceFallback<T> for &Probe<T> {
    const SHAPE: Option<&'static Shape> = None;
}
