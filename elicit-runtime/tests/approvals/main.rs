//! Approvals and their continuations, through a client on the wire.

mod capability;
mod checks;
mod consent;
mod golden;
mod handles;
mod live;
mod policy;
mod shop;
mod state;
mod visit;
