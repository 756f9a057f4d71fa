//! What a blank means, and what happens to an answer that repeats another.

use std::collections::{BTreeMap, BTreeSet};

use elicit_runtime::elicit;
use serde_json::json;

use crate::arguments::session::{ERAS, Session};

#[elicit]
#[derive(Debug)]
struct Order {
    #[elicit(default = 2)]
    copies: u8,
    #[elicit(default = "none")]
    wrap: String,
    note: Option<String>,
}

#[elicit(tool)]
fn given(order: Order) -> String {
    format!("{} {:?} {:?}", order.copies, order.wrap, order.note)
}

#[elicit(tool)]
fn asked(#[elicit(ask)] order: Order) -> String {
    given(order)
}

#[elicit(tool)]
fn tagged(#[elicit(ask)] tags: BTreeSet<String>) -> String {
    format!("{tags:?}")
}

#[test]
fn blanks_take_the_default_but_empty_text_in_an_argument_is_text() {
    let nulls = json!({"copies": null, "wrap": null, "note": null});
    let empties = json!({"copies": "", "wrap": "", "note": ""});
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        for answer in [json!({}), nulls.clone(), empties.clone()] {
            let output = session.answer("asked", json!({}), vec![answer]).unwrap();
            assert_eq!(output["result"], r#"2 "none" None"#);
        }
        for order in [json!({}), nulls.clone()] {
            let output = session.call("given", json!({"order": order})).unwrap();
            assert_eq!(output["result"], r#"2 "none" None"#);
        }
        let output = session.call("given", json!({"order": {"wrap": "", "note": ""}}));
        assert_eq!(output.unwrap()["result"], r#"2 "" Some("")"#);
    }
}

#[test]
fn an_item_answered_twice_is_asked_again() {
    for era in ERAS {
        let answers = vec![
            json!({"tags": 2}),
            json!({"tags.0": "a", "tags.1": "a"}),
            json!({"tags.1": "b"}),
        ];
        let output = Session::new(module_path!(), era).answer("tagged", json!({}), answers);
        assert_eq!(output.unwrap()["result"], r#"{"a", "b"}"#);
    }
}

#[elicit(tool)]
fn labelled(#[elicit(ask)] labels: BTreeMap<u8, bool>) -> String {
    format!("{labels:?}")
}

#[test]
fn a_key_answered_twice_is_asked_again() {
    for era in ERAS {
        let answers = vec![
            json!({"labels": "2"}),
            json!({"labels.0.key": 1, "labels.0.value": true, "labels.1.key": "01", "labels.1.value": "no"}),
            json!({"labels.1.key": 2}),
        ];
        let output = Session::new(module_path!(), era).answer("labelled", json!({}), answers);
        assert_eq!(output.unwrap()["result"], "{1: true, 2: false}");
    }
}
