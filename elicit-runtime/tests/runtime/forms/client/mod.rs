//! What the testing client reports of a call.

#[cfg(feature = "http")]
mod http;

use elicit_runtime::rmcp::model::{CallToolResult, ContentBlock};
use elicit_runtime::testing::{Called, Client, Protocol, Script, json};
use elicit_runtime::{Server, elicit};

#[elicit(tool, confirm = "Draw it?")]
fn chart() -> CallToolResult {
    CallToolResult::success(vec![
        ContentBlock::text("Sales"),
        ContentBlock::image("AAAA", "image/png"),
    ])
}

async fn draw(protocol: Protocol, person: &Script) -> Called {
    let server = Server::new("charts").module(module_path!());
    let mut client = Client::connect(server, protocol).await.unwrap();
    client.call("chart", json!({}), person).await.unwrap()
}

#[tokio::test]
async fn a_result_has_every_block_of_its_content() {
    for &protocol in Protocol::ALL {
        let person = Script::new().accept(json!({ "decision": "yes" }));
        let called = draw(protocol, &person).await;
        let blocks = [
            json!({ "type": "text", "text": "Sales" }),
            json!({ "type": "image", "data": "AAAA", "mimeType": "image/png" }),
        ];
        assert_eq!((called.content, &*called.text), (blocks.into(), "Sales"));
        person.assert_finished();
    }
}

#[tokio::test]
#[should_panic = r#"replies left over: [Cancel]. The forms were ["Draw it?"]"#]
async fn a_reply_that_was_not_asked_for_can_fail_the_test() {
    let person = Script::new().decline().cancel();
    draw(Protocol::V2026_07_28, &person).await;
    person.assert_finished();
}
