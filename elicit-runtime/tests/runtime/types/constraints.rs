//! Constraints and defaults hold in `Deserialize` and in a newtype's constructors.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use elicit_runtime::{Select, elicit};
use serde_json::{Value, json};

use crate::types::refusal;

/// How the project runs.
#[elicit]
#[derive(Debug, Clone, PartialEq)]
struct Settings {
    /// How many replicas?
    #[elicit(range = 1..=16, default = 2)]
    replicas: u8,
    #[elicit(len = 1..=5, pattern = "^[a-z日本語]*$")]
    host: String,
    #[elicit(default = "us-east-1")]
    region: String,
    plan: Plan,
    port: Option<Port>,
    #[serde(default)]
    routes: Vec<Route>,
}

#[elicit]
#[derive(Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    #[elicit(skip)]
    Internal,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
enum Route {
    Static(#[elicit(len = 1..)] String),
    Proxy {
        #[elicit(range = 0.0..1.0, default = 0.5)]
        weight: f32,
    },
    Closed,
}

#[elicit(range = 1024..=65535)]
#[derive(Debug, Clone, PartialEq)]
struct Port(u16);

fn settings(key: &str, value: Value) -> Value {
    let mut settings = json!({"host": "web", "plan": "pro"});
    settings[key] = value;
    settings
}

#[test]
fn missing_fields_take_their_defaults() {
    let read: Settings =
        serde_json::from_value(settings("routes", json!([{"Proxy": {}}]))).unwrap();
    let expected = Settings {
        replicas: 2,
        host: "web".into(),
        region: "us-east-1".into(),
        plan: Plan::Pro,
        port: None,
        routes: vec![Route::Proxy { weight: 0.5 }],
    };
    assert_eq!(read, expected);
}

#[test]
fn a_broken_constraint_names_its_field() {
    for (key, value, expected) in [
        (
            "replicas",
            json!(0),
            "replicas: expected a number from 1 to 16",
        ),
        (
            "replicas",
            json!(17),
            "replicas: expected a number from 1 to 16",
        ),
        ("host", json!(""), "host: expected 1 to 5 characters"),
        ("host", json!("abcdef"), "host: expected 1 to 5 characters"),
        ("host", json!("Web"), "^[a-z日本語]*$"),
        ("port", json!(80), "expected a number from 1024 to 65535"),
        ("plan", json!("internal"), "unknown variant"),
        (
            "routes",
            json!([{"Static": ""}]),
            "Static.0: expected at least 1 character",
        ),
        (
            "routes",
            json!([{"Proxy": {"weight": 1.0}}]),
            "Proxy.weight: expected a number of at least 0 and below 1",
        ),
    ] {
        let refusal = refusal::<Settings>(settings(key, value));
        assert!(refusal.contains(expected), "{key}: {refusal}");
    }
}

#[test]
fn a_length_counts_characters() {
    let read: Settings = serde_json::from_value(settings("host", json!("日本語"))).unwrap();
    assert_eq!(read.host, "日本語");
}

#[test]
fn every_way_into_a_refined_newtype_agrees_on_every_value() {
    use serde::Deserialize;
    use serde::de::value::{Error, SeqDeserializer};

    for number in 0..=u16::MAX {
        let expected = (number >= 1024).then_some(number);
        // Not JSON: the check runs on the typed value.
        let read = Port::deserialize(SeqDeserializer::<_, Error>::new([number].into_iter()));
        assert_eq!(read.ok().map(|port| *port), expected);
        assert_eq!(Port::new(number).ok().map(Port::into_inner), expected);
        assert_eq!(Port::try_from(number).ok().map(Port::into_inner), expected);
    }
}

#[test]
fn a_choice_lists_what_is_not_skipped() {
    assert_eq!(Plan::options(), [Plan::Free, Plan::Pro]);
    assert_eq!(Plan::labels(), ["free", "Pro, $25 a month"]);
    assert_eq!(Plan::from_label("Pro, $25 a month"), Some(Plan::Pro));
    assert_eq!(Plan::from_label("pro"), None);
    assert!(!Plan::options().contains(&Plan::Internal));
}

#[test]
fn constraints_reach_through_aliases_options_pointers_and_newtypes() {
    type Count = Option<Box<NonZeroU8>>;
    const MOST: usize = 3;

    #[elicit]
    #[derive(Debug, Default)]
    #[serde(default)]
    struct Reach {
        #[elicit(range = ..=3)]
        count: Count,
        #[elicit(range = ..2000)]
        port: Option<Port>,
        #[elicit(len = ..MOST)]
        labels: BTreeMap<String, u8>,
        #[elicit(format = "email")]
        contact: Option<Box<str>>,
        #[elicit(range = 1..=u64::MAX)]
        wide: Option<u64>,
    }

    let fine = json!({"count": 3, "port": 1999, "labels": {"a": 1, "b": 2}, "contact": "a@example.com", "wide": u64::MAX});
    serde_json::from_value::<Reach>(fine).unwrap();
    serde_json::from_value::<Reach>(json!({})).unwrap();
    for (key, value) in [
        ("count", json!(4)),
        ("port", json!(2000)),
        ("labels", json!({"a": 1, "b": 2, "c": 3})),
        ("contact", json!("nobody")),
        ("wide", json!(0)),
    ] {
        let refusal = refusal::<Reach>(json!({key: value}));
        assert!(refusal.starts_with(&format!("{key}: ")), "{refusal}");
    }
}

#[test]
fn validate_runs_on_fields_and_then_on_the_whole() {
    fn trimmed(text: &str) -> Result<(), &'static str> {
        if text.trim() == text {
            Ok(())
        } else {
            Err("has spaces around it")
        }
    }

    #[elicit(validate = Self::ordered)]
    #[derive(Debug)]
    struct Window {
        #[elicit(validate = trimmed)]
        name: String,
        #[elicit(validate = |from| if from % 2 == 0 { Ok(()) } else { Err("is odd") })]
        from: u8,
        #[elicit(default = Self::LAST)]
        to: u8,
    }

    impl Window {
        const LAST: u8 = 24;

        fn ordered(&self) -> Result<(), String> {
            if self.from < self.to {
                Ok(())
            } else {
                Err(format!("ends before {}", self.from))
            }
        }
    }

    let window: Window = serde_json::from_value(json!({"name": "a", "from": 2})).unwrap();
    assert_eq!(window.to, 24);
    assert_eq!(
        refusal::<Window>(json!({"name": " a", "from": 30})),
        "name: has spaces around it"
    );
    assert_eq!(
        refusal::<Window>(json!({"name": "a", "from": 3})),
        "from: is odd"
    );
    assert_eq!(
        refusal::<Window>(json!({"name": "a", "from": 30})),
        "ends before 30"
    );
}

#[cfg(feature = "code")]
#[test]
fn a_code_field_is_parsed_on_arrival() {
    #[elicit]
    #[derive(Debug)]
    struct Snippet {
        #[elicit(code)]
        value: Option<String>,
        #[elicit(code = type)]
        ty: Option<String>,
        #[elicit(code = statements)]
        body: Option<String>,
    }

    let fine = json!({"value": "1 + 2", "ty": "Vec<u8>", "body": "let a = 1; f(a)"});
    serde_json::from_value::<Snippet>(fine).unwrap();
    let deep = format!("{}1{}", "(".repeat(65), ")".repeat(65));
    for (key, text) in [
        ("value", "1; 2"),
        ("value", &deep),
        ("ty", "1 + 2"),
        ("body", "let"),
    ] {
        let refusal = refusal::<Snippet>(json!({key: text}));
        assert!(
            refusal.starts_with(&format!("{key}: expected ")),
            "{refusal}"
        );
    }
}
