//! A secret is left out of a result, its schema and `Debug`, and of nothing else.

use std::collections::BTreeMap;

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Elicit, Server, elicit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Login, SECRET, login, received};

#[elicit(secret)]
#[derive(Debug)]
struct Token(String);

#[elicit]
#[derive(Debug)]
#[serde(untagged)]
enum Access<T> {
    Pair(T, #[elicit(secret)] String),
    Key(#[elicit(secret)] u32),
    Name(String),
    Nobody,
}

#[derive(Serialize, JsonSchema)]
struct Plain {
    #[serde(flatten)]
    login: Login,
    tokens: BTreeMap<u8, Token>,
    access: Vec<Access<Login>>,
}

#[derive(Elicit, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Derived {
    Leaf {
        #[elicit(secret)]
        #[serde(rename = "pass")]
        password: String,
    },
    Branch {
        below: BTreeMap<String, Option<Derived>>,
    },
}

fn derived() -> Derived {
    let password = SECRET.to_owned();
    let below = BTreeMap::from([("a".to_owned(), Some(Derived::Leaf { password }))]);
    Derived::Branch { below }
}

fn access() -> Vec<Access<Login>> {
    let pair = Access::Pair(login(), SECRET.to_owned());
    vec![
        pair,
        Access::Key(7),
        Access::Name("bob".to_owned()),
        Access::Nobody,
    ]
}

#[elicit(tool)]
fn own() -> Login {
    login()
}

#[elicit(tool)]
fn plain() -> Plain {
    Plain {
        login: login(),
        tokens: BTreeMap::from([(1, Token(SECRET.to_owned()))]),
        access: access(),
    }
}

#[elicit(tool)]
fn by_derive() -> Vec<Derived> {
    vec![derived()]
}

#[elicit(tool)]
fn wrapped() -> rmcp::Json<Vec<Derived>> {
    rmcp::Json(vec![derived()])
}

#[elicit(resource = "vault://plain")]
fn plain_resource() -> Plain {
    plain()
}

#[elicit(resource = "vault://derived")]
fn derived_resource() -> Option<Derived> {
    Some(derived())
}

async fn client() -> Client {
    let server = Server::new("vault").module(module_path!());
    Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap()
}

#[tokio::test]
async fn a_result_and_its_schema_leave_secrets_out() {
    let mut client = client().await;
    let tools = client.list_tools().await.unwrap();
    let tree = json!({ "result": [{ "kind": "Branch", "below": { "a": { "kind": "Leaf" } } }] });
    let access = json!([[{ "user": "ada" }, null], null, "bob", null]);
    for (name, expected) in [
        ("own", json!({ "user": "ada" })),
        (
            "plain",
            json!({ "user": "ada", "tokens": { "1": null }, "access": access }),
        ),
        ("by_derive", tree.clone()),
        ("wrapped", tree),
    ] {
        let called = client.call(name, json!({}), &Script::new()).await.unwrap();
        assert_eq!(called.structured, expected, "{name}");
        let tool = tools.iter().find(|tool| tool["name"] == name).unwrap();
        let schema = &tool["outputSchema"];
        assert!(jsonschema::is_valid(schema, &expected), "{schema}");
        assert!(!schema.to_string().contains("pass"), "{schema}");
    }
    assert!(!received(&client).contains(SECRET));
}

#[tokio::test]
async fn a_resource_leaves_secrets_out() {
    let mut client = client().await;
    for uri in ["vault://plain", "vault://derived"] {
        client.read_resource(uri, &Script::new()).await.unwrap();
    }
    let received = received(&client);
    assert!(received.contains("bob") && received.contains("Leaf"));
    assert!(!received.contains(SECRET), "{received}");
}

#[test]
fn serialize_stays_whole() {
    assert_eq!(json!(login()), json!({ "user": "ada", "password": SECRET }));
}

#[test]
fn debug_masks_each_secret() {
    #[elicit(newtype, secret, forward(debug))]
    struct Forwarded(String);

    assert_eq!(
        format!("{:?}", access()),
        r#"[Pair(Login { user: "ada", password: [secret] }, [secret]), Key([secret]), Name("bob"), Nobody]"#
    );
    assert_eq!(format!("{:?}", Token(SECRET.to_owned())), "Token([secret])");
    assert_eq!(format!("{:?}", Forwarded(SECRET.to_owned())), "[secret]");
}
