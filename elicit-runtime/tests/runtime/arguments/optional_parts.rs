//! serde makes a flattened `Option` `None` if it cannot read it. No key is lost that way.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

/// Only its parser knows that it needs a dot.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Host(String);

impl TryFrom<String> for Host {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if !name.contains('.') {
            return Err("has no dot");
        }
        Ok(Self(name))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Proxy {
    host: Host,
    port: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    tuning: Option<Tuning>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Tuning {
    retries: Option<u8>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Login {
    user: String,
    token: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "via")]
enum Route {
    Direct,
    Relay { relay: Host, hops: u8 },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Fetch {
    origin: Host,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Box<Fetch>>,
    #[serde(flatten)]
    proxy: Option<Proxy>,
    #[serde(flatten)]
    login: Option<Login>,
    #[serde(flatten)]
    route: Option<Route>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Job {
    Other { fetch: Value, other: u8 },
    Fetch { fetch: Box<Fetch>, id: u8 },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Named {
    #[serde(flatten)]
    fetches: std::collections::BTreeMap<String, Fetch>,
    owner: Host,
}

#[elicit(tool)]
fn fetch(fetch: Fetch) -> Value {
    json!(fetch)
}

#[elicit(tool)]
fn flattened(#[elicit(flatten)] fetch: Fetch) -> Value {
    json!(fetch)
}

#[elicit(tool)]
fn job(job: Job) -> Value {
    json!(job)["fetch"].take()
}

#[elicit(tool)]
fn named(named: Vec<Named>) -> Value {
    json!(named[0].fetches["a"])
}

/// Sends a `Fetch` with these keys in each place where one can stand.
fn fetches(keys: &Value) -> (Value, Vec<Result<Value, String>>) {
    let mut sent = keys.clone();
    sent["origin"] = json!("a.example");
    let mut session = Session::current(module_path!());
    let mut outputs = Vec::new();
    for (tool, arguments) in [
        ("fetch", json!({"fetch": sent})),
        ("flattened", sent.clone()),
        ("job", json!({"job": {"fetch": sent, "id": 1}})),
        ("named", json!({"named": [{"a": sent, "owner": "b.c"}]})),
    ] {
        let output = session.call(tool, arguments);
        outputs.push(output.map(|output| output["result"].clone()));
    }
    (sent, outputs)
}

#[test]
fn a_part_that_serde_would_drop_is_refused_by_its_keys() {
    for (keys, words) in [
        (
            json!({"host": "p.example"}),
            "`host` would be lost, since `port` is missing",
        ),
        (json!({"host": "p", "port": 1}), "`host`, `port` would be"),
        (
            json!({"host": "p.example", "port": 1, "user": "u"}),
            " `user` would be lost",
        ),
        (
            json!({"next": {"origin": "b.example", "token": "t"}}),
            "`token` would be lost",
        ),
        (json!({"via": "Relay", "hops": 1}), "relay`: is required"),
        (json!({"hops": 1}), "via`: is required"),
        (json!({"via": "Relay", "relay": "r", "hops": 1}), "`relay`"),
        (json!({"hots": "p.example"}), "hots`: is unknown"),
    ] {
        for output in fetches(&keys).1 {
            let error = output.unwrap_err();
            assert!(error.contains(words), "{keys}: {error}");
        }
    }
}

#[test]
fn a_part_that_is_whole_or_absent_is_read() {
    for keys in [
        json!({}),
        json!({"user": "u", "token": "t"}),
        json!({"host": "p.example", "port": 1, "tuning": {"retries": 2}}),
        json!({"via": "Direct"}),
        json!({"via": "Relay", "relay": "r.example", "hops": 1, "user": "u", "token": "t"}),
        json!({"next": {"origin": "b.example", "next": {"origin": "c.example"}}}),
    ] {
        let (sent, outputs) = fetches(&keys);
        for output in outputs {
            assert_eq!(output.as_ref(), Ok(&sent));
        }
    }
}

#[elicit]
struct Mirror {
    #[elicit(from_schema)]
    host: Host,
}

#[elicit]
struct Download {
    #[serde(flatten)]
    mirror: Option<Mirror>,
    #[serde(flatten)]
    #[elicit(from_schema)]
    relay: Option<Relay>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Relay {
    relay: Host,
}

#[elicit(tool)]
fn download(download: Download) -> Value {
    json!(download)
}

#[test]
fn a_plain_value_in_the_optional_part_of_an_annotated_struct_must_be_readable() {
    let mut session = Session::current(module_path!());
    for key in ["host", "relay"] {
        let output = session.call("download", json!({"download": {key: "a.example"}}));
        assert_eq!(output.unwrap()["result"], json!({key: "a.example"}));
        let output = session.call("download", json!({"download": {key: "a"}}));
        assert!(output.unwrap_err().contains("has no dot"));
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Site {
    name: String,
    #[serde(flatten)]
    cache: Option<Cache>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Cache {
    folder: String,
    #[serde(default)]
    days: u8,
}

#[elicit(tool)]
fn site(#[elicit(ask, from_schema)] site: Site) -> Value {
    json!(site)
}

#[test]
fn a_person_may_leave_a_part_alone_but_is_asked_again_for_half_of_one() {
    let mut session = Session::current(module_path!());
    let output = session.answer("site", json!({}), vec![json!({"name": "a"})]);
    assert_eq!(output.unwrap()["result"], json!({"name": "a"}));

    let answers = vec![json!({"name": "a", "days": 7}), json!({"folder": "f"})];
    let output = session.answer("site", json!({}), answers);
    let whole = json!({"name": "a", "folder": "f", "days": 7});
    assert_eq!(output.unwrap()["result"], whole);
}
