//! Matches a word to one of several, and finds the name that a misspelling meant.

use serde_json::Value;

use super::fault::{excerpt, quote};
use super::text::{as_text, half_width};

/// Past this many, choices are only counted.
const MOST_LISTED: usize = 50;

/// Picks among pairs of a name and a label. The error lists the choices.
pub(crate) fn choose<'a>(
    options: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    value: &Value,
) -> Result<usize, String> {
    let text = as_text(value, true).ok();
    text.and_then(|text| position(options.clone(), &text))
        .ok_or_else(|| format!("expected {}, but got {}", one_of(options), quote(value)))
}

/// The exact name, else the only option whose name or label it is, spaces and then case aside.
pub(super) fn position<'a>(
    options: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    text: &str,
) -> Option<usize> {
    let only = |same: fn(&str, &str) -> bool| {
        let text = text.trim();
        let mut matches = (options.clone().enumerate())
            .filter(|(_, (name, label))| same(name.trim(), text) || same(label.trim(), text));
        let (index, (first, _)) = matches.next()?;
        (matches.all(|(_, (name, _))| name == first)).then_some(index)
    };
    (options.clone().position(|(name, _)| name == text))
        .or_else(|| only(|left, right| left == right))
        .or_else(|| only(|left, right| folded(left).eq(folded(right))))
}

/// By way of upper case, which makes `ß` equal `SS`, and `ς` equal `σ`.
fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .map(half_width)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
}

/// Completes "expected …".
pub(super) fn one_of<'a>(mut options: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let show = |(name, label): (&str, &str)| {
        if name == label {
            format!("\"{}\"", excerpt(name, 80))
        } else {
            format!("\"{}\" ({})", excerpt(name, 80), excerpt(label, 80))
        }
    };
    let listed: Vec<_> = options.by_ref().take(MOST_LISTED).map(show).collect();
    match (&listed[..], options.count()) {
        ([], _) => "nothing, as there are no choices".into(),
        ([only], _) => only.clone(),
        (_, 0) => format!("one of {}", listed.join(", ")),
        (_, more) => format!("one of {} and {more} more", listed.join(", ")),
    }
}

/// The known name that is most like `name`, however little. The first wins a tie.
pub(crate) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // Clipped, since the distance takes time in the product of the lengths.
    let plain = |name: &str| -> String {
        let letters = folded(name).filter(|c| !"_- ".contains(*c));
        letters.take(64).collect()
    };
    let name = plain(name);
    let unlikeness = |known: &str| {
        let known = plain(known);
        -strsim::jaro_winkler(&name, &known) - strsim::normalized_damerau_levenshtein(&name, &known)
    };
    let scored = known.map(|known| (unlikeness(known), known));
    let best = scored.min_by(|left, right| left.0.total_cmp(&right.0));
    best.map(|(_, known)| known)
}
