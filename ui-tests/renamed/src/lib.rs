//! Compiling is the test: the runtime is renamed, the prelude is shadowed, and every warning is denied.

#![deny(warnings, unused_qualifications, unused_results, clippy::pedantic)]

mod types;

pub use types::*;
