//! A unit variant of an adjacently tagged enum may have `null` as its content, as in serde.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[elicit]
#[serde(tag = "t", content = "c")]
enum Annotated {
    Stop,
    Go(u8),
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Plain {
    Stop,
    Go(u8),
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Units {
    Stop,
    Go,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Flattened {
    #[serde(flatten)]
    plain: Plain,
    id: Option<u8>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "t")]
enum Internal {
    Stop,
    Go { c: u8 },
}

#[elicit(tool)]
fn signal(
    annotated: Option<Annotated>,
    plain: Option<Plain>,
    units: Option<Units>,
    flattened: Option<Flattened>,
    internal: Option<Internal>,
) -> Value {
    json!({
        "annotated": annotated,
        "plain": plain,
        "units": units,
        "flattened": flattened,
        "internal": internal,
    })
}

#[test]
fn null_is_read_as_the_content_of_a_unit_variant() {
    let mut session = Session::current(module_path!());
    for name in ["annotated", "plain", "units", "flattened"] {
        let output = session.call("signal", json!({name: {"t": "Stop", "c": null}}));
        assert_eq!(output.unwrap()["result"][name]["t"], "Stop");
    }
}

#[test]
fn any_other_key_or_content_is_refused() {
    let mut session = Session::current(module_path!());
    for (sent, path) in [
        (json!({"plain": {"t": "Stop", "c": 1}}), "`plain.c`"),
        (json!({"plain": {"t": "Stop", "d": null}}), "`plain.d`"),
        (
            json!({"internal": {"t": "Stop", "c": null}}),
            "`internal.c`",
        ),
    ] {
        let error = session.call("signal", sent).unwrap_err();
        assert!(error.contains(path), "{error}");
    }
}
