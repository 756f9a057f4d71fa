//! Tools, through a client on the wire.

mod methods;
mod missing;
mod parameters;
mod results;
mod start;
