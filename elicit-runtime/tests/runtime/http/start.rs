//! Starting a server, alone or in a router, and the reasons why one does not start.

use std::convert::identity;
use std::sync::Arc;

use elicit_runtime::MemoryStore;
use elicit_runtime::testing::Protocol;

use crate::http::client::{Client, NEW, promptly, text};
use crate::http::shop::{KEY, Shop, WAYS, Way, listen, unkeyed};

#[tokio::test]
async fn an_approval_runs_on_yes_alone_in_every_protocol() {
    for way in WAYS {
        for &protocol in Protocol::ALL {
            let shop = Shop::open(way, identity).await;
            let client = shop.client("ada@acme", protocol).await;
            assert_eq!(client.tools().await, ["buy", "whoami", "work"]);
            for (decision, status, runs) in [("no", "declined", 0), ("yes", "completed", 1)] {
                let response = client
                    .answer(&mut client.begin("buy").await, decision)
                    .await;
                assert_eq!(
                    response["result"]["structuredContent"]["status"], status,
                    "{way:?} {protocol:?}"
                );
                assert_eq!(shop.ledger.runs(), runs);
            }
        }
    }
}

#[tokio::test]
async fn a_router_keeps_its_own_routes_and_state() {
    let shop = Shop::open(Way::Mounted, identity).await;
    let mut health = Client::new(shop.address, NEW)
        .http("GET", "/health", String::new())
        .await;
    assert_eq!(health.text().await, "well");
}

#[tokio::test]
async fn another_replica_finishes_a_call_only_if_it_has_the_key() {
    let store = MemoryStore::new();
    let first = Shop::with_store(Way::Direct, store.clone(), identity).await;
    let mut question = first.client("ada@acme", NEW).await.begin("buy").await;

    let second = Shop::with_store(Way::Mounted, store, identity).await;
    let response = second
        .client("ada@acme", NEW)
        .await
        .answer(&mut question, "yes")
        .await;
    assert_eq!(text(&response), "bought");
    assert_eq!((first.ledger.runs(), second.ledger.runs()), (0, 1));

    let stranger = Shop::open(Way::Direct, |_| {
        unkeyed(&first.ledger)
            .random_key()
            .actor(crate::http::shop::user)
    })
    .await;
    let response = stranger
        .client("ada@acme", NEW)
        .await
        .answer(&mut question, "yes")
        .await;
    assert_eq!(response["error"]["code"], -32602);
    assert_eq!(first.ledger.runs(), 0);
}

#[tokio::test]
async fn nothing_starts_without_a_choice_of_key() {
    let server = || unkeyed(&Arc::default());
    for error in [
        promptly(server().serve_http("127.0.0.1:0"))
            .await
            .unwrap_err(),
        promptly(server().serve_listener(listen().await.0))
            .await
            .unwrap_err(),
        server().into_route::<()>().unwrap_err(),
    ] {
        let error = error.to_string();
        assert!(
            error.contains(".key(bytes)") && error.contains(".random_key()"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn an_address_that_cannot_be_used_is_explained() {
    let (_taken, address) = listen().await;
    for (address, expected) in [
        (address.to_string(), format!("cannot listen on {address}: ")),
        ("8080".to_owned(), "a host and a port".to_owned()),
    ] {
        let serving = unkeyed(&Arc::default())
            .key(KEY)
            .store(MemoryStore::new())
            .serve_http(address);
        let error = promptly(serving).await.unwrap_err().to_string();
        assert!(error.contains(&expected), "{error}");
    }
}

#[test]
fn a_host_or_origin_that_could_never_match_is_a_start_up_error() {
    let hosts = [
        "",
        "*",
        "*.example.com",
        "https://a.example",
        "a.example/mcp",
        "a.example:x",
        "u@a.example",
    ];
    let origins = [
        "",
        "null",
        "a.example",
        "https://*.example",
        "https://a.example/app",
        "https://a.example:1:*",
    ];
    let server = unkeyed(&Arc::default()).key(KEY).store(MemoryStore::new());
    let server = hosts
        .into_iter()
        .fold(server, |server, host| server.allow_host(host));
    let server = origins
        .into_iter()
        .fold(server, |server, origin| server.allow_origin(origin));
    let error = server.into_route::<()>().unwrap_err().to_string();
    for host in hosts {
        assert!(
            error.contains(&format!("allow_host({host:?})")),
            "{host}: {error}"
        );
    }
    for origin in origins {
        assert!(
            error.contains(&format!("allow_origin({origin:?})")),
            "{origin}: {error}"
        );
    }
}
