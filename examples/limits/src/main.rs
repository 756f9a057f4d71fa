//! A server to overload: tools that take much, ask much, last long, block, print and panic.

mod code;
mod lasting;
mod questions;
mod reading;
mod sizes;
mod unruly;

use std::error::Error;
use std::time::Duration;

use elicit_runtime::axum::serve::ListenerExt;
use elicit_runtime::axum::{self, Router};
use elicit_runtime::{Actor, Fragments, Limits, Recorder, Server};
use tokio::net::TcpListener;

const USAGE: &str = "usage: example-limits (stdio | http ADDR | mounted ADDR) [events] [record] \
    [fragments] [routed] [calls=N] [bytes_in_flight=N] [rate=N] [shutdown_wait=SECONDS]";

// A fixed number of workers, so that it is as easy to block them all on any machine.
#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["stdio", options @ ..] => Ok(server(options)?.serve_stdio().await?),
        ["http", address, options @ ..] => {
            let listener = listen(address).await?;
            Ok(server(options)?.serve_listener(listener).await?)
        }
        ["mounted", address, options @ ..] => mount(server(options)?, listen(address).await?).await,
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
            ("fragments", "") => server = server.plugin(Fragments),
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

/// Prints the address, since the system chooses the port if it is 0.
async fn listen(address: &str) -> std::io::Result<TcpListener> {
    let listener = TcpListener::bind(address).await?;
    eprintln!("listening on {}", listener.local_addr()?);
    Ok(listener)
}

/// Serves as a route of an axum router.
async fn mount(server: Server, listener: TcpListener) -> Result<(), Box<dyn Error>> {
    let (closing, stopped) = (server.stopped(), server.stopped());
    let app = Router::new().route("/mcp", server.into_route()?);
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
