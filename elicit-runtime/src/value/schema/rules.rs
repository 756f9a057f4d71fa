//! Reads the constraints that a schema states, so that what is advertised is also enforced.

use std::ops::Bound;

use serde_json::json;

use super::infer::{keep, keep_one};
use super::node::{Node, is_bound, list, node, text};
use crate::value::constraint::format::year_first;
use crate::value::convert::spelling;
use crate::value::shape::{Extra, Format, Kind, Number, Range, RangeRule, RuleList, Rules, Syntax};

/// The formats beyond [`Format`] that are no cause for an error at start-up.
const OTHER_FORMATS: [&str; 6] = [
    // These two are checked in this file.
    "duration",
    "partial-date-time",
    // schemars writes these for chrono's and jiff's types, which parse themselves.
    "partial-time",
    "zoned-date-time",
    // Any text has these, which only tell a client how to show it.
    "password",
    "binary",
];

/// The rules that a schema puts on a value of this kind. They are kept for good.
pub(crate) fn of(schema: &Node, kind: &Kind) -> Rules {
    let mut schema = schema.clone();
    if let Some(json_type) = text(&schema, "type").map(str::to_owned) {
        schema.retain(|keyword, _| applies_to(keyword, &json_type));
    }
    let mut rules = Rules::NONE;
    let range = range(&schema);
    if range != Range::ALL {
        rules.range = Some(RangeRule::Inferred(keep_one(range)));
    }
    rules.min_len = size(&schema, "min").unwrap_or(0);
    rules.max_len = size(&schema, "max");
    rules.pattern = text(&schema, "pattern").map(keep);
    rules.format = text(&schema, "format").and_then(Format::named);
    if let Some(step) = step(&schema) {
        rules.extra = Some(Extra::MultipleOf(keep_one(step)));
    } else if text(&schema, "format") == Some("duration") {
        rules.extra = Some(Extra::Duration);
    }
    if let Some(parts) = repeated_rules(&schema) {
        let more = parts.iter().map(|part| of(part, kind));
        rules.also = RuleList::Inferred(Vec::from_iter(more).leak());
    }
    let unenforced = schema
        .keys()
        .filter(|key| is_unenforced(key, &schema, kind));
    rules.unenforced = Vec::from_iter(unenforced.map(|keyword| keep(keyword))).leak();
    rules
}

/// In JSON Schema, a keyword for one type says nothing about a value of another.
fn applies_to(keyword: &str, json_type: &str) -> bool {
    match keyword {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            matches!(json_type, "integer" | "number")
        }
        "minLength" | "maxLength" | "pattern" | "format" => json_type == "string",
        "minItems" | "maxItems" | "contains" => json_type == "array",
        "minProperties" | "maxProperties" => json_type == "object",
        _ => true,
    }
}

fn number(schema: &Node, keyword: &str) -> Option<Number> {
    Number::of_json(schema.get(keyword)?)
}

fn range(schema: &Node) -> Range {
    let excluded = |keyword| match number(schema, keyword) {
        Some(end) => Bound::Excluded(end),
        None => Bound::Unbounded,
    };
    let open = Range {
        low: excluded("exclusiveMinimum"),
        high: excluded("exclusiveMaximum"),
    };
    Range::between(number(schema, "minimum"), number(schema, "maximum")).intersect(open)
}

/// The least or the greatest size, whether of a text, a list or an object.
fn size(schema: &Node, prefix: &str) -> Option<usize> {
    let mut units = ["Length", "Items", "Properties"].into_iter();
    let size = units.find_map(|unit| schema.get(&format!("{prefix}{unit}")))?;
    usize::try_from(size.as_u64()?).ok()
}

/// The value of `multipleOf`, which must be above 0.
fn step(schema: &Node) -> Option<Number> {
    number(schema, "multipleOf").filter(|step| step.as_f64() > 0.0)
}

/// The parts of an `allOf` that holds only rules, which is how a schema repeats a keyword.
fn repeated_rules(schema: &Node) -> Option<Vec<Node>> {
    let mut parts = Vec::new();
    for part in list(schema, "allOf") {
        let mut part = node(part.clone());
        if !part.keys().all(|keyword| is_bound(keyword)) {
            return None;
        }
        if let Some(json_type) = schema.get("type") {
            part.insert("type".into(), json_type.clone());
        }
        parts.push(part);
    }
    Some(parts)
}

/// Whether a keyword restricts the value in a way that neither the kind nor its rules express.
fn is_unenforced(keyword: &str, schema: &Node, kind: &Kind) -> bool {
    let value = &schema[keyword];
    let is_unknown = matches!(kind, Kind::Any);
    match keyword {
        _ if *value == true || *value == json!({}) && keyword != "not" => false,
        "contains" | "if" | "dependentRequired" | "dependentSchemas" => true,
        "not" => !matches!(kind, Kind::Integer { nonzero: true, .. }),
        "multipleOf" => step(schema).is_none(),
        "enum" => !matches!(kind, Kind::Enum(_) | Kind::Unit),
        "allOf" => !matches!(kind, Kind::Struct(_)) && repeated_rules(schema).is_none(),
        "anyOf" | "oneOf" => !matches!(
            kind,
            Kind::Struct(_) | Kind::Enum(_) | Kind::Option(_) | Kind::Newtype(_)
        ),
        "properties" | "required" | "items" | "prefixItems" | "$ref" => is_unknown,
        "format" => {
            let format = value.as_str().unwrap_or_default();
            let is_known = Format::named(format).is_some() || OTHER_FORMATS.contains(&format);
            !is_known && text(schema, "type") == Some("string")
        }
        _ => false,
    }
}

/// The spelling of a date and time without an offset, for which JSON Schema has no format.
pub(super) fn syntax(schema: &Node) -> Option<Syntax> {
    if text(schema, "format") != Some("partial-date-time") {
        return None;
    }
    Some(Syntax {
        expected: "a date and time such as 2026-03-04T09:30:00",
        parse: |text| {
            let standard = spelling::date_time(text.trim());
            year_first(&standard)?;
            if !standard.contains(['T', 't']) {
                return Err("it needs a date, then a time".to_owned());
            }
            Ok(standard)
        },
    })
}
