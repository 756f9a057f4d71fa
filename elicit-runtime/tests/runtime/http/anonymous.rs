//! A server without sign-in stays on its own machine, unless its author says otherwise.

use std::convert::identity;

use elicit_runtime::testing::json;
use elicit_runtime::{Error, Server};
use tokio::net::TcpListener;

use crate::http::client::{Client, NEW, promptly};
use crate::http::shop::{listen, user};

type SetUp = fn(Server) -> Server;

/// How each of these servers may be set up, and whether others may then reach it.
const SET_UPS: [(SetUp, bool); 3] = [
    (identity, false),
    (Server::allow_anonymous, true),
    (|server| server.actor(user), true),
];

/// It has no tools, and stops as soon as it has started.
fn fleeting() -> Server {
    Server::new("empty").random_key().shutdown_on(async {})
}

#[track_caller]
fn assert_start(result: Result<(), Error>, starts: bool, cause: &str) {
    assert_eq!(result.is_ok(), starts, "{cause}: {result:?}");
    if let Err(error) = result {
        let error = error.to_string();
        for words in [cause, ".oauth(", ".allow_anonymous()"] {
            assert!(error.contains(words), "{error}");
        }
    }
}

#[tokio::test]
async fn a_public_address_needs_sign_in_or_allow_anonymous() {
    for (set_up, starts) in SET_UPS {
        let served = promptly(set_up(fleeting()).serve_http("0.0.0.0:0")).await;
        assert_start(served, starts, "is not a loopback address");

        let listener = TcpListener::bind("0.0.0.0:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let served = promptly(set_up(fleeting()).serve_listener(listener)).await;
        assert_start(served, starts, &address);
    }
}

#[tokio::test]
async fn a_public_host_needs_sign_in_or_allow_anonymous() {
    for (set_up, starts) in SET_UPS {
        for (host, is_local) in [
            ("mcp.example.com", false),
            ("localhost.example.com:80", false),
            ("192.0.2.1", false),
            ("LOCALHOST:8080", true),
            ("127.0.0.2", true),
            ("[::1]:8080", true),
        ] {
            let serving = set_up(fleeting())
                .allow_host(host)
                .serve_http("127.0.0.1:0");
            assert_start(promptly(serving).await, starts || is_local, host);
        }
    }
}

#[tokio::test]
async fn a_route_needs_sign_in_or_allow_anonymous() {
    for (set_up, starts) in SET_UPS {
        let router = set_up(fleeting()).into_router();
        assert_start(router.map(drop), starts, "`into_router`");
        let route = set_up(fleeting()).into_route::<()>();
        assert_start(route.map(drop), starts, "`into_route`");
    }
}

#[tokio::test]
async fn a_request_through_a_proxy_needs_sign_in_or_allow_anonymous() {
    for (set_up, is_served) in SET_UPS {
        let (listener, address) = listen().await;
        tokio::spawn(set_up(Server::new("empty").random_key()).serve_listener(listener));
        let client = Client::new(address, NEW).with("user", "ada@acme");
        assert_eq!(client.send("tools/list", json!({})).await.status, 200);
        for (header, value) in [
            ("forwarded", "for=192.0.2.1"),
            ("x-forwarded-for", "192.0.2.1"),
        ] {
            let mut response = client
                .with(header, value)
                .send("tools/list", json!({}))
                .await;
            assert_eq!(response.status, if is_served { 200 } else { 403 });
            assert_eq!(
                response.text().await.contains("allow_anonymous"),
                !is_served
            );
        }
    }
}

#[tokio::test]
async fn allow_anonymous_does_not_turn_sign_in_off() {
    let (listener, address) = listen().await;
    let server = Server::new("empty")
        .random_key()
        .actor(user)
        .allow_anonymous();
    tokio::spawn(server.serve_listener(listener));
    let response = Client::new(address, NEW)
        .send("tools/list", json!({}))
        .await;
    assert_eq!(response.status, 401);
}
