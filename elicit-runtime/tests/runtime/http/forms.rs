//! The forms of a round, as they go over HTTP.

use elicit_runtime::axum::Router;
use elicit_runtime::testing::json;
use elicit_runtime::{Call, Server, elicit};

use crate::http::client::{Client, NEW};
use crate::http::shop::{KEY, host};

#[elicit(tool)]
fn deploy(
    #[elicit(ask)] zone: String,
    #[elicit(ask)] name: String,
    #[elicit(ask)] app: String,
) -> String {
    format!("{zone} {name} {app}")
}

#[tokio::test]
async fn forms_come_in_the_order_of_their_parameters() {
    let server = Server::new("forms").module(module_path!()).key(KEY);
    let address =
        host(Router::new().route("/mcp", server.allow_anonymous().into_route().unwrap())).await;
    let response = Client::new(address, NEW).call("deploy").await;
    let forms = response["result"]["inputRequests"].as_object().unwrap();
    assert_eq!(Vec::from_iter(forms.keys()), ["zone", "name", "app"]);
}

#[elicit(tool)]
async fn migrate(
    #[elicit(load = call.progress(1, None), volatile)] _reported: (),
    #[elicit(ask)] zone: String,
    #[elicit(ask)] app: String,
    call: &Call,
) -> String {
    format!("{zone} {app} {}", call.is_cancelled())
}

#[tokio::test]
async fn forms_keep_their_order_in_an_event_stream() {
    let server = Server::new("forms").module(module_path!()).key(KEY);
    let address = host(server.allow_anonymous().into_router().unwrap()).await;
    let params = json!({ "name": "migrate", "_meta": { "progressToken": 1 } });
    let mut response = Client::new(address, NEW).send("tools/call", params).await;
    assert_eq!(response.headers["content-type"], "text/event-stream");
    let response = response.outcome().await;
    let forms = response["result"]["inputRequests"].as_object().unwrap();
    assert_eq!(Vec::from_iter(forms.keys()), ["zone", "app"]);
}
