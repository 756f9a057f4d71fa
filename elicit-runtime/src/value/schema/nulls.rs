//! Offers `null` for the `Option<Option<T>>` fields of a plain type, which its schema does not mark.

use serde_json::Value;

use super::node::{Node, list, or_null, subschemas};
use crate::value::json::{Objection, Probe};
use crate::value::shape::Field;

/// One step from a schema to a schema inside it.
enum Step {
    Key(String),
    Item,
}

/// Adds `null` to each such field in the schema of a parameter. Unless the parameter is flattened,
/// that is an object with the parameter as its one property.
pub(super) fn offer(schema: &mut Node, param: &Field) {
    let Some(serde) = param.shape().deserializes else {
        return;
    };
    let is_double_option = |path: &[Step]| {
        let inside = if param.flatten { path } else { &path[1..] };
        let verdict = (serde.verdict)(&probe(inside));
        verdict.objections.contains(&Objection::DoubleOption)
    };
    visit(schema, &mut Vec::new(), &is_double_option);
}

fn visit(schema: &mut Node, path: &mut Vec<Step>, is_double_option: &dyn Fn(&[Step]) -> bool) {
    let required = list(schema, "required").to_vec();
    for (keyword, name, inner) in subschemas(schema) {
        let Value::Object(inner) = inner else {
            continue;
        };
        let depth = path.len();
        match (keyword, name) {
            (_, Some(name)) => path.push(Step::Key(name.to_owned())),
            ("items", _) => path.push(Step::Item),
            ("additionalProperties", _) => path.push(Step::Key("0".to_owned())),
            _ => {}
        }
        visit(inner, path, is_double_option);
        let is_optional = name.is_some_and(|name| !required.contains(&name.into()));
        if is_optional && is_double_option(path) {
            *inner = or_null(std::mem::take(inner));
        }
        path.truncate(depth);
    }
}

/// A value that has nothing but the question, at the end of the path.
fn probe(path: &[Step]) -> Probe<'_> {
    match path {
        [] => Probe::DoubleOption,
        [Step::Key(key), rest @ ..] => Probe::entry(key, probe(rest)),
        [Step::Item, rest @ ..] => Probe::List(vec![probe(rest)]),
    }
}
