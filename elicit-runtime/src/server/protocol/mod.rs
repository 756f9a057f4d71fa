//! Speaks MCP through rmcp, in each protocol version.

pub(super) mod capability;
pub(crate) mod carriers;
pub(super) mod clients;
mod content;
pub(crate) mod handler;
pub(super) mod lists;
pub(crate) mod live;
mod progress;
mod refusals;
mod rounds;
pub(crate) mod wire;
