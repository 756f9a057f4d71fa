//! serde's words about a plain value are not passed on if they could show a secret.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

/// Its parser repeats what it refuses, in capitals.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Key(String);

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Self, Self::Error> {
        if !key.starts_with("sk-") {
            return Err(format!("{} is no key", key.to_uppercase()));
        }
        Ok(Self(key))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Account {
    key: Key,
    #[serde(flatten)]
    labels: BTreeMap<String, String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Marked {
    #[schemars(extend("writeOnly" = true))]
    key: Key,
    #[serde(flatten)]
    labels: BTreeMap<String, String>,
}

#[elicit]
struct Tenant {
    #[elicit(secret, from_schema)]
    account: Account,
}

#[elicit(tool)]
fn parameter(#[elicit(secret)] value: Account) -> usize {
    value.labels.len()
}

#[elicit(tool)]
fn field(value: Tenant) -> usize {
    value.account.labels.len()
}

#[elicit(tool)]
fn marked(value: Marked) -> usize {
    value.labels.len()
}

#[elicit(tool)]
fn public(value: Account) -> usize {
    value.labels.len()
}

fn refusal(tool: &str, value: &Value) -> String {
    let output = Session::current(module_path!()).call(tool, json!({"value": value}));
    output.unwrap_err()
}

#[test]
fn a_secret_beside_a_flattened_map_is_not_repeated() {
    let account = json!({"key": "hunter-two", "team": "qq"});
    for (tool, value) in [
        ("parameter", &account),
        ("field", &json!({"account": account})),
        ("marked", &account),
    ] {
        let error = refusal(tool, value);
        assert!(error.contains("is not valid"), "{tool}: {error}");
        assert!(!error.contains("HUNTER"), "{tool}: {error}");
    }
    assert!(refusal("public", &account).contains("HUNTER-TWO is no key"));
}
