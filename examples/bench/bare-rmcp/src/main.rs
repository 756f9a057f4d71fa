//! One tool on rmcp, without a confirmation: the baseline for a clean build.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Project {
    name: String,
}

struct Projects;

#[tool_router]
impl Projects {
    /// Delete a project.
    #[tool]
    async fn delete_project(&self, Parameters(project): Parameters<Project>) -> String {
        format!("deleted {}", project.name)
    }
}

#[tool_handler]
impl ServerHandler for Projects {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Projects
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
