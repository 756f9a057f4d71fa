//! What the expansion of a tool calls to have its call recorded.

use std::fmt::{Debug, Display};

pub use crate::code::recovery::{Callee, Outcome, Passed, Passing, Site};

use super::{LastChoice, Probe, ToCodeLiteral, Tool, TypeFacts, TypeProbe};
use crate::code::recovery::{EmitCode, Emitter};

/// Drafts the code for a call if it is recorded, or keeps the literal of a parameter's proxy for that.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_record {
    ($round:ident, $param:literal = $literal:expr) => {
        if $round.is_recorded() {
            $round.keep_literal($param, $literal);
        }
    };
    (
        $round:ident, $callee:ident $(($($name:expr),*))? -> $returns:ty $(, naming [$($named:ty),*])?,
        [$($passing:ident($param:literal $(, $value:expr)?) $(.$option:ident($setting:expr))*),*]
    ) => {
        if $round.is_recorded() {
            $round.draft(&$crate::__private::Site {
                origin: $crate::__private::origin!(),
                callee: $crate::__private::Callee::$callee $(($($name),*))?,
                returns: $crate::__private::Outcome {
                    type_name: $crate::__private::Probe::<$returns>::NEW.success().type_name(),
                    has_debug: $crate::__private::Probe::<$returns>::NEW.success().has_debug(),
                    can_fail: $crate::__private::Probe::<$returns>::NEW.can_fail(),
                    shows_error: $crate::__private::Probe::<$returns>::NEW.shows_error(),
                },
                types: &[$($(
                    $crate::__private::type_facts!(of $named)
                        .or_declared($crate::__private::TypeProbe::<$named>::NEW.facts())
                ),*)?],
                params: &[$(
                    $crate::__private::Passed::new($crate::__private::Passing::$passing, $param)
                        $(.value($crate::__private::Probe::of($value).with_literal($value)))?
                        $(.$option($setting))*
                ),*],
            });
        }
    };
}

/// `of T` gives what can be seen of a type from here. The other form writes `ToCodeLiteral::type_facts`.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_type_facts {
    (of $ty:ty) => {
        $crate::__private::TypeFacts::new(
            ::core::any::type_name::<$ty>(),
            $crate::__private::TypeProbe::<$ty>::NEW.has_debug(),
            $crate::__private::TypeProbe::<$ty>::NEW.has_display(),
        )
    };
    ($path:expr $(, for $original:ty $(, at $original_path:expr)?; [$($forward:literal),*])?) => {
        fn type_facts() -> $crate::__private::Option<$crate::__private::TypeFacts> {
            $crate::__private::Option::Some($crate::__private::type_facts!(of Self).at($path) $(.standing_for(
                $crate::__private::type_facts!(of $original) $(.at_if_known($original_path))?
                    .or_declared($crate::__private::TypeProbe::<$original>::NEW.facts()),
                &[$($forward),*],
            ))?)
        }
    };
}

impl Tool {
    /// Has `E` write the code for its calls.
    #[must_use]
    pub fn emit<E: EmitCode>(mut self) -> Self {
        self.extensions.insert::<Emitter>(E::emit_code);
        self
    }
}

impl<T: ToCodeLiteral> Probe<T> {
    /// The value, and the way to its literal.
    pub fn with_literal(self, value: &T) -> (&T, Option<&dyn ToCodeLiteral>) {
        (value, Some(value))
    }
}

impl<T: Debug> Probe<T> {
    /// The type can be printed.
    pub fn has_debug(self) -> bool {
        true
    }
}

impl<T, E> Probe<Result<T, E>> {
    /// The type is a `Result`.
    pub fn can_fail(self) -> bool {
        true
    }
}

impl<T, E: Display> Probe<Result<T, E>> {
    /// The error has `Display`.
    pub fn shows_error(self) -> bool {
        true
    }
}

impl<T> Probe<T> {
    /// The type's name.
    pub fn type_name(self) -> &'static str {
        std::any::type_name::<T>()
    }
}

impl<T: Debug + ?Sized> TypeProbe<T> {
    pub fn has_debug(&self) -> bool {
        true
    }
}

impl<T: Display + ?Sized> TypeProbe<T> {
    pub fn has_display(&self) -> bool {
        true
    }
}

impl<T: ToCodeLiteral> TypeProbe<T> {
    pub fn facts(&self) -> Option<TypeFacts> {
        T::type_facts()
    }
}

impl<T: ?Sized> LastChoice<T> {
    pub fn has_debug(&self) -> bool {
        false
    }

    pub fn has_display(&self) -> bool {
        false
    }

    pub fn facts(&self) -> Option<TypeFacts> {
        None
    }
}

/// The `type_name` of a function. It takes a copy, so that no borrow lasts across an `await`.
pub fn name_of<F: Copy>(_: F) -> &'static str {
    std::any::type_name::<F>()
}
