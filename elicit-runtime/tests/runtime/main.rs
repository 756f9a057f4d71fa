//! The runtime's tests, in one binary so that the runtime is linked once.

// A literal names public types of this crate, and the tests compile it in place.
extern crate self as runtime;

mod approvals;
mod arguments;
mod around;
#[cfg(feature = "code")]
#[doc(hidden)]
pub mod code;
mod description;
mod details;
mod forms;
#[cfg(all(feature = "hosted-pages", feature = "cards"))]
mod hosted;
#[cfg(feature = "http")]
mod http;
#[cfg(all(feature = "tasks", feature = "cards", feature = "pages"))]
mod jobs;
mod layers;
mod notifier;
mod patterns;
mod people;
mod plugins;
mod secrets;
mod tools;
#[doc(hidden)]
pub mod types;
mod workflows;
