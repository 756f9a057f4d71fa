//! Rewrites any schema into the subset of JSON Schema that clients and model providers accept.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::keywords;
use super::node::{
    Node, any_of, follow, is_null, keeping_descriptions, list, merge, names, node, plain_name,
    referent, resolved, simplify, split, subschemas, take_list, text, width,
};
use crate::value::shape::Number;

/// The keywords whose value may be too large for JavaScript.
const BOUNDS: &str = "minimum maximum maxLength maxItems maxProperties";

/// What a schema describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Input,
    /// Input of which any part may be left out.
    Partial,
    Output,
}

pub(super) struct Portable {
    /// The generator's definitions.
    source: Node,
    recursive: HashSet<String>,
    /// The definitions that the rewritten schemas refer to.
    definitions: Node,
}

impl Portable {
    pub(super) fn new(mut source: Node) -> Self {
        let mut references = Node::new();
        for (name, schema) in &mut source {
            let mut found = Vec::new();
            collect_references(schema, &mut found);
            references.insert(name.clone(), found.into());
        }
        let recurs = |name: &&String| {
            let mut seen = HashSet::new();
            let mut next = vec![name.as_str()];
            while let Some(from) = next.pop() {
                let targets = list(&references, from).iter().filter_map(Value::as_str);
                next.extend(targets.filter(|&target| seen.insert(target)));
            }
            seen.contains(name.as_str())
        };
        Self {
            recursive: source.keys().filter(recurs).cloned().collect(),
            source,
            definitions: Node::new(),
        }
    }

    /// Puts a definition in the place of a reference to it, even if it is recursive.
    pub(super) fn unfold(&self, schema: Node) -> Node {
        resolved(schema, &self.source)
    }

    /// Puts a definition in the place of a reference, in a schema that has been rewritten.
    pub(super) fn expand(&self, mut schema: Node) -> Node {
        follow(&mut schema, &self.definitions);
        schema
    }

    /// Adds the definitions that a root needs.
    pub(super) fn finish(self, mut root: Node) -> Node {
        if !self.definitions.is_empty() {
            root.insert("$defs".into(), self.definitions.into());
        }
        root
    }

    /// `omittable` is for a property that need not be given, and so need not offer `null`.
    pub(super) fn rewrite(&mut self, mut schema: Node, purpose: Purpose, omittable: bool) -> Node {
        self.normalize(&mut schema, omittable && purpose != Purpose::Output);
        self.refer(&mut schema, purpose);
        for keyword in ["$schema", "$id", "$defs", "definitions"] {
            schema.shift_remove(keyword);
        }
        match purpose {
            Purpose::Input | Purpose::Partial => keywords::for_input(&mut schema),
            Purpose::Output => keywords::for_output(&mut schema),
        }
        let required = list(&schema, "required").to_vec();
        if purpose == Purpose::Partial || required.is_empty() {
            schema.shift_remove("required");
        }
        for (keyword, name, inner) in subschemas(&mut schema) {
            if keyword == "additionalProperties" && *inner == false {
                continue;
            }
            let omittable = keyword == "properties"
                && name.is_some_and(|name| !required.iter().any(|other| other == name));
            *inner = self.rewrite(node(inner.take()), purpose, omittable).into();
        }
        fold_names(&mut schema);
        give_items(&mut schema);
        state_numbers(&mut schema);
        schema
    }

    /// Inlines and unwraps until the schema itself says what it is.
    fn normalize(&self, schema: &mut Node, omittable: bool) {
        // With another default, `null` is the only way to say `None`.
        let drops_null = omittable && schema.get("default").is_none_or(Value::is_null);
        // The inner `null` of an `Option<Option<T>>` has a meaning of its own, so only one is dropped.
        let mut has_dropped = false;
        loop {
            simplify(schema);
            let recurs = referent(schema).is_some_and(|name| self.recursive.contains(&name));
            if !recurs && keeping_descriptions(schema, |schema| follow(schema, &self.source)) {
                continue;
            }
            // Providers know `anyOf` best, and the branches of a partial value overlap.
            if let Some(branches) = schema.shift_remove("oneOf") {
                merge(schema, node(json!({"anyOf": branches})));
            }
            let Some(Value::Array(branches)) = schema.get_mut("anyOf") else {
                break;
            };
            if drops_null && !has_dropped && !branches.iter().all(is_null) {
                has_dropped = branches.iter().any(is_null);
                branches.retain(|branch| !is_null(branch));
            }
            if branches.len() != 1 || branches[0].get("enum").is_some() && is_labelled(&branches[0])
            {
                break;
            }
            for only in take_list(schema, "anyOf") {
                keeping_descriptions(schema, |schema| merge(schema, node(only)));
            }
        }
        if drops_null && schema.get("default").is_some_and(Value::is_null) {
            schema.shift_remove("default");
        }
    }

    /// Points a reference at a rewritten definition, or drops one that leads nowhere.
    fn refer(&mut self, schema: &mut Node, purpose: Purpose) {
        let Some(name) = referent(schema).filter(|name| self.source.contains_key(name)) else {
            schema.shift_remove("$ref");
            return;
        };
        let key = self.key(&name, purpose);
        schema.insert("$ref".into(), format!("#/$defs/{key}").into());
        if !self.definitions.contains_key(&key) {
            self.definitions.insert(key.clone(), Value::Null);
            let definition = self.rewrite(node(self.source[&name].clone()), purpose, false);
            self.definitions.insert(key, definition.into());
        }
    }

    /// A definition's name, without its module where that leaves it unique.
    fn key(&self, name: &str, purpose: Purpose) -> String {
        let short = |name: &str| {
            let name = plain_name(name);
            let words = name.split('-').filter_map(|path| path.rsplit('.').next());
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            words.join("_")
        };
        let key = short(name);
        let names = self.source.keys();
        let namesakes =
            names.filter(|other| self.recursive.contains(*other) && short(other) == key);
        let suffix = match namesakes.take_while(|other| *other != name).count() {
            0 => String::new(),
            earlier => format!(".{}", earlier + 1),
        };
        match purpose {
            Purpose::Partial => format!("{key}{suffix}.partial"),
            _ => format!("{key}{suffix}"),
        }
    }
}

fn collect_references(schema: &mut Value, found: &mut Vec<String>) {
    if let Value::Object(schema) = schema {
        found.extend(referent(schema));
        for (_, _, inner) in subschemas(schema) {
            collect_references(inner, found);
        }
    }
}

/// Whether a branch is one name with a label, which belongs in a legend.
fn is_labelled(branch: &Value) -> bool {
    branch["enum"].as_array().is_some_and(|all| all.len() == 1) && branch.get("title").is_some()
}

/// Turns a union of names into one `enum`, with their labels and docs in its description.
pub(super) fn fold_names(schema: &mut Node) {
    let branches = list(schema, "anyOf").iter().map(Value::as_object);
    let named: Option<Vec<_>> = branches.map(|one| Some((one?, names(one?)?))).collect();
    let Some(named) = named.filter(|all| !all.is_empty()) else {
        return;
    };
    let mut lines = Vec::new();
    lines.extend(text(schema, "description").map(str::to_owned));
    let mut all = Vec::new();
    for (branch, names) in named {
        let words = ["title", "description"].map(|keyword| text(branch, keyword));
        let words: Vec<_> = words.into_iter().flatten().collect();
        if !words.is_empty() {
            let words = words.join(". ").replace('\n', " ");
            lines.push(format!("- {}: {words}", names.join(", ")));
        }
        for name in names {
            if !all.contains(&name) {
                all.push(name);
            }
        }
    }
    let mut folded = node(json!({"type": "string", "enum": all}));
    if !lines.is_empty() {
        folded.insert("description".into(), lines.join("\n").into());
    }
    schema.shift_remove("anyOf");
    schema.extend(folded);
}

/// Some clients refuse an array without `items`, and older drafts apply it to a tuple's members.
fn give_items(schema: &mut Node) {
    if text(schema, "type") == Some("array") && !schema.contains_key("items") {
        let members = list(schema, "prefixItems");
        let is_closed = schema.get("maxItems") == Some(&members.len().into());
        let items = if is_closed && !members.is_empty() {
            any_of(members.iter().cloned())
        } else {
            Node::new()
        };
        schema.insert("items".into(), items.into());
    }
}

/// States an integer's width as bounds, and drops bounds and formats that clients stumble over.
fn state_numbers(schema: &mut Node) {
    let width = match (text(schema, "type"), text(schema, "format")) {
        (Some("integer"), Some(format)) => width(format),
        _ => None,
    };
    if text(schema, "format").is_some_and(|format| !keywords::is_standard(format)) {
        schema.shift_remove("format");
    }

    if let Some((min, max)) = width {
        for (keyword, end) in [("minimum", Number::from(min)), ("maximum", max.into())] {
            if let Some(end) = end.portable() {
                schema.entry(keyword).or_insert(end.into());
            }
        }
    }
    schema.retain(|keyword, value| {
        let is_bound = BOUNDS.split(' ').any(|bound| bound == keyword);
        let is_too_large = Number::of_json(value).is_some_and(|number| number.portable().is_none());
        !(is_bound && is_too_large)
    });
    let is_bounded = schema.contains_key("minimum") && schema.contains_key("maximum");
    // Past 64 bits, a number travels as a string of digits.
    if let Some((min, max)) = width
        && max > u64::MAX.into()
        && !is_bounded
    {
        let digits = if min < 0 { "^-?[0-9]+$" } else { "^[0-9]+$" };
        let digits = json!({"type": "string", "pattern": digits});
        split(schema, |integer| any_of([integer.into(), digits]));
    }
}
