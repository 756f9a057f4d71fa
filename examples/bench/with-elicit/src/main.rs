//! The README's server. It serves HTTP if `ADDRESS` is set, is the stateless runtime if `STATELESS` is,
//! and has as many further tools as `IDLE` says.

use elicit_runtime::{Plugin, Server, elicit};

/// Delete a project.
#[elicit(tool, confirm = "Delete {name} for good?")]
async fn delete_project(name: String) -> String {
    format!("deleted {name}")
}

/// Delete a project, on a thread that may block.
#[elicit(tool, confirm = "Delete {name} for good?")]
fn delete_blocking(name: String) -> String {
    format!("deleted {name}")
}

struct Idle;

#[elicit(plugin = "idle")]
impl Idle {
    /// Do nothing.
    pub async fn wait(&self, seconds: u32) -> u32 {
        seconds
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let idle: usize = std::env::var("IDLE").map_or(Ok(0), |count| count.parse())?;
    let plugins = (0..idle).map(|index| Idle.named(format!("idle{index}")));
    let mut server = plugins.fold(
        Server::new("projects").module(module_path!()),
        Server::plugin,
    );
    if std::env::var_os("STATELESS").is_some() {
        server = server.allow_replay().readable_state();
    }
    #[cfg(feature = "http")]
    if let Ok(address) = std::env::var("ADDRESS") {
        return Ok(server.random_key().serve_http(address).await?);
    }
    Ok(server.serve_stdio().await?)
}
