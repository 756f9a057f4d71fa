//! Commands.

use elicit_runtime::elicit;

use crate::{Arg, ArgGroup, ColorChoice};

/// A program, or one of its subcommands.
#[elicit(remote = clap::Command, build = Command::build)]
pub struct Command {
    /// Its name.
    #[elicit(get = |command| command.get_name().to_owned())]
    pub name: String,
    /// What it does.
    #[elicit(get = |command| command.get_about().map(ToString::to_string))]
    pub about: Option<String>,
    /// Its version.
    #[elicit(get = |command| command.get_version().map(From::from))]
    pub version: Option<String>,
    /// Its other names.
    #[elicit(default, get = |command| command.get_all_aliases().map(From::from).collect())]
    pub aliases: Vec<String>,
    /// When it colours its output.
    #[elicit(with = ColorChoice, default, get = clap::Command::get_color)]
    pub color: clap::ColorChoice,
    /// Its arguments.
    #[elicit(default, get = |command| command.get_arguments().cloned().map(From::from).collect())]
    pub args: Vec<Arg>,
    /// Its groups of arguments.
    #[elicit(default, get = |command| command.get_groups().cloned().map(From::from).collect())]
    pub groups: Vec<ArgGroup>,
    /// Its subcommands.
    #[elicit(default, get = |command| command.get_subcommands().cloned().map(From::from).collect())]
    pub subcommands: Vec<Command>,
    /// Must a subcommand be given?
    #[elicit(default, get = clap::Command::is_subcommand_required_set)]
    pub subcommand_required: bool,
}

#[elicit(methods = "command", read_only)]
impl Command {
    /// Give the command's name.
    pub fn get_name(self) -> String {
        self.build().get_name().to_owned()
    }

    /// Give the arguments.
    pub fn get_arguments(self) -> Vec<Arg> {
        Self::from(self.build()).args
    }

    /// Find a subcommand by its name or an alias.
    pub fn find_subcommand(self, name: &str) -> Option<Self> {
        self.build().find_subcommand(name).cloned().map(From::from)
    }

    fn build(self) -> clap::Command {
        let command = (clap::Command::new(self.name).aliases(self.aliases))
            .color(self.color)
            .args(self.args)
            .groups(self.groups)
            .subcommands(self.subcommands)
            .subcommand_required(self.subcommand_required);
        let command = self.about.into_iter().fold(command, clap::Command::about);
        self.version
            .into_iter()
            .fold(command, clap::Command::version)
    }
}
