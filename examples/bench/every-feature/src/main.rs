//! Serves every feature. The environment sets what would change the cost of the others:
//!
//! - `ADDRESS`: serve HTTP there, in place of stdio.
//! - `BROWSER_ADDRESS`: offer pages, and send each page's address there by UDP.
//! - `HOOKS`: the number of hooks around each body.
//! - `RECORD`: record the calls.

mod plain;

use std::env;
use std::net::UdpSocket;

use elicit_runtime::{Limits, Next, Recorder, Server};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut limits = Limits::default();
    limits.items = 1_000;
    let mut server = Server::new("features")
        .module("bench_every_feature")
        .plugin(plain::Plain::default())
        .limits(limits)
        .cards();
    if let Ok(browser) = env::var("BROWSER_ADDRESS") {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.connect(browser)?;
        server = server.local_pages_with(move |page| socket.send(page.as_bytes()).map(drop));
    }
    if let Ok(hooks) = env::var("HOOKS") {
        for _ in 0..hooks.parse::<usize>()? {
            server = server.around(|next: Next| async move { next.run().await });
        }
    }
    if env::var_os("RECORD").is_some() {
        server = server.plugin(Recorder::new());
    }
    match env::var("ADDRESS") {
        Ok(address) => server.random_key().serve_http(address).await?,
        Err(_) => server.serve_stdio().await?,
    }
    Ok(())
}
