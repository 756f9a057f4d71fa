//! An `Mcp-Param` header says what the tool will get, however the argument is sent.

use elicit_runtime::axum::Router;
use elicit_runtime::testing::json;
use elicit_runtime::{Plugin, Server, elicit};

use crate::http::client::{Client, NEW, text};
use crate::http::shop::{KEY, host};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Target {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: String,
}

#[elicit(tool)]
fn deploy(target: Target) -> String {
    target.region
}

struct Cloud;

#[elicit(plugin = "cloud")]
impl Cloud {
    pub fn deploy(&self, target: Target) -> String {
        target.region
    }
}

#[tokio::test]
async fn a_header_must_repeat_its_argument() {
    let server = Server::new("headers")
        .module(module_path!())
        .plugin(Cloud.lazy())
        .key(KEY);
    let address =
        host(Router::new().route("/mcp", server.allow_anonymous().into_route().unwrap())).await;
    let client = Client::new(address, NEW);
    let plain = json!({ "target": { "region": "eu" } });
    let quoted = json!({ "target": r#"{"region": "eu"}"# });
    let lazily = |arguments| json!({ "tool": "deploy", "arguments": arguments });
    for (tool, arguments, runs_with_its_header) in [
        ("deploy", plain.clone(), true),
        ("deploy", plain.to_string().into(), true),
        ("deploy", quoted.clone(), false),
        ("cloud", lazily(plain.clone()), true),
        ("cloud", lazily(plain.to_string().into()), true),
        ("cloud", lazily(quoted), true),
    ] {
        let params = json!({ "name": tool, "arguments": arguments });
        for wrong in [client.clone(), client.with("mcp-param-region", "us")] {
            let mut response = wrong.send("tools/call", params.clone()).await;
            assert_eq!(response.status, 400, "{params}");
            assert_eq!(response.next().await["error"]["code"], -32020, "{params}");
        }
        for right in ["eu", "=?base64?ZXU=?="] {
            let response = client
                .with("mcp-param-region", right)
                .request("tools/call", params.clone())
                .await;
            match runs_with_its_header {
                true => assert_eq!(text(&response), "eu"),
                false => assert_eq!(response["error"]["code"], -32020),
            }
        }
    }
}
