//! Serves the library's tools on stdio.

use elicit_runtime::{Error, Server};
use linked_tools as _;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let server = Server::new("linked").module("linked_tools");
    server.serve_stdio().await
}
