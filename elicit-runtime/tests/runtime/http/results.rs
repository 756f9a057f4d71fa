//! A tool's result, by each way that it can take over HTTP.

use elicit_runtime::testing::json;
use elicit_runtime::{Call, Server, elicit};

use crate::http::client::{Client, NEW, OLD};
use crate::http::shop::{KEY, host};

#[elicit(tool)]
async fn names(call: &Call) -> Vec<&'static str> {
    call.progress(1, None);
    vec!["a\"}}", "b\n"]
}

#[tokio::test]
async fn a_result_has_its_structure_as_json_in_a_stream_and_in_a_session() {
    let server = Server::new("results").module(module_path!()).key(KEY);
    let address = host(server.allow_anonymous().into_router().unwrap()).await;
    let names = json!(["a\"}}", "b\n"]);
    for (protocol, meta, content_type) in [
        (NEW, json!({}), "application/json"),
        (NEW, json!({ "progressToken": 1 }), "text/event-stream"),
        (OLD, json!({}), "text/event-stream"),
    ] {
        let client = Client::new(address, protocol).connect().await;
        let params = json!({ "name": "names", "_meta": meta });
        let mut response = client.send("tools/call", params).await;
        assert_eq!(response.headers["content-type"], content_type);
        let mut message = response.next().await;
        if message["method"] == "notifications/progress" {
            message = response.next().await;
        }
        let result = &message["result"];
        assert_eq!(result["structuredContent"], json!({ "result": names }));
        assert_eq!(result["content"][0]["text"], names.to_string());
    }
}
