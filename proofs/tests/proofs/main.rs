//! The runner, the mutants and the emitted sources, as a user meets them.

mod composition;
mod declarations;
// Public, so that what it compiles counts as used.
#[doc(hidden)]
pub mod emitted;
mod mutants;
mod report;
#[cfg(unix)]
mod verifiers;
