//! Reads the constraints that a schema states, so that what is advertised is also enforced.

use std::ops::Bound;

use serde_json::Value;

use super::infer::{keep, keep_one};
use super::node::{Node, text};
use crate::value::constraint::format::year_first;
use crate::value::convert::spelling;
use crate::value::shape::{Format, Kind, Number, Range, RangeRule, Rules, Syntax};

/// Keywords that may restrict a value in a way that no shape expresses.
const UNENFORCED: &str =
    "multipleOf contains if dependentRequired dependentSchemas not allOf enum format";

/// The formats of JSON Schema that have no check here.
pub(super) const UNCHECKED_FORMATS: [&str; 6] = [
    "duration",
    "json-pointer",
    "regex",
    "time",
    "uri-reference",
    "uri-template",
];

/// The rules that a schema puts on a value of this kind. They are kept for good.
pub(crate) fn of(schema: &Node, kind: &Kind) -> Rules {
    // An option or a newtype passes its rules on to whatever is inside it.
    let size = |prefix: &str| {
        let mut keywords = ["Length", "Items", "Properties"].into_iter();
        let size = keywords.find_map(|unit| schema.get(&format!("{prefix}{unit}")))?;
        usize::try_from(size.as_u64()?).ok()
    };
    let range = range(schema, matches!(kind, Kind::Float { single: true, .. }));
    Rules {
        range: (range != Range::ALL).then(|| RangeRule::Inferred(keep_one(range))),
        min_len: size("min").unwrap_or(0),
        max_len: size("max"),
        pattern: text(schema, "pattern").map(keep),
        format: text(schema, "format").and_then(Format::named),
        check: None,
        unenforced: unenforced(schema, kind).leak(),
    }
}

fn range(schema: &Node, single: bool) -> Range {
    let end = |keyword: &str| {
        let number = schema.get(keyword)?.as_number()?;
        Some(match number.as_i128() {
            // An `f32` of 0.1 lies above the `f64` of 0.1.
            _ if single => Number::from(number.as_f64()? as f32),
            Some(whole) => whole.into(),
            None => number.as_f64()?.into(),
        })
    };
    let between = |low, high, bound: fn(Number) -> Bound<Number>| Range {
        low: end(low).map_or(Bound::Unbounded, bound),
        high: end(high).map_or(Bound::Unbounded, bound),
    };
    let open = between("exclusiveMinimum", "exclusiveMaximum", Bound::Excluded);
    between("minimum", "maximum", Bound::Included).intersect(open)
}

fn unenforced(schema: &Node, kind: &Kind) -> Vec<&'static str> {
    let is_unenforced = |&keyword: &&str| match (keyword, schema.get(keyword)) {
        (_, None | Some(Value::Bool(true))) => false,
        ("not", _) => !matches!(kind, Kind::Integer { nonzero: true, .. }),
        ("allOf", _) => matches!(kind, Kind::String | Kind::Text(_)),
        ("enum", _) => matches!(kind, Kind::Integer { .. } | Kind::Float { .. }),
        ("format", Some(format)) => UNCHECKED_FORMATS.iter().any(|other| format == other),
        _ => true,
    };
    UNENFORCED.split(' ').filter(is_unenforced).collect()
}

/// The spelling of a date and time without an offset, for which JSON Schema has no format.
pub(super) fn syntax(schema: &Node) -> Option<Syntax> {
    (text(schema, "format") == Some("partial-date-time")).then_some(Syntax {
        expected: "a date and time such as 2026-03-04T09:30:00",
        parse: |text| {
            let standard = spelling::date_time(text.trim());
            year_first(&standard)?;
            match standard.contains(['T', 't']) {
                true => Ok(standard),
                false => Err("it needs a date, then a time".to_owned()),
            }
        },
    })
}
