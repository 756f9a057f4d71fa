//! Typed questions, tools and stateless approvals for MCP servers, from one attribute.

#![forbid(unsafe_code)]

// Lets this crate use its own macros.
extern crate self as elicit_runtime;

#[doc(hidden)]
#[path = "expansion/mod.rs"]
pub mod __private;
mod elicitation;
mod json;
mod limits;
pub mod literal;
mod read;
mod schema;
mod select;
pub mod shape;
mod types;

pub use elicit_macros::{Elicit, elicit};
pub use elicitation::Elicitation;
pub use limits::Limits;
pub use literal::ToCodeLiteral;
pub use select::{ElicitComplete, Prompt, Select};
pub use types::Invalid;
