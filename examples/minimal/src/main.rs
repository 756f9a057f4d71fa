//! A confirmation and a priced approval, over stdio or HTTP.

mod priced;

use elicit_runtime::{Server, elicit};

/// Delete a project.
#[elicit(tool, confirm = "Delete {name} for good?")]
async fn delete_project(name: String) -> String {
    format!("deleted {name}")
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    let server = Server::new("projects").module(module_path!());
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [mode] if mode == "stdio" => server.serve_stdio().await,
        [mode, address] if mode == "http" => server.random_key().serve_http(address).await,
        _ => {
            eprintln!("usage: example-minimal stdio | example-minimal http ADDR");
            std::process::exit(2)
        }
    }
}
