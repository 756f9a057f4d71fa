//! What a tool's expansion says of a call, just before the body.

use std::any::{Any, type_name};

use crate::value::literal::parts::{Secret, Spelled};
use crate::value::literal::paths::Origin;
use crate::value::literal::{Code, NoLiteral, ToCodeLiteral};

/// The function, and the values that it is about to get.
pub struct Site<'a> {
    /// Where the tool is declared.
    pub origin: Origin,
    /// How another crate names the function.
    pub callee: Callee,
    /// Whether it returns a `Result`.
    pub fallible: bool,
    /// Whether its value has `Debug`.
    pub printable: bool,
    /// Its parameters, in order.
    pub params: &'a [Passed<'a>],
}

/// How another crate names a function.
#[derive(Clone, Copy)]
pub enum Callee {
    /// It cannot: the function is not `pub`.
    Private,
    /// By its name in the module that declares it.
    Function(&'static str),
    /// By the `path` option.
    Exported(&'static str),
    /// By the name of its type, and its own.
    Associated(&'static str, &'static str),
    /// The same, and its first parameter is `self`.
    Method(&'static str, &'static str),
}

/// How a parameter gets its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// `T`
    Owned,
    /// `&T`
    Borrowed,
    /// `Option<&T>`
    AsRef,
    /// `Option<&str>` and the like.
    AsDeref,
    /// `#[elicit(handle)] &T`
    Shared,
    /// `#[elicit(handle)] &mut T`
    Mutable,
    /// `#[elicit(take)] T`
    Taken,
    /// The proposal of an `Approved<T>`.
    Approved,
    /// A plugin's `&self`.
    State,
    /// `#[elicit(context)] &T`
    Context,
    /// What exists only in a server, such as `&Call`.
    Runtime,
}

/// One parameter of a call.
pub struct Passed<'a> {
    pub(super) name: &'static str,
    pub(super) passing: Passing,
    pub(super) type_name: &'static str,
    pub(super) value: Option<&'a dyn Any>,
    literal: Option<&'a dyn ToCodeLiteral>,
    spelled: Option<Result<Code, NoLiteral>>,
    /// The environment variable that stands in for a secret.
    secret: Option<&'static str>,
}

impl<'a> Passed<'a> {
    /// A parameter of which nothing may be recorded.
    pub fn new(passing: Passing, name: &'static str) -> Self {
        Self {
            name,
            passing,
            type_name: "",
            value: None,
            literal: None,
            spelled: None,
            secret: None,
        }
    }

    /// Adds its value. Of context, only the type is kept.
    #[must_use]
    pub fn value<T: Any>(
        mut self,
        (value, literal): (&'a T, Option<&'a dyn ToCodeLiteral>),
    ) -> Self {
        self.type_name = type_name::<T>();
        if self.passing != Passing::Context {
            self.value = Some(value);
            self.literal = literal;
        }
        self
    }

    /// Sets the literal that a `with` proxy gives.
    #[must_use]
    pub fn spelled(mut self, literal: Result<Code, NoLiteral>) -> Self {
        self.spelled = Some(literal);
        self
    }

    /// Hides the value, which the program reads from this environment variable.
    #[must_use]
    pub fn secret(mut self, variable: &'static str) -> Self {
        (self.value, self.secret) = (None, Some(variable));
        self
    }

    pub(super) fn literal(&self) -> Result<Code, NoLiteral> {
        let spelled = self.spelled.clone().map(Spelled);
        let spelled = spelled
            .as_ref()
            .map(|spelled| spelled as &dyn ToCodeLiteral);
        let value = spelled.or(self.literal).ok_or_else(|| {
            NoLiteral::new(self.type_name, "it does not implement `ToCodeLiteral`")
        })?;
        match self.secret {
            Some(variable) => Code::of(&Secret(value, variable)),
            None => Code::of(value),
        }
    }
}
