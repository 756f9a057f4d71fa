//! Serves the library's tools.

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    let (server, args) = (example_uom::server(), std::env::args().skip(1));
    match &args.collect::<Vec<_>>()[..] {
        [mode] if mode == "stdio" => server.serve_stdio().await,
        [mode, address] if mode == "http" => server.random_key().serve_http(address).await,
        _ => {
            eprintln!("usage: example-uom stdio | http ADDR");
            std::process::exit(2)
        }
    }
}
