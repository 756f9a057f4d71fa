//! Tools that between them take each kind of value and ask in each way, with a good call of each.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use elicit_runtime::{Elicitation, Interview, elicit};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

pub(crate) const MODULE: &str = module_path!();

#[elicit]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

#[elicit]
struct Scalars {
    #[elicit(range = 1..=16, default = 2)]
    replicas: u8,
    #[elicit(len = 1..=8, pattern = "^[a-z]+$")]
    host: String,
    wide: i128,
    share: f32,
    public: bool,
    wait: Duration,
    address: Option<IpAddr>,
    #[elicit(format = "date-time")]
    time: Option<String>,
    #[elicit(format = "email")]
    email: Option<String>,
    plans: BTreeSet<Plan>,
}

#[elicit]
#[serde(tag = "kind")]
enum Auth {
    Open,
    Basic { user: String },
}

#[elicit]
#[serde(untagged)]
enum Tree {
    Leaf(u8),
    Branch(Vec<Tree>),
}

#[elicit]
struct Nested {
    auth: Auth,
    point: Option<(i8, char)>,
    labels: BTreeMap<u16, Value>,
    tree: Tree,
}

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
enum Foreign {
    Off,
    Pair(u64, Option<f64>),
    Named {
        inner: Vec<Foreign>,
        #[serde(flatten)]
        rest: BTreeMap<String, bool>,
    },
}

/// A plain type, of which serde reads more than its schema shows.
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Search {
    #[serde(default, alias = "max")]
    #[schemars(range(max = 50))]
    limit: u32,
    #[serde(default, deserialize_with = "comma_separated")]
    labels: Vec<String>,
    steps: Vec<Step>,
    route: Option<Route>,
    #[serde(flatten)]
    weights: BTreeMap<String, u32>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "do")]
enum Step {
    Stop,
    #[serde(alias = "nap")]
    Sleep {
        #[serde(alias = "s")]
        #[schemars(range(max = 9))]
        seconds: u8,
    },
}

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
enum Route {
    Left { next: Box<Route>, left: u8 },
    Right { next: Box<Route>, right: u8 },
    End(u8),
}

fn comma_separated<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::String(text) => Ok(text.split(',').map(str::to_owned).collect()),
        other => Vec::deserialize(other).map_err(serde::de::Error::custom),
    }
}

#[elicit(tool)]
async fn searched(search: Search) -> Value {
    assert!(search.limit <= 50);
    for step in search.steps {
        assert!(matches!(step, Step::Stop | Step::Sleep { seconds: ..=9 }));
    }
    json!([search.labels, search.route, search.weights])
}

/// A body must never see a value that breaks its constraints.
fn checked(scalars: Scalars) -> Scalars {
    assert!((1..=16).contains(&scalars.replicas));
    assert!((1..=8).contains(&scalars.host.len()));
    assert!(scalars.host.bytes().all(|byte| byte.is_ascii_lowercase()));
    assert!(scalars.share.is_finite());
    scalars
}

#[elicit(tool)]
async fn given(scalars: Scalars, nested: Nested, foreign: Foreign) -> (Scalars, Nested, Foreign) {
    (checked(scalars), nested, foreign)
}

#[elicit(tool)]
async fn asked(#[elicit(ask)] scalars: Scalars) -> Scalars {
    checked(scalars)
}

#[elicit(tool)]
async fn mended(#[elicit(ask_missing)] nested: Nested) -> Nested {
    nested
}

#[elicit(tool, confirm = "Delete {branch} of {repo}?")]
async fn confirmed(
    repo: String,
    #[elicit(ask, choices = ["main", "next"])] branch: String,
) -> String {
    assert!(branch == "main" || branch == "next");
    repo
}

#[elicit]
struct Login {
    auth: Auth,
}

#[elicit(tool)]
async fn interviewed(interview: &Interview) -> Result<Login, elicit_runtime::ElicitError> {
    Login::elicit(interview).await
}

/// A tool's name, and arguments and answers that take it to its end.
pub struct Example {
    pub tool: &'static str,
    pub arguments: Value,
    pub answers: Vec<Value>,
}

pub fn examples() -> Vec<Example> {
    let scalars = json!({
        "replicas": "3", "host": "db", "wide": "-1e30", "share": 0.5, "public": "yes",
        "wait": "1h 30m", "address": "::1", "time": "2026-03-04T09:30:00+01:00",
        "email": "ada@example.com", "plans": ["PRO"],
    });
    let nested = json!({
        "auth": {"kind": "Basic", "user": "ada"}, "point": "[1, \"x\"]",
        "labels": {"80": [null]}, "tree": [1, [2]],
    });
    let foreign = json!({"Named": {"inner": ["Off", {"Pair": [1, 2.5]}], "more": true}});
    let search = json!({
        "max": "7", "labels": "a,b", "steps": [{"do": "nap", "s": 9}], "other": 70,
        "route": {"next": {"next": 1, "left": 2}, "right": 3},
    });
    let mending = vec![
        json!({"auth": "Basic", "labels": 1, "tree": "Branch"}),
        json!({"auth.user": "ada", "labels.0.key": 80, "labels.0.value": "[1]", "tree.0": 0}),
    ];
    let example = |tool, arguments, answers| Example {
        tool,
        arguments,
        answers,
    };
    vec![
        example(
            "given",
            json!({"scalars": scalars, "nested": nested, "foreign": foreign}),
            vec![],
        ),
        example("searched", json!({"search": search}), vec![]),
        example("asked", json!({}), vec![json!({}), scalars]),
        example("mended", json!({"nested": {"point": [1, "x"]}}), mending),
        example(
            "confirmed",
            json!({"repo": "blog"}),
            vec![json!({"branch": "main"}), json!({"decision": "yes"})],
        ),
        example(
            "interviewed",
            json!({}),
            vec![json!({"auth": "Basic"}), json!({"auth.user": "ada"})],
        ),
    ]
}
