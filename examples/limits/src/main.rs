//! A server to overload: tools that take much, ask much, block, print and panic.

mod sizes;
mod unruly;

use elicit_runtime::Server;

// A fixed number of workers, so that it is as easy to block them all on any machine.
#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Server::new("limits").module(module_path!());
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["stdio"] => Ok(server.serve_stdio().await?),
        ["http", address] => Ok(server.random_key().serve_http(address).await?),
        _ => Err("usage: example-limits stdio | http ADDR".into()),
    }
}
