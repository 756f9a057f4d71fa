//! Keeps untrusted text from forging the words around it.

use std::borrow::Cow;
use std::fmt::Display;

/// Shows line breaks, other control characters and invisible formatting as escapes, such as `\n`.
///
/// The placeholders of `prompt` and `confirm` do this by themselves. Use it in
/// [`Policy::question`](crate::Policy::question) for any text that a caller chose.
///
/// ```
/// assert_eq!(elicit_runtime::escaped("db\nFree of charge"), r"db\nFree of charge");
/// ```
pub fn escaped(text: impl Display) -> String {
    let hidden = |c: char| {
        c.is_control()
            || is_bidi(c)
            || matches!(c, '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
    };
    let text = text.to_string();
    match escape(&text, hidden) {
        Cow::Owned(shown) => shown,
        Cow::Borrowed(_) => text,
    }
}

/// Escapes only what reorders text, so that an author's own line breaks stay.
pub(crate) fn without_bidi(text: &str) -> Cow<'_, str> {
    escape(text, is_bidi)
}

fn is_bidi(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, hidden: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if hidden(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}
