//! An author's own routes, served beside the endpoint.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::axum::Router;
use elicit_runtime::axum::extract::ConnectInfo;
use elicit_runtime::axum::routing::{get, post};
use elicit_runtime::testing::json;
use elicit_runtime::{Limits, Server};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::http::client::{Client, NEW, promptly};
use crate::http::shop::{KEY, Ledger, Shop, Way, host};

fn at(path: &'static str) -> Router {
    Router::new().route(path, get(async move || path))
}

fn server() -> Server {
    Server::new("routes").key(KEY).allow_anonymous()
}

#[tokio::test]
async fn they_need_neither_sign_in_nor_an_allowed_host() {
    let both = |server: Server| server.routes(at("/health")).routes(at("/ready"));
    let shop = Shop::open(Way::Direct, both).await;
    let mounted = host(both(server()).into_router().unwrap()).await;
    for address in [shop.address, mounted] {
        let balancer = Client::new(address, NEW).with("host", "pod.example");
        for path in ["/health", "/ready"] {
            let mut response = balancer.http("GET", path, String::new()).await;
            assert_eq!(response.text().await, path);
        }
        assert_eq!(balancer.send("tools/list", json!({})).await.status, 403);
    }
    let nobody = Client::new(shop.address, NEW);
    assert_eq!(nobody.send("tools/list", json!({})).await.status, 401);
}

#[tokio::test]
async fn they_can_see_the_client_s_address() {
    let address = get(async |ConnectInfo(peer): ConnectInfo<SocketAddr>| peer.ip().to_string());
    let routes = Router::new().route("/address", address);
    let shop = Shop::open(Way::Direct, |server| server.routes(routes)).await;
    let client = Client::new(shop.address, NEW);
    let mut response = client.http("GET", "/address", String::new()).await;
    assert_eq!(response.text().await, "127.0.0.1");
}

#[tokio::test]
async fn a_route_that_would_be_lost_is_a_start_up_error() {
    let twice = server().routes(at("/health")).routes(at("/health"));
    for (server, path) in [(twice, "/health"), (server().routes(at("/mcp")), "/mcp")] {
        let error = server.into_router().unwrap_err().to_string();
        assert!(
            error.contains("is taken") && error.contains(path),
            "{error}"
        );
    }
    let error = server().routes(at("/health")).into_route::<()>();
    assert!(error.unwrap_err().to_string().contains("use `into_router`"));
}

#[tokio::test]
async fn a_shutdown_waits_for_one_that_is_running() {
    let ledger = Arc::<Ledger>::default();
    let shared = Arc::clone(&ledger);
    let slow = get(async move || {
        shared.work_started.notify_one();
        shared.work_may_end.notified().await;
        "done"
    });
    let routes = Router::new().route("/slow", slow);
    let shop = Shop::open(Way::Direct, |server| server.routes(routes)).await;
    let client = Client::new(shop.address, NEW);
    let stopping = async {
        promptly(ledger.work_started.notified()).await;
        shop.stop.cancel();
        // This is past the time that the last responses get.
        tokio::time::sleep(Duration::from_secs(3)).await;
        assert!(!shop.serving.is_finished());
        ledger.work_may_end.notify_one();
    };
    let (mut response, ()) = tokio::join!(client.http("GET", "/slow", String::new()), stopping);
    assert_eq!(response.text().await, "done");
    promptly(shop.serving).await.unwrap();
}

#[tokio::test]
async fn a_body_that_does_not_arrive_is_refused() {
    let mut limits = Limits::default();
    limits.request_wait = Duration::from_secs(1);
    let routes = Router::new().route("/echo", post(async |body: String| body));
    let shop = Shop::open(Way::Direct, |server| server.limits(limits).routes(routes)).await;
    let mut connection = TcpStream::connect(shop.address).await.unwrap();
    let half = b"POST /echo HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{";
    connection.write_all(half).await.unwrap();
    let mut said = String::new();
    _ = promptly(connection.read_to_string(&mut said)).await;
    assert!(said.starts_with("HTTP/1.1 400"), "{said}");
}
