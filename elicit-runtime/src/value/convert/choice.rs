//! Matches a word to one of several, and finds the name that a misspelling meant.

use std::iter;

use serde_json::Value;

use super::fault::quote;
use super::spelling::ascii;
use super::text::as_text;
use crate::value::shape::Variant;
use crate::value::wording::clipped;

/// Past this many, choices are only counted.
const MOST_LISTED: usize = 50;

/// Picks among pairs of a name and a label. The error lists the choices.
pub(crate) fn choose<'a>(
    options: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    value: &Value,
) -> Result<usize, String> {
    let text = as_text(value, true).ok();
    text.and_then(|text| position(options.clone(), &text, true))
        .ok_or_else(|| format!("expected {}, but got {}", one_of(options), quote(value)))
}

/// The variant that a form's answer names, whether or not it is tagged. The error lists them.
pub(crate) fn pick(
    variants: &'static [Variant],
    exact: bool,
    answer: &Value,
) -> Result<&'static Variant, String> {
    let name = as_text(answer, !exact).ok();
    let named = name.and_then(|name| variant(variants.iter(), &name, !exact));
    named.ok_or_else(|| {
        if exact {
            let names = Vec::from_iter(variants.iter().map(|variant| variant.name));
            return format!("expected exactly `{}`", names.join("` or `"));
        }
        let options = variants.iter().map(|one| (one.name, one.shown()));
        format!("expected {}, but got {}", one_of(options), quote(answer))
    })
}

/// The variant with this name or alias. If `loosely`, labels count too, as [`position`] says.
pub(super) fn variant(
    variants: impl Iterator<Item = &'static Variant> + Clone,
    name: &str,
    loosely: bool,
) -> Option<&'static Variant> {
    let by_name = variants.clone().find(|variant| variant.name == name);
    let by_alias = || (variants.clone()).find(|variant| variant.aliases.contains(&name));
    by_name.or_else(by_alias).or_else(|| {
        let mut spellings = variants.clone().flat_map(|variant| {
            let words = iter::once(variant.shown()).chain(variant.aliases.iter().copied());
            words.map(move |word| (variant, word))
        });
        let options = (spellings.clone()).map(|(variant, word)| (variant.name, word));
        Some(spellings.nth(position(options, name, loosely)?)?.0)
    })
}

/// Finds a text among pairs of a name and a label: the option with exactly that name, else, if
/// `loosely`, the only one whose name or label it is when spaces, and then case, are ignored.
pub(crate) fn position<'a>(
    options: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    text: &str,
    loosely: bool,
) -> Option<usize> {
    let by_name = options.clone().position(|(name, _)| name == text);
    if by_name.is_some() || !loosely {
        return by_name;
    }
    let only = |same: fn(&str, &str) -> bool| {
        let text = text.trim();
        let mut matches = (options.clone().enumerate())
            .filter(|(_, (name, label))| same(name.trim(), text) || same(label.trim(), text));
        let (index, (first, _)) = matches.next()?;
        (matches.all(|(_, (name, _))| name == first)).then_some(index)
    };
    only(|left, right| left == right).or_else(|| only(|left, right| folded(left).eq(folded(right))))
}

/// By way of upper case, which makes `ß` equal `SS`, and `ς` equal `σ`.
fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .map(ascii)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
}

/// Completes "expected …".
pub(super) fn one_of<'a>(mut options: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let show = |(name, label): (&str, &str)| {
        if name == label {
            format!("\"{}\"", clipped(name))
        } else {
            format!("\"{}\" ({})", clipped(name), clipped(label))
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
