//! What a server warns of at start-up, for types that cannot keep their promises.

use std::collections::BTreeMap;
use std::process::Command;

use elicit_runtime::{Elicit, Server, elicit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST: u8 = 9;

#[elicit]
#[serde(untagged)]
enum Ports {
    Open(BTreeMap<u16, bool>),
}

#[elicit]
#[serde(tag = "kind")]
enum Event {
    Count(u8),
    Serial { serial: u128 },
    Fine { ports: BTreeMap<u16, bool> },
}

#[elicit]
struct Own {
    #[elicit(range = 1..=MOST, default = MOST + 1)]
    copies: u8,
    ports: Ports,
    event: Event,
    pairs: BTreeMap<(u8, u8), bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Serial(u128),
    Other(u8),
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Plain {
    #[schemars(regex(pattern = "^(?!admin)"))]
    user: String,
    #[schemars(extend("multipleOf" = 5))]
    step: u8,
    fine: (Adjacent, std::num::NonZeroI8),
}

const EPOCH: std::time::SystemTime = std::time::UNIX_EPOCH;

#[derive(Deserialize, Serialize, Elicit)]
#[schemars(extend("anyOf" = [{"required": ["name"]}]))]
struct Ported {
    #[schemars(range(min = 1, max = 2))]
    name: String,
    #[garde(length(max = ctx.most))]
    title: String,
    #[validate(range(min = EPOCH))]
    since: u32,
    #[schemars(rename = "pageSize")]
    size: u8,
    #[serde(default)]
    #[schemars(range(min = 1))]
    fine: u8,
}

#[elicit(tool)]
fn both(own: Own, plain: Plain, _ported: Ported) -> (Own, Plain) {
    (own, plain)
}

#[test]
fn a_server_starts_all_the_same() {
    Server::new("warnings")
        .module(module_path!())
        .build()
        .unwrap();
}

/// Runs the test above in a process of its own, to read its stderr.
#[test]
fn each_broken_promise_is_named_once() {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child
        .arg("warnings::a_server_starts_all_the_same")
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let expected = [
        "`own.copies` must always be given, as its default does not fit: expected a whole number from 1 to 9",
        "`own.event.Count` can never be read",
        "`own.event.Serial.serial` can never be read",
        "`own.pairs` can never be read",
        "`own.ports.Open` can never be read",
        "`plain.step` has `multipleOf` in its schema",
        "`plain.user` has the pattern `^(?!admin)`",
        "`ported.name`: `range` has no effect on this type",
        "`ported.since`: `range` has no effect: a schema cannot hold its operand",
        "`ported`: `#[garde(length)]` on `title` has no effect: a schema cannot depend on `ctx`",
        "`ported`: `#[schemars(rename)]` on `size` has no effect: serde reads this as `size`",
        "`ported`: `anyOf` is in its schema",
    ];
    assert_eq!(stderr.lines().count(), expected.len(), "{stderr}");
    for (line, words) in stderr.lines().zip(expected) {
        assert!(
            line.contains("tool `both`") && line.contains(words),
            "{stderr}"
        );
    }
}
