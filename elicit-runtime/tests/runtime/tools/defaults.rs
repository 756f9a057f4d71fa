//! What the expression of a `default` may name.

use elicit_runtime::testing::json;
use elicit_runtime::{Server, elicit};

fn double(number: u8) -> u8 {
    number * 2
}

#[elicit(tool)]
fn scale(double: bool, #[elicit(default = [2].map(double)[0])] size: u8) -> u8 {
    size << u8::from(double)
}

#[tokio::test]
async fn a_default_may_pass_a_function_that_has_a_parameters_name() {
    let tools = Server::new("test").module(module_path!()).build().unwrap();
    let result = tools.call("scale", json!({ "double": true })).await;
    assert_eq!(result.structured_content, Some(json!({ "result": 8 })));
}
