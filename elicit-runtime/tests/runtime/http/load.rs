//! Past a limit on the load, a request is refused by name, and answers still get through.

use std::time::Duration;

use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Limits, Server};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use crate::http::client::{Client, NEW, OLD, Response, promptly, text};
use crate::http::shop::{Shop, WAYS, Way};

pub async fn open(way: Way, change: fn(&mut Limits)) -> Shop {
    let mut limits = Limits::default();
    change(&mut limits);
    Shop::open(way, |server| server.limits(limits)).await
}

/// A call that takes no arguments, made this much longer.
pub fn padded(tool: &str, bytes: usize) -> Value {
    json!({ "name": tool, "padding": "x".repeat(bytes) })
}

/// Starts a call that runs until it is told to end.
pub async fn start_work(shop: &Shop, client: &Client, bytes: usize) -> JoinHandle<Value> {
    let client = client.clone();
    let call =
        tokio::spawn(async move { client.request("tools/call", padded("work", bytes)).await });
    promptly(shop.ledger.work_started.notified()).await;
    call
}

pub async fn assert_refused(mut response: Response, status: u16, words: &str) {
    assert_eq!(response.status, status, "{words}");
    assert!(
        response.headers["retry-after"]
            .to_str()
            .unwrap()
            .parse::<u32>()
            .unwrap()
            > 0
    );
    let message = response.next().await;
    assert!(
        message["error"]["message"]
            .as_str()
            .unwrap()
            .contains(words),
        "{message}"
    );
}

async fn until_served(client: &Client, bytes: usize) {
    promptly(async {
        while client
            .send("tools/call", padded("whoami", bytes))
            .await
            .status
            != 200
        {}
    })
    .await;
}

#[tokio::test]
async fn one_actor_gets_a_quarter_of_the_calls_and_answers_pass_a_full_server() {
    for way in WAYS {
        for protocol in [NEW, OLD] {
            let shop = open(way, |limits| limits.calls = 3).await;
            let ada = shop.client("ada@acme", protocol).await;
            let mut question = ada.begin("buy").await;
            // A live question is a call in progress, and one that has been returned is not.
            let others: &[_] = if protocol == NEW {
                &["bob@acme", "cy@acme", "di@acme"]
            } else {
                &["bob@acme", "cy@acme"]
            };
            for user in others {
                let client = shop.client(user, protocol).await;
                start_work(&shop, &client, 0).await;
                let second = client.send("tools/call", padded("whoami", 0)).await;
                assert_refused(second, 503, "limit of 1 calls in progress for one actor").await;
            }
            let eve = shop.client("eve@acme", protocol).await;
            assert_refused(
                eve.send("tools/call", padded("whoami", 0)).await,
                503,
                "limit of 3 calls",
            )
            .await;
            assert_eq!(eve.tools().await.len(), 3);
            assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");

            shop.ledger.work_may_end.notify_waiters();
            until_served(&eve, 0).await;
        }
    }
}

#[tokio::test]
async fn a_call_counts_until_its_body_ends_though_its_client_has_left() {
    for protocol in [NEW, OLD] {
        let shop = open(Way::Direct, |limits| limits.bytes_in_flight = 300_000).await;
        let ada = shop.client("ada@acme", protocol).await;
        start_work(&shop, &ada, 280_000).await.abort();
        let bob = shop.client("bob@acme", protocol).await;
        for bytes in [30_000, 200_000, 3_000_000] {
            let response = bob.send("tools/call", padded("whoami", bytes)).await;
            assert_refused(response, 503, "limit of 300000 bytes in flight").await;
        }
        assert_eq!(
            text(&bob.answer(&mut bob.begin("buy").await, "yes").await),
            "bought"
        );

        shop.ledger.work_may_end.notify_one();
        // Alone, a request may be as large as `request_bytes` allows.
        until_served(&bob, 400_000).await;
    }
}

#[tokio::test]
async fn each_actor_has_a_rate_that_answers_do_not_use_up() {
    for protocol in [NEW, OLD] {
        let hour = Duration::from_secs(3600);
        let shop = Shop::open(Way::Direct, |server| server.rate_limit(2, hour)).await;
        let ada = shop.client("ada@acme", protocol).await;
        ada.call("whoami").await;
        let mut question = ada.begin("buy").await;
        let response = ada.send("tools/call", padded("whoami", 0)).await;
        let wait: u32 = response.headers["retry-after"]
            .to_str()
            .unwrap()
            .parse()
            .unwrap();
        assert!((1700..=1800).contains(&wait), "{wait}");
        assert_refused(response, 429, "rate limit of 2 calls in 1h").await;
        assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");
        shop.client("bob@acme", protocol).await.begin("buy").await;
    }
}

#[tokio::test]
async fn state_is_no_way_around_the_rate() {
    let shop = Shop::open(Way::Direct, |server| {
        server
            .allow_replay()
            .rate_limit(1, Duration::from_secs(3600))
    })
    .await;
    let ada = shop.client("ada@acme", NEW).await;
    let mut question = ada.begin("buy").await;
    for _ in 0..20 {
        ada.answer(&mut question, "yes").await;
    }
    assert_eq!(shop.ledger.runs(), Limits::default().rounds);
}

#[test]
fn a_rate_that_allows_nothing_does_not_start() {
    for (calls, seconds) in [(0, 1), (1, 0)] {
        let server = Server::new("shop").rate_limit(calls, Duration::from_secs(seconds));
        assert!(
            server
                .build()
                .unwrap_err()
                .to_string()
                .contains("`rate_limit` needs")
        );
    }
}

fn initialize(capabilities: Value) -> Value {
    let client = json!({ "name": "test", "version": "0" });
    json!({ "protocolVersion": OLD.as_str(), "capabilities": capabilities, "clientInfo": client })
}

#[tokio::test]
async fn a_new_session_takes_the_place_of_the_longest_idle_and_of_no_busy_one() {
    for way in WAYS {
        let shop = open(way, |limits| limits.sessions = 2).await;
        let (first, second) = (
            shop.client("ada@acme", OLD).await,
            shop.client("ada@acme", OLD).await,
        );
        first.send("tools/list", json!({})).await.text().await;
        let third = shop.client("bob@acme", OLD).await;
        assert_eq!(second.send("tools/list", json!({})).await.status, 404);

        let mut questions = (first.begin("buy").await, third.begin("buy").await);
        let late = Client::new(shop.address, OLD).with("user", "eve@acme");
        assert_refused(
            late.send("initialize", initialize(json!({}))).await,
            503,
            "limit of 2 sessions",
        )
        .await;
        assert_eq!(text(&first.answer(&mut questions.0, "yes").await), "bought");

        // An ended session gives its room back, so no other is closed for the next.
        assert_eq!(
            third.http("DELETE", "/mcp", String::new()).await.status,
            204
        );
        late.connect().await;
        assert_eq!(first.tools().await.len(), 3);
    }
}

#[tokio::test]
async fn a_session_keeps_little_of_a_large_handshake() {
    let shop = open(Way::Direct, |_| {}).await;
    let client = Client::new(shop.address, OLD).with("user", "ada@acme");
    let bulk = json!({ "a": { "b": vec![0; 50_000] } });
    let trimmed = client
        .send("initialize", initialize(json!({ "experimental": bulk })))
        .await;
    assert!(trimmed.headers.contains_key("mcp-session-id"));
    let mut refused = client
        .send("initialize", initialize(json!({ "extensions": bulk })))
        .await;
    assert_eq!(refused.status, 413);
    assert!(refused.text().await.contains("limit of 16384 bytes"));
}

#[tokio::test]
async fn a_result_can_be_fetched_again_unless_four_more_have_been_delivered() {
    let shop = open(Way::Direct, |_| {}).await;
    let ada = shop.client("ada@acme", OLD).await;
    let resumed = async |event| {
        ada.with("last-event-id", event)
            .http("GET", "/mcp", String::new())
            .await
    };
    for _ in 0..5 {
        ada.send("tools/list", json!({})).await.text().await;
    }
    promptly(async { while resumed("0/0").await.text().await.contains("whoami") {} }).await;
    assert!(
        resumed("0/1")
            .await
            .outcome()
            .await
            .to_string()
            .contains("whoami")
    );

    drop(ada.send("tools/call", padded("work", 0)).await);
    promptly(shop.ledger.work_started.notified()).await;
    let mut stream = resumed("0/5").await;
    shop.ledger.work_may_end.notify_one();
    assert_eq!(text(&stream.outcome().await), "worked");
}

const HALF_A_BODY: &str =
    "POST /mcp HTTP/1.1\r\nhost: localhost\r\nuser: ada@acme\r\ncontent-length: 9\r\n\r\n{";

/// Sends the start of a request, and gives all that the server says before it closes the connection.
async fn stall(shop: &Shop, start: &str) -> JoinHandle<String> {
    let mut stream = TcpStream::connect(shop.address).await.unwrap();
    stream.write_all(start.as_bytes()).await.unwrap();
    tokio::spawn(async move {
        let mut said = String::new();
        _ = promptly(stream.read_to_string(&mut said)).await;
        said
    })
}

#[tokio::test]
async fn a_request_that_does_not_arrive_loses_its_connection() {
    for (way, start, words) in [
        (Way::Direct, "", ""),
        (Way::Direct, "POST /mcp HTTP/1.1\r\nhost:", ""),
        (Way::Direct, HALF_A_BODY, "within the limit of 100ms"),
        (Way::Mounted, HALF_A_BODY, "within the limit of 100ms"),
    ] {
        let shop = open(way, |limits| {
            limits.request_wait = Duration::from_millis(100)
        })
        .await;
        let said = stall(&shop, start).await.await.unwrap();
        assert!(said.contains(words), "{said}");
    }
}

#[tokio::test]
async fn a_stalled_request_does_not_hold_up_the_shutdown() {
    let shop = open(Way::Direct, |_| {}).await;
    let stalled = [
        stall(&shop, "").await,
        stall(&shop, "POST /m").await,
        stall(&shop, HALF_A_BODY).await,
    ];
    shop.client("ada@acme", NEW).await.tools().await;
    shop.stop.cancel();
    for connection in stalled {
        connection.await.unwrap();
    }
    promptly(shop.serving).await.unwrap();
}

#[tokio::test]
async fn a_call_that_outlasts_the_shutdown_is_answered() {
    for (way, protocol) in [(Way::Direct, NEW), (Way::Mounted, OLD)] {
        let shop = open(way, |limits| limits.shutdown_wait = Duration::ZERO).await;
        let call = start_work(&shop, &shop.client("ada@acme", protocol).await, 0).await;
        shop.stop.cancel();
        assert!(text(&call.await.unwrap()).contains("shut down before the tool had ended"));
        promptly(shop.serving).await.unwrap();
    }
}

#[tokio::test]
async fn a_request_with_a_very_long_id_counts_like_any_other() {
    let hour = Duration::from_secs(3600);
    let call = |letter: &str| {
        let params = json!({ "name": "whoami" });
        json!({ "jsonrpc": "2.0", "id": letter.repeat(2000), "method": "tools/call", "params": params })
    };

    let shop = Shop::open(Way::Direct, |server| server.rate_limit(1, hour)).await;
    let ada = shop.client("ada@acme", OLD).await;
    for (call, status) in [(call("a"), 200), (call("b"), 429)] {
        let mut response = ada.http("POST", "/mcp", call.to_string()).await;
        assert_eq!(response.status, status);
        assert_eq!(response.outcome().await["id"], call["id"]);
    }
}
