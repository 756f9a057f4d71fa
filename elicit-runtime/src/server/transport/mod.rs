//! Carries messages over stdio and HTTP, within the limits.

#[cfg(feature = "http")]
pub(crate) mod http;
mod message;
mod request_ids;
mod scanner;
pub(super) mod shutdown;
pub(crate) mod stdio;
mod threads;
