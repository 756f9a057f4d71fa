//! Writes a handle as the variable that holds it in a recovered program.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{AnyHandle, Handle, Id};
use crate::value::literal::{Code, NoLiteral, ToCodeLiteral};

pub(crate) const UNNAMED: &str = "no recorded call made it";

/// The variable of a handle.
#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Whether it holds an `AnyHandle`.
    pub(crate) erased: bool,
}

/// The variables of handles, and the names of those that were written.
type Naming = (HashMap<Id, Variable>, Vec<String>);

thread_local! {
    static NAMING: RefCell<Option<Naming>> = const { RefCell::new(None) };
}

/// Lets the literals that `write` makes use `variables`, and also gives the names that they use.
#[cfg(feature = "code")]
pub(crate) fn naming<R>(
    variables: HashMap<Id, Variable>,
    write: impl FnOnce() -> R,
) -> (R, Vec<String>) {
    let _lent = super::wire::Lent::new(&NAMING, (variables, Vec::new()));
    (write(), NAMING.take().unwrap_or_default().1)
}

/// The JSON pointer to each id in a value.
#[cfg(feature = "code")]
pub(crate) fn pointers(value: &serde_json::Value) -> HashMap<Id, String> {
    use serde_json::Value;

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

fn variable(id: Id) -> Result<Variable, NoLiteral> {
    let variable = NAMING.with_borrow_mut(|naming| {
        let (variables, written) = naming.as_mut()?;
        let variable = variables.get(&id)?;
        written.push(variable.name.clone());
        Some(variable.clone())
    });
    variable.ok_or_else(|| NoLiteral::new("Handle", UNNAMED))
}

/// Only in a recording, where it is a variable.
impl ToCodeLiteral for AnyHandle {
    fn to_code_literal(&self) -> Result<Code, NoLiteral> {
        let Variable { name, erased } = variable(self.id)?;
        Ok(Code::new(name).between(
            "",
            if erased {
                ".clone()"
            } else {
                ".clone().into()"
            },
        ))
    }
}

/// Only in a recording, where it is a variable.
impl<T> ToCodeLiteral for Handle<T> {
    fn to_code_literal(&self) -> Result<Code, NoLiteral> {
        let Variable { name, erased } = variable(self.id)?;
        Ok(Code::new(name).between(
            "",
            if erased {
                ".downcast().ok_or(\"a handle of another type\")?"
            } else {
                ".clone()"
            },
        ))
    }
}
