//! Writes a call to the tool's own function, or to the one that it passes the call on to.

use super::Invocation;
use super::site::{Callee, Passed, Passing, Spelling};
use crate::error::ToolError;
use crate::value::literal::Code;
use crate::value::literal::paths::without_arguments;

const ADVICE: &str = "give the tool `emit = Custom`";

/// An automatic call, and what the program can do with its value.
pub(super) struct Automatic {
    pub(super) source: String,
    /// The placeholder that prints the value, if any does.
    pub(super) format: Option<&'static str>,
    /// Whether it calls another crate's function in place of the tool's.
    pub(super) is_original: bool,
}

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
        let (path, spelling) = self.callee()?;
        // A handle's own methods could hide the receiver's, so that call is spelled in full.
        let (function, params) = match (site.callee, site.params) {
            (Callee::Method(_, name), [receiver, rest @ ..]) if !receiver.passing.is_handle() => {
                let receiver = match receiver.passing {
                    Passing::State => Code::new(self.standing_in(receiver)?),
                    _ => self.literal(receiver.name)?.between("(", ")"),
                };
                (receiver.between("", &format!(".{name}")), rest)
            }
            (_, all) => (path.clone(), all),
        };
        let mut arguments = Vec::new();
        for param in params {
            arguments.push(self.argument(param, spelling)?);
        }
        let awaits = self.awaits || matches!(site.callee, Callee::Trait(.., true));
        let wait = if awaits { ".await" } else { "" };
        // A tool's error is only known to have `Display`, and one that `type_map` names not even that.
        let check = if !site.returns.can_fail {
            String::new()
        } else if site.returns.shows_error {
            ".map_err(|error| error.to_string())?".to_owned()
        } else {
            let failure = format!("{} failed", self.tool);
            format!(".map_err(|_| {failure:?})?")
        };
        let call =
            Code::list(arguments).between(&format!("{function}("), &format!("){wait}{check}"));

        let is_original = spelling == Spelling::Original;
        let call = if is_original { call } else { site.typed(call) };
        self.notes.automatic = Some(Automatic {
            source: call.source().to_owned(),
            format: site.format(is_original),
            is_original,
        });
        Ok(call.needing_all_of(&path).needing_all_of(&function))
    }

    /// The function's path, and the types in which it takes its arguments.
    fn callee(&self) -> Result<(Code, Spelling), ToolError> {
        let origin = self.site.origin;
        let path = match self.site.callee {
            Callee::Private => {
                return Err(ToolError::new(format_args!(
                    "its function is not `pub`; make it a `pub` function of a library, or {ADVICE}"
                )));
            }
            Callee::Function(name) => origin.own(name),
            Callee::Exported(path) => origin.exported(path),
            Callee::Original(path) => {
                return Ok((origin.named(path, path).unit()?, Spelling::Original));
            }
            Callee::Associated(owner, name) | Callee::Method(owner, name) => {
                origin.exported(without_arguments(owner)).variant(name)
            }
            Callee::Trait(method, written, name, _) => {
                let found = self
                    .site
                    .trait_method(method, written, self.has_typed_target());
                let (qualified, spelling) =
                    found.map_err(|error| ToolError::new(format_args!("{error}; or {ADVICE}")))?;
                return Ok((qualified.between("", &format!("::{name}")), spelling));
            }
        };
        Ok((path.unit()?, Spelling::Declared))
    }

    /// Whether `self` is a handle's variable, from which the compiler can tell the implementor.
    fn has_typed_target(&self) -> bool {
        if let Some(target) = self.site.params.first()
            && target.is_receiver
            && let Ok(id) = self.id(target.name)
            && let Some(variable) = self.variables.get(&id)
        {
            return !variable.erased;
        }
        false
    }

    fn argument(&mut self, param: &Passed<'_>, spelling: Spelling) -> Result<Code, ToolError> {
        let name = param.name;
        let (before, after) = match param.passing {
            Passing::Owned => return self.spelled(name, spelling),
            Passing::Borrowed => return Ok(self.spelled(name, spelling)?.between("&", "")),
            Passing::AsRef => return Ok(lent(self.spelled(name, spelling)?, ".as_ref()")),
            Passing::AsDeref => return Ok(lent(self.spelled(name, spelling)?, ".as_deref()")),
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

    /// The variable that the emitter has given for the server's state or context.
    fn standing_in(&self, param: &Passed<'_>) -> Result<String, ToolError> {
        let name = param.name;
        let mut stand_ins = self.notes.stand_ins.iter();
        match stand_ins.find(|stand_in| stand_in.param == name) {
            Some(stand_in) => Ok(stand_in.variable.clone()),
            None => Err(ToolError::new(format_args!(
                "`{name}` is the server's own, and is never recorded; {ADVICE}, with a stand-in for it"
            ))),
        }
    }
}

/// Borrows from an `Option`. A bare `None` is left alone, since it has no type to find a method on.
fn lent(option: Code, borrow: &str) -> Code {
    match option.source() {
        "None" => option,
        _ => option.between("", borrow),
    }
}
