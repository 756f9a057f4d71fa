//! Continuations that a released version issued. They must go on working, so never edit a sample.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::{Client, Profile, Protocol, Value, json};
use elicit_runtime::{Actor, Elicitation, Interview, ToolError, Visited, elicit};

use crate::approvals::shop::{Flow, Shop};

#[elicit]
#[derive(Debug)]
enum Auth {
    None,
    Basic { user: String },
}

#[elicit(validate = is_not_root)]
#[derive(Debug)]
struct Site {
    host: String,
    ratio: f64,
    auth: Auth,
    labels: BTreeMap<String, u8>,
}

fn is_not_root(site: &Site) -> Result<(), &'static str> {
    if site.host == "root" {
        Err("that host is taken")
    } else {
        Ok(())
    }
}

#[elicit(tool, confirm(message = "Publish {site.host} in {region}?", retype = region))]
fn publish(region: String, #[elicit(ask_missing)] site: Site) -> String {
    format!("{region} {site:?}")
}

#[elicit(tool)]
async fn chat(interview: &Interview) -> Result<String, ToolError> {
    let name = String::elicit_with(interview, "Name?").await?;
    let age = u8::elicit_with(interview, "Age?").await?;
    Ok(format!("{name} {age}"))
}

#[elicit(tool)]
fn link(
    #[elicit(context)] shop: &Shop,
    #[elicit(visit = "https://shop.example/", until = shop.books().price == 0)] _: Visited,
) -> &'static str {
    "linked"
}

#[elicit]
#[derive(Debug)]
enum Drink {
    Tea,
    ColdBrew,
}

#[elicit]
#[derive(Debug)]
struct Visit {
    drink: Option<Drink>,
    refills: Vec<Drink>,
    auth: Option<Auth>,
    #[elicit(range = 1..=4, default = 2)]
    seats: u8,
    #[elicit(default = vec![9])]
    hours: Vec<u8>,
    tables: Vec<u8>,
}

#[elicit(tool)]
fn reserve(#[elicit(ask)] visit: Visit, #[elicit(ask)] name: Option<String>) -> String {
    format!("{visit:?} {name:?}")
}

#[elicit(tool)]
async fn serve(interview: &Interview) -> Result<String, ToolError> {
    let drink = Option::<Drink>::elicit_with(interview, "Drink?").await?;
    let tables = Vec::<u8>::elicit_with(interview, "Tables?").await?;
    Ok(format!("{drink:?} {tables:?}"))
}

async fn connect(shop: &Shop) -> Client {
    let profile = Profile::new(Protocol::V2026_07_28).actor(Actor::new("ann").in_scope("acme"));
    let client = Client::connect(shop.server().module(module_path!()), profile)
        .await
        .unwrap();
    client.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
    client
}

/// Each sample is a request as a client sent it, with what the server answered: the keys of the
/// next questions, or the result and the Interaction ID.
#[tokio::test]
async fn every_version_1_continuation_resumes() {
    let files = [
        include_str!("golden/v1.json"),
        include_str!("golden/v1-forms.json"),
    ];
    let samples = files.map(|file| serde_json::from_str::<Vec<Value>>(file).unwrap());
    assert!(samples.iter().all(|samples| !samples.is_empty()));
    for sample in samples.concat() {
        let shop = Shop::new();
        shop.books().price = 0;
        let answer = outcome(
            &shop,
            &mut connect(&shop).await,
            &Flow(sample["request"].clone()),
        )
        .await;
        assert_eq!(answer, sample["outcome"]);
    }
}

async fn outcome(shop: &Shop, client: &mut Client, flow: &Flow) -> Value {
    let result = flow.send(client).await.unwrap();
    let Some(asked) = result["inputRequests"].as_object() else {
        let id = shop.books().events.last().unwrap().interaction_id.clone();
        return json!({ "result": result["structuredContent"], "interactionId": id });
    };
    let keys = |request: &Value| {
        let properties = request["params"]["requestedSchema"]["properties"].as_object();
        json!(properties.map(|properties| Vec::from_iter(properties.keys())))
    };
    json!({ "asks": Value::from_iter(asked.iter().map(|(name, request)| (name, keys(request)))) })
}
