//! Puts the constraints of a type and of its fields into words.

use super::Entry;
use super::metadata::places;
use crate::value::shape::{Extra, Format, Fragment, Kind, Lengths, Rules, Shape};

/// One entry for each constraint.
pub(super) fn entries(shape: &Shape) -> Vec<Entry> {
    let mut own = statements(&shape.rules, shape.core());
    if let Kind::Text(syntax) = shape.kind {
        own.insert(0, syntax.expected.to_owned());
    }
    let mut entries = Vec::new();
    for statement in own {
        entries.push(Entry::new(None, statement));
    }
    for (place, field) in places(shape) {
        for statement in statements(&field.rules, field.shape().core()) {
            entries.push(Entry::new(place.clone(), statement));
        }
        if let Some(fragment) = field.code {
            entries.push(Entry::new(place, code(fragment)));
        }
    }
    entries
}

fn statements(rules: &Rules, kind: &Kind) -> Vec<String> {
    let Rules {
        range,
        min_len: _,
        max_len: _,
        pattern,
        format,
        extra,
        also,
        check,
        is_validated: _,
        unenforced: _,
    } = *rules;
    let mut said = Vec::new();
    if let Some(range) = range {
        said.push(format!("a number {}", range.get()));
    }
    if let Some(length) = length(rules.lengths(), kind) {
        said.push(length);
    }
    if let Some(pattern) = pattern {
        said.push(format!("matches `{pattern}`"));
    }
    if let Some(format) = format {
        said.push(has_format(format));
    }
    if let Some(extra) = extra {
        said.extend(extra_statements(extra, kind.innermost()));
    }
    for more in also.iter() {
        said.extend(statements(&more, kind));
    }
    if check.is_some() {
        said.push("passes a check in the server's code".to_owned());
    }
    said
}

fn extra_statements(extra: Extra, kind: &Kind) -> Vec<String> {
    match (extra, kind) {
        (Extra::MultipleOf(step), _) => vec![format!("a multiple of {step}")],
        (Extra::Format(format), _) => vec![has_format(format)],
        (Extra::Duration, _) => vec!["a duration".to_owned()],
        (Extra::MaxBytes(max), Kind::String | Kind::Text(_)) => {
            vec![Lengths::new(..=max).in_words("byte")]
        }
        (Extra::Items(list), Kind::List { item, .. } | Kind::Array { item, .. }) => list
            .iter()
            .flat_map(|rules| statements(&rules, item.get().core()))
            .map(|statement| format!("each item: {statement}"))
            .collect(),
        (Extra::MaxBytes(_) | Extra::Items(_), _) => Vec::new(),
    }
}

fn has_format(format: Format) -> String {
    format!("has the format `{}`", format.as_str())
}

fn length(lengths: Lengths, kind: &Kind) -> Option<String> {
    if lengths == Lengths::ANY {
        return None;
    }
    match kind.innermost() {
        Kind::String | Kind::Text(_) => Some(lengths.in_words("character")),
        _ => Some(lengths.in_words("item")),
    }
}

fn code(fragment: Fragment) -> &'static str {
    match fragment {
        Fragment::Expr => "one Rust expression",
        Fragment::Type => "one Rust type",
        Fragment::Statements => "Rust statements",
    }
}
