//! clap's traits. `Parser` and `FromArgMatches` are left out, since `ArgMatches` cannot be rebuilt.

use elicit_runtime::elicit;

use crate::{Command, Id, PossibleValue};

/// The command of a program.
#[elicit(factory = clap::CommandFactory, type_map(clap::Command => Command), read_only)]
pub trait CommandFactoryTools {
    /// Give the program's command.
    fn command() -> clap::Command;
    /// Give the command that updates a value, in which nothing is required.
    fn command_for_update() -> clap::Command;
}

/// The subcommands of a program.
#[elicit(factory = clap::Subcommand, type_map(clap::Command => Command), read_only)]
pub trait SubcommandTools {
    /// Add the subcommands to a command.
    fn augment_subcommands(cmd: clap::Command) -> clap::Command;
    /// Add the subcommands to a command that updates a value.
    fn augment_subcommands_for_update(cmd: clap::Command) -> clap::Command;
    /// Tell whether there is a subcommand of this name.
    fn has_subcommand(name: &str) -> bool;
}

/// The values of an option.
#[elicit(factory = clap::ValueEnum, type_map(clap::builder::PossibleValue => PossibleValue), read_only)]
pub trait ValueEnumTools {
    /// List the values.
    fn value_variants() -> &'static [Self];
    /// Describe a value.
    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue>;
    /// Read a value.
    fn from_str(input: &str, ignore_case: bool) -> Result<Self, String>;
}

/// A set of arguments.
#[elicit(factory = clap::Args, type_map(clap::Command => Command, clap::Id => Id), read_only)]
pub trait ArgsTools {
    /// Add the arguments to a command.
    fn augment_args(cmd: clap::Command) -> clap::Command;
    /// Add the arguments to a command that updates a value.
    fn augment_args_for_update(cmd: clap::Command) -> clap::Command;
    /// Give the id of the arguments' group.
    fn group_id() -> Option<clap::Id>;
}
