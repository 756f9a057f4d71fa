//! Generic and recursive types.

use std::marker::PhantomData;

use elicit_runtime::elicit;
use serde_json::json;

use crate::types::{refusal, schema, travels_as};

#[elicit]
#[derive(Debug, PartialEq)]
struct Tree<T = u8> {
    value: T,
    #[elicit(len = ..=1, default)]
    children: Vec<Self>,
}

#[test]
fn a_generic_type_holds_itself_and_is_checked_at_every_depth() {
    let leaf = |value| Tree {
        value,
        children: Vec::new(),
    };
    let tree = Tree {
        value: true,
        children: vec![leaf(false)],
    };
    travels_as(
        tree,
        json!({"value": true, "children": [{"value": false, "children": []}]}),
    );
    let crowded =
        json!({"value": 1, "children": [{"value": 2, "children": [{"value": 3}, {"value": 4}]}]});
    assert_eq!(
        refusal::<Tree>(crowded),
        "children: expected at most 1 item"
    );
    assert!(!jsonschema::is_valid(
        &schema::<Tree<bool>>(),
        &json!({"value": 1})
    ));
}

#[test]
fn types_may_hold_each_other() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    enum Expr {
        Number(i8),
        Sum(Box<Sum>),
    }

    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Sum(Expr, Expr);

    let sum = Expr::Sum(Box::new(Sum(Expr::Number(1), Expr::Number(2))));
    travels_as(sum, json!({"Sum": [{"Number": 1}, {"Number": 2}]}));
}

#[test]
fn only_the_parameters_that_cross_the_wire_are_bounded() {
    trait Backend {
        type Id;
    }

    #[derive(Debug, PartialEq, Default)]
    struct Memory;

    impl Backend for Memory {
        type Id = u8;
    }

    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Row<B, const N: usize>
    where
        B: Backend,
    {
        id: B::Id,
        #[elicit(len = ..=N)]
        name: String,
        #[elicit(skip)]
        backend: B,
        marker: PhantomData<B>,
    }

    let row = Row::<Memory, 2> {
        id: 1,
        name: "ab".into(),
        backend: Memory,
        marker: PhantomData,
    };
    travels_as(row, json!({"id": 1, "name": "ab", "marker": null}));
    let long = json!({"id": 1, "name": "abc", "marker": null});
    assert_eq!(
        refusal::<Row<Memory, 2>>(long),
        "name: expected at most 2 characters"
    );
}

#[test]
fn a_generic_newtype_is_refined() {
    #[elicit(len = 1..)]
    #[derive(Debug, PartialEq)]
    struct NonEmpty<T>(Vec<T>);

    assert!(NonEmpty::<u8>::new(Vec::new()).is_err());
    travels_as(NonEmpty::try_from(vec!['a']).unwrap(), json!(["a"]));
}

#[test]
fn a_generic_type_takes_its_containers_default() {
    #[elicit]
    #[derive(Debug, Default, PartialEq)]
    #[serde(default)]
    struct Page<T> {
        first: T,
        #[elicit(range = ..10)]
        size: u8,
    }

    assert_eq!(
        serde_json::from_value::<Page<bool>>(json!({})).unwrap(),
        Page::default()
    );
    assert_eq!(
        schema::<Page<bool>>()["properties"]["first"]["default"],
        false
    );
}

#[test]
fn a_field_may_state_its_own_bound() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Owned<T> {
        #[serde(bound(deserialize = "T: serde::de::DeserializeOwned"))]
        value: T,
    }

    let read: Owned<u8> = serde_json::from_value(json!({"value": 1})).unwrap();
    assert_eq!(read, Owned { value: 1 });
}

#[test]
fn a_macro_may_name_a_fields_type_by_its_crate() {
    macro_rules! declare {
        () => {
            #[elicit]
            struct Forest {
                first: $crate::types::generics::Tree,
            }
        };
    }
    declare!();

    let read: Forest = serde_json::from_value(json!({"first": {"value": 1}})).unwrap();
    assert_eq!(read.first.value, 1);
}
