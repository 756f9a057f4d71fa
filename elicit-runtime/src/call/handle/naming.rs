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
    pub(crate) static NAMING: RefCell<Option<Naming>> = const { RefCell::new(None) };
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
        let suffix = if erased {
            ".clone()"
        } else {
            ".clone().into()"
        };
        Ok(Code::new(name).between("", suffix))
    }
}

/// Only in a recording, where it is a variable.
impl<T> ToCodeLiteral for Handle<T> {
    fn to_code_literal(&self) -> Result<Code, NoLiteral> {
        let Variable { name, erased } = variable(self.id)?;
        let suffix = if erased {
            ".downcast().ok_or(\"a handle of another type\")?"
        } else {
            ".clone()"
        };
        Ok(Code::new(name).between("", suffix))
    }
}
