//! Carries messages over stdio and HTTP, within the limits.

#[cfg(feature = "http")]
pub(super) mod http;
pub(super) mod intake;
pub(crate) mod stdio;
