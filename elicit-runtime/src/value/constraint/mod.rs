//! Checks the constraints of a field, and says why a value breaks one.

mod invalid;
#[doc(hidden)]
pub(crate) mod typed;

pub use invalid::Invalid;
pub(crate) use invalid::Reason;
