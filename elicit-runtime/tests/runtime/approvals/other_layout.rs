//! State that another version of the server signed, with its answers laid out in another way.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::{Client, Profile, Protocol, Value};
use elicit_runtime::{Actor, Reason, elicit};

use crate::approvals::shop::{Flow, Shop};

/// Requests from three rounds of one call to `publish`. The last is the yes to its approval.
const REQUESTS: &str = include_str!("golden/other-layout.json");

#[elicit]
enum Auth {
    None,
    Basic { user: String },
}

#[elicit]
struct Site {
    host: String,
    ratio: f64,
    auth: Auth,
    labels: BTreeMap<String, u8>,
}

#[elicit(tool, confirm(message = "Publish {site.host} in {region}?", retype = region))]
fn publish(region: String, #[elicit(ask_missing)] site: Site) -> String {
    format!("{} in {region}", site.host)
}

#[tokio::test]
async fn it_runs_nothing_and_says_to_start_again() {
    let shop = Shop::new();
    let server = shop.server().module(module_path!());
    let profile = Profile::new(Protocol::V2026_07_28).actor(Actor::new("ann").in_scope("acme"));
    let mut client = Client::connect(server, profile).await.unwrap();
    client.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));

    let requests: Vec<Value> = serde_json::from_str(REQUESTS).unwrap();
    for request in requests {
        let refusal = Flow(request).refusal(&mut client).await;
        assert!(refusal.contains("this one cannot resume"), "{refusal}");
        assert!(refusal.contains("start over"), "{refusal}");
    }
    assert_eq!(shop.reasons(), [Reason::PayloadVersion; 3]);
}
