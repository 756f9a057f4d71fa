//! What the expansion of a tool calls to have its call recorded.

use std::fmt::Debug;

pub use crate::code::recovery::{Callee, Passed, Passing, Site};

use super::{Probe, ToCodeLiteral, Tool};
use crate::code::recovery::{EmitCode, Emitter};

/// Drafts the code for a call, if it is recorded.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_record {
    (
        $round:ident, $callee:ident $(($($name:expr),*))? -> $returns:ty,
        [$($passing:ident($param:literal $(, $value:expr)?) $(.$option:ident($setting:expr))*),*]
    ) => {
        if $round.is_recorded() {
            $round.draft(&$crate::__private::Site {
                origin: $crate::__private::origin!(),
                callee: $crate::__private::Callee::$callee $(($($name),*))?,
                fallible: $crate::__private::Probe::<$returns>::NEW.can_fail(),
                printable: $crate::__private::Probe::<$returns>::NEW.success().has_debug(),
                params: &[$(
                    $crate::__private::Passed::new($crate::__private::Passing::$passing, $param)
                        $(.value($crate::__private::Probe::of($value).with_literal($value)))?
                        $(.$option($setting))*
                ),*],
            });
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
