//! Serves the descriptors on stdio or over HTTP.

use std::process::ExitCode;

const USAGE: &str = "usage: example-tower [--lazy] (stdio | http ADDR)";

#[tokio::main]
async fn main() -> ExitCode {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--lazy");
    let server = example_tower::server(!flags.is_empty());
    let served = match &words[..] {
        [stdio] if stdio == "stdio" => server.serve_stdio().await,
        [http, address] if http == "http" => server.random_key().serve_http(address).await,
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    served.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
