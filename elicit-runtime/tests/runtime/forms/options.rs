//! `check`, `optional`, `one_form` and `Server::plain_forms`.

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Actor, elicit};

use crate::forms::settings::{Backup, Plan, Route};
use crate::forms::{NEW, as_shown, call, echo, keys, without_forms};

async fn is_free(name: &str) -> Result<(), &'static str> {
    if name == "root" {
        Err("it is taken")
    } else {
        Ok(())
    }
}

#[elicit(tool)]
async fn register(#[elicit(ask_missing, check = is_free(name).await)] name: String) -> String {
    name
}

#[elicit(tool, confirm = "Add them?")]
async fn route(
    #[elicit(ask, check = is_free(&routes[0].path).await)] routes: Vec<Route>,
) -> Vec<Route> {
    routes
}

#[tokio::test]
async fn a_failed_check_asks_again_with_its_reason_three_times_at_most() {
    for protocol in Protocol::ALL {
        let root = || Script::new().accept(json!({ "name": "root" }));
        let called = call(
            module_path!(),
            protocol,
            "register",
            json!({}),
            &root().accept(json!({ "name": "ann" })),
        )
        .await;
        assert!(called.forms[1].message.starts_with("Name: it is taken."));
        assert_eq!(
            (&called.forms[1].fields[0].default, &*called.text),
            (&Some(json!("root")), "ann")
        );

        let called = call(
            module_path!(),
            protocol,
            "register",
            json!({}),
            &root().otherwise(as_shown),
        )
        .await;
        assert!(
            called.is_error && called.text.contains("`name`: it is taken"),
            "{called:?}"
        );
        assert_eq!(called.forms.len(), 3);
    }
}

#[tokio::test]
async fn a_models_value_that_fails_a_check_is_asked_or_refused_with_the_reason() {
    let (sent, person) = (
        json!({ "name": "root" }),
        Script::new().accept(json!({ "name": "ann" })),
    );
    let called = call(module_path!(), NEW, "register", sent.clone(), &person).await;
    assert!(called.forms[0].message.contains("it is taken"));
    assert_eq!(called.text, "ann");
    let called = call(
        module_path!(),
        without_forms(),
        "register",
        sent,
        &Script::new(),
    )
    .await;
    assert!(
        called.is_error && called.text.contains("`name`: it is taken"),
        "{called:?}"
    );
}

#[tokio::test]
async fn a_nested_value_that_fails_a_check_is_shown_again_at_every_depth() {
    let person = Script::new()
        .accept(json!({ "routes": 1 }))
        .accept(json!({ "routes.0.path": "root", "routes.0.port": 80 }))
        .accept(json!({}))
        .accept(json!({ "routes.0.path": "/" }))
        .accept(json!({ "decision": "yes" }));
    let called = call(module_path!(), NEW, "route", json!({}), &person).await;
    assert_eq!(
        called.structured["result"],
        json!([{ "path": "/", "port": 80 }])
    );
}

#[elicit(tool)]
fn close(
    #[elicit(ask, optional)] reason: Option<String>,
    #[elicit(ask_missing, optional)] backup: Option<Backup>,
    #[elicit(ask_missing)] ticket: u8,
) -> Value {
    json!([reason, backup, ticket])
}

#[tokio::test]
async fn declining_an_optional_form_gives_none_and_asks_the_rest() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .decline()
            .decline()
            .accept(json!({ "ticket": "x" }))
            .accept(json!({ "ticket": 7 }));
        let called = call(
            module_path!(),
            protocol,
            "close",
            json!({ "backup": {} }),
            &person,
        )
        .await;
        assert_eq!(
            keys(&called.forms),
            ["reason?", "backup.hour", "ticket", "ticket"]
        );
        assert_eq!(called.structured["result"], json!([null, null, 7]));

        for (person, status) in [
            (Script::new().cancel(), "cancelled"),
            (Script::new().decline(), "declined"),
        ] {
            let person = person.otherwise(|_| Reply::Decline);
            let called = call(module_path!(), protocol, "close", json!({}), &person).await;
            assert_eq!(called.structured["status"], status);
        }
    }
}

#[tokio::test]
async fn without_forms_an_optional_parameter_is_none_unless_the_model_sent_it_wrong() {
    let close = async |arguments| {
        call(
            module_path!(),
            without_forms(),
            "close",
            arguments,
            &Script::new(),
        )
        .await
    };
    assert_eq!(
        close(json!({ "ticket": 7 })).await.structured["result"],
        json!([null, null, 7])
    );
    let refused = close(json!({ "ticket": 7, "backup": { "hour": 24 } })).await;
    assert!(
        refused.is_error && refused.text.contains("`backup.hour`"),
        "{refused:?}"
    );
}

/// Book a table.
///
/// Only the model needs to read this.
#[elicit(tool, one_form, confirm = "Book it?")]
fn book(
    town: String,
    #[elicit(ask, prompt = "Which zone of {town}?")] zone: String,
    #[elicit(ask)] route: Route,
    #[elicit(ask, default = 2)] seats: u8,
    #[elicit(ask, optional, default = Some(1), prompt = "How late in {zone}?")] late: Option<u8>,
    #[elicit(ask)] guests: Vec<u8>,
) -> Value {
    json!([town + &zone, route.port, seats, late, guests.len()])
}

fn booking(guests: usize) -> Script {
    Script::new()
        .accept(json!({ "zone": "N", "route.path": "/", "route.port": 80, "guests": guests }))
}

#[tokio::test]
async fn the_parameters_that_are_open_in_a_round_share_one_form() {
    for protocol in Protocol::ALL {
        let person = booking(0).decline().accept(json!({ "decision": "yes" }));
        let called = call(
            module_path!(),
            protocol,
            "book",
            json!({ "town": "Bern" }),
            &person,
        )
        .await;
        assert_eq!(
            keys(&called.forms),
            [
                "zone route.path route.port seats? guests?",
                "late?",
                "decision"
            ]
        );
        assert_eq!(
            called.structured["result"],
            json!(["BernN", 80, 2, null, 0])
        );
        let form = &called.forms[0];
        assert_eq!(form.name, if *protocol == NEW { "book" } else { "" });
        assert_eq!(form.message, "Book a table.");
        assert_eq!(
            form.fields[0].description.as_deref(),
            Some("Which zone of Bern?")
        );
        assert_eq!(form.fields[2].title, "Route / Port");
    }
}

#[tokio::test]
async fn a_shared_form_is_split_when_it_is_full_and_is_optional_only_as_a_whole() {
    let arguments = || json!({ "town": "Bern" });
    let person = booking(30).otherwise(|form| {
        let answer = |key: &String| {
            (
                key.clone(),
                json!(if key == "decision" { "yes" } else { "5" }),
            )
        };
        Reply::Accept(form.fields.iter().map(|field| answer(&field.key)).collect())
    });
    let called = call(module_path!(), NEW, "book", arguments(), &person).await;
    let sizes = called
        .forms
        .iter()
        .map(|form| (&*form.name, form.fields.len()));
    assert_eq!(
        Vec::from_iter(sizes),
        [("book", 5), ("book", 25), ("book.2", 6), ("confirm", 1)]
    );
    assert_eq!(called.structured["result"], json!(["BernN", 80, 2, 5, 30]));

    let called = call(
        module_path!(),
        NEW,
        "book",
        arguments(),
        &booking(1).decline(),
    )
    .await;
    assert_eq!(called.structured["status"], "declined");
}

#[tokio::test]
async fn plain_forms_give_some_callers_a_boolean_per_member() {
    for (user, form, answers) in [
        ("ann", "it.free? it.pro?", json!({ "it.pro": true })),
        ("bob", "it?", json!({ "it": ["pro"] })),
    ] {
        let server =
            echo::<Vec<Plan>>().plain_forms(|caller| caller.actor() == Some(&Actor::new("ann")));
        let profile = Profile::new(NEW).actor(Actor::new(user));
        let mut client = Client::connect(server, profile).await.unwrap();
        let called = client
            .call("echo__ask", json!({}), &Script::new().accept(answers))
            .await
            .unwrap();
        assert_eq!(keys(&called.forms), [form]);
        assert_eq!(called.structured["result"], json!(["pro"]));
    }
}
