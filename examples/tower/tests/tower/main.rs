//! An agent's calls, with the code that they give built against the real tower, tower-http and axum.

mod descriptors;
mod refusals;
mod router;

use elicit_runtime::testing::{Called, Client, Protocol, Script, Value, json};

/// A client that keeps the dependencies of all the code that it was given.
struct Agent {
    client: Client,
    dependencies: Vec<Value>,
}

impl Agent {
    async fn connect(lazy: bool) -> Self {
        let client = Client::connect(example_tower::server(lazy), Protocol::V2026_07_28);
        Self {
            client: client.await.unwrap(),
            dependencies: Vec::new(),
        }
    }

    async fn tools(&mut self) -> Vec<String> {
        let tools = self.client.list_tools().await.unwrap();
        tools
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    async fn attempt(&mut self, tool: &str, arguments: Value) -> Called {
        self.client
            .call(tool, arguments, &Script::new())
            .await
            .unwrap()
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let called = self.attempt(tool, arguments).await;
        assert!(!called.is_error, "{tool}: {}", called.text);
        called.structured
    }

    async fn make(&mut self, name: &str, fields: Value) -> Value {
        self.call(&format!("{name}__new"), fields).await["result"].take()
    }

    async fn emit(&mut self, name: &str, handle: &Value) -> String {
        let emitted = self
            .call(&format!("{name}__emit"), json!({"handle": handle}))
            .await;
        self.dependencies
            .extend_from_slice(emitted["dependencies"].as_array().unwrap());
        emitted["code"].as_str().unwrap().to_owned()
    }

    /// Builds the steps, whose own code needs only the crates in `more`.
    async fn build(&mut self, steps: Vec<String>, more: Value) -> testbed::Binary {
        self.dependencies
            .extend_from_slice(more.as_array().unwrap());
        let program = json!({"steps": steps, "dependencies": self.dependencies});
        let files = self.call("std__assemble", program).await;
        let text = |key: &str| files[key].as_str().unwrap();
        let binary = testbed::project!(text("main_rs"), text("cargo_toml")).build();
        assert_eq!(binary.warnings(), "");
        binary
    }
}

#[tokio::test]
async fn a_lazy_server_lists_one_tool_for_each_group() {
    let mut agent = Agent::connect(true).await;
    let mut tools = agent.tools().await;
    tools.sort();
    let groups = [
        "balance", "builder", "http", "limit", "retry", "router", "std", "steer", "util",
    ];
    assert_eq!(tools, groups);

    let through = |tool: &str, arguments| json!({"tool": tool, "arguments": arguments});
    let made = agent
        .call(
            "limit",
            through("timeout__new", json!({"timeout_millis": 5})),
        )
        .await;
    let emitted = agent
        .call(
            "limit",
            through("timeout__emit", json!({"handle": made["result"]})),
        )
        .await;
    assert!(
        emitted["code"]
            .as_str()
            .unwrap()
            .contains("from_millis(5u64)")
    );
}
