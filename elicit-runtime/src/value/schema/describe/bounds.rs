//! Writes the keywords for ranges, lengths, patterns and formats.

use std::ops::Bound;

use serde_json::json;

use super::annotate;
use crate::value::schema::node::{Node, merge, node};
use crate::value::shape::{Bounds, Kind, Range};

/// Adds the keywords that state the bounds of a value of this kind.
pub(in crate::value::schema) fn constrain(schema: &mut Node, kind: &Kind, bounds: &Bounds) {
    let Bounds {
        range: _,
        min_len,
        max_len,
        patterns,
        format,
        // A schema has no keyword for some of these, and is itself the source of the others.
        extras: _,
    } = bounds;
    if matches!(kind, Kind::Integer { .. } | Kind::Float { .. }) {
        constrain_number(schema, kind, bounds);
    }
    if matches!(kind, Kind::String | Kind::Text(_)) {
        annotate(schema, "format", format.map(|format| format.as_str()));
        for pattern in patterns {
            merge(schema, node(json!({"pattern": pattern})));
        }
    }
    if let Some((fewest, most)) = kind.length_keywords() {
        if *min_len > 0 {
            schema.insert(fewest.into(), json!(min_len));
        }
        if let Some(max_len) = max_len {
            schema.insert(most.into(), json!(max_len));
        }
    }
}

fn constrain_number(schema: &mut Node, kind: &Kind, bounds: &Bounds) {
    let mut range = bounds.range_of(kind);
    if let Kind::Integer { nonzero, .. } = *kind {
        if nonzero && range.low == Bound::Included(0.into()) {
            range.low = Bound::Included(1.into());
        } else if nonzero && range.contains(0.into()) {
            schema.insert("not".into(), json!({"enum": [0]}));
        }
        let narrow = Range::new(i128::from(i64::MIN)..=i128::from(u64::MAX));
        if range.intersect(narrow) != range {
            let is_unsigned = matches!(kind, Kind::Integer { min: 0.., .. });
            let format = if is_unsigned { "uint128" } else { "int128" };
            schema.insert("format".into(), format.into());
        }
    }
    for (end, inclusive, exclusive) in [
        (range.low, "minimum", "exclusiveMinimum"),
        (range.high, "maximum", "exclusiveMaximum"),
    ] {
        let (keyword, end) = match end {
            Bound::Included(end) => (inclusive, end),
            Bound::Excluded(end) => (exclusive, end),
            Bound::Unbounded => continue,
        };
        if let Some(end) = end.portable() {
            schema.insert(keyword.into(), end.into());
        }
    }
}
