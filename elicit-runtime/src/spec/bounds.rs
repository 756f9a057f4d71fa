//! Puts the constraints of a type and of its fields into words.

use super::Entry;
use super::metadata::places;
use crate::value::shape::{Fragment, Kind, Lengths, Rules, Shape};

/// One entry for each constraint.
pub(super) fn entries(shape: &Shape) -> Vec<Entry> {
    let mut own = statements(&shape.rules, shape.core());
    if let Kind::Text(syntax) = shape.kind {
        own.insert(0, syntax.expected.to_owned());
    }
    let mut entries: Vec<_> = own.into_iter().map(|own| Entry::new(None, own)).collect();
    for (place, field) in places(shape) {
        let mut statements = statements(&field.rules, field.shape().core());
        statements.extend(field.code.map(|fragment| code(fragment).to_owned()));
        let entry = |statement| Entry::new(place.clone(), statement);
        entries.extend(statements.into_iter().map(entry));
    }
    entries
}

fn statements(rules: &Rules, kind: &Kind) -> Vec<String> {
    let Rules {
        range,
        min_len: min,
        max_len: max,
        pattern,
        format,
        check,
        unenforced: _,
    } = *rules;
    let statements = [
        range.map(|range| format!("a number {}", range.get())),
        length(Lengths { min, max }, kind),
        pattern.map(|pattern| format!("matches `{pattern}`")),
        format.map(|format| format!("has the format `{}`", format.as_str())),
        check.map(|_| "passes a check in the server's code".to_owned()),
    ];
    statements.into_iter().flatten().collect()
}

fn length(lengths: Lengths, kind: &Kind) -> Option<String> {
    let is_text = matches!(kind.innermost(), Kind::String | Kind::Text(_));
    let words = lengths.in_words(if is_text { "character" } else { "item" });
    match words.starts_with(char::is_numeric) {
        _ if lengths == Lengths::ANY => None,
        true => Some(format!("from {words}")),
        false => Some(words),
    }
}

fn code(fragment: Fragment) -> &'static str {
    match fragment {
        Fragment::Expr => "one Rust expression",
        Fragment::Type => "one Rust type",
        Fragment::Statements => "Rust statements",
    }
}
