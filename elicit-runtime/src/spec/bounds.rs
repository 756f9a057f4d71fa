//! Puts the constraints of a type and of its fields into words.

use super::Entry;
use super::metadata::places;
use crate::value::shape::{Fragment, Kind, Rules, Shape};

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
    let statements = [
        rules.range.map(|range| format!("a number {}", range())),
        length(rules, kind),
        rules.pattern.map(|pattern| format!("matches `{pattern}`")),
        (rules.format).map(|format| format!("has the format `{}`", format.as_str())),
        (rules.check).map(|_| "passes a check in the server's code".to_owned()),
    ];
    statements.into_iter().flatten().collect()
}

fn length(rules: &Rules, kind: &Kind) -> Option<String> {
    let unit = match kind {
        Kind::Option(inner) => return length(rules, inner.get().core()),
        Kind::String | Kind::Text(_) => "character",
        _ => "item",
    };
    let (words, count) = match (rules.min_len, rules.max_len) {
        (0, None) => return None,
        (min, None) => ("at least".to_owned(), min),
        (min, Some(max)) if min == max => ("exactly".to_owned(), max),
        (0, Some(max)) => ("at most".to_owned(), max),
        (min, Some(max)) => (format!("from {min} to"), max),
    };
    let plural = if count == 1 { "" } else { "s" };
    Some(format!("{words} {count} {unit}{plural}"))
}

fn code(fragment: Fragment) -> &'static str {
    match fragment {
        Fragment::Expr => "one Rust expression",
        Fragment::Type => "one Rust type",
        Fragment::Statements => "Rust statements",
    }
}
