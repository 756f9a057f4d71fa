//! What the proofs of a type or a proposition expand to.
//!
//! Every `cfg` is resolved here, so that a user's crate never meets one that it does not know.

#[cfg(feature = "proofs")]
pub use crate::__elicit_under_kani as under_kani;
#[cfg(feature = "proofs")]
pub use crate::proofs::harness::{Harness, Proven};
#[cfg(feature = "proofs")]
pub use crate::proofs::properties::choice::Labelled;
#[cfg(feature = "proofs")]
pub use crate::proofs::properties::constraint::Reads;
#[cfg(feature = "proofs")]
pub use crate::proofs::properties::evidence::Carries;
#[cfg(feature = "proofs")]
pub use crate::proofs::properties::flow::{Flow, flow_mutants};
#[cfg(feature = "proofs")]
pub use crate::proofs::properties::lossless::{RoundTrip, through};
#[cfg(feature = "proofs")]
pub use crate::proofs::subject::{Entry, Subject};
pub use crate::{__elicit_harnesses as harnesses, __elicit_proofs as proofs};

#[cfg(feature = "proofs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_proofs {
    ($($item:tt)*) => { $($item)* };
}

/// The macros have the feature and this crate does not, if only a build script's copy asked for it.
#[cfg(not(feature = "proofs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_proofs {
    ($($item:tt)*) => {};
}

/// A type's table of harnesses, from those that Kani does not follow, and then those that it does.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_harnesses {
    ($ty:ty; $($executed:expr),*; $($name:ident: $symbolic:expr,)*) => {
        impl $crate::__private::Proven for $ty {
            const HARNESSES: &'static [$crate::__private::Harness] = &[
                $($symbolic.declared_as(::core::stringify!($name)),)*
                $($executed,)*
            ];
        }
        $($crate::__elicit_under_kani!($name, $symbolic);)*
    };
}

#[cfg(all(kani, feature = "proofs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_under_kani {
    ($($harness:tt)*) => {
        $crate::__elicit_kani!($($harness)*);
    };
}

#[cfg(all(not(kani), feature = "proofs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_under_kani {
    ($($harness:tt)*) => {};
}

/// A harness beside its type, where Kani finds it even if the type is private.
#[cfg(feature = "proofs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_kani {
    (mod $name:ident = $path:literal) => {
        mod $name {
            ::core::include!($path);
        }
    };
    ($name:ident, $harness:expr) => {
        #[kani::proof]
        fn $name() {
            let run = const { $harness }.explore(|last| kani::any_where(|number| *number <= last));
            kani::assume(run.assumed);
            assert!(run.holds);
            kani::cover!(run.covers(0));
            kani::cover!(run.covers(1));
            kani::cover!(run.covers(2));
            kani::cover!(run.covers(3));
        }
    };
}
