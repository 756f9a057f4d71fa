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
    (write(), NAMING.take().unwrap_or_default().1)
}

/// The JSON pointer to each id in a value.
pub(super) fn pointers(value: &Value) -> HashMap<Id, String> {
    let (mut found, mut pending) = (HashMap::new(), vec![(String::new(), value)]);
    while let Some((pointer, value)) = pending.pop() {
        let below = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        match value {
            Value::String(text) => found.extend(Id::parse(text).map(|id| (id, pointer))),
            Value::Array(items) => {
                pending.extend(
                    (0..)
                        .zip(items)
                        .map(|(index, item): (usize, _)| (below(&index.to_string()), item)),
                );
            }
            Value::Object(object) => {
                pending.extend(object.iter().map(|(key, item)| (below(key), item)))
            }
            _ => {}
        }
    }
    found
}
