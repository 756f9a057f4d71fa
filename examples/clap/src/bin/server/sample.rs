//! A program that uses clap as any other would. Only `Format` crosses the wire, so only it is marked.

use elicit_runtime::elicit;

/// Keep a list of tasks.
#[derive(Debug, clap::Parser)]
#[command(name = "tasks", version = "1.0.0")]
pub struct Cli {
    /// How to print.
    #[command(flatten)]
    pub output: Output,
    /// What to do.
    #[command(subcommand)]
    pub action: Action,
}

/// How to print.
#[derive(Debug, clap::Args)]
pub struct Output {
    /// The format of the output.
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Say more.
    #[arg(short, long)]
    pub verbose: bool,
}

/// What to do.
#[derive(Debug, clap::Subcommand)]
pub enum Action {
    /// Add a task.
    Add {
        /// What is to be done.
        title: String,
    },
    /// List the tasks.
    #[command(alias = "ls")]
    List,
}

/// The format of the output.
#[elicit]
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// For people.
    Text,
    /// For programs.
    Json,
    /// For both.
    #[value(alias = "yml")]
    Yaml,
}
