//! The properties: for each, a harness and the oracle that it holds the code against.

pub(crate) mod choice;
pub(crate) mod constraint;
pub(crate) mod evidence;
pub(crate) mod flow;
pub(crate) mod lossless;
mod site;
pub(crate) mod standard;
mod state;
