//! Serves the library's tools, with its factories registered for a sample program.

mod parse;
mod sample;

use clap::Parser;
use elicit_runtime::Server;
use elicit_runtime::spec::SpecPlugin;
use example_clap::{ArgsTools, CommandFactoryTools, SubcommandTools, ValueEnumTools};

/// An MCP server for clap's types.
#[derive(Parser)]
enum Transport {
    /// Serve on stdin and stdout.
    Stdio,
    /// Serve at the path /mcp of an address.
    Http { address: String },
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    // The library and this binary have one name, so this is the module of both.
    let server = Server::new("clap")
        .module(module_path!())
        .plugin(CommandFactoryTools::of::<sample::Cli>("cli"))
        .plugin(SubcommandTools::of::<sample::Action>("cmd"))
        .plugin(ValueEnumTools::of::<sample::Format>("fmt"))
        .plugin(ArgsTools::of::<sample::Output>("args"))
        .plugin(SpecPlugin::new());
    match Transport::parse() {
        Transport::Stdio => server.serve_stdio().await,
        Transport::Http { address } => server.random_key().serve_http(address).await,
    }
}
