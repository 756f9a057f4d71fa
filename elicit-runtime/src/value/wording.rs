//! The phrases that messages about values share.

use serde_json::Value;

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

/// Turns `max_retries`, `max-retries` and `maxRetries` into `Max retries`. Acronyms stay whole.
pub(crate) fn readable(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 2);
    let mut letters = name.trim_matches(['_', '-']).chars().peekable();
    let mut previous = ' ';
    while let Some(c) = letters.next() {
        let starts_word = c.is_uppercase() && letters.peek().is_some_and(|c| c.is_lowercase());
        match c {
            '_' | '-' => words.push(' '),
            _ if words.is_empty() => words.extend(c.to_uppercase()),
            _ if starts_word && (previous.is_lowercase() || previous.is_numeric()) => {
                words.extend([' '].into_iter().chain(c.to_lowercase()));
            }
            _ if c.is_uppercase() && previous.is_lowercase() => words.extend([' ', c]),
            _ => words.push(c),
        }
        previous = c;
    }
    if words.is_empty() {
        "Value".to_owned()
    } else {
        words
    }
}

/// Whether a reason shows any part of the value.
pub(crate) fn repeats(reason: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => {
            let escaped = text.escape_debug().to_string();
            !text.is_empty() && (reason.contains(text) || reason.contains(&escaped))
        }
        Value::Array(items) => items.iter().any(|item| repeats(reason, item)),
        Value::Object(object) => object.values().any(|inner| repeats(reason, inner)),
        scalar => reason.contains(&scalar.to_string()),
    }
}
