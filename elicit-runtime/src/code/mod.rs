//! Turns values and recorded calls into Rust programs.

mod bad_code;
mod budget;
pub(crate) mod declared;
pub(crate) mod descriptor;
pub(crate) mod emitted;
pub(crate) mod fragment;
pub(crate) mod fragments;
pub(crate) mod manifest;
mod nesting;
mod parser;
pub(crate) mod program;
mod record;
pub(crate) mod recovery;
