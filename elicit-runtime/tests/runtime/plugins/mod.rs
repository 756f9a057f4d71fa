//! Methods, plugins, factories and specs, as a client meets them.

mod factories;
mod lazy;
mod methods;
mod specs;

use elicit_runtime::Tools;
use serde_json::Value;

fn names(tools: &Tools) -> Vec<String> {
    let list = tools.list().into_iter();
    list.map(|tool| tool.name.into_owned()).collect()
}

/// The structured result of a call that succeeds.
async fn result(tools: &Tools, name: &str, arguments: Value) -> Value {
    let result = tools.call(name, arguments).await;
    assert_ne!(result.is_error, Some(true), "{name}: {result:?}");
    result.structured_content.unwrap()
}

/// The text of a call that fails.
async fn refusal(tools: &Tools, name: &str, arguments: Value) -> String {
    let result = tools.call(name, arguments).await;
    assert_eq!(result.is_error, Some(true), "{name}: {result:?}");
    result.content[0].as_text().unwrap().text.clone()
}
