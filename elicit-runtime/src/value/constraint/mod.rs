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

use super::shape::{Bounds, Extra, Lengths, Number};

/// Checks the length in characters, the patterns and the format. The reason never repeats the text.
pub(crate) fn admit_text(bounds: &Bounds, text: &str) -> Result<(), String> {
    let Bounds {
        range: _,
        min_len: _,
        max_len: _,
        patterns,
        format,
        extras,
    } = bounds;
    if bounds.lengths() != Lengths::ANY {
        bounds.lengths().admit(text.chars().count(), "character")?;
    }
    for pattern in patterns {
        pattern::admit(pattern, text)?;
    }
    if let Some(format) = *format {
        format::admit(format, text)?;
    }
    for extra in extras {
        match *extra {
            Extra::MaxBytes(max) => Lengths::new(..=max).admit(text.len(), "byte")?,
            Extra::Format(format) => format::admit(format, text)?,
            Extra::Duration => format::admit_duration(text)?,
            Extra::MultipleOf(_) | Extra::Items(_) => {}
        }
    }
    Ok(())
}

/// The first `multipleOf` that a number breaks.
pub(crate) fn missed_step(bounds: &Bounds, number: Number) -> Option<Number> {
    for extra in &bounds.extras {
        if let Extra::MultipleOf(&step) = *extra
            && !number.is_multiple_of(step)
        {
            return Some(step);
        }
    }
    None
}
