//! Writes a call to the tool's own function.

use super::Invocation;
use super::site::{Callee, Passed, Passing};
use crate::error::ToolError;
use crate::value::literal::Code;

const ADVICE: &str = "give the tool `emit = Custom`";

impl Invocation<'_> {
    /// The call to the tool's own function, which is what a tool without `emit` gets.
    ///
    /// It expects the variable of a handle to hold a [`Handle`](crate::Handle).
    ///
    /// # Errors
    ///
    /// A function that no other crate can call, an argument without a literal, an approval, or
    /// state or context without a [stand-in](Self::stand_in).
    pub fn automatic(&mut self) -> Result<Code, ToolError> {
        let site = self.site;
        // A handle's own methods could hide the receiver's, so that call is spelled in full.
        let has_receiver = site.params.first().is_some_and(|first| {
            matches!(
                first.passing,
                Passing::Owned | Passing::Borrowed | Passing::State
            )
        });
        let unqualified = |type_name: &'static str| type_name.split('<').next().unwrap_or_default();
        let path = match site.callee {
            Callee::Private => {
                return Err(ToolError::new(format_args!(
                    "its function is not `pub`; make it a `pub` function of a library, or {ADVICE}"
                )));
            }
            Callee::Function(name) => site.origin.own(name),
            Callee::Exported(path) => site.origin.exported(path),
            Callee::Associated(owner, name) | Callee::Method(owner, name) => {
                site.origin.exported(unqualified(owner)).variant(name)
            }
        };
        let path = path.unit()?;

        let (function, params) = match (site.callee, site.params) {
            (Callee::Method(_, name), [receiver, rest @ ..]) if has_receiver => {
                let receiver = match receiver.passing {
                    Passing::State => Code::new(self.standing_in(receiver)?),
                    _ => self.literal(receiver.name)?.between("(", ")"),
                };
                (receiver.between("", &format!(".{name}")), rest)
            }
            (_, all) => (path.clone(), all),
        };
        let arguments: Result<Vec<_>, _> =
            params.iter().map(|param| self.argument(param)).collect();
        let wait = if self.awaits { ".await" } else { "" };
        // A tool's error is only known to have `Display`.
        let check = if site.fallible {
            ".map_err(|error| error.to_string())?"
        } else {
            ""
        };
        let call =
            Code::list(arguments?).between(&format!("{function}("), &format!("){wait}{check}"));

        self.notes.automatic = Some(call.source().to_owned());
        let needs = path.dependencies().iter().chain(function.dependencies());
        Ok(needs.cloned().fold(call, Code::needing))
    }

    fn argument(&mut self, param: &Passed<'_>) -> Result<Code, ToolError> {
        let name = param.name;
        let (before, after) = match param.passing {
            Passing::Owned => return self.literal(name),
            Passing::Borrowed => return Ok(self.literal(name)?.between("&", "")),
            Passing::AsRef => return self.optional(name, ".as_ref()"),
            Passing::AsDeref => return self.optional(name, ".as_deref()"),
            Passing::State | Passing::Context => {
                return Ok(Code::new(self.standing_in(param)?).between("&", ""));
            }
            Passing::Approved | Passing::Runtime => {
                return Err(ToolError::new(format_args!(
                    "only a server can supply its parameter `{name}`; {ADVICE}"
                )));
            }
            Passing::Shared => match self.variables.get(&self.id(name)?) {
                Some(variable) if variable.erased => {
                    ("", ".downcast_ref().ok_or(\"a handle of another type\")?")
                }
                _ => ("&*", ""),
            },
            Passing::Mutable => ("", ".get_mut().ok_or(\"a shared handle\")?"),
            Passing::Taken => ("", ".into_inner().ok_or(\"a shared handle\")?"),
        };

        Ok(Code::new(self.variable(name)?).between(before, after))
    }

    /// A bare `None` has no type for a method to be found on.
    fn optional(&mut self, name: &str, borrow: &str) -> Result<Code, ToolError> {
        let literal = self.literal(name)?;
        let borrow = if literal.source() == "None" {
            ""
        } else {
            borrow
        };
        Ok(literal.between("", borrow))
    }

    fn standing_in(&self, param: &Passed<'_>) -> Result<String, ToolError> {
        let stand_in = self
            .notes
            .stand_ins
            .iter()
            .find(|(name, ..)| *name == param.name);
        stand_in.map(|(_, variable, _)| variable.clone()).ok_or_else(|| {
            ToolError::new(format_args!(
                "`{}` is the server's own, and is never recorded; {ADVICE}, with a stand-in for it",
                param.name
            ))
        })
    }
}
