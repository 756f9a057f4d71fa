//! Fragments, descriptors and the assembler, with what they emit built by cargo.

mod assembler;
#[doc(hidden)]
pub mod descriptors;
mod fields;
mod fragments;
mod nesting;

use elicit_runtime::testing::{Called, Client, Script, Value};

async fn call(client: &mut Client, tool: &str, arguments: Value) -> Called {
    client.call(tool, arguments, &Script::new()).await.unwrap()
}

/// The structured result of a call that must succeed.
async fn result(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let called = call(client, tool, arguments).await;
    assert!(!called.is_error, "{tool}: {}", called.text);
    called.structured
}

/// The text of a call that must fail.
async fn refusal(client: &mut Client, tool: &str, arguments: Value) -> String {
    let called = call(client, tool, arguments).await;
    assert!(called.is_error, "{tool}: {}", called.text);
    called.text
}

/// The project that a tool gave.
fn project(files: &Value) -> testbed::Project {
    let text = |key: &str| files[key].as_str().unwrap();
    testbed::project!(text("main_rs"), text("cargo_toml"))
}
