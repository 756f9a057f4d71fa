//! Serving over HTTP and merging into an rmcp router, against real sockets on loopback.

mod callers;
mod client;
mod forms;
mod guards;
mod headers;
mod lazy;
mod load;
mod merge;
mod sessions;
mod shop;
mod shutdown;
mod start;
#[cfg(feature = "code")]
mod state;
