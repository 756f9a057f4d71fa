//! A lazy plugin's tools join the list of one session, where there is a session.

use elicit_runtime::{Plugin, Server, elicit};

use crate::http::client::{NEW, OLD};
use crate::http::shop::{Shop, Way};

struct Lamp;

#[elicit(plugin = "lamp")]
impl Lamp {
    pub fn on(&self) {}
}

fn with_lamp(server: Server) -> Server {
    let server = server.filter(|_, tool| tool.name.starts_with("lamp"));
    server.plugin(Lamp.lazy())
}

#[tokio::test]
async fn only_the_session_that_called_is_told_and_lists_more() {
    let shop = Shop::open(Way::Direct, with_lamp).await;
    let caller = shop.client("ada@acme", OLD).await;
    let other = shop.client("ada@acme", OLD).await;
    let mut notifications = caller.http("GET", "/mcp", String::new()).await;
    caller.call("lamp").await;
    let told = notifications.next().await;
    assert_eq!(told["method"], "notifications/tools/list_changed");
    assert_eq!(caller.tools().await, ["lamp", "lamp__on"]);
    assert_eq!(other.tools().await, ["lamp"]);
}

#[tokio::test]
async fn without_a_session_the_list_stays_as_it_is() {
    let shop = Shop::open(Way::Direct, |server| with_lamp(server).live_forms(false)).await;
    for protocol in [OLD, NEW] {
        let client = shop.client("ada@acme", protocol).await;
        let listed = client.call("lamp").await;
        assert_eq!(
            listed["result"]["structuredContent"]["tools"][0]["name"],
            "lamp__on"
        );
        assert_eq!(client.tools().await, ["lamp"]);
    }
}
