//! No key is lost to an earlier variant of an untagged enum.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::session::Session;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Plain {
    Latest { name: String },
    Pinned { name: String, version: u8 },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
enum Closed {
    Latest { name: String },
    Pinned { name: String, version: u8 },
}

#[elicit(tool)]
fn plain(packages: Vec<Plain>) -> Vec<String> {
    let show = |package| match package {
        Plain::Latest { name } => name,
        Plain::Pinned { name, version } => format!("{name}@{version}"),
    };
    packages.into_iter().map(show).collect()
}

#[elicit(tool)]
fn closed(package: Closed) -> String {
    match package {
        Closed::Latest { name } => name,
        Closed::Pinned { name, version } => format!("{name}@{version}"),
    }
}

#[test]
fn a_key_that_serde_would_drop_is_named() {
    let mut session = Session::current(module_path!());
    let (latest, pinned) = (json!({"name": "a"}), json!({"name": "a", "version": "2"}));
    let error = session.call("plain", json!({"packages": [latest, pinned]}));
    assert!(error.unwrap_err().contains("`1.version` would be lost"));
    let output = session.call("plain", json!({"packages": [latest]}));
    assert_eq!(output.unwrap()["result"], json!(["a"]));
    let output = session.call("closed", json!({"package": pinned}));
    assert_eq!(output.unwrap()["result"], "a@2");
}
