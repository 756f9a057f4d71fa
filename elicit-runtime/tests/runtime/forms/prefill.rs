//! Forms that start from a value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Called, Client, Protocol, Script, Value, json};
use elicit_runtime::{Server, elicit};
use proptest::collection::{btree_map, hash_map, hash_set, vec};
use proptest::option;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::forms::settings::{Auth, Backup, Plan, Route};
use crate::forms::{NEW, as_shown, keys, picked};

#[elicit]
#[derive(Debug, Clone, PartialEq)]
#[serde(tag = "kind")]
enum Tree {
    Leaf { weight: f64 },
    Branch { children: Vec<Tree> },
}

#[elicit]
#[derive(Debug, Clone, PartialEq, Default)]
struct Record {
    name: String,
    #[elicit(default = Some("unset".into()))]
    note: Option<String>,
    #[elicit(range = ..=16, default = 2)]
    replicas: u8,
    numbers: (u64, i128, f32),
    letter: char,
    wait: Duration,
    public: Option<bool>,
    plan: Option<Plan>,
    trials: Vec<Plan>,
    extra: Value,
    backup: Option<Backup>,
    routes: Vec<Route>,
    logins: BTreeMap<i64, Auth>,
    groups: HashMap<String, HashSet<u8>>,
    tree: Option<Tree>,
}

type Db = Arc<Mutex<Record>>;

/// Read as a database would: hash maps and sets come back in a new order.
fn load(db: &Db) -> Record {
    let mut record = db.lock().unwrap().clone();
    let rehash = |(name, members): (_, HashSet<_>)| (name, members.into_iter().collect());
    record.groups = record.groups.into_iter().map(rehash).collect();
    record
}

#[elicit(tool)]
fn edit(#[elicit(context)] db: &Db, #[elicit(ask, prefill = load(db))] record: Record) {
    *db.lock().unwrap() = record;
}

#[elicit(tool, confirm = "Save it?")]
fn save(#[elicit(context)] db: &Db, #[elicit(ask, prefill = load(db).name)] name: String) {
    db.lock().unwrap().name = name;
}

#[elicit(tool)]
fn patch(
    #[elicit(ask_missing, prefill = Auth::Basic { user: "ann".into(), realm: Some("staff".into()) })]
    auth: Auth,
) -> Auth {
    auth
}

async fn connect(db: &Db, protocol: &Protocol) -> Client {
    let server = Server::new("prefill")
        .module(module_path!())
        .context(Arc::clone(db));
    Client::connect(server, protocol).await.unwrap()
}

async fn edited(record: Record, protocol: &Protocol, person: Script) -> (Record, Called) {
    let db = Arc::new(Mutex::new(record));
    let person = person.otherwise(as_shown);
    let called = connect(&db, protocol)
        .await
        .call("edit", json!({}), &person)
        .await
        .unwrap();
    assert!(!called.is_error, "{}", called.text);
    (load(&db), called)
}

fn records() -> impl Strategy<Value = Record> {
    let text = || prop_oneof!["(?s).{0,8}", " ?", "null|\\(none\\)"];
    let plans = || prop_oneof![Just(Plan::Free), Just(Plan::Pro)];
    let basic = (text(), option::of(text())).prop_map(|(user, realm)| Auth::Basic { user, realm });
    let auths = prop_oneof![Just(Auth::Open), text().prop_map(Auth::Token), basic];
    let leaves = any::<f64>().prop_map(|weight| Tree::Leaf { weight });
    let trees = leaves.prop_recursive(2, 8, 3, |trees| {
        vec(trees, 0..3).prop_map(|children| Tree::Branch { children })
    });
    let extras = prop_oneof![
        Just(Value::Null),
        text().prop_map(Value::from),
        any::<(i32, bool)>().prop_map(|pair| json!({ "a": pair }))
    ];
    let scalars = (
        text(),
        option::of(text()),
        0..=16u8,
        any::<((u64, i128, f32), char, u64, Option<bool>)>(),
        option::of(plans()),
    );
    let routes = vec(
        (text(), any::<u16>()).prop_map(|(path, port)| Route { path, port }),
        0..16,
    );
    let groups = hash_map(text(), hash_set(any::<u8>(), 0..4), 0..4);
    let parts = (
        vec(plans(), 0..4),
        extras,
        option::of(0..24u8),
        routes,
        btree_map(any::<i64>(), auths, 0..4),
        groups,
        option::of(trees),
    );
    (scalars, parts).prop_map(|(scalars, parts)| {
        let (name, note, replicas, (numbers, letter, nanos, public), plan) = scalars;
        let (trials, extra, hour, routes, logins, groups, tree) = parts;
        let (wait, backup) = (
            Duration::from_nanos(nanos),
            hour.map(|hour| Backup { hour }),
        );
        Record {
            name,
            note,
            replicas,
            numbers,
            letter,
            wait,
            public,
            plan,
            trials,
            extra,
            backup,
            routes,
            logins,
            groups,
            tree,
        }
    })
}

#[tokio::test]
async fn accepting_the_forms_as_shown_gives_the_value_back() {
    let (db, mut runner) = (Db::default(), TestRunner::deterministic());
    for protocol in Protocol::ALL {
        let mut client = connect(&db, protocol).await;
        for case in 0..40 {
            let record = records().new_tree(&mut runner).unwrap().current();
            db.lock().unwrap().clone_from(&record);
            // Some hosts send the defaults back, and some leave out what was not touched.
            let person = match case % 2 {
                0 => Script::new().otherwise(as_shown),
                _ => Script::new().otherwise(|_| Reply::accept(json!({}))),
            };
            let called = client.call("edit", json!({}), &person).await.unwrap();
            assert_eq!(
                called.structured["status"], "completed",
                "{}: {record:?}",
                called.text
            );
            assert_eq!(load(&db), record, "{protocol:?}");
            let rows = called
                .forms
                .iter()
                .flat_map(|form| &form.fields)
                .filter(|field| field.key.ends_with(".port"));
            let ports = record.routes.iter().map(|route| Some(json!(route.port)));
            assert!(rows.map(|field| field.default.clone()).eq(ports));
        }
    }
}

fn blog() -> Record {
    Record {
        name: "blog".into(),
        note: Some("mine".into()),
        public: Some(true),
        plan: Some(Plan::Pro),
        backup: Some(Backup { hour: 3 }),
        routes: vec![Route {
            path: "/".into(),
            port: 80,
        }],
        ..Record::default()
    }
}

#[tokio::test]
async fn an_empty_answer_clears_and_a_new_row_starts_blank() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "name": "", "note": "", "public": "", "plan": "(none)", "backup": "", "routes": 2 }))
            .accept(json!({ "routes.1.path": "/api", "routes.1.port": 81 }));
        let (record, called) = edited(blog(), protocol, person).await;
        assert_eq!(
            keys(&called.forms)[1],
            "routes.0.path? routes.0.port? routes.1.path routes.1.port"
        );
        assert_eq!(
            called.forms[0].fields[0].description.as_deref(),
            Some("Now: blog")
        );
        let mut routes = blog().routes;
        routes.push(Route {
            path: "/api".into(),
            port: 81,
        });
        assert_eq!(
            record,
            Record {
                routes,
                ..Record::default()
            }
        );
    }
}

#[tokio::test]
async fn a_stored_value_that_the_rules_now_refuse_is_shown_with_the_reason() {
    let person = Script::new()
        .accept(json!({}))
        .accept(json!({ "replicas": 16 }));
    let (record, called) = edited(
        Record {
            replicas: 99,
            ..blog()
        },
        &NEW,
        person,
    )
    .await;
    for form in &called.forms[..2] {
        let field = form
            .fields
            .iter()
            .find(|field| field.key == "replicas")
            .unwrap();
        assert!(form.message.starts_with("Replicas: "), "{form:?}");
        assert_eq!(field.default, Some(json!(99)));
    }
    assert_eq!(
        record,
        Record {
            replicas: 16,
            ..blog()
        }
    );
}

#[tokio::test]
async fn a_value_that_changes_after_it_was_shown_is_asked_again_and_voids_the_approval() {
    for (protocol, changes_at) in Protocol::ALL
        .iter()
        .flat_map(|one| [(one, "name"), (one, "decision")])
    {
        let db = Arc::new(Mutex::new(blog()));
        let other = Arc::clone(&db);
        let person = Script::new().otherwise(move |form| {
            if form.fields[0].key == changes_at {
                other.lock().unwrap().name = "shop".into();
            }
            picked(&json!({ "decision": "yes" }), form)
        });
        let called = connect(&db, protocol)
            .await
            .call("save", json!({}), &person)
            .await
            .unwrap();
        let [.., again, approval] = &called.forms[..] else {
            panic!("{called:?}");
        };
        assert!(
            again
                .message
                .starts_with("Name: the current value has changed"),
            "{again:?}"
        );
        assert_eq!(
            (&again.fields[0].default, &*approval.message),
            (&Some(json!("shop")), "Save it?")
        );
        assert_eq!((called.is_error, &*load(&db).name), (false, "shop"));
    }
}

#[tokio::test]
async fn what_the_model_left_out_is_shown_and_not_lost() {
    let (arguments, person) = (
        json!({ "auth": { "basic": {} } }),
        Script::new().otherwise(as_shown),
    );
    let called = connect(&Db::default(), &NEW)
        .await
        .call("patch", arguments, &person)
        .await
        .unwrap();
    assert_eq!(keys(&called.forms), ["auth.user? auth.realm?"]);
    assert_eq!(
        called.structured["result"],
        json!({ "basic": { "user": "ann", "realm": "staff" } })
    );
}
