//! Records successful calls as Rust code, and turns them into a program.

mod automatic;
mod invocation;
mod journal;
mod log;
mod names;
mod recorder;
mod recording;
mod saving;
mod site;
mod type_names;
mod types;
mod variables;

pub use invocation::{EmitCode, Invocation};
pub(crate) use journal::{Draft, Given, Journal};
pub use recorder::Recorder;
pub use recording::{Recording, RecoveryError};
pub use site::{Callee, Outcome, Passed, Passing, Site};

use crate::error::ToolError;
use crate::value::literal::Code;

/// An [`EmitCode`] impl, without its type.
pub(crate) type Emitter = fn(&mut Invocation<'_>) -> Result<Code, ToolError>;
