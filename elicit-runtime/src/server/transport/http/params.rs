//! Holds the `Mcp-Param` headers, on which a proxy may route, to the arguments that a tool will get.
//!
//! To compare them with the JSON as it was sent would miss a value which came inside a string,
//! under an alias, or through a lazy meta-tool.

use std::collections::HashSet;
use std::sync::Arc;

use http::{HeaderMap, HeaderName};
use rmcp::model::{CallToolRequestParams, ErrorData, JsonObject};
use serde_json::Value;

use super::rules::{decoded, mismatch};
use crate::call::caller::Caller;
use crate::call::tool::Sent;
use crate::server::catalog::{Served, Tools};
use crate::server::protocol::handler::Context;

const KEYWORD: &str = "x-mcp-header";

/// The arguments of one tool that are repeated in headers.
#[derive(Default)]
pub(crate) struct ParamHeaders {
    params: Vec<Param>,
    /// The annotations that the specification forbids. A client drops a tool that has one.
    pub(crate) problems: Vec<String>,
}

struct Param {
    header: HeaderName,
    path: Vec<String>,
    /// The values that it can get by default, its own or an enclosing object's. Those need no header.
    defaults: Vec<Value>,
}

impl ParamHeaders {
    pub(crate) fn of(schema: &JsonObject) -> Self {
        let mut found = Self::default();
        found.collect(schema, &mut Vec::new(), &[]);
        let mut names = HashSet::new();
        for Param { header, .. } in found
            .params
            .iter()
            .filter(|param| !names.insert(&param.header))
        {
            found.problems.push(format!(
                "two arguments have the header `{header}`; rename one"
            ));
        }
        found
    }

    fn collect(&mut self, schema: &JsonObject, path: &mut Vec<String>, inherited: &[Value]) {
        let defaults: Vec<_> = inherited
            .iter()
            .chain(schema.get("default"))
            .cloned()
            .collect();
        let mut is_misplaced = false;
        for (keyword, value) in schema {
            match (keyword.as_str(), value) {
                (KEYWORD, name) => {
                    let name = name.as_str().filter(|name| !name.is_empty());
                    let header = name.and_then(|name| format!("mcp-param-{name}").parse().ok());
                    let kind = schema.get("type").and_then(Value::as_str);
                    is_misplaced |=
                        header.is_none() || !matches!(kind, Some("string" | "integer" | "boolean"));
                    self.params.extend(header.map(|header| Param {
                        header,
                        path: path.clone(),
                        defaults: defaults.clone(),
                    }));
                }
                ("properties", Value::Object(properties)) => {
                    for (name, property) in properties
                        .iter()
                        .filter_map(|(name, property)| Some((name, property.as_object()?)))
                    {
                        let inherited: Vec<_> = defaults
                            .iter()
                            .filter_map(|value| value.get(name))
                            .cloned()
                            .collect();
                        path.push(name.clone());
                        self.collect(property, path, &inherited);
                        path.pop();
                    }
                }
                ("default" | "const" | "enum" | "examples", _) => {}
                _ => is_misplaced |= is_annotated(value),
            }
        }
        if is_misplaced {
            self.problems.push(format!(
                "clients refuse the `{KEYWORD}` in `{}`. It must name a header, on a string, integer or \
                 boolean that is in no list, map or enum",
                path.join(".")
            ));
        }
    }

    /// Refuses a call whose headers do not repeat the arguments. Each argument is looked for in
    /// `sent`, and then in the objects that the tool would be given.
    fn check(
        &self,
        headers: &HeaderMap,
        sent: &JsonObject,
        read: &[&JsonObject],
    ) -> Result<(), ErrorData> {
        for Param {
            header,
            path,
            defaults,
        } in &self.params
        {
            let mut objects = [sent].into_iter().chain(read.iter().copied());
            let value = objects.find_map(|object| scalar_at(object, path));
            let agrees = match (Vec::from_iter(headers.get_all(header)).as_slice(), value) {
                ([], None) => true,
                ([], Some(value)) => scalar_at(sent, path).is_none() && defaults.contains(value),
                ([given], Some(value)) => given
                    .to_str()
                    .ok()
                    .and_then(decoded)
                    .is_some_and(|given| is_same(&given, value)),
                _ => false,
            };
            if !agrees {
                let argument = path.join(".");
                return Err(mismatch(format!(
                    "the header `{header}` must repeat the argument `{argument}`"
                )));
            }
        }
        Ok(())
    }
}

impl Tools {
    pub(crate) fn check_own_headers(
        &self,
        served: &Served,
        sent: &Arc<Sent>,
        caller: &Caller,
        context: &Context,
    ) -> Result<(), ErrorData> {
        let Some(request) = caller.http() else {
            return Ok(());
        };
        // A client repeats only the arguments of the tool that it names, and a card names its own.
        let carriers = &self.catalog.protocol.carriers;
        if served.headers.params.is_empty() || carriers.is_from_card(context) {
            return Ok(());
        }
        let tool = &served.tool;
        let mut read = JsonObject::new();
        // Wrong arguments get their own refusal, if the headers agree with them as they were sent.
        if let Ok(arguments) = tool.read_arguments(sent, &self.runtime.settings) {
            for (name, value) in arguments.iter() {
                read.insert(name.clone(), value.clone());
            }
        }
        let mut objects = vec![&read];
        for param in tool.params.iter().filter(|param| param.field.flatten) {
            objects.extend(read.get(param.field.name).and_then(Value::as_object));
        }
        served
            .headers
            .check(&request.headers, &sent.object, &objects)
    }

    pub(crate) fn check_fallback_headers(
        &self,
        params: &CallToolRequestParams,
        caller: &Caller,
    ) -> Result<(), ErrorData> {
        let (Some(request), Some(tool)) = (caller.http(), self.fallback().get_tool(&params.name))
        else {
            return Ok(());
        };
        let none = JsonObject::new();
        let sent = params.arguments.as_ref().unwrap_or(&none);
        ParamHeaders::of(&tool.input_schema).check(&request.headers, sent, &[])
    }
}

fn is_annotated(schema: &Value) -> bool {
    match schema {
        Value::Object(schema) => schema.contains_key(KEYWORD) || schema.values().any(is_annotated),
        Value::Array(schemas) => schemas.iter().any(is_annotated),
        _ => false,
    }
}

fn scalar_at<'a>(arguments: &'a JsonObject, path: &[String]) -> Option<&'a Value> {
    let (first, rest) = path.split_first()?;
    let value = rest
        .iter()
        .try_fold(arguments.get(first)?, |value, key| value.get(key))?;
    matches!(value, Value::String(_) | Value::Number(_) | Value::Bool(_)).then_some(value)
}

fn is_same(header: &str, value: &Value) -> bool {
    // `42.0` and `42` are one number.
    let whole = |number: &str| match number.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole.to_owned(),
        _ => number.to_owned(),
    };
    match value {
        Value::String(text) => header == text,
        other => whole(header) == whole(&other.to_string()),
    }
}
