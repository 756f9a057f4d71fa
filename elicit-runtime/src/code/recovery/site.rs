//! What a tool's expansion says of a call, just before the body.

use std::any::{Any, type_name};

use crate::value::literal::parts::{Secret, Spelled, no_literal};
use crate::value::literal::paths::{Literal, Origin, TypeFacts};
use crate::value::literal::{Code, ToCodeLiteral};

/// The function, and the values that it is about to get.
pub struct Site<'a> {
    /// Where the tool is declared.
    pub origin: Origin,
    /// How another crate names the function.
    pub callee: Callee,
    /// What it returns.
    pub returns: Outcome,
    /// The types that the program may have to name or print, where they may be generic or another crate's.
    pub types: &'a [TypeFacts],
    /// Its parameters, in order.
    pub params: &'a [Passed<'a>],
}

/// What a function returns, before any proxy takes its place.
pub struct Outcome {
    /// The type of its value, less any `Result` around it.
    pub type_name: &'static str,
    /// Whether that type is seen to have `Debug`, which a generic one is not.
    pub has_debug: bool,
    /// Whether it is in a `Result`.
    pub can_fail: bool,
    /// Whether the error has `Display`.
    pub shows_error: bool,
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
    /// Not at all: `path` names the function of another crate that does the same.
    Original(&'static str),
    /// By the name of its type, and its own.
    Associated(&'static str, &'static str),
    /// The same, and its first parameter is `self`.
    Method(&'static str, &'static str),
    /// A factory's: by its `type_name`, the trait's path as it is written, its name, and whether it gives a future.
    Trait(&'static str, &'static str, &'static str, bool),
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

impl Passing {
    pub(super) fn is_handle(self) -> bool {
        matches!(self, Self::Shared | Self::Mutable | Self::Taken)
    }
}

/// One parameter of a call.
pub struct Passed<'a> {
    pub(super) name: &'static str,
    pub(super) passing: Passing,
    /// Whether it is a factory's `self`, behind a handle.
    pub(super) is_receiver: bool,
    pub(super) type_name: &'static str,
    pub(super) value: Option<&'a dyn Any>,
    literal: Option<&'a dyn ToCodeLiteral>,
    spelled: Option<Literal>,
    /// What a factory's method gets, where the value is a proxy from `type_map`.
    mapped: Option<Literal>,
    /// The environment variable that stands in for a secret.
    secret: Option<&'static str>,
}

impl<'a> Passed<'a> {
    /// A parameter of which nothing may be recorded.
    pub fn new(passing: Passing, name: &'static str) -> Self {
        Self {
            name,
            passing,
            is_receiver: false,
            type_name: "",
            value: None,
            literal: None,
            spelled: None,
            mapped: None,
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
    pub fn spelled(mut self, literal: &dyn ToCodeLiteral) -> Self {
        self.spelled = Some(literal.to_code_literal());
        self
    }

    /// Sets the literal of the type that the value is a proxy for.
    #[must_use]
    pub fn mapped(mut self, literal: &dyn ToCodeLiteral) -> Self {
        self.mapped = Some(literal.to_code_literal());
        self
    }

    /// Says whether this handle is the `self` of a trait's method.
    #[must_use]
    pub fn receiver(mut self, is_receiver: bool) -> Self {
        self.is_receiver = is_receiver;
        self
    }

    /// Hides the value, which the program reads from this environment variable.
    #[must_use]
    pub fn secret(mut self, variable: &'static str) -> Self {
        self.value = None;
        self.secret = Some(variable);
        self
    }

    pub(super) fn literal(&self, spelling: Spelling) -> Literal {
        let code = if let Some(mapped) = &self.mapped
            && spelling != Spelling::Own
        {
            mapped.clone()
        } else if let Some(spelled) = &self.spelled {
            spelled.clone()
        } else {
            match self.literal {
                Some(value) if spelling == Spelling::Original => value.original_literal(),
                Some(value) => Code::of(value),
                None => no_literal(self.type_name, "it does not implement `ToCodeLiteral`"),
            }
        };
        match self.secret {
            Some(variable) => Code::of(&Secret(&Spelled(code), variable)),
            None => code,
        }
    }
}

/// The type in which a parameter is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// That of its value.
    Own,
    /// That in the function's signature, which differs under `type_map`.
    Declared,
    /// The other crate's, for every mirror and wrapper.
    Original,
}
