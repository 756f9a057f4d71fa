//! Every kind of question, in a card and on a page.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU16, Ordering};

use elicit_runtime::form::Form;
use elicit_runtime::testing::{Called, Client, Protocol, Script, Value, json};
use elicit_runtime::{ElicitError, Elicitation, Interview, Server, Visited, elicit};
use proptest::prelude::{Strategy, any, prop};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{with_cards, with_nothing};

#[elicit]
#[derive(Clone)]
struct Site {
    #[elicit(len = 1..=10)]
    host: String,
    #[elicit(default = 2)]
    replicas: u8,
    #[elicit(default = Some(5))]
    grace: Option<u8>,
    tls: Option<Tls>,
    routes: Vec<Route>,
    labels: BTreeMap<String, bool>,
}

#[elicit]
#[derive(Clone)]
enum Tls {
    Automatic,
    File(String),
}

#[elicit]
#[derive(Clone)]
struct Route {
    #[elicit(range = 1024..)]
    port: u16,
}

fn blog(port: u16) -> Site {
    Site {
        host: "blog".into(),
        replicas: 3,
        grace: Some(9),
        tls: Some(Tls::File("a.pem".into())),
        routes: vec![Route { port }],
        labels: [("live".into(), true)].into(),
    }
}

/// Create a site.
#[elicit(tool)]
fn create(#[elicit(ask)] site: Site) -> Site {
    site
}

/// Complete a site.
#[elicit(tool)]
fn complete(#[elicit(ask_missing)] site: Site) -> Site {
    site
}

/// Edit a site. With `moving`, its port is another each time it is looked at, up to that one.
#[elicit(tool)]
fn edit(
    moving: Option<u16>,
    #[elicit(context)] port: &AtomicU16,
    #[elicit(ask, prefill = blog(port.fetch_add(1, Ordering::Relaxed).min(moving.unwrap_or(2000))))]
    site: Site,
) -> Site {
    let _ = (moving, port);
    site
}

/// Move house.
#[elicit(tool, one_form, confirm(message = "Move to {city}?", retype = city))]
fn relocate(
    #[elicit(ask, choices = ["Oslo", "Rome"])] city: String,
    #[elicit(ask, when = city == "Oslo")] coat: Option<bool>,
    #[elicit(ask, check = (*floor != 13).then_some(()).ok_or("there is no such floor"))] floor: u8,
) -> String {
    format!("{city} {coat:?} {floor}")
}

/// Leave.
#[elicit(tool)]
fn leave(#[elicit(ask, optional)] reason: Option<String>) -> String {
    format!("{reason:?}")
}

/// Collect routes.
#[elicit(tool)]
async fn collect(interview: &Interview) -> Result<usize, ElicitError> {
    let routes = Vec::<Route>::elicit(interview).await?;
    Ok(routes.len() + usize::from(bool::elicit_with(interview, "One more?").await?))
}

/// Pay.
#[elicit(tool)]
fn pay(
    #[elicit(context)] looks: &AtomicU16,
    #[elicit(visit = "https://example.com/pay", until = looks.fetch_add(1, Ordering::Relaxed) > 2000)]
    _paid: Visited,
) -> bool {
    looks.load(Ordering::Relaxed) > 2000
}

/// Plays the same call on both carriers and in every protocol, which must all agree.
async fn play(tool: &str, arguments: Value, person: impl Fn(Script) -> Script) -> Called {
    let mut all = Vec::new();
    for protocol in Protocol::ALL {
        for profile in [with_cards(*protocol), with_nothing(*protocol)] {
            let server = Server::new("sites")
                .module(module_path!())
                .context(AtomicU16::new(2000));
            let mut client = Client::connect(server.cards().local_pages(), profile)
                .await
                .unwrap();
            let person = person(Script::new());
            all.push(client.call(tool, arguments.clone(), &person).await.unwrap());
            person.assert_finished();
        }
    }
    let first = all.swap_remove(0);
    for other in all {
        assert_eq!(
            (&other.structured, &other.forms),
            (&first.structured, &first.forms)
        );
    }
    first
}

fn problems(form: &Form) -> Vec<&str> {
    let faulty = form.fields.iter().filter(|field| field.problem.is_some());
    faulty.map(|field| &*field.key).collect()
}

fn defaults(form: &Form) -> Value {
    let entries = form
        .fields
        .iter()
        .filter_map(|field| Some((&field.key, field.default.clone()?)));
    entries.collect()
}

#[tokio::test]
async fn a_nested_value_takes_one_form_and_gets_all_its_faults_at_once() {
    let called = play("create", json!({}), |person| {
        person
            .accept(json!({
                "host": "far too long a name", "grace": null, "tls": true, "tls.value": "File", "tls.value.0": "a.pem",
                "routes": 2, "routes.0.port": "8080", "routes.1.port": "80",
            }))
            .accept(json!({ "host": "blog", "routes.1.port": 9090 }))
    })
    .await;
    assert_eq!(problems(&called.forms[1]), ["host", "routes.1.port"]);
    let expected = json!({
        "host": "blog", "replicas": 2, "grace": null, "tls": { "File": "a.pem" },
        "routes": [{ "port": 8080 }, { "port": 9090 }], "labels": {},
    });
    assert_eq!(called.structured["result"], expected);
}

#[tokio::test]
async fn wrong_answers_and_limits_never_cost_what_was_typed() {
    let called = play("create", json!({}), |person| {
        let person = person.accept(json!({ "host": "blog", "routes": 101 }));
        let person = (0..12).fold(person, |person, port| {
            person.accept(json!({ "routes": 1, "routes.0.port": port }))
        });
        person.accept(json!({ "routes": 0 }))
    })
    .await;
    assert_eq!(problems(&called.forms[1]), ["routes"]);
    assert_eq!(called.structured["result"]["host"], "blog");
}

#[tokio::test]
async fn what_the_model_sent_is_shown_to_be_mended_or_changed() {
    let sent = json!({ "site": { "host": "blog", "routes": [{ "port": 80 }], "labels": {} } });
    let called = play("complete", sent, |person| {
        person.accept(json!({ "host": "shop", "routes.0.port": 8080 }))
    })
    .await;
    assert_eq!(problems(&called.forms[0]), ["routes.0.port"]);
    let shown = defaults(&called.forms[0]);
    assert_eq!([&shown["host"], &shown["routes.0.port"]], ["blog", "80"]);
    assert_eq!(called.structured["result"]["host"], "shop");

    let whole = json!({ "site": { "host": "blog", "routes": [], "labels": {} } });
    assert_eq!(
        play("complete", whole, |person| person).await.structured["status"],
        "completed"
    );
}

#[tokio::test]
async fn a_prefilled_value_is_shown_at_every_depth() {
    let untouched = play("edit", json!({}), |person| person.accept(json!({}))).await;
    assert_eq!(untouched.structured["result"], json!(blog(2000)));
    assert_eq!(defaults(&untouched.forms[0])["tls.value.0"], "a.pem");

    let cleared = play("edit", json!({}), |person| {
        let emptied = json!({ "grace": null, "replicas": null, "tls.value": null });
        person
            .accept(emptied)
            .accept(json!({ "replicas": 1, "tls": false }))
    })
    .await;
    assert_eq!(problems(&cleared.forms[1]), ["replicas", "tls.value"]);
    assert_eq!(cleared.structured["result"]["grace"], Value::Null);
}

#[tokio::test]
async fn a_prefilled_value_that_has_changed_is_shown_again() {
    let called = play("edit", json!({ "moving": 2001 }), |person| {
        person.accept(json!({})).accept(json!({}))
    })
    .await;
    assert!(called.forms[1].message.contains("has changed"));
    assert_eq!(called.structured["result"], json!(blog(2001)));
}

#[tokio::test]
async fn choices_conditions_checks_and_retyping_work_as_in_forms() {
    let called = play("relocate", json!({}), |person| {
        person
            .accept(json!({ "city": "Oslo" }))
            .accept(json!({ "floor": 13 }))
            .accept(json!({ "coat": true }))
            .accept(json!({ "floor": 12 }))
            .accept(json!({ "city": "Rome" }))
            .accept(json!({ "city": "Oslo" }))
    })
    .await;
    assert_eq!(
        called.forms[3].fields[0].problem.as_deref(),
        Some("there is no such floor")
    );
    assert_eq!(called.text, "Oslo Some(true) 12");
}

#[tokio::test]
async fn a_decline_ends_the_call_unless_the_question_is_optional() {
    assert_eq!(
        play("create", json!({}), Script::decline).await.structured["status"],
        "declined"
    );
    assert_eq!(play("leave", json!({}), Script::decline).await.text, "None");
}

#[tokio::test]
async fn an_interview_asks_for_whole_values() {
    let called = play("collect", json!({}), |person| {
        person
            .accept(json!({ "value": 2, "value.0.port": 2000, "value.1.port": 1 }))
            .accept(json!({ "value.1.port": 2001 }))
            .accept(json!({ "value": true }))
    })
    .await;
    assert_eq!(called.text, "3");
}

#[tokio::test]
async fn a_visit_is_a_link() {
    let called = play("pay", json!({}), |person| person.accept(json!({}))).await;
    assert!(called.forms[0].message.ends_with("https://example.com/pay"));
    assert_eq!(called.text, "true");
}

#[elicit]
#[derive(Clone, Debug)]
struct Tree {
    text: String,
    note: Option<String>,
    numbers: (i64, Option<f64>),
    flags: Option<BTreeMap<String, Option<bool>>>,
    children: Vec<Option<Tree>>,
}

/// Look a tree over.
#[elicit(tool)]
fn review(tree: Tree, #[elicit(ask, prefill = tree.clone())] edited: Tree) -> (Tree, Tree) {
    (tree, edited)
}

fn trees() -> impl Strategy<Value = Tree> {
    let text = "[ a.0\n\"<é]{0,4}";
    let flags = prop::collection::btree_map(text, any::<Option<bool>>(), 0..3);
    let numbers = (any::<i64>(), prop::option::of(-1e30..1e30));
    let leaf = (
        text,
        prop::option::of(text),
        numbers,
        prop::option::of(flags),
    );
    let leaf = leaf.prop_map(|(text, note, numbers, flags)| Tree {
        text,
        note,
        numbers,
        flags,
        children: Vec::new(),
    });
    leaf.prop_recursive(2, 8, 3, |inner| {
        let children = prop::collection::vec(prop::option::of(inner.clone()), 0..3);
        (inner, children).prop_map(|(tree, children)| Tree { children, ..tree })
    })
}

#[tokio::test]
async fn any_prefilled_value_comes_back_as_it_was_if_nothing_is_touched() {
    let server = Server::new("sites")
        .module(module_path!())
        .context(AtomicU16::new(0));
    let profile = with_cards(Protocol::V2026_07_28);
    let mut client = Client::connect(server.cards(), profile).await.unwrap();
    let mut runner = TestRunner::deterministic();
    for _ in 0..50 {
        let tree = trees().new_tree(&mut runner).unwrap().current();
        let person = Script::new().accept(json!({}));
        let called = client
            .call("review", json!({ "tree": tree }), &person)
            .await
            .unwrap();
        let result = &called.structured["result"];
        assert!(!called.is_error && result[0] == result[1], "{called:?}");
    }
}
