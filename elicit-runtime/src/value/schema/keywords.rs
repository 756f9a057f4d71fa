//! Keeps one schema object to the keywords that clients and model providers take.

use std::ops::Bound;

use serde_json::{Value, json};

use super::node::{Node, any_of, is_union, names, take_object, text, width};
use super::pattern;
use crate::value::shape::{Format, Range};

/// Providers refuse a request whose schema has one of these.
const REFUSED: &str = "not propertyNames uniqueItems multipleOf exclusiveMinimum exclusiveMaximum \
    contains minContains maxContains if then else dependentRequired dependentSchemas \
    unevaluatedItems unevaluatedProperties";

/// The formats that JSON Schema defines beyond those of [`Format`].
const OTHER_STANDARD_FORMATS: &str = "duration json-pointer regex time uri-reference uri-template";

/// Rust code can build a value that breaks one of these, and a client would discard the result.
const BREAKABLE: &str = "pattern minLength maxLength minProperties maxProperties";

/// Moves the rules of an input that a provider would refuse into its description.
pub(super) fn for_input(schema: &mut Node) {
    let mut sentences = Vec::from_iter(open_keys(schema).iter().map(|keys| key_pattern(keys)));
    if let Some(Value::String(written)) = schema.get_mut("pattern") {
        if let Some(portable) = pattern::portable(written) {
            *written = portable;
        } else {
            sentences.push(format!("Must match the regular expression `{written}`."));
            schema.shift_remove("pattern");
        }
    }
    for keyword in REFUSED.split(' ') {
        let Some(rule) = schema.shift_remove(keyword) else {
            continue;
        };
        sentences.push(match (keyword, &rule) {
            ("exclusiveMinimum", _) => closed(schema, "minimum", &rule, 1),
            ("exclusiveMaximum", _) => closed(schema, "maximum", &rule, -1),
            ("uniqueItems", Value::Bool(true)) => "No item may repeat.".to_owned(),
            (_, Value::Bool(_)) => continue,
            ("multipleOf", _) => format!("Must be a multiple of {rule}."),
            ("not", _) if rule == json!({}) => "No value is accepted.".to_owned(),
            ("not", _) if rule == json!({"enum": [0]}) || rule == json!({"const": 0}) => {
                "Must not be 0.".to_owned()
            }
            ("propertyNames", Value::Object(keys)) => key_names(keys),
            _ => format!("Must satisfy the JSON Schema {}.", json!({keyword: rule})),
        });
    }
    match text(schema, "format") {
        Some("partial-date-time") => {
            sentences.push("A date and time such as 2026-03-04T09:30:00.".to_owned())
        }
        Some("ip") => sentences.push("An IP address such as 192.0.2.1 or 2001:db8::1".to_owned()),
        _ => {}
    }
    describe(schema, sentences);
}

/// Drops the rules of an output that its Rust type does not guarantee.
pub(super) fn for_output(schema: &mut Node) {
    open_keys(schema);
    let format = text(schema, "format").map(str::to_owned);
    let mut dropped = Vec::from_iter(REFUSED.split(' ').chain(BREAKABLE.split(' ')));
    // An integer gets the bounds of its width back later.
    if text(schema, "type") == Some("number") || format.as_deref().and_then(width).is_some() {
        dropped.extend(["minimum", "maximum"]);
    }
    if !schema.contains_key("prefixItems") {
        dropped.extend(["minItems", "maxItems"]);
    }
    schema.retain(|keyword, _| !dropped.contains(&keyword.as_str()));
    if let Some(format) = format.filter(|format| is_standard(format)) {
        schema.shift_remove("format");
        describe(schema, vec![format!("Format: {format}.")]);
    }
}

/// Whether JSON Schema defines a format. A strict validator refuses a schema with any other.
pub(super) fn is_standard(format: &str) -> bool {
    match Format::named(format) {
        Some(known) => known != Format::Ip,
        None => OTHER_STANDARD_FORMATS.split(' ').any(|name| name == format),
    }
}

/// Lets any key hold the values of `patternProperties`, and gives the patterns.
fn open_keys(schema: &mut Node) -> Vec<String> {
    let (patterns, mut values): (Vec<_>, Vec<_>) =
        take_object(schema, "patternProperties").into_iter().unzip();
    if !patterns.is_empty() {
        match schema.shift_remove("additionalProperties") {
            Some(Value::Bool(false)) => {}
            other => values.push(other.unwrap_or(json!({}))),
        }
        schema.insert("additionalProperties".into(), any_of(values).into());
    } else if !is_union(schema)
        && let Some(rest) = schema.shift_remove("unevaluatedProperties")
    {
        schema.entry("additionalProperties").or_insert(rest);
    }
    patterns
}

fn key_pattern(pattern: &str) -> String {
    match pattern {
        r"^\d+$" | "^[0-9]+$" => "Each key is a whole number, 0 or more.".to_owned(),
        r"^-?\d+$" | "^-?[0-9]+$" => "Each key is a whole number.".to_owned(),
        _ => format!("Each key matches the regular expression `{pattern}`."),
    }
}

fn key_names(keys: &Node) -> String {
    let mut keys = keys.clone();
    super::portable::fold_names(&mut keys);
    keys.retain(|keyword, _| keyword != "type");
    match (names(&keys), text(&keys, "pattern")) {
        (Some(names), _) => format!("Each key is one of: {}.", names.join(", ")),
        (_, Some(pattern)) if keys.len() == 1 => key_pattern(pattern),
        _ => format!("Each key satisfies the JSON Schema {}.", json!(keys)),
    }
}

/// States an exclusive bound as the nearest inclusive one, and gives a sentence if that is not exact.
///
/// `inward` is 1 for a minimum, and -1 for a maximum.
fn closed(schema: &mut Node, keyword: &str, end: &Value, inward: i64) -> String {
    let whole = match text(schema, "type") {
        Some("integer") => end.as_i64(),
        _ => None,
    };
    let nearest = match whole {
        Some(whole) => whole.saturating_add(inward).into(),
        None => end.clone(),
    };
    let tightness = |end: &Value| end.as_f64().map(|end| end * inward as f64);
    if schema.get(keyword).and_then(tightness) < tightness(&nearest) {
        schema.insert(keyword.into(), nearest);
    }
    let (None, Some(end)) = (whole, end.as_f64()) else {
        return String::new();
    };
    let open = if inward > 0 {
        Range::new((Bound::Excluded(end), Bound::Unbounded))
    } else {
        Range::new(..end)
    };
    format!("Must be {open}.")
}

fn describe(schema: &mut Node, mut sentences: Vec<String>) {
    sentences.retain(|sentence| !sentence.is_empty());
    if sentences.is_empty() {
        return;
    }
    let added = sentences.join(" ");
    let description = match text(schema, "description") {
        Some(old) => format!("{old}\n{added}"),
        None => added,
    };
    schema.insert("description".into(), description.into());
}
