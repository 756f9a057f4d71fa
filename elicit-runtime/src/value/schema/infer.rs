//! Works out a shape from the schema of a foreign type, so that one reader serves every type.
//!
//! What is not understood becomes `Kind::Any`, and is left to serde.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, OnceLock};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::node::{
    Node, any_of, is_null, is_union, list, merge, names, node, resolved, simplify, take_list,
    take_object, text, width,
};
use super::{Describe, rules};
use crate::lock::locked;
use crate::value::shape::{Enum, Field, Kind, Link, Shape, Tagging, Union, Variant};

/// Stops an untagged enum that is one of its own variants.
const MOST_NESTED_UNIONS: usize = 4;

/// The shape of a type that has only a schema. It is worked out once, and kept for good.
pub(crate) fn infer<T: DeserializeOwned + JsonSchema>() -> Link {
    root(
        |generator| generator.subschema_for::<T>(),
        Shape::plain::<T>(),
    )
}

fn root(describe: Describe, plain: Shape) -> Link {
    static KNOWN: Mutex<BTreeMap<String, Link>> = Mutex::new(BTreeMap::new());
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let schema = Value::from(describe(&mut generator));
    let definitions = generator.take_definitions(false);
    // Two types can have one name, if they are declared in blocks of one function.
    let key = json!([(plain.rust_type)(), schema, definitions]).to_string();
    *locked(&KNOWN).entry(key).or_insert_with(|| {
        // A newtype, so that a `Deserialize` written by hand is treated as a field's own reader is.
        let kind = newtype(from_schema(schema, definitions));
        link(Shape { kind, ..plain })
    })
}

/// The shape of a schema whose references lead into `definitions`. It is kept for good.
pub(super) fn from_schema(schema: Value, definitions: Node) -> Link {
    let mut inference = Inference {
        definitions,
        links: HashMap::new(),
        unions: HashMap::new(),
    };
    inference.link(schema)
}

struct Inference {
    definitions: Node,
    /// The named shapes and those being made, by the text of their schema, so that a recursive
    /// type finds itself.
    links: HashMap<String, Link>,
    /// The unions of named types, by the reference to each, so that all uses of a type share one.
    unions: HashMap<String, &'static Union>,
}

pub(super) fn keep(text: &str) -> &'static str {
    text.to_owned().leak()
}

pub(super) fn keep_one<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub(super) fn link(shape: Shape) -> Link {
    Link::Inferred(keep_one(OnceLock::from(shape)))
}

pub(super) fn newtype(link: Link) -> Kind {
    Kind::Newtype(keep_one(Field::linked(keep("0"), link)))
}

impl Inference {
    fn link(&mut self, schema: Value) -> Link {
        let key = schema.to_string();
        if let Some(&link) = self.links.get(&key) {
            return link;
        }
        let cell = keep_one(OnceLock::new());
        self.links.insert(key.clone(), Link::Inferred(cell));
        let is_named = schema.get("$ref").is_some();
        let shape = self.shape(schema);
        // Two variants may have one schema, and yet other aliases and readers.
        if !is_named {
            self.links.remove(&key);
        }
        cell.get_or_init(|| shape);
        Link::Inferred(cell)
    }

    fn shape(&mut self, schema: Value) -> Shape {
        let name = schema["$ref"].as_str().map(str::to_owned);
        let is_named = name.is_some();
        let mut schema = resolved(node(schema), &self.definitions);
        let mut shape = Shape::new::<Value>("Value", self.kind(schema.clone()));
        // A struct's `anyOf` belongs to its flattened field, which has a shape of its own.
        if !is_struct(&schema) {
            shape.union = self.union_of(name, &schema);
        }
        if is_named {
            // The numbers of a named type are its variants, and serde refuses any other.
            schema.shift_remove("enum");
        }
        shape.rules = rules::of(&schema, &shape.kind);
        shape.prompts.plain = text(&schema, "description").map(keep);
        shape
    }

    fn union_of(&mut self, name: Option<String>, schema: &Node) -> Option<&'static Union> {
        let branches = list(schema, "anyOf");
        // An `Option` has no name, so a named one is an enum with a unit variant.
        if branches.is_empty() || name.is_none() && option_content(branches).is_some() {
            return None;
        }
        let mut union = Union {
            leaves: 0,
            unions: 0,
            is_flattened: text(schema, "type") == Some("object"),
            tried: OnceLock::new(),
        };
        self.count_branches(branches, MOST_NESTED_UNIONS, &mut union);
        match name {
            Some(name) => Some(self.unions.entry(name).or_insert_with(|| keep_one(union))),
            None => Some(keep_one(union)),
        }
    }

    fn count_branches(&self, branches: &[Value], levels: usize, union: &mut Union) {
        union.unions += 1;
        for branch in branches {
            let mut branch = resolved(node(branch.clone()), &self.definitions);
            if let Some(content) = option_content(list(&branch, "anyOf")) {
                branch = resolved(node(content.clone()), &self.definitions);
            }
            let inner = list(&branch, "anyOf");
            if inner.is_empty() || is_struct(&branch) || levels == 0 {
                union.leaves += 1;
            } else {
                self.count_branches(inner, levels - 1, union);
            }
        }
    }

    fn kind(&mut self, mut schema: Node) -> Kind {
        let has = |keyword: &str| schema.contains_key(keyword);
        match text(&schema, "type") {
            _ if has("$ref") || has("if") => Kind::Any,
            _ if is_struct(&schema) => self.object(schema),
            Some("object") | None if has("oneOf") != has("anyOf") => {
                let mut branches = take_list(&mut schema, "oneOf");
                branches.extend(take_list(&mut schema, "anyOf"));
                self.union(branches)
            }
            Some("null") => Kind::Unit,
            Some("boolean") => Kind::Bool,
            Some("integer") => integer(&schema),
            Some("number") => Kind::Float {
                single: text(&schema, "format") == Some("float"),
                keeps_integers: !schema.contains_key("format"),
            },
            Some("string") => match names(&schema) {
                Some(names) => enumeration(Tagging::External, units(&names, None)),
                None => rules::syntax(&schema).map_or(Kind::String, Kind::Text),
            },
            Some("array") => self.array(schema),
            _ => Kind::Any,
        }
    }

    fn array(&mut self, mut schema: Node) -> Kind {
        let members = take_list(&mut schema, "prefixItems");
        let len = Some(&Value::from(members.len()));
        if members.is_empty() {
            let item = schema.shift_remove("items").unwrap_or(true.into());
            Kind::List {
                item: self.link(item),
                unique: schema.get("uniqueItems") == Some(&true.into()),
            }
        } else if schema.get("minItems") == len && schema.get("maxItems") == len {
            let mut fields = Vec::new();
            for (index, member) in members.into_iter().enumerate() {
                fields.push(Field::linked(keep(&index.to_string()), self.link(member)));
            }
            Kind::Tuple(fields.leak())
        } else {
            Kind::Any
        }
    }

    fn object(&mut self, mut schema: Node) -> Kind {
        let is_free_form = !schema.contains_key("properties");
        let properties = take_object(&mut schema, "properties");
        let format = |name: &str| properties.get(name)?.get("format")?.as_str();
        if (properties.len(), format("secs"), format("nanos"))
            == (2, Some("uint64"), Some("uint32"))
        {
            return Kind::Duration;
        }
        let required = take_list(&mut schema, "required");
        let mut fields = Vec::new();
        for (name, property) in properties {
            let secret = property["writeOnly"] == true;
            let title = property["title"].as_str().map(keep);
            let default = property.get("default").cloned().map(keep_one);
            let mut field = Field::linked(keep(&name), self.link(property));
            field.title = title;
            field.shown_default = default;
            field.omittable = !required.iter().any(|other| *other == name);
            field.secret = secret;
            fields.push(field);
        }
        let mut parts = take_list(&mut schema, "allOf");
        for keyword in ["oneOf", "anyOf"] {
            parts.extend(schema.get(keyword).map(|all| json!({keyword: all})));
        }
        let is_free_form = is_free_form && parts.is_empty();
        for mut part in parts {
            // schemars marks a flattened enum that is optional with a branch that admits anything.
            if let Some(Value::Array(branches)) = part.get_mut("anyOf") {
                for branch in branches.iter_mut().filter(|branch| is_empty(branch)) {
                    *branch = json!({"type": "null"});
                }
            }
            fields.push(Field::linked("", self.link(part)).flatten());
        }
        match self.other_keys(schema, is_free_form) {
            Some(map) if fields.is_empty() => return map,
            Some(map) => {
                let rest = link(Shape::new::<Value>("Value", map));
                fields.push(Field::linked("", rest).flatten());
            }
            None => {}
        }
        Kind::Struct(fields.leak())
    }

    /// The map that holds an object's keys beyond its properties, if it may have any.
    fn other_keys(&mut self, mut schema: Node, is_free_form: bool) -> Option<Kind> {
        let other = (schema.shift_remove("additionalProperties"))
            .or_else(|| schema.shift_remove("unevaluatedProperties"));
        let mut patterns = take_object(&mut schema, "patternProperties").into_iter();
        let mut string = take_object(&mut schema, "propertyNames");
        merge(&mut string, node(json!({"type": "string"})));
        let string = Value::from(string);
        let (key, value) = match (patterns.next(), patterns.next(), other) {
            (None, _, Some(Value::Bool(false))) => return None,
            (None, _, None) if !is_free_form => return None,
            (None, _, value) => (string, value.unwrap_or(true.into())),
            (Some((pattern, value)), None, Some(Value::Bool(false))) => match pattern.as_str() {
                r"^\d+$" => (json!({"type": "integer", "format": "uint128"}), value),
                r"^-?\d+$" => (json!({"type": "integer", "format": "int128"}), value),
                _ => (json!({"type": "string", "pattern": pattern}), value),
            },
            _ => (string, true.into()),
        };
        Some(Kind::Map {
            key: self.link(key),
            value: self.link(value),
        })
    }

    fn union(&mut self, mut branches: Vec<Value>) -> Kind {
        if branches.iter().any(is_null) {
            branches.retain(|branch| !is_null(branch));
            return Kind::Option(self.link(any_of(branches).into()));
        }
        let resolve = |one: &Value| resolved(node(one.clone()), &self.definitions);
        let resolved = Vec::from_iter(branches.iter().map(resolve));
        match &resolved[..] {
            [] => return Kind::Any,
            // Not a newtype, which could be one of itself.
            [only] if !is_union(only) => return newtype(self.link(branches.remove(0))),
            _ => {}
        }
        if let Some(tag) = common_tag(&resolved) {
            let variants = resolved.into_iter().map(|one| self.internal(tag, one));
            return enumeration(Tagging::Internal(tag), variants.collect());
        }
        let is_external = |one: &Node| names(one).is_some() || only_key(one).is_some();
        if resolved.iter().all(is_external) {
            let mut variants = Vec::new();
            for branch in &resolved {
                let names = names(branch).unwrap_or_default();
                variants.extend(units(&names, text(branch, "title")));
                if let Some((name, payload)) = only_key(branch) {
                    variants.push(self.variant(keep(name), payload.clone()));
                }
            }
            return enumeration(Tagging::External, variants);
        }
        let mut variants = Vec::<Variant>::new();
        for (branch, resolved) in branches.into_iter().zip(&resolved) {
            // A person chooses by name, so no two may share one.
            let name = text(resolved, "title")
                .or(text(resolved, "type"))
                .unwrap_or("value");
            let name = if variants.iter().any(|other| other.name == name) {
                keep(&format!("{name} {}", variants.len() + 1))
            } else {
                keep(name)
            };
            variants.push(Variant::new(name, newtype(self.link(branch))));
        }
        enumeration(Tagging::Untagged, variants)
    }

    /// An adjacently tagged variant is read as one whose only field is the content.
    fn internal(&mut self, tag: &str, mut branch: Node) -> Variant {
        let name = keep(&tag_value(&branch, tag).unwrap_or_default());
        if let Some(Value::Object(properties)) = branch.get_mut("properties") {
            properties.shift_remove(tag);
        }
        self.variant(name, branch.into())
    }

    fn variant(&mut self, name: &'static str, payload: Value) -> Variant {
        let mut rules = payload.clone();
        remove_prose(&mut rules);
        Variant {
            payload_schema: Some(keep(&rules.to_string())),
            ..Variant::new(name, newtype(self.link(payload)))
        }
    }
}

/// Whether a schema is that of a struct or a map, and not only a choice among objects.
fn is_struct(schema: &Node) -> bool {
    let own_keys = [
        "properties",
        "additionalProperties",
        "unevaluatedProperties",
        "allOf",
    ];
    let has_own_keys = own_keys.iter().any(|key| schema.contains_key(*key));
    let has_optional_part = list(schema, "anyOf").iter().any(is_empty);
    text(schema, "type") == Some("object")
        && (has_own_keys || has_optional_part || !is_union(schema))
}

fn is_empty(schema: &Value) -> bool {
    schema.as_object().is_some_and(Node::is_empty)
}

/// The other branch, if there are two and one of them is `null`.
fn option_content(branches: &[Value]) -> Option<&Value> {
    match branches {
        [content, null] | [null, content] if is_null(null) => Some(content),
        _ => None,
    }
}

fn remove_prose(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => keywords.retain(|keyword, inner| {
            remove_prose(inner);
            // A property may have one of these names too, but its schema is no string.
            !(inner.is_string() && matches!(&**keyword, "title" | "description"))
        }),
        Value::Array(schemas) => schemas.iter_mut().for_each(remove_prose),
        _ => {}
    }
}

fn enumeration(tagging: Tagging, variants: Vec<Variant>) -> Kind {
    Kind::Enum(Enum::new(tagging, variants.leak()))
}

fn units(names: &[&str], label: Option<&str>) -> Vec<Variant> {
    // A title over several names is that of the group, and of no one variant.
    let label = if names.len() == 1 { label } else { None };
    let unit = |name: &&str| Variant {
        label: label.map(keep),
        ..Variant::unit(keep(name))
    };
    names.iter().map(unit).collect()
}

/// The key and the payload of an externally tagged variant.
fn only_key(branch: &Node) -> Option<(&str, &Value)> {
    let properties = branch.get("properties")?.as_object()?;
    let (name, payload) = properties.iter().next()?;
    let is_closed = branch.get("additionalProperties") == Some(&false.into());
    let is_required = list(branch, "required") == [name.as_str()];
    if is_closed && is_required && properties.len() == 1 {
        return Some((name, payload));
    }
    None
}

fn tag_value(branch: &Node, tag: &str) -> Option<String> {
    let mut property = node(branch.get("properties")?.get(tag)?.clone());
    simplify(&mut property);
    match names(&property)?[..] {
        [name] if list(branch, "required").contains(&tag.into()) => Some(name.to_owned()),
        _ => None,
    }
}

/// The property that every branch fixes to a name of its own.
fn common_tag(branches: &[Node]) -> Option<&'static str> {
    let is_tag = |tag: &&str| {
        let values = branches.iter().map(|branch| tag_value(branch, tag));
        let distinct: Option<HashSet<_>> = values.collect();
        distinct.is_some_and(|values| values.len() == branches.len())
    };
    let required = list(branches.first()?, "required").iter();
    required.filter_map(Value::as_str).find(is_tag).map(keep)
}

fn integer(schema: &Node) -> Kind {
    let format = text(schema, "format");
    let (min, max) = format
        .and_then(width)
        .unwrap_or((i64::MIN.into(), u64::MAX.into()));
    let excluded = schema.get("not");
    Kind::Integer {
        min,
        max,
        nonzero: excluded.is_some_and(|not| not["const"] == 0 || not["enum"] == json!([0])),
    }
}
