//! The server's tools, as a client meets them.

mod quantities;
mod tasks;

use elicit_runtime::Server;
use elicit_runtime::testing::{Client, Protocol, Script, Value};

struct Session(Client);

impl Session {
    async fn start(server: Server) -> Self {
        Self(
            Client::connect(server, Protocol::V2026_07_28)
                .await
                .unwrap(),
        )
    }

    /// The tool's value, or the text of its error.
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let called = self.0.call(tool, arguments, &Script::new()).await.unwrap();
        match (called.is_error, called.structured.get("result")) {
            (true, _) => Err(called.text),
            (false, Some(value)) => Ok(value.clone()),
            (false, None) => Ok(called.structured),
        }
    }
}
