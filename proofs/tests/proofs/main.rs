//! The runner, the mutants and the emitted sources, as a user meets them.

mod composition;
mod declarations;
mod emitted;
mod mutants;
mod report;
mod transcriptions;
#[cfg(unix)]
mod verifiers;
