//! What the expansions of `emit` and `descriptor` on a type call.

pub use crate::code;
#[cfg(feature = "code")]
pub use crate::code::descriptor::{Descriptor, Descriptors, Listed, descriptor_tools};

use crate::value::literal::Code;

/// The type of a `code` field that a template names.
#[diagnostic::on_unimplemented(
    message = "a template cannot take code from a `{Self}`",
    note = "make the field a `String`, or write `emit = function`"
)]
pub trait Spliced: AsRef<str> {}

#[diagnostic::do_not_recommend]
impl<T: AsRef<str>> Spliced for T {}

/// Says why the text of a `code` field is not one fragment of this kind.
#[cfg(feature = "code")]
pub fn parses<T: super::Textual + ?Sized>(value: &T, kind: super::Fragment) -> Result<(), String> {
    let Some(text) = value.text() else {
        return Ok(());
    };
    code::fragment::parse(kind, &text).map_err(|reason| reason.to_string())
}

pub fn spliced<T: Spliced>(text: &T) -> Code {
    Code::fragment(text.as_ref())
}
