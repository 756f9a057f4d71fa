//! Speaks MCP through rmcp, in each protocol version.

pub(super) mod capability;
pub(super) mod clients;
pub(super) mod handler;
pub(super) mod live;
mod progress;
pub(crate) mod wire;
