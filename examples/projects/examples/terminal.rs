//! Asks for a value in the terminal, with no MCP in between: `cargo run --example terminal`.

use std::collections::BTreeMap;
use std::time::Duration;

use elicit_runtime::{Elicitation, Terminal, elicit};

/// Set up a database.
#[elicit]
struct Database {
    #[elicit(default = "localhost")]
    host: String,
    #[elicit(range = 1024..=65535)]
    port: u16,
    /// The share of queries that is logged.
    #[elicit(range = 0.0..=1.0, default = 0.1)]
    sample: f64,
    timeout: Duration,
    #[elicit(default = true)]
    tls: bool,
    note: Option<String>,
    read_only: Option<bool>,
    replica_in: Option<Region>,
    backups_in: Vec<Region>,
    labels: BTreeMap<String, String>,
    login: Login,
}

#[elicit]
enum Region {
    Europe,
    America,
    Asia,
}

#[elicit]
enum Login {
    Anonymous,
    Password {
        user: String,
        #[elicit(secret, len = 8..)]
        password: String,
    },
}

#[tokio::main]
async fn main() {
    match Database::elicit(&Terminal::new()).await {
        Ok(Database {
            host, port, login, ..
        }) => match login {
            Login::Anonymous => println!("\n{host}:{port}"),
            Login::Password { user, password } => {
                println!(
                    "\n{user}@{host}:{port}, with a password of {} bytes",
                    password.len()
                );
            }
        },
        Err(error) => println!("\nNothing was set up: {error}."),
    }
}
