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
    for (tool, arguments) in [
        ("deploy", plain.clone()),
        ("deploy", plain.to_string().into()),
        ("deploy", quoted.clone()),
        ("cloud", lazily(plain.clone())),
        ("cloud", lazily(plain.to_string().into())),
        ("cloud", lazily(quoted)),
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
            assert_eq!(text(&response), "eu");
        }
    }
}
