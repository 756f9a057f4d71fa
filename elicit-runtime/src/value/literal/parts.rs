//! Stands in for a field whose literal is not simply that of its value.

use super::paths::Literal;
use super::{Code, NoLiteral, ToCodeLiteral};

/// A value that cannot be written.
pub fn no_literal(name: &str, reason: &str) -> Literal {
    Err(NoLiteral::new(name, reason))
}

/// A part whose literal is known already.
pub struct Spelled(pub Literal);

impl ToCodeLiteral for Spelled {
    fn to_code_literal(&self) -> Literal {
        self.0.clone()
    }
}

/// A skipped field.
pub struct Defaulted;

impl ToCodeLiteral for Defaulted {
    fn to_code_literal(&self) -> Literal {
        Ok(Code::new("Default::default()"))
    }
}

/// A secret field, and the environment variable that stands in for it.
pub struct Secret<'a>(pub &'a dyn ToCodeLiteral, pub &'static str);

impl ToCodeLiteral for Secret<'_> {
    fn to_code_literal(&self) -> Literal {
        let Self(value, variable) = *self;
        let reason = "a secret is read from the environment, so it must be one text or number";
        Code::of(value)?
            .reading(variable)
            .ok_or_else(|| NoLiteral::new(variable, reason))
    }
}

/// The literal of what a wrapper holds. If that has none, the program converts the wrapper's.
pub fn unwrapped(held: &dyn ToCodeLiteral, wrapper: &dyn ToCodeLiteral) -> Literal {
    match Code::of(held) {
        Ok(code) => Ok(code),
        Err(_) => Ok(Code::of(wrapper)?.between("", ".into_inner()")),
    }
}
