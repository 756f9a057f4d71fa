//! Tools that put a command to work.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

use clap::ArgMatches;
use elicit_runtime::{ToolError, elicit};
use example_clap::{Command, ErrorKind, ValueSource};

/// What clap made of a command line.
#[elicit]
#[serde(rename_all = "snake_case")]
enum Parsed {
    Matches(Matches),
    Error { kind: ErrorKind, message: String },
}

/// The values of one command's arguments, by id.
#[elicit]
struct Matches {
    args: BTreeMap<String, Matched>,
    subcommand: Option<(String, Box<Matches>)>,
}

/// The values of one argument.
#[elicit]
struct Matched {
    values: Vec<String>,
    source: Option<ValueSource>,
}

/// Parse a command line with a command. The user is asked for the command if it is not given.
#[elicit(tool, read_only)]
fn parse_command_line(
    /// The words after the program's name.
    line: Vec<String>,
    #[elicit(ask_missing, with = Command)] command: clap::Command,
) -> Result<Parsed, ToolError> {
    let command = command.no_binary_name(true);
    // clap takes a command that contradicts itself for the programmer's mistake, and panics.
    let parsed = panic::catch_unwind(AssertUnwindSafe(|| command.try_get_matches_from(line)));
    match parsed {
        Ok(Ok(matches)) => Ok(Parsed::Matches(read(&matches))),
        Ok(Err(error)) => Ok(Parsed::Error {
            kind: error.kind().try_into()?,
            message: error.to_string(),
        }),
        Err(panic) => {
            let reason = panic
                .downcast_ref()
                .map_or("it is not consistent", String::as_str);
            Err(format!("clap refuses this command: {reason}").into())
        }
    }
}

fn read(matches: &ArgMatches) -> Matches {
    let arg = |id: &clap::Id| {
        let values = matches.get_raw(id.as_str()).into_iter().flatten();
        let source = matches.value_source(id.as_str());
        let matched = Matched {
            values: values.map(|value| value.display().to_string()).collect(),
            source: source.and_then(|source| source.try_into().ok()),
        };
        (id.to_string(), matched)
    };
    let subcommand = |(name, matches): (&str, _)| (name.to_owned(), Box::new(read(matches)));
    Matches {
        args: matches.ids().map(arg).collect(),
        subcommand: matches.subcommand().map(subcommand),
    }
}
