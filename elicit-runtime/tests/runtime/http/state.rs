//! A caller's handles and recording are listed or replayed only for an actor.

use elicit_runtime::axum::Router;
use elicit_runtime::rmcp::model::CallToolRequestParams;
use elicit_runtime::rmcp::{self, ServiceExt};
use elicit_runtime::testing::json;
use elicit_runtime::{Actor, Handle, Handles, MemoryStore, Recorder, Server, Tools, elicit};

use crate::http::client::{Client, NEW, OLD, text};
use crate::http::shop::{KEY, host, user};

#[elicit(tool)]
fn open() -> Handle<u8> {
    Handle::new(7)
}

#[elicit(tool)]
fn read(number: Handle<u8>) -> u8 {
    *number
}

#[elicit(tool, emit = false)]
fn count(numbers: Handles<u8>) -> usize {
    numbers.len()
}

async fn serve(change: fn(Server) -> Server) -> std::net::SocketAddr {
    let server = Server::new("state")
        .module(module_path!())
        .plugin(Recorder::new())
        .key(KEY)
        .store(MemoryStore::new());
    host(Router::new().route("/mcp", change(server).into_route().unwrap())).await
}

async fn read_through(client: &Client, handle: &str) -> String {
    let params = json!({"name": "read", "arguments": {"number": handle}});
    text(&client.request("tools/call", params).await).to_owned()
}

#[tokio::test]
async fn without_an_actor_a_handle_works_and_nothing_is_listed_or_replayed() {
    let address = serve(Server::allow_anonymous).await;
    for protocol in [NEW, OLD] {
        let client = Client::new(address, protocol).connect().await;
        assert_eq!(
            read_through(&client, text(&client.call("open").await)).await,
            "7"
        );
        for tool in ["count", "code__recover", "code__reset"] {
            let response = client.call(tool).await;
            assert_eq!(response["result"]["isError"], true);
            assert!(text(&response).contains("no actor"), "{response}");
        }
    }
}

#[tokio::test]
async fn an_actor_reaches_only_their_own() {
    let client = Client::new(serve(|server| server.actor(user)).await, NEW);
    let (ada, namesake) = (
        client.with("user", "ada@acme"),
        client.with("user", "ada@other"),
    );
    let opened = ada.call("open").await;
    assert!(
        read_through(&namesake, text(&opened))
            .await
            .contains("no such handle")
    );
    for tool in ["count", "code__reset"] {
        assert_eq!(text(&namesake.call(tool).await), "0");
        assert_eq!(text(&ada.call(tool).await), "1");
    }
}

/// Connects over a transport of the test's own, calls the tools in turn, and gives the last text.
async fn visit(tools: Tools, names: &[&'static str]) -> String {
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { tools.serve(theirs).await.unwrap().waiting().await });
    let client: rmcp::service::RunningService<rmcp::RoleClient, ()> = ().serve(ours).await.unwrap();
    let mut last = json!(null);
    for &name in names {
        last =
            json!({ "result": client.call_tool(CallToolRequestParams::new(name)).await.unwrap() });
    }
    text(&last).to_owned()
}

#[tokio::test]
async fn clients_of_another_transport_share_only_as_one_actor() {
    let server = Server::new("state")
        .module(module_path!())
        .plugin(Recorder::new());
    let tools = server.build().unwrap();
    for _ in 0..3 {
        assert_eq!(visit(tools.clone(), &["open", "count"]).await, "1");
        assert_eq!(visit(tools.clone(), &["open", "code__reset"]).await, "1");
    }
    for (user, count) in [("ada", "1"), ("bob", "1"), ("ada", "2")] {
        assert_eq!(
            visit(tools.for_actor(Actor::new(user)), &["open", "count"]).await,
            count
        );
    }
}

#[tokio::test]
async fn the_hosts_handles_and_recording_are_its_own_alone() {
    for tool in ["count", "code__reset"] {
        let server = Server::new("state")
            .module(module_path!())
            .plugin(Recorder::new());
        let tools = server.build().unwrap();
        tools.call("open", json!({})).await;
        assert_eq!(visit(tools.clone(), &[tool]).await, "0", "{tool}");
        let own = json!({ "result": tools.call(tool, json!({})).await });
        assert_eq!(text(&own), "1", "{tool}");
    }
}
