//! clap's types, getters and traits as tools, without a fork of clap.

mod arg;
mod choices;
mod command;
mod factories;
mod values;

pub use {arg::*, choices::*, command::*, factories::*, values::*};
