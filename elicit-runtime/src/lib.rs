//! Typed questions, tools and stateless approvals for MCP servers, from one attribute.

#![forbid(unsafe_code)]

#[doc(hidden)]
#[path = "expansion/mod.rs"]
pub mod __private;
mod elicitation;
mod json;
mod limits;
mod read;
mod schema;
pub mod shape;
mod types;

pub use elicitation::Elicitation;
pub use limits::Limits;
