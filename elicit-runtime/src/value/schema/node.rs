//! Operations on one schema object, which leave its subschemas alone.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

/// A schema as an object.
pub(super) type Node = Map<String, Value>;

/// Keywords that say nothing about which values are valid.
pub(super) const ANNOTATIONS: [&str; 7] = [
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];

/// The keywords that `Rules` can hold.
const BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength \
    maxLength minItems maxItems minProperties maxProperties pattern format";

/// All other keywords that restrict a value.
const STRUCTURE: &str = "$ref type enum const items prefixItems contains minContains maxContains \
    uniqueItems unevaluatedItems properties required additionalProperties patternProperties \
    propertyNames unevaluatedProperties dependentRequired dependentSchemas allOf anyOf oneOf not \
    if then else";

pub(super) fn is_bound(keyword: &str) -> bool {
    BOUNDS.split(' ').any(|bound| bound == keyword)
}

/// Whether a keyword says nothing about which values are valid, as is true of any unknown one.
pub(super) fn is_annotation(keyword: &str) -> bool {
    !is_bound(keyword) && !STRUCTURE.split(' ').any(|known| known == keyword)
}

/// Turns `true` and `false` into the objects that mean the same.
pub(super) fn node(schema: Value) -> Node {
    match schema {
        Value::Object(node) => node,
        Value::Bool(false) => node(json!({"not": {}})),
        _ => Node::new(),
    }
}

pub(super) fn text<'a>(node: &'a Node, keyword: &str) -> Option<&'a str> {
    node.get(keyword)?.as_str()
}

pub(super) fn list<'a>(node: &'a Node, keyword: &str) -> &'a [Value] {
    match node.get(keyword) {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}

pub(super) fn take_list(node: &mut Node, keyword: &str) -> Vec<Value> {
    match node.shift_remove(keyword) {
        Some(Value::Array(items)) => items,
        _ => Vec::new(),
    }
}

pub(super) fn take_object(node: &mut Node, keyword: &str) -> Node {
    match node.shift_remove(keyword) {
        Some(Value::Object(object)) => object,
        _ => Node::new(),
    }
}

pub(super) fn is_null(schema: &Value) -> bool {
    schema["type"] == "null"
}

pub(super) fn is_union(node: &Node) -> bool {
    node.contains_key("anyOf") || node.contains_key("oneOf") || node.contains_key("allOf")
}

/// The names, if the schema is a plain string `enum`.
pub(super) fn names(node: &Node) -> Option<Vec<&str>> {
    let names = node.get("enum")?.as_array()?;
    names.iter().map(Value::as_str).collect()
}

/// A schema that admits what any of the schemas does.
pub(super) fn any_of(schemas: impl IntoIterator<Item = Value>) -> Node {
    let mut distinct = Vec::new();
    for schema in schemas {
        if !distinct.contains(&schema) {
            distinct.push(schema);
        }
    }
    match distinct.len() {
        0 => node(false.into()),
        1 => node(distinct.remove(0)),
        _ => node(json!({"anyOf": distinct})),
    }
}

/// A schema that admits `null` as well.
pub(super) fn or_null(mut schema: Node) -> Node {
    split(&mut schema, |rest| {
        any_of([rest.into(), json!({"type": "null"})])
    });
    schema
}

/// What a schema admits besides `null`, with any reference followed, and whether it admits `null`.
pub(super) fn without_null(mut schema: Node, definitions: &Node) -> (Node, bool) {
    let resolve = |schema: &mut Node| *schema = resolved(std::mem::take(schema), definitions);
    keeping_descriptions(&mut schema, resolve);
    if !list(&schema, "anyOf").iter().any(is_null) {
        return (schema, false);
    }
    let mut branches = take_list(&mut schema, "anyOf");
    branches.retain(|branch| !is_null(branch));
    let mut content = any_of(branches);
    keeping_descriptions(&mut content, resolve);
    keeping_descriptions(&mut schema, |schema| merge(schema, content));
    (schema, true)
}

/// Lets `inline` put a type's schema into a field's, and keeps the descriptions of both.
pub(super) fn keeping_descriptions<T>(schema: &mut Node, inline: impl FnOnce(&mut Node) -> T) -> T {
    let of_field = schema.shift_remove("description");
    let outcome = inline(schema);
    if let Some(Value::String(words)) = of_field {
        lead_description(schema, &words);
    }
    outcome
}

/// Puts a field's description in front of the one that the schema has from its type.
pub(super) fn lead_description(schema: &mut Node, words: &str) {
    let both = match text(schema, "description") {
        Some(own) if !words.contains(own) => format!("{words}\n\n{own}"),
        _ => words.to_owned(),
    };
    schema.insert("description".into(), both.into());
}

/// Adds what `inner` says to `outer`, which wins where both give one annotation or bound.
pub(super) fn merge(outer: &mut Node, inner: Node) {
    let mut apart = Vec::new();
    for (keyword, value) in inner {
        match (keyword.as_str(), outer.get_mut(&keyword), value) {
            (_, None, value) => {
                outer.insert(keyword, value);
            }
            ("properties", Some(Value::Object(ours)), Value::Object(theirs)) => {
                for (name, schema) in theirs {
                    ours.entry(name).or_insert(schema);
                }
            }
            ("required" | "allOf", Some(Value::Array(ours)), Value::Array(mut theirs)) => {
                theirs.retain(|item| !ours.contains(item));
                ours.extend(theirs);
            }
            ("anyOf" | "oneOf" | "$ref" | "pattern" | "not", Some(ours), value)
                if *ours != value =>
            {
                apart.push(json!({keyword: value}));
            }
            _ => {}
        }
    }
    if !apart.is_empty() {
        merge(outer, node(json!({"allOf": apart})));
    }
}

/// Spells `const` as `enum`, a list of types as a union, and a lone `allOf` as its content.
pub(super) fn simplify(schema: &mut Node) {
    if list(schema, "allOf").len() == 1
        && let Some(only) = take_list(schema, "allOf").pop()
    {
        merge(schema, node(only));
    }
    if let Some(constant) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([constant]));
    }
    if !schema.contains_key("type") && names(schema).is_some() {
        schema.insert("type".into(), "string".into());
    }
    if schema.get("type").is_some_and(Value::is_array) {
        let types = take_list(schema, "type");
        split(schema, |rest| {
            let branch = |name: &Value| {
                let mut branch = node(json!({"type": name}));
                if name != "null" {
                    branch.extend(rest.clone());
                    if let Some(Value::Array(values)) = branch.get_mut("enum") {
                        values.retain(|value| !value.is_null());
                    }
                }
                branch.into()
            };
            any_of(types.iter().map(branch))
        });
    }
}

/// Rebuilds all of a schema but its annotations.
pub(super) fn split(schema: &mut Node, rebuild: impl FnOnce(Node) -> Node) {
    let (annotations, rest) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, _)| ANNOTATIONS.contains(&keyword.as_str()));
    *schema = rebuild(rest);
    schema.extend::<Node>(annotations);
}

/// The name of the definition that a schema refers to.
pub(super) fn referent(schema: &Node) -> Option<String> {
    let name = text(schema, "$ref")?.strip_prefix("#/$defs/")?;
    let name = percent_decode_str(name).decode_utf8().ok()?;
    Some(name.replace("~1", "/").replace("~0", "~"))
}

/// Puts a definition in the place of the reference to it. Says whether there was one.
pub(super) fn follow(schema: &mut Node, definitions: &Node) -> bool {
    let Some(definition) = referent(schema).and_then(|name| definitions.get(&name)) else {
        return false;
    };
    schema.shift_remove("$ref");
    merge(schema, node(definition.clone()));
    true
}

/// The schema simplified, and no longer a reference. A definition may itself be a reference.
pub(super) fn resolved(mut schema: Node, definitions: &Node) -> Node {
    simplify(&mut schema);
    for _ in 0..definitions.len() {
        if !follow(&mut schema, definitions) {
            break;
        }
        simplify(&mut schema);
    }
    schema
}

/// A name for a definition that needs no escaping in a `$ref`.
pub(super) fn plain_name(name: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._".contains(c);
    let spell = |c: char| match c {
        _ if plain(c) => c.to_string(),
        _ if c.is_ascii() => "-".to_owned(),
        _ => format!("u{:x}", u32::from(c)),
    };
    name.replace("::", ".").chars().map(spell).collect()
}

/// The subschemas directly inside a schema. Data, such as a `default`, is not among them.
pub(super) fn subschemas(schema: &mut Node) -> Vec<(&str, Option<&str>, &mut Value)> {
    let mut found = Vec::new();
    for (keyword, value) in schema {
        let keyword = keyword.as_str();
        match (keyword, value) {
            ("properties" | "patternProperties" | "dependentSchemas", Value::Object(named)) => {
                let named = named.iter_mut();
                found.extend(named.map(|(name, inner)| (keyword, Some(name.as_str()), inner)));
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(schemas)) => {
                found.extend(schemas.iter_mut().map(|inner| (keyword, None, inner)));
            }
            (
                "items"
                | "contains"
                | "additionalProperties"
                | "unevaluatedProperties"
                | "unevaluatedItems"
                | "propertyNames"
                | "contentSchema"
                | "not"
                | "if"
                | "then"
                | "else",
                inner,
            ) => found.push((keyword, None, inner)),
            _ => {}
        }
    }
    found
}

/// The least and the greatest integer of one of schemars' formats, such as `uint32`.
pub(super) fn width(format: &str) -> Option<(i128, u128)> {
    let signed = format.strip_prefix('u').unwrap_or(format);
    let bits = match signed.strip_prefix("int")? {
        "" => usize::BITS,
        bits => bits.parse().ok().filter(|bits| (8..=128).contains(bits))?,
    };
    Some(if format.starts_with('u') {
        (0, u128::MAX >> (128 - bits))
    } else {
        (i128::MIN >> (128 - bits), u128::MAX >> (129 - bits))
    })
}
