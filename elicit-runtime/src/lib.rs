//! Typed questions, tools and stateless approvals for MCP servers, from one attribute.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

// Lets this crate use its own macros.
extern crate self as elicit_runtime;

#[doc(hidden)]
#[path = "expansion/mod.rs"]
pub mod __private;
mod approval;
mod caller;
mod clock;
mod communicator;
mod continuation;
#[cfg(feature = "code")]
mod descriptor;
mod digest;
mod elicitation;
mod error;
mod escape;
mod event;
mod flow;
pub mod form;
#[cfg(feature = "code")]
mod fragments;
mod handle;
mod json;
mod limits;
pub mod literal;
#[cfg(feature = "proofs")]
pub mod proofs;
mod proposition;
mod read;
#[cfg(feature = "code")]
mod recovery;
mod round;
mod schema;
mod select;
mod server;
pub mod shape;
pub mod spec;
#[cfg(feature = "terminal")]
mod terminal;
pub mod testing;
mod tool;
mod types;

pub use approval::{Answer, Approved, Consent, Decision, Grounds, Policy, Prepared};
pub use caller::{Actor, Caller};
pub use communicator::{Communicator, ElicitError};
#[cfg(feature = "code")]
pub use descriptor::Descriptor;
pub use elicit_macros::{Elicit, elicit};
pub use elicitation::Elicitation;
pub use error::{Error, ToolError};
pub use escape::escaped;
pub use event::{Event, Outcome, Reason};
#[cfg(feature = "code")]
pub use fragments::Fragments;
pub use handle::{AnyHandle, Handle, Handles};
pub use limits::Limits;
pub use literal::ToCodeLiteral;
pub use proposition::{And, Established, Prop, Proposition, VerifiedWorkflow, both};
#[cfg(feature = "code")]
pub use recovery::{EmitCode, Invocation, Recorder, Recording, RecoveryError};
pub use round::{Call, Interview, Visited};
pub use select::{ElicitComplete, Prompt, Select};
pub use server::{Server, Tools};
pub use spec::{ElicitIntrospect, ElicitSpec};
#[cfg(feature = "terminal")]
pub use terminal::Terminal;
pub use tool::{Plugin, ToolInfo, Toolset};
pub use types::Invalid;
#[cfg(feature = "http")]
pub use {axum, http};
pub use {rmcp, schemars, serde, serde_json};
