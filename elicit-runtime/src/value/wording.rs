//! The phrases that messages about values share.

use super::escape::escaped;

/// The first `most` characters of untrusted text, escaped, with `…` if there were more.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(text),
    }
}

/// A name that a caller chose, made short and safe enough to repeat in a message.
pub(crate) fn clipped(name: &str) -> String {
    excerpt(name, 80)
}

/// A number with its unit, as in `1 item` or `3 items`.
pub(crate) fn count(number: usize, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
