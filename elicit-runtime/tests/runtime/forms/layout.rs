//! Which keys a value is asked under, and in which round.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Protocol, Script, Value, json};
use elicit_runtime::{ElicitComplete, elicit};

use crate::forms::settings::{Auth, Backup, Plan, Route, Settings};
use crate::forms::{NEW, ask, echo, from_pool, keys};

/// Answers every form from one pool, and checks the keys of each round and the value.
async fn check<T: ElicitComplete>(pool: Value, rounds: &[&str], value: Value) {
    let person = from_pool(pool);
    let called = ask::<T>(&NEW, &person).await;
    assert_eq!(keys(&called.forms), rounds, "{}", called.text);
    assert_eq!(
        (called.rounds, &called.structured["result"]),
        (rounds.len(), &value)
    );
}

#[elicit]
#[serde(rename_all = "camelCase")]
struct Nested {
    main_route: Route,
    point: (u8, bool),
    #[serde(flatten)]
    backup: Backup,
    note: Option<String>,
    plan: Option<Plan>,
    #[elicit(skip)]
    _cache: u8,
}

#[tokio::test]
async fn structs_and_tuples_are_one_round_of_dotted_keys_in_declaration_order() {
    check::<Nested>(
        json!({ "mainRoute.path": "/", "mainRoute.port": 80, "point.0": 1, "point.1": true, "hour": 3 }),
        &["mainRoute.path mainRoute.port point.0 point.1? hour note? plan?"],
        json!({ "mainRoute": { "path": "/", "port": 80 }, "point": [1, true], "hour": 3, "note": null, "plan": null }),
    )
    .await;
}

#[tokio::test]
async fn any_other_types_keys_start_at_the_parameters_name() {
    check::<Plan>(json!({ "it": "pro" }), &["it"], json!("pro")).await;
    check::<BTreeSet<Plan>>(
        json!({ "it": ["pro", "free"] }),
        &["it?"],
        json!(["free", "pro"]),
    )
    .await;
    check::<[u8; 2]>(
        json!({ "it.0": 1, "it.1": 2 }),
        &["it.0 it.1"],
        json!([1, 2]),
    )
    .await;
    check::<Duration>(
        json!({ "it": "1h 30m" }),
        &["it"],
        json!({ "secs": 5400, "nanos": 0 }),
    )
    .await;
    check::<()>(json!({}), &[], json!(null)).await;
}

#[tokio::test]
async fn an_enum_with_data_is_a_choice_and_then_its_fields() {
    let pool = |choice| json!({ "it": choice, "it.0": "t", "it.user": "ann" });
    check::<Auth>(pool("open"), &["it"], json!("open")).await;
    check::<Auth>(pool("token"), &["it", "it.0"], json!({ "token": "t" })).await;
    let basic = json!({ "basic": { "user": "ann", "realm": null } });
    check::<Auth>(pool("basic"), &["it", "it.user it.realm?"], basic).await;
}

#[tokio::test]
async fn an_option_of_several_fields_is_a_boolean_first() {
    check::<Option<Backup>>(json!({ "it": false }), &["it?"], json!(null)).await;
    let pool = json!({ "it": true, "it.hour": 4 });
    check::<Option<Backup>>(pool, &["it?", "it.hour"], json!({ "hour": 4 })).await;
    let pool = json!({ "it": true, "it.value": 1, "it.value.0": 7 });
    check::<Option<Vec<u8>>>(pool, &["it?", "it.value?", "it.value.0"], json!([7])).await;
    let pool = json!({ "it": true, "it.value": "open" });
    check::<Option<Auth>>(pool, &["it?", "it.value"], json!("open")).await;
}

#[tokio::test]
async fn a_list_or_a_map_is_a_count_and_then_all_of_its_items() {
    check::<Vec<Route>>(json!({ "it": 0 }), &["it?"], json!([])).await;
    let pool =
        json!({ "it": 2, "it.0.key": "a", "it.0.value": 1, "it.1.key": "b", "it.1.value": 2 });
    let items = "it.0.key it.0.value it.1.key it.1.value";
    check::<BTreeMap<String, u8>>(pool, &["it?", items], json!({ "a": 1, "b": 2 })).await;
}

#[tokio::test]
async fn settings_with_a_backup_and_60_routes_take_two_rounds() {
    let mut pool =
        json!({ "host": "blog", "plan": "pro", "backup": true, "backup.hour": 3, "routes": 60 });
    for index in 0..60 {
        pool[format!("routes.{index}.path")] = format!("/{index}").into();
        pool[format!("routes.{index}.port")] = index.into();
    }
    let person = from_pool(pool);
    let called = ask::<Settings>(&NEW, &person).await;

    let route = |port| Route {
        path: format!("/{port}"),
        port,
    };
    let settings = Settings {
        replicas: 2,
        host: "blog".into(),
        plan: Plan::Pro,
        backup: Some(Backup { hour: 3 }),
        routes: (0..60).map(route).collect(),
    };
    assert_eq!(
        (called.rounds, &called.structured["result"]),
        (2, &json!(settings))
    );
    let forms: Vec<_> = called
        .forms
        .iter()
        .map(|form| (&*form.name, form.fields.len()))
        .collect();
    assert_eq!(
        forms,
        [
            ("it", 5),
            ("it", 25),
            ("it.2", 25),
            ("it.3", 25),
            ("it.4", 25),
            ("it.5", 21)
        ]
    );
}

#[elicit]
struct Chain {
    next: Option<Box<Chain>>,
}

#[tokio::test]
async fn in_place_of_a_tenth_round_the_call_ends_with_an_explanation() {
    let person =
        Script::new().otherwise(|form| Reply::accept(json!({ &form.fields[0].key: true })));
    for protocol in Protocol::ALL {
        let called = ask::<Chain>(protocol, &person).await;
        assert!(
            called.is_error && called.text.contains("limit of 9 rounds"),
            "{}",
            called.text
        );
        assert_eq!(called.forms.len(), 9);
    }
}

#[elicit]
struct Colliding {
    backup: Backup,
    #[serde(rename = "backup.hour")]
    hour: u8,
}

#[elicit]
struct Login {
    #[elicit(secret)]
    password: String,
}

#[test]
fn colliding_keys_and_secrets_stop_the_start() {
    let error = echo::<Vec<Colliding>>().build().unwrap_err().to_string();
    assert!(
        error.contains("echo__ask") && error.contains("backup.hour"),
        "{error}"
    );
    let error = echo::<Option<Vec<Login>>>()
        .build()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("password") && error.contains("`visit`"),
        "{error}"
    );
}
