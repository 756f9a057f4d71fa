//! The tools of `build()`, served by rmcp's own HTTP service.

use std::net::SocketAddr;
use std::sync::Arc;

use elicit_runtime::axum::Router;
use elicit_runtime::testing::{Protocol, json};
use elicit_runtime::{Actor, Reason, Tools};
use rmcp::RoleServer;
use rmcp::model::CustomNotification;
use rmcp::service::NotificationContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::mpsc;

use crate::http::client::{Client, NEW, OLD, promptly, text};
use crate::http::shop::{Ledger, host, unkeyed, user};

async fn serve(tools: Tools, sessions: bool) -> SocketAddr {
    let service = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().with_legacy_session_mode(sessions),
    );
    host(Router::new().route_service("/mcp", service)).await
}

#[tokio::test]
async fn an_approval_runs_on_yes_alone_in_every_protocol() {
    for &protocol in Protocol::ALL {
        let ledger = Arc::<Ledger>::default();
        let address = serve(unkeyed(&ledger).build().unwrap(), true).await;
        let client = Client::new(address, protocol).connect().await;
        for (decision, runs) in [("no", 0), ("yes", 1)] {
            let mut question = client.begin("buy").await;
            let response = client.answer(&mut question, decision).await;
            assert_eq!(text(&response) == "bought", runs == 1, "{protocol:?}");
            assert_eq!(ledger.runs(), runs, "{protocol:?}");
        }
    }
}

#[tokio::test]
async fn the_tools_have_their_actor_context_and_filter() {
    let ledger = Arc::<Ledger>::default();
    let server = unkeyed(&ledger)
        .actor(user)
        .filter(|_, tool| tool.name != "work");
    let address = serve(server.build().unwrap(), true).await;
    let nobody = Client::new(address, NEW).with("region", "eu");
    assert_eq!(nobody.call("whoami").await["error"]["message"], "Sign in.");

    let ada = nobody.with("user", "ada@acme");
    assert_eq!(
        text(&ada.call("whoami").await),
        r#"Some(("ada", Some("acme"))) in eu"#
    );
    assert_eq!(ada.call("work").await["error"]["code"], -32602);
    let mut question = ada.begin("buy").await;
    let bob = ada.with("user", "bob@acme");
    assert_eq!(
        bob.answer(&mut question, "yes").await["error"]["code"],
        -32602
    );
    assert_eq!(ledger.runs(), 0);
    assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");
}

#[tokio::test]
async fn an_older_client_without_a_session_gets_an_explanation() {
    let address = serve(unkeyed(&Arc::default()).build().unwrap(), false).await;
    let response = Client::new(address, OLD).connect().await.call("buy").await;
    assert!(
        text(&response).contains("(serving_path). Nothing was run."),
        "{response}"
    );
}

#[tokio::test]
async fn a_server_with_an_actor_asks_nothing_live() {
    let ledger = Arc::<Ledger>::default();
    for tools in [
        unkeyed(&ledger).actor(user).build().unwrap(),
        unkeyed(&ledger)
            .build()
            .unwrap()
            .for_actor(Actor::new("ada")),
    ] {
        let ada = Client::new(serve(tools, true).await, OLD).with("user", "ada@acme");
        let response = ada.connect().await.call("buy").await;
        assert!(
            text(&response).contains("(serving_path). Nothing was run."),
            "{response}"
        );
    }
    assert_eq!(ledger.runs(), 0);
}

#[tokio::test]
async fn a_server_with_an_actor_asks_live_if_it_says_so() {
    let server = unkeyed(&Arc::default()).actor(user).live_forms(true);
    let address = serve(server.build().unwrap(), true).await;
    let ada = Client::new(address, OLD)
        .with("user", "ada@acme")
        .connect()
        .await;
    let mut question = ada.begin("buy").await;
    assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");
}

struct Listening(mpsc::UnboundedSender<String>);

impl rmcp::ServerHandler for Listening {
    async fn on_custom_notification(
        &self,
        notification: CustomNotification,
        _: NotificationContext<RoleServer>,
    ) {
        self.0.send(notification.method).unwrap();
    }
}

#[tokio::test]
async fn a_notification_reaches_the_fallback_only_with_sign_in() {
    let ledger = Arc::<Ledger>::default();
    let (sender, mut heard) = mpsc::unbounded_channel();
    let server = unkeyed(&ledger).actor(user).fallback(Listening(sender));
    let address = serve(server.build().unwrap(), true).await;
    let ada = Client::new(address, OLD)
        .with("user", "ada@acme")
        .connect()
        .await;
    let notification = |method| json!({ "jsonrpc": "2.0", "method": method }).to_string();

    ada.with("user", "nobody")
        .http("POST", "/mcp", notification("notifications/stranger"))
        .await;
    ledger.saw(Reason::SignIn).await;
    ada.http("POST", "/mcp", notification("notifications/ada"))
        .await;
    assert_eq!(promptly(heard.recv()).await.unwrap(), "notifications/ada");
}
