//! The server's binary.

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    let Err(error) = example_projects::run().await else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}
