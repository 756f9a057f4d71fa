//! The README's server. Its argument is a number of further tools to serve, which nobody calls.

use elicit_runtime::{Plugin, Server, elicit};

/// Delete a project.
#[elicit(tool, confirm = "Delete {name} for good?")]
async fn delete_project(name: String) -> String {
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
    let idle: usize = std::env::args()
        .nth(1)
        .map_or(Ok(0), |count| count.parse())?;
    let server = Server::new("projects").module(module_path!());
    let plugins = (0..idle).map(|index| Idle.named(format!("idle{index}")));
    Ok(plugins.fold(server, Server::plugin).serve_stdio().await?)
}
