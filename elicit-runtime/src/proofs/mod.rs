//! Harnesses for what `#[elicit]` generates, and a [`Runner`] that gives them to each engine.
//!
//! One harness serves every engine. It draws its inputs, calls the real code, and compares the
//! answer with an oracle that is written from the declaration.

pub(crate) mod any;
mod engines;
pub(crate) mod harness;
pub(crate) mod properties;
mod report;
mod runner;
mod sample;
pub(crate) mod source;
pub(crate) mod subject;

pub use report::{Engine, Report, Row, Status};
pub use runner::Runner;
pub(crate) use source::Verifier;
