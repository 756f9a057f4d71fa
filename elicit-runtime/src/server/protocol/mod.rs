//! Speaks MCP through rmcp, in each protocol version.

pub(super) mod capability;
pub(super) mod handler;
pub(super) mod live;
pub(crate) mod wire;
