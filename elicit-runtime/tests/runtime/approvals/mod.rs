//! Approvals and their continuations, through a client on the wire.

mod audit;
mod capability;
mod checks;
mod consent;
#[cfg(feature = "encrypt")]
mod encrypt;
mod golden;
mod golden_arguments;
mod handles;
mod lapse;
mod live;
mod once;
mod policy;
mod shop;
mod state;
mod threads;
#[cfg(all(feature = "cards", feature = "pages"))]
mod view;
mod visit;
mod wording;
