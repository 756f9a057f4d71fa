//! Mirrors of clap's enums. The compiler checks each against its original.

use elicit_runtime::elicit;

/// When to colour the output.
#[elicit(remote = clap::ColorChoice)]
pub enum ColorChoice {
    /// In a terminal.
    Auto,
    /// Even in a pipe.
    Always,
    /// Not at all.
    Never,
}

/// What an argument does when it is met.
#[elicit(remote = clap::ArgAction, non_exhaustive)]
pub enum ArgAction {
    /// Keeps its value.
    Set,
    /// Adds its value to a list.
    Append,
    /// Turns a flag on.
    SetTrue,
    /// Turns a flag off.
    SetFalse,
    /// Counts how often it is given.
    Count,
    /// Prints the help.
    Help,
    /// Prints the short help.
    HelpShort,
    /// Prints the long help.
    HelpLong,
    /// Prints the version.
    Version,
}

/// What a shell should offer to complete a value.
#[elicit(remote = clap::ValueHint, non_exhaustive)]
pub enum ValueHint {
    /// The shell's default.
    Unknown,
    /// Nothing.
    Other,
    /// A path.
    AnyPath,
    /// A file.
    FilePath,
    /// A directory.
    DirPath,
    /// An executable file.
    ExecutablePath,
    /// A command.
    CommandName,
    /// A command line, as one value.
    CommandString,
    /// A command line, as the remaining values.
    CommandWithArguments,
    /// A user.
    Username,
    /// A host.
    Hostname,
    /// A URL.
    Url,
    /// An email address.
    EmailAddress,
}

/// Where a value came from.
#[elicit(remote = clap::parser::ValueSource, non_exhaustive)]
pub enum ValueSource {
    /// The argument's default.
    DefaultValue,
    /// The environment.
    EnvVariable,
    /// The command line.
    CommandLine,
}

/// Why a command line gave no matches.
#[elicit(remote = clap::error::ErrorKind, non_exhaustive)]
pub enum ErrorKind {
    /// A value is not among the possible ones.
    InvalidValue,
    /// An argument is not known.
    UnknownArgument,
    /// A subcommand is not known.
    InvalidSubcommand,
    /// An option lacks its `=`.
    NoEquals,
    /// A value does not parse.
    ValueValidation,
    /// An argument has too many values.
    TooManyValues,
    /// An argument has too few values.
    TooFewValues,
    /// An argument lacks its exact number of values.
    WrongNumberOfValues,
    /// Two arguments exclude each other.
    ArgumentConflict,
    /// A required argument is absent.
    MissingRequiredArgument,
    /// A required subcommand is absent.
    MissingSubcommand,
    /// A value is not UTF-8.
    InvalidUtf8,
    /// The help was asked for.
    DisplayHelp,
    /// The help is shown, since nothing was given.
    DisplayHelpOnMissingArgumentOrSubcommand,
    /// The version was asked for.
    DisplayVersion,
    /// Reading or writing failed.
    Io,
    /// Formatting failed.
    Format,
}

#[elicit(methods = "arg_action", read_only)]
impl ArgAction {
    /// Tell whether the action takes values.
    pub fn takes_values(self) -> bool {
        clap::ArgAction::from(self).takes_values()
    }
}

#[elicit(methods = "error_kind", read_only)]
impl ErrorKind {
    /// Give clap's words for the error, if it has any.
    pub fn as_str(self) -> Option<&'static str> {
        clap::error::ErrorKind::from(self).as_str()
    }
}
