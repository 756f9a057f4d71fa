//! Checks constraints, and says why a value breaks one.
//!
//! Each check is written here once. [`typed`] applies it to Rust values, for `Deserialize` and
//! constructors, and [`convert`](super::convert) to JSON, for arguments and answers.

pub(crate) mod format;
mod invalid;
pub(crate) mod pattern;
#[doc(hidden)]
pub(crate) mod typed;

pub use invalid::Invalid;
pub(crate) use invalid::Reason;

use super::shape::{Bounds, Lengths};

/// Checks the length in characters, the patterns and the format. The reason never repeats the text.
pub(crate) fn admit_text(bounds: &Bounds, text: &str) -> Result<(), String> {
    let Bounds {
        range: _,
        min_len: _,
        max_len: _,
        patterns,
        format,
    } = bounds;
    if bounds.lengths() != Lengths::ANY {
        bounds.lengths().admit(text.chars().count(), "character")?;
    }
    (patterns.iter()).try_for_each(|pattern| pattern::admit(pattern, text))?;
    format.map_or(Ok(()), |format| format::admit(format, text))
}
