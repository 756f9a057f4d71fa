//! A whole server, on stdio.

use elicit_runtime::{Server, elicit};

/// Delete a project.
#[elicit(tool, confirm = "Delete {name} for good?")]
async fn delete_project(name: String) -> String {
    format!("deleted {name}")
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    Server::new("projects")
        .module(module_path!())
        .serve_stdio()
        .await
}
