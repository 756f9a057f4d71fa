//! The forms of a round, as they go over HTTP.

use elicit_runtime::axum::Router;
use elicit_runtime::{Server, elicit};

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
