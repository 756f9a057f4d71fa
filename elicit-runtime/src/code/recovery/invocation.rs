//! What an emitter sees of one call.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::automatic::Automatic;
use super::journal::Journal;
use super::site::{Passed, Passing, Site, Spelling};
use super::variables;
use crate::call::handle::Id;
use crate::call::handle::naming::{UNNAMED, Variable};
use crate::call::tool::Arguments;
use crate::error::ToolError;
use crate::value::literal::Code;

/// Writes the code for the calls of a tool, as in `#[elicit(tool, emit = Custom)]`.
///
/// On a plugin's `impl` block it serves every method that has no `emit` of its own.
///
/// ```
/// use elicit_runtime::literal::Code;
/// use elicit_runtime::{EmitCode, Invocation, ToolError, elicit};
///
/// #[elicit(tool, emit = CreateDir)]
/// fn create_dir(path: String) -> std::io::Result<()> { std::fs::create_dir(path) }
///
/// struct CreateDir;
///
/// impl EmitCode for CreateDir {
///     fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
///         Ok(call.literal("path")?.between("std::fs::create_dir(", ")?"))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot write the code for a call",
    note = "implement `EmitCode` for it, or write `emit = false` to leave the tool out of recordings"
)]
pub trait EmitCode {
    /// The code that does the call's work, in a `main` where `?` and `.await` may be used.
    ///
    /// If the call returns a new handle, this is an expression, and its value goes into the handle's
    /// variable; for several it is a tuple, in the order of the result. Otherwise it is statements.
    ///
    /// This runs just before the tool's body, and counts only if that succeeds. An error does not
    /// stop the call: recovery reports it.
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError>;
}

/// A call that is about to run, with its parameters' final values.
///
/// Parameters go by their names on the wire. A plugin's state is `self`.
pub struct Invocation<'a> {
    pub(super) tool: &'a str,
    pub(super) site: &'a Site<'a>,
    pub(super) awaits: bool,
    pub(super) arguments: &'a Arguments,
    /// The parameters that have kept hidden parts of a `prefill`.
    pub(super) with_hidden: Vec<&'static str>,
    pub(super) journal: &'a Journal,
    /// The variables of the handles among the arguments.
    pub(super) variables: HashMap<Id, Variable>,
    pub(super) notes: Notes,
}

/// What an emitter has asked for, beside its code.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) items: Vec<Code>,
    pub(super) stand_ins: Vec<StandIn>,
    /// The variables that the code names.
    pub(super) uses: BTreeSet<String>,
    /// Those among them that must be `mut`.
    pub(super) changes: BTreeSet<String>,
    /// What `automatic` gave.
    pub(super) automatic: Option<Automatic>,
}

/// A variable that the program has in place of a plugin's state or a piece of context.
pub(super) struct StandIn {
    pub(super) param: &'static str,
    pub(super) variable: String,
    pub(super) initializer: Code,
}

impl<'a> Invocation<'a> {
    /// The tool's name, with its plugin's prefix.
    pub fn tool(&self) -> &'a str {
        self.tool
    }

    /// A parameter's value, in its owned type: `String` for `&str`, and `T` for `&mut T` or `Approved<T>`.
    ///
    /// Write it into code only through [`ToCodeLiteral`](crate::ToCodeLiteral). Code that has one of
    /// the call's secrets in it is not recorded.
    ///
    /// # Errors
    ///
    /// Another name or type. Secrets and context are never given.
    pub fn value<T: 'static>(&self, name: &str) -> Result<&'a T, ToolError> {
        let param = self.param(name)?;
        let value = param.value.ok_or_else(|| withheld(name))?;
        value.downcast_ref().ok_or_else(|| {
            let held = param.type_name;
            let asked = std::any::type_name::<T>();
            ToolError::new(format_args!("`{name}` is a `{held}`, and not a `{asked}`"))
        })
    }

    /// The expression for a parameter's value. A secret's reads the environment.
    ///
    /// # Errors
    ///
    /// Another name, context, or a type that cannot be written as code.
    pub fn literal(&mut self, name: &str) -> Result<Code, ToolError> {
        self.spelled(name, Spelling::Own)
    }

    /// The same expression in the other crate's types: each mirror and wrapper gives its original.
    ///
    /// # Errors
    ///
    /// Those of [`literal`](Self::literal).
    pub fn original(&mut self, name: &str) -> Result<Code, ToolError> {
        self.spelled(name, Spelling::Original)
    }

    pub(super) fn spelled(&mut self, name: &str, spelling: Spelling) -> Result<Code, ToolError> {
        let param = self.param(name)?;
        if matches!(param.passing, Passing::Context | Passing::Runtime) {
            return Err(withheld(name));
        }
        if self.with_hidden.contains(&name) {
            return Err(ToolError::new(format_args!(
                "`{name}` has hidden fields from its `prefill`, which a literal would reset; \
                 give the tool `emit = Custom`, and write the edit from its `value`"
            )));
        }
        let (literal, named) =
            variables::naming(self.variables.clone(), || param.literal(spelling));
        self.notes.uses.extend(named);
        Ok(literal?)
    }

    /// The variable that holds what the code of a handle's maker gave.
    ///
    /// # Errors
    ///
    /// A parameter that is no handle, or a handle that no recorded call made.
    pub fn variable(&mut self, name: &str) -> Result<String, ToolError> {
        let id = self.id(name)?;
        let Some(variable) = self.variables.get(&id) else {
            return Err(ToolError::new(format_args!(
                "`{name}` is a handle, and {UNNAMED}"
            )));
        };
        let variable = variable.name.clone();
        self.notes.uses.insert(variable.clone());
        if self.param(name)?.passing == Passing::Mutable {
            self.notes.changes.insert(variable.clone());
        }
        Ok(variable)
    }

    /// Gives a variable for `self` or a context parameter, which [`automatic`](Self::automatic) then uses.
    ///
    /// The program builds it once, from the `initializer` of the first call that succeeds.
    ///
    /// # Errors
    ///
    /// Any other parameter.
    pub fn stand_in(&mut self, name: &str, initializer: Code) -> Result<String, ToolError> {
        let param = self.param(name)?;
        let variable = match param.passing {
            Passing::Context => self.journal.stand_in(param.type_name, param.type_name),
            Passing::State => {
                // Two instances of one plugin have two states, and differ by their prefixes.
                let prefix = match self.tool.split_once("__") {
                    Some((prefix, _)) => prefix,
                    None => param.type_name,
                };
                let key = format!("{prefix} {}", param.type_name);
                self.journal.stand_in(&key, prefix)
            }
            _ => {
                return Err(ToolError::new(format_args!(
                    "`{name}` is neither `self` nor context"
                )));
            }
        };
        self.notes.uses.insert(variable.clone());
        self.notes.stand_ins.push(StandIn {
            param: param.name,
            variable: variable.clone(),
            initializer,
        });
        Ok(variable)
    }

    /// Adds items above `main`, such as imports and functions. The same source is written once.
    pub fn item(&mut self, items: Code) {
        self.notes.items.push(items);
    }

    pub(super) fn id(&self, name: &str) -> Result<Id, ToolError> {
        let text = self.arguments.get(name).and_then(Value::as_str);
        let id = text.and_then(Id::parse);
        id.ok_or_else(|| ToolError::new(format_args!("`{name}` is not a handle")))
    }

    fn param(&self, name: &str) -> Result<&'a Passed<'a>, ToolError> {
        let param = self.site.params.iter().find(|param| param.name == name);
        param.ok_or_else(|| ToolError::new(format_args!("it has no parameter `{name}`")))
    }
}

impl std::fmt::Debug for Invocation<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Invocation")
            .field("tool", &self.tool)
            .finish_non_exhaustive()
    }
}

fn withheld(name: &str) -> ToolError {
    ToolError::new(format_args!(
        "`{name}` is a secret or comes from the server, so it is never recorded"
    ))
}
