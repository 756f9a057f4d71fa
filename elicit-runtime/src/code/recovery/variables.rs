//! Relates the handles in a call to the variables of the recovered program.

use std::collections::HashMap;

use serde_json::Value;

use crate::call::handle::Id;
use crate::call::handle::naming::{NAMING, Variable};
use crate::call::handle::wire::Lent;

/// Lets the literals that `write` makes use `variables`, and also gives the names that they use.
pub(super) fn naming<R>(
    variables: HashMap<Id, Variable>,
    write: impl FnOnce() -> R,
) -> (R, Vec<String>) {
    let _lent = Lent::new(&NAMING, (variables, Vec::new()));
    let written = write();
    let (_, used) = NAMING.take().unwrap_or_default();
    (written, used)
}

/// The JSON pointer to each id in a value.
pub(super) fn pointers(value: &Value) -> HashMap<Id, String> {
    let mut found = HashMap::new();
    let mut pending = vec![(String::new(), value)];
    while let Some((pointer, value)) = pending.pop() {
        match value {
            Value::String(text) => {
                if let Some(id) = Id::parse(text) {
                    found.insert(id, pointer);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    pending.push((format!("{pointer}/{index}"), item));
                }
            }
            Value::Object(object) => {
                for (key, item) in object {
                    let key = key.replace('~', "~0").replace('/', "~1");
                    pending.push((format!("{pointer}/{key}"), item));
                }
            }
            _ => {}
        }
    }
    found
}
