//! The body gets the variant and the value whose rules were checked.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[elicit]
#[derive(Debug)]
#[serde(untagged)]
enum Contact {
    Email(#[validate(email)] String),
    Phone(#[schemars(regex(pattern = "^[+][0-9]+$"))] String),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Sha(String);

impl TryFrom<String> for Sha {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u32::from_str_radix(&text, 16).map_err(|_| "is no sha")?;
        Ok(Self(text))
    }
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Plain {
    Sha(Sha),
    Branch(#[schemars(length(max = 5))] String),
    Small {
        #[serde(alias = "count")]
        #[schemars(range(max = 5))]
        n: u8,
    },
    Big {
        count: u8,
    },
    Color {
        #[serde(deserialize_with = "hexadecimal")]
        color: u32,
    },
}

fn hexadecimal<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    u32::from_str_radix(&String::deserialize(from)?, 16).map_err(serde::de::Error::custom)
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::String(one) => Ok(vec![one]),
        many => Vec::deserialize(many).map_err(serde::de::Error::custom),
    }
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Ruled {
    #[schemars(required)]
    id: Option<u8>,
    #[serde(deserialize_with = "crate::arguments::readers::null_as_default")]
    count: u8,
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(inner(regex(pattern = "^[a-z]+$")))]
    names: Vec<String>,
}

#[elicit(tool)]
fn show(contact: Option<Contact>, plain: Option<Plain>, ruled: Option<Ruled>) -> String {
    let contact = contact.map(|value| format!("{value:?}"));
    let plain = plain.map(|value| format!("{value:?}"));
    let ruled = ruled.map(|value| format!("{value:?}"));
    contact.or(plain).or(ruled).unwrap_or_default()
}

#[test]
fn a_value_that_serde_would_take_past_a_rule_is_refused() {
    const MISREAD: &str = "a variant whose rules it breaks";
    let mut session = Session::current(module_path!());
    for (sent, words) in [
        (json!({"contact": "+123"}), MISREAD),
        (json!({"plain": "much-too-long"}), MISREAD),
        (json!({"plain": {"count": 9}}), "`plain"),
        (json!({"ruled": {"id": null, "count": 1}}), "`ruled.id`"),
        (
            json!({"ruled": {"id": 1, "count": 1, "names": "../X"}}),
            "pattern",
        ),
    ] {
        let error = session.call("show", sent.clone()).unwrap_err();
        assert!(error.contains(words), "{sent}: {error}");
    }
}

#[test]
fn a_value_that_meets_the_rules_of_serdes_variant_is_read() {
    let mut session = Session::current(module_path!());
    for (sent, shown) in [
        (json!({"contact": "a@b.example"}), r#"Email("a@b.example")"#),
        (json!({"plain": "abc1234"}), r#"Sha(Sha("abc1234"))"#),
        (json!({"plain": "main"}), r#"Branch("main")"#),
        (json!({"plain": {"n": 3}}), "Small { n: 3 }"),
        (json!({"plain": {"color": "10"}}), "Color { color: 16 }"),
        (
            json!({"ruled": {"id": 1, "count": null, "names": "a"}}),
            r#"Ruled { id: Some(1), count: 0, names: ["a"] }"#,
        ),
    ] {
        let output = session.call("show", sent.clone());
        assert_eq!(output, Ok(json!({"result": shown})), "{sent}");
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
enum Mixed {
    One {
        n: u8,
    },
    Two {
        n: u8,
    },
    #[serde(untagged)]
    Other {
        n: u8,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Alternatives {
    mixed: Vec<Mixed>,
    #[schemars(schema_with = "email_or_phone")]
    contact: String,
}

fn email_or_phone(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"anyOf": [
        {"type": "string", "format": "email"},
        {"type": "string", "pattern": "^[+][0-9]+$"},
    ]})
}

#[elicit(tool)]
fn alternatives(value: Alternatives) -> Alternatives {
    value
}

#[test]
fn alternatives_that_serde_does_not_try_in_turn_are_read() {
    let mixed = json!([{"One": {"n": 1}}, {"Two": {"n": 2}}, {"n": 3}]);
    let value = json!({"mixed": mixed, "contact": "+123"});
    let output = Session::current(module_path!()).call("alternatives", json!({"value": value}));
    assert_eq!(output, Ok(value));
}

/// Its schema shows nothing that would make serde read `next` twice.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Hidden {
    #[schemars(skip)]
    Old {
        next: Box<Hidden>,
        old: u8,
    },
    New {
        next: Box<Hidden>,
        new: u8,
    },
    End(u8),
}

#[elicit(tool)]
fn hidden(chain: Hidden) -> Value {
    json!(chain)
}

#[test]
fn work_that_no_shape_shows_is_stopped_too() {
    let mut session = Session::current(module_path!());
    let chain = |end, levels| (0..levels).fold(end, |next, _| json!({"next": next, "new": 1}));
    let output = session.call("hidden", json!({"chain": chain(json!(1), 8)}));
    assert_eq!(output.unwrap()["result"], chain(json!(1), 8));
    // The unknown key at the end has serde asked about it.
    for end in [json!(1), json!({"next": 1, "new": 1, "other": 1})] {
        let error = session.call("hidden", json!({"chain": chain(end, 40)}));
        assert!(error.unwrap_err().contains("would take too long"));
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Step {
    Not {
        #[serde(alias = "of")]
        step: Box<Step>,
    },
    Stop,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Optional {
    #[serde(alias = "get")]
    Fetch {
        delay: Option<u8>,
    },
    Noop,
}

#[elicit(tool)]
fn step(step: Step, optional: Optional) -> Value {
    json!([step, optional])
}

#[test]
fn aliases_are_found_in_a_first_call_of_any_depth() {
    let nested = |key: &str| {
        (0..15).fold(
            json!({"op": "stop"}),
            |inner, _| json!({"op": "not", key: inner}),
        )
    };
    let sent = json!({"step": nested("of"), "optional": {"op": "get", "delay": 1}});
    let output = Session::current(module_path!()).call("step", sent);
    let read = json!([nested("step"), {"op": "fetch", "delay": 1}]);
    assert_eq!(output.unwrap()["result"], read);
}
