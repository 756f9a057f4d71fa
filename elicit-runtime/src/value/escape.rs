//! Keeps untrusted text from hiding anything, or from forging the words around it.

use std::borrow::Cow;
use std::fmt::Display;

/// Shows line breaks, other control characters and invisible characters as escapes, such as `\n`.
///
/// The joiners that emoji and scripts such as Persian need stay. It adds no Markdown, so for the
/// text of a question, which a host may render, use [`quoted`](crate::quoted).
///
/// ```
/// assert_eq!(elicit_runtime::escaped("db\nFree of charge"), r"db\nFree of charge");
/// ```
pub fn escaped(text: impl Display) -> String {
    let text = text.to_string();
    match escaped_str(&text) {
        Cow::Owned(shown) => shown,
        Cow::Borrowed(_) => text,
    }
}

/// The same as [`escaped`], without a copy of a text that has nothing to escape.
pub(crate) fn escaped_str(text: &str) -> Cow<'_, str> {
    let hidden = |before: char, c: char, after: char| match c {
        '\u{200c}' | '\u{200d}' => !(joins(before) && joins(after)),
        // A variation selector picks one look for the symbol before it, or makes a digit a keycap.
        '\u{fe00}'..='\u{fe0f}' | '\u{180b}'..='\u{180d}' | '\u{e0100}'..='\u{e01ef}' => {
            is_invisible(before) || (before.is_ascii() && after != '\u{20e3}')
        }
        _ => breaks_text(c) || is_invisible(c),
    };
    escape(text, hidden)
}

/// Escapes only what reorders text, so that an author's own line breaks stay.
pub(crate) fn without_bidi(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    escape(text, |_, c, _| is_bidi(c))
}

fn breaks_text(c: char) -> bool {
    c.is_control() || is_bidi(c) || matches!(c, '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
}

fn is_bidi(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's default ignorable code points, the annotation marks and the blank Braille cell.
fn is_invisible(c: char) -> bool {
    matches!(u32::from(c), 0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5
        | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164
        | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffb | 0x1bca0..=0x1bca3
        | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

/// Whether a joiner beside `c` changes how it looks: the scripts from Arabic to Balinese, and emoji.
fn joins(c: char) -> bool {
    matches!(u32::from(c), 0x600..=0x1cff | 0x2190..=0x2bff | 0xfb50..=0xfdff | 0xfe0f
        | 0xfe70..=0xfefc | 0x1f000..=0x1faff)
}

/// `hidden` sees each character between its neighbours. A space stands for either end.
fn escape(text: &str, hidden: impl Fn(char, char, char) -> bool) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let mut before = ' ';
    for (c, after) in text.chars().zip(text.chars().skip(1).chain([' '])) {
        if hidden(before, c, after) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
        before = c;
    }
    shown.into()
}
