//! Adding tools to a server that is written with rmcp's own macros.

use std::net::SocketAddr;
use std::sync::Arc;

use elicit_runtime::axum::Router;
use elicit_runtime::testing::{Protocol, json};
use elicit_runtime::{Server, elicit};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{
    ErrorData, PromptMessage, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ResourceContents, Role, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{
    RoleServer, ServerHandler, prompt, prompt_handler, prompt_router, tool, tool_handler,
    tool_router,
};

use crate::http::client::{Client, NEW, OLD, text};
use crate::http::shop::{KEY, Ledger, host, unkeyed, user};

#[derive(Clone)]
struct Existing {
    router: ToolRouter<Self>,
}

#[tool_router]
impl Existing {
    #[tool(description = "Greet.")]
    fn greet(&self) -> String {
        "hello".to_owned()
    }
}

#[prompt_router]
impl Existing {
    #[prompt(description = "Ask for a review.")]
    async fn review(&self) -> Vec<PromptMessage> {
        vec![PromptMessage::new_text(Role::User, "Review this.")]
    }
}

#[tool_handler(router = self.router)]
#[prompt_handler]
impl ServerHandler for Existing {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_prompts()
                .enable_resources()
                .enable_tools()
                .build(),
        )
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text("Be kind.", request.uri)]).into())
    }
}

/// Serves the merged router with rmcp's own HTTP service.
async fn serve(server: Server, sessions: bool) -> SocketAddr {
    let router = server.key(KEY).merge_into(Existing::tool_router()).unwrap();
    let service = StreamableHttpService::new(
        move || {
            Ok(Existing {
                router: router.clone(),
            })
        },
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().with_legacy_session_mode(sessions),
    );
    host(Router::new().route_service("/mcp", service)).await
}

#[tokio::test]
async fn the_server_keeps_its_tools_prompts_and_resources() {
    let address = serve(unkeyed(&Arc::default()), true).await;
    for protocol in [NEW, OLD] {
        let client = Client::new(address, protocol).connect().await;
        assert_eq!(client.tools().await, ["buy", "greet", "whoami", "work"]);
        assert_eq!(text(&client.call("greet").await), "hello");
        let prompt = client
            .request("prompts/get", json!({ "name": "review" }))
            .await;
        assert_eq!(
            prompt["result"]["messages"][0]["content"]["text"],
            "Review this."
        );
        let resource = client
            .request("resources/read", json!({ "uri": "memo://rules" }))
            .await;
        assert_eq!(resource["result"]["contents"][0]["text"], "Be kind.");
    }
}

#[tokio::test]
async fn a_merged_approval_runs_on_yes_alone_in_every_protocol() {
    for &protocol in Protocol::ALL {
        let ledger = Arc::<Ledger>::default();
        let client = Client::new(serve(unkeyed(&ledger), true).await, protocol)
            .connect()
            .await;
        for (decision, runs) in [("no", 0), ("yes", 1)] {
            let response = client
                .answer(&mut client.begin("buy").await, decision)
                .await;
            assert_eq!(
                (text(&response) == "bought", ledger.runs()),
                (runs == 1, runs),
                "{protocol:?}"
            );
        }
    }
}

#[tokio::test]
async fn merged_tools_have_their_actor_context_and_filter() {
    let ledger = Arc::<Ledger>::default();
    let server = unkeyed(&ledger)
        .actor(user)
        .filter(|_, tool| tool.name != "work");
    let nobody = Client::new(serve(server, true).await, NEW).with("region", "eu");
    assert_eq!(nobody.call("whoami").await["error"]["message"], "Sign in.");

    let ada = nobody.with("user", "ada@acme");
    assert_eq!(
        text(&ada.call("whoami").await),
        r#"Some(("ada", Some("acme"))) in eu"#
    );
    assert_eq!(ada.call("work").await["error"]["code"], -32602);
    let response = ada
        .with("user", "bob@acme")
        .answer(&mut ada.begin("buy").await, "yes")
        .await;
    assert_eq!(
        (&response["error"]["code"], ledger.runs()),
        (&json!(-32602), 0)
    );
}

#[tokio::test]
async fn an_older_client_on_a_stateless_router_gets_an_explanation() {
    let client = Client::new(serve(unkeyed(&Arc::default()), false).await, OLD)
        .connect()
        .await;
    let response = client.call("buy").await;
    assert!(
        text(&response).contains("(serving_path). Nothing was run."),
        "{response}"
    );
}

#[test]
fn merging_needs_a_choice_of_key() {
    let error = unkeyed(&Arc::default())
        .merge_into(Existing::tool_router())
        .err()
        .unwrap();
    assert!(error.to_string().contains(".random_key()"), "{error}");
}

#[elicit(tool, name = "greet")]
fn salute() {}

#[test]
fn a_name_that_the_router_has_is_an_error() {
    let server = Server::new("shop").module(module_path!()).random_key();
    let error = server
        .merge_into(Existing::tool_router())
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains("`greet`") && error.contains("merge::salute"),
        "{error}"
    );
}
