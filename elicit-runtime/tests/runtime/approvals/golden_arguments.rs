//! Approvals that the first release asked for, over arguments that are converted differently today.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::{Client, Protocol, Value, json};
use elicit_runtime::{Server, elicit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::approvals::shop::{Flow, accept};

#[elicit]
#[derive(Debug, Default, Clone, Copy)]
enum Tier {
    #[default]
    Free,
    Paid,
}

#[elicit]
#[derive(Debug)]
struct Patch {
    title: Option<Option<String>>,
    #[elicit(default = 3)]
    retries: u8,
    #[serde(default)]
    tier: Tier,
}

#[elicit]
#[derive(Debug)]
struct Ratio(f64);

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Plain {
    amount: Option<serde_json::Number>,
    ratio: Option<Ratio>,
    weight: Option<f32>,
    note: Option<Option<String>>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    tier: Tier,
}

#[elicit]
#[derive(Debug)]
struct Timing {
    #[serde(default)]
    wait: Duration,
    #[serde(default)]
    extra: Value,
    #[serde(default)]
    sizes: BTreeMap<u8, f64>,
    #[serde(default)]
    tiers: BTreeSet<String>,
}

#[elicit(tool, confirm = "Sure?")]
fn patch(patches: Vec<Patch>, due: Option<Option<u8>>) -> String {
    format!("{patches:?} {due:?}")
}

#[elicit(tool, confirm = "Sure?")]
fn plain(plain: Plain) -> String {
    let amount = plain.amount.as_ref().and_then(serde_json::Number::as_f64);
    let (ratio, weight) = (plain.ratio, plain.weight);
    format!(
        "{amount:?} {ratio:?} {weight:?} {:?}",
        (plain.note, plain.tags, plain.tier)
    )
}

#[elicit(tool, confirm = "Sure?")]
fn time(timing: Timing, big: Option<u128>, ratio: Option<Ratio>, on: Option<bool>) -> String {
    format!("{timing:?} {big:?} {ratio:?} {on:?}")
}

#[elicit(tool, confirm = "Sure?")]
fn complete(#[elicit(ask_missing)] patch: Patch) -> String {
    format!("{patch:?}")
}

async fn connect() -> Client {
    let server = Server::new("shop").key([7; 32]).module(module_path!());
    let client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    client.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
    client
}

/// Each sample is the request that says yes, and what the first release's tool then returned.
#[tokio::test]
async fn each_runs_with_the_values_that_it_ran_with_then() {
    let samples: Vec<Value> =
        serde_json::from_str(include_str!("golden/v1-arguments.json")).unwrap();
    assert!(!samples.is_empty());
    let mut client = connect().await;
    let mut differing = Vec::new();
    for sample in samples {
        let result = Flow(sample["request"].clone())
            .send(&mut client)
            .await
            .unwrap();
        if result["structuredContent"]["result"] != sample["result"] {
            differing.push(format!(
                "{}: {}",
                sample["request"]["arguments"], result["content"]
            ));
        }
    }
    assert_eq!(differing, [""; 0]);
}

#[tokio::test]
async fn an_approval_of_today_tells_null_from_a_missing_key() {
    let mut client = connect().await;
    let mut flow = Flow::new("patch", json!({ "patches": [], "due": null }));
    flow.step(&mut client).await;
    let flow = flow.reply("confirm", accept(json!({ "decision": "yes" })));

    let changed = flow.with("arguments", json!({ "patches": [] }));
    assert!(changed.refusal(&mut client).await.contains("arguments"));
    assert_eq!(flow.complete(&mut client).await, "[] Some(None)");
}
