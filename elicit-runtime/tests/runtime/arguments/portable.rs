//! Schemas have only the keywords that providers take, and no rule that a result can break.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroI8;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arguments::session::Session;

#[elicit]
struct Own {
    step: NonZeroI8,
    names: BTreeMap<u32, bool>,
    flags: BTreeSet<bool>,
    #[elicit(range = 0.0..1.0)]
    share: f64,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Plain {
    step: NonZeroI8,
    names: BTreeMap<u32, bool>,
    flags: BTreeSet<bool>,
    #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
    share: f64,
}

#[elicit(tool)]
fn both(own: Own, plain: Plain) -> (Own, Plain) {
    (own, plain)
}

#[test]
fn a_rule_that_providers_refuse_is_described_and_still_enforced() {
    let expected = json!({
        "step": {"type": "integer", "minimum": -128, "maximum": 127, "description": "Must not be 0."},
        "names": {
            "type": "object", "additionalProperties": {"type": "boolean"},
            "description": "Each key is a whole number, 0 or more.",
        },
        "flags": {"type": "array", "items": {"type": "boolean"}, "description": "No item may repeat."},
        "share": {"type": "number", "minimum": 0, "maximum": 1, "description": "Must be below 1."},
    });
    let mut session = Session::current(module_path!());
    let wrong = json!({"step": 0, "names": {"a": true}, "flags": [true, true], "share": 1});
    let error = session
        .call("both", json!({"own": wrong, "plain": wrong}))
        .unwrap_err();
    for name in ["own", "plain"] {
        let schema = &session.tool("both")["inputSchema"]["properties"][name];
        assert_eq!(schema["properties"], expected, "{name}");
        for path in ["step", "names.a", "flags.1", "share"] {
            assert!(error.contains(&format!("`{name}.{path}`")), "{error}");
        }
    }
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Ruled {
    #[schemars(range(min = 0.05, max = 0.1))]
    share: f32,
    #[schemars(range(min = -9, max = -1))]
    depth: i8,
    #[schemars(email)]
    mail: String,
    #[schemars(url, length(min = 4), regex(pattern = "^h"))]
    site: String,
    #[schemars(length(min = 1), inner(range(max = 1.0)))]
    weights: Vec<f64>,
}

#[elicit(tool)]
fn ruled(ruled: Ruled) -> Ruled {
    ruled
}

#[test]
fn all_that_a_plain_type_advertises_is_enforced() {
    let mut session = Session::current(module_path!());
    for (key, good, bad, words) in [
        ("share", json!(0.1), json!(7.5), "from 0.05 to 0.1"),
        ("depth", json!(-1), json!(0), "from -9 to -1"),
        (
            "mail",
            json!("a@example.com"),
            json!("nobody"),
            "an email address",
        ),
        ("site", json!("http://a/"), json!("here"), "a URI"),
        ("weights", json!([1.0]), json!([1.5]), "at most 1"),
    ] {
        assert_eq!(
            session
                .call("ruled", json!({"ruled": {key: good}}))
                .unwrap()[key],
            good
        );
        let error = session
            .call("ruled", json!({"ruled": {key: bad}}))
            .unwrap_err();
        assert!(
            error.contains(words) && error.contains(&format!("`ruled.{key}")),
            "{error}"
        );
    }
}

#[test]
fn a_result_that_breaks_a_plain_types_rules_still_validates() {
    let mut session = Session::current(module_path!());
    let output = session.call("ruled", json!({"ruled": {}})).unwrap();
    let strict = jsonschema::options().should_validate_formats(true);
    let validator = strict
        .build(&session.tool("ruled")["outputSchema"])
        .unwrap();
    validator.validate(&output).unwrap();
}

#[cfg(feature = "url")]
#[elicit(tool)]
fn link(link: url::Url) -> url::Url {
    link
}

#[cfg(feature = "url")]
#[test]
fn a_url_that_is_no_strict_uri_still_validates_as_a_result() {
    let link = "https://example.com/?ids[]=1";
    let mut session = Session::current(module_path!());
    let output = session.call("link", json!({"link": link})).unwrap();
    assert_eq!(output["result"], link);
    let schema = &session.tool("link")["outputSchema"];
    let strict = jsonschema::options().should_validate_formats(true);
    strict.build(schema).unwrap().validate(&output).unwrap();
}
