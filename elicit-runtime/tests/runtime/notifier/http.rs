//! Subscriptions over HTTP: on a request's own stream, and on a session's standing one.

use elicit_runtime::testing::{Protocol, json};
use elicit_runtime::{Limits, Notifier, Server};

use super::{listening_to, subject, with_resources};
use crate::http::client::{NEW, OLD, Response, promptly};
use crate::http::shop::{Shop, WAYS, Way};

async fn open(way: Way, configure: fn(Server) -> Server) -> (Shop, Notifier) {
    let mut notifier = None;
    let shop = Shop::open(way, |server| {
        notifier = Some(server.notifier());
        configure(with_resources(server))
    });
    (shop.await, notifier.unwrap())
}

/// The stream on which the changes come.
async fn subscribe(shop: &Shop, protocol: Protocol, uris: &[&str]) -> Response {
    let client = shop.client("ada@acme", protocol).await;
    if protocol == NEW {
        let mut stream = client
            .send("subscriptions/listen", listening_to(uris))
            .await;
        stream.next().await;
        return stream;
    }
    for uri in uris {
        let params = json!({ "uri": uri });
        let response = client.request("resources/subscribe", params).await;
        assert!(response["error"].is_null(), "{response}");
    }
    client.http("GET", "/mcp", String::new()).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_that_follows_the_acknowledgement_is_heard_and_a_shutdown_ends_the_stream() {
    for way in WAYS {
        let (shop, notifier) = open(way, |server| server).await;
        let mut streams = Vec::new();
        for protocol in [NEW, OLD].repeat(20) {
            let uri = format!("notes://{}", streams.len());
            let mut stream = subscribe(&shop, protocol, &[&uri]).await;
            notifier.resource_updated(&uri);
            assert_eq!(subject(&stream.next().await), uri);
            streams.push(stream);
        }
        notifier.tools_changed();
        for stream in &mut streams {
            assert_eq!(
                subject(&stream.next().await),
                "notifications/tools/list_changed"
            );
        }
        shop.stop.cancel();
        assert_eq!(streams[0].next().await["result"]["resultType"], "complete");
        promptly(shop.serving).await.unwrap();
    }
}

#[tokio::test]
async fn a_subscriber_that_does_not_read_is_sent_no_more_than_its_socket_holds() {
    const CHANGES: usize = 4_000;
    let long = format!("notes://{}", "1".repeat(8_000));
    for protocol in [NEW, OLD] {
        let (shop, notifier) = open(Way::Direct, |server| {
            // A slow machine takes longer over the changes than a server waits for a reader.
            let mut limits = Limits::default();
            limits.request_wait *= 100;
            server.limits(limits)
        })
        .await;
        let mut stream = subscribe(&shop, protocol, &[&long, "notes://2"]).await;
        for _ in 0..CHANGES {
            notifier.resource_updated(&long);
            tokio::task::yield_now().await;
        }
        notifier.resource_updated("notes://2");
        let mut heard = 0;
        while subject(&stream.next().await) != "notes://2" {
            heard += 1;
        }
        assert!((1..CHANGES / 2).contains(&heard), "{heard}");
    }
}

#[tokio::test]
async fn a_subscription_without_its_scope_or_without_a_session_is_refused() {
    let (shop, _) = open(Way::Direct, |server| server).await;
    let ada = shop.client("ada@acme", OLD).await;
    let pay = json!({ "uri": "books://pay" });
    assert_eq!(ada.send("resources/subscribe", pay).await.status, 403);

    let (shop, _) = open(Way::Direct, |server| server.live_forms(false)).await;
    let ada = shop.client("ada@acme", OLD).await;
    let response = ada
        .request("resources/subscribe", json!({ "uri": "notes://1" }))
        .await;
    let message = response["error"]["message"].as_str().unwrap();
    assert!(message.contains("has no session"), "{message}");
}
