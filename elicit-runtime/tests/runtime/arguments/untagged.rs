//! No key is lost to an earlier variant of an untagged enum.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::session::{ERAS, Session};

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

#[elicit]
#[derive(Debug)]
#[serde(untagged)]
enum Own {
    Latest { name: String },
    Pinned { name: String, version: u8 },
    // No order helps here: coming first, it would take every value of `Latest`.
    Noted { name: String, note: Option<String> },
}

#[elicit(tool)]
fn own(package: Own) -> String {
    format!("{package:?}")
}

#[elicit(tool)]
fn asked(#[elicit(ask)] package: Own) -> String {
    own(package)
}

const LATEST: &str = r#"Latest { name: "a" }"#;
const PINNED: &str = r#"Pinned { name: "a", version: 2 }"#;

#[test]
fn an_annotated_enum_gives_the_variant_that_has_every_key() {
    let mut session = Session::current(module_path!());
    let mut call = |package| session.call("own", json!({"package": package}));
    assert_eq!(call(json!({"name": "a"})).unwrap()["result"], LATEST);
    assert_eq!(
        call(json!({"name": "a", "version": 2})).unwrap()["result"],
        PINNED
    );
    let error = call(json!({"name": "a", "note": "b"})).unwrap_err();
    assert!(error.contains("`note` would be lost"), "{error}");
}

#[test]
fn a_person_gets_the_variant_that_they_picked_or_is_asked_again() {
    let pinned = [
        json!({"package": "Pinned"}),
        json!({"package.name": "a", "package.version": 2}),
    ];
    let noted = [
        json!({"package": "Noted"}),
        json!({"package.name": "a", "package.note": "b"}),
    ];
    for era in ERAS {
        for answers in [pinned.to_vec(), [noted.clone(), pinned.clone()].concat()] {
            let output = Session::new(module_path!(), era).answer("asked", json!({}), answers);
            assert_eq!(output.unwrap()["result"], PINNED);
        }
    }
}
