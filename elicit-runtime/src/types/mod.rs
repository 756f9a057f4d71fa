//! The shapes of the standard types, and of other crates' types behind features.

mod containers;
mod invalid;
mod scalars;
mod texts;

pub use invalid::Invalid;
pub(crate) use invalid::Reason;
