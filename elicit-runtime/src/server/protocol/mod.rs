//! Speaks MCP through rmcp, in each protocol version.

pub(super) mod capability;
pub(crate) mod carriers;
pub(super) mod clients;
pub(crate) mod handler;
pub(crate) mod live;
mod progress;
pub(crate) mod wire;
