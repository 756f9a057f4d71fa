//! Compiling is the test: the runtime is renamed, the prelude is shadowed, and every warning is denied.

#![deny(warnings, unused_qualifications, unused_results, clippy::all)]

macro_rules! shadow {
    ($($name:ident)*) => {$(
        /// Hides a name of the prelude or of the runtime.
        pub struct $name;
    )*};
}

#[cfg(feature = "code")]
pub mod descriptors;
pub mod factories;
pub mod settings;
pub mod tools;
mod types;

pub use types::*;
