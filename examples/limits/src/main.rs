//! A server to overload: tools that take much, ask much, last long, block, print and panic.

mod lasting;
mod sizes;
mod unruly;

use std::error::Error;
use std::time::Duration;

use elicit_runtime::axum::serve::ListenerExt;
use elicit_runtime::axum::{self, Router};
use elicit_runtime::{Actor, Limits, Recorder, Server};

const USAGE: &str = "usage: example-limits (stdio | http ADDR | mounted ADDR) [events] [record] \
    [routed] [calls=N] [bytes_in_flight=N] [rate=N] [shutdown_wait=SECONDS]";

// A fixed number of workers, so that it is as easy to block them all on any machine.
#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["stdio", options @ ..] => Ok(server(options)?.serve_stdio().await?),
        ["http", address, options @ ..] => Ok(server(options)?.serve_http(address).await?),
        ["mounted", address, options @ ..] => mount(server(options)?, address).await,
        _ => Err(USAGE.into()),
    }
}

fn server(options: &[&str]) -> Result<Server, Box<dyn Error>> {
    let mut limits = Limits::default();
    let mut server = Server::new("limits")
        .module(module_path!())
        .random_key()
        .actor(|request| {
            let user = request
                .headers
                .get("user")
                .map_or(Ok("guest"), |user| user.to_str());
            user.map(Actor::new)
        });
    for option in options {
        match option.split_once('=').unwrap_or((option, "")) {
            ("events", "") => {
                server = server.on_event(|event| eprintln!("{} {}", event.tool, event.outcome));
            }
            ("record", "") => server = server.plugin(Recorder::new()),
            ("routed", "") => server = server.plugin(unruly::Routed),
            ("calls", calls) => limits.calls = calls.parse()?,
            ("bytes_in_flight", bytes) => limits.bytes_in_flight = bytes.parse()?,
            ("rate", calls) => {
                server = server.rate_limit(calls.parse()?, Duration::from_secs(3600))
            }
            ("shutdown_wait", seconds) => {
                limits.shutdown_wait = Duration::from_secs(seconds.parse()?)
            }
            _ => return Err(USAGE.into()),
        }
    }
    Ok(server.limits(limits))
}

/// Serves as a route of an axum router.
async fn mount(server: Server, address: &str) -> Result<(), Box<dyn Error>> {
    let (closing, stopped) = (server.stopped(), server.stopped());
    let app = Router::new().route("/mcp", server.into_route()?);
    let listener = tokio::net::TcpListener::bind(address).await?;
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let serving = tokio::spawn(
        axum::serve(listener, app)
            .with_graceful_shutdown(closing)
            .into_future(),
    );
    stopped.await;
    _ = tokio::time::timeout(Duration::from_secs(2), serving).await;
    Ok(())
}
