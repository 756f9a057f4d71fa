//! Spells texts, labels and durations so that a person sees all that is in them.

use std::collections::HashSet;
use std::time::Duration;

use super::data::Entry;
use crate::value::escape::{escaped, escaped_str};
use crate::value::wording::readable;

/// A text on one line. It is in quotes if its ends could not be seen without them.
pub(super) fn line(text: &str) -> String {
    let shown = escaped(text);
    if shown.is_empty() || shown.trim() != shown {
        return format!("\"{shown}\"");
    }
    shown
}

/// A text with its line breaks and tabs.
pub(super) fn block(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for part in text.split_inclusive(['\n', '\t']) {
        let words = part.trim_end_matches(['\n', '\t']);
        shown += &escaped_str(words);
        shown += &part[words.len()..];
    }
    shown
}

/// A text in quotes, spelled as no other text is.
pub(super) fn exact(text: &str) -> String {
    let doubled = text.replace('\\', r"\\");
    format!("\"{}\"", with_odd_spaces_escaped(&escaped(doubled)))
}

/// Escapes tabs, and the spaces that only look like the usual one.
pub(super) fn with_odd_spaces_escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_whitespace() && c != ' ' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A text with each run of white space as one space, which is all that a reader can be sure of.
pub(super) fn look(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The label of each entry. No two keys get the same one.
pub(super) fn labels(entries: &[&Entry]) -> Vec<String> {
    let spellings: [fn(&Entry) -> String; 2] = [friendly_label, |entry| line(&entry.key)];
    for spell in spellings {
        let labels = Vec::from_iter(entries.iter().map(|entry| spell(entry)));
        if HashSet::<&String>::from_iter(&labels).len() == labels.len() {
            return labels;
        }
    }
    entries.iter().map(|entry| exact(&entry.key)).collect()
}

fn friendly_label(entry: &Entry) -> String {
    if entry.is_field {
        line(&readable(&entry.key))
    } else {
        line(&entry.key)
    }
}

/// A duration as in `1 h 30 min`, `1.5 s` or `250 ms`, with nothing rounded.
pub(super) fn duration(duration: Duration) -> String {
    let mut seconds = duration.as_secs();
    let nanos = u64::from(duration.subsec_nanos());
    if seconds == 0 && nanos > 0 {
        return decimal(nanos / 1_000_000, nanos % 1_000_000, 6) + " ms";
    }
    let mut parts = Vec::new();
    for (unit, length) in [("d", 86_400), ("h", 3_600), ("min", 60)] {
        if seconds >= length {
            parts.push(format!("{} {unit}", seconds / length));
            seconds %= length;
        }
    }
    if seconds > 0 || nanos > 0 || parts.is_empty() {
        parts.push(decimal(seconds, nanos, 9) + " s");
    }
    parts.join(" ")
}

fn decimal(whole: u64, fraction: u64, places: usize) -> String {
    let number = format!("{whole}.{fraction:0places$}");
    let short = number.trim_end_matches('0').trim_end_matches('.');
    short.to_owned()
}
