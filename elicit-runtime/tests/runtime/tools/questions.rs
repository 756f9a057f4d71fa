//! `prefill`, `optional` and `one_form`, with each kind of parameter that takes them.

use std::sync::Mutex;

use elicit_runtime::testing::{Called, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Server, elicit};

use crate::tools::{call, form_keys, yes};

/// It has no `Clone`, and needs none.
#[elicit]
#[derive(Debug)]
struct Settings {
    host: String,
    replicas: u8,
}

#[derive(Debug, Clone)]
struct Cents(u32);

#[elicit(remote = Cents)]
struct CentsDef(u32);

struct Project {
    settings: Mutex<Settings>,
    note: Option<String>,
}

impl Project {
    async fn allows(&self, settings: &Settings) -> Result<(), &'static str> {
        let grows = settings.replicas >= self.settings.lock().unwrap().replicas;
        grows.then_some(()).ok_or("it cannot shrink")
    }
}

#[elicit(plugin = "project")]
impl Project {
    pub async fn edit(
        &self,
        #[elicit(ask, prefill = self.settings.lock().unwrap(), check = self.allows(settings).await)]
        settings: Settings,
    ) -> String {
        format!("{settings:?}")
    }

    pub fn copy(
        &self,
        #[elicit(ask)] from: String,
        #[elicit(ask, prefill = format!("{from}-copy"))] to: &str,
        #[elicit(ask, when = from == "blog", prefill = self.note)] note: Option<String>,
        #[elicit(ask, with = CentsDef, prefill = Cents(250))] price: Cents,
    ) -> String {
        format!("{to} {note:?} {}", price.0)
    }
}

#[elicit(tool)]
fn close(
    urgent: bool,
    #[elicit(ask, optional)] reason: Option<String>,
    #[elicit(ask, optional, when = *urgent)] ticket: Option<u32>,
) -> String {
    format!("{reason:?} {ticket:?}")
}

#[elicit(tool, one_form, confirm = "Book {seats} for {name}?")]
async fn book(
    #[elicit(ask)] name: String,
    #[elicit(ask_missing, rename = "count")] seats: u8,
    #[elicit(ask, when = *seats > 5)] deposit: Option<u32>,
) -> String {
    format!("{name} {seats} {deposit:?}")
}

fn server() -> Server {
    let settings = Mutex::new(Settings {
        host: "blog".into(),
        replicas: 3,
    });
    let note = Some("keep".to_owned());
    Server::new("test")
        .module(module_path!())
        .plugin(Project { settings, note })
}

fn defaults(called: &Called) -> Value {
    let fields = called.forms.iter().flat_map(|form| &form.fields);
    fields
        .map(|field| (field.key.clone(), field.default.clone()))
        .collect()
}

#[tokio::test]
async fn a_form_starts_from_borrowed_data_and_an_absent_answer_keeps_it() {
    for protocol in Protocol::ALL {
        let person = Script::new().accept(json!({ "replicas": 4 }));
        let called = call(server(), protocol, "project__edit", json!({}), &person).await;
        assert_eq!(defaults(&called), json!({ "host": "blog", "replicas": 3 }));
        assert_eq!(called.text, r#"Settings { host: "blog", replicas: 4 }"#);
    }
}

#[tokio::test]
async fn a_prefill_sees_earlier_answers_and_goes_through_a_condition_and_a_proxy() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "from": "blog" }))
            .otherwise(|_| elicit_runtime::form::Reply::accept(json!({})));
        let called = call(server(), protocol, "project__copy", json!({}), &person).await;
        assert_eq!(
            defaults(&called),
            json!({ "from": null, "price": 250, "to": "blog-copy", "note": "keep" })
        );
        assert_eq!(called.text, r#"blog-copy Some("keep") 250"#);
    }
}

#[tokio::test]
async fn an_optional_question_is_none_unless_it_is_answered_and_a_cancel_still_ends_the_call() {
    for protocol in Protocol::ALL {
        let (able, unable) = (
            Profile::from(protocol),
            Profile::from(protocol).capabilities(json!({})),
        );
        let reason = || Script::new().accept(json!({ "reason": "done" }));
        for (profile, urgent, person, expected) in [
            (&able, false, reason(), json!(r#"Some("done") None"#)),
            (
                &able,
                true,
                reason().accept(json!({ "ticket": 7 })),
                json!(r#"Some("done") Some(7)"#),
            ),
            (
                &able,
                true,
                reason().decline(),
                json!(r#"Some("done") None"#),
            ),
            (&able, false, Script::new().decline(), json!("None None")),
            (&unable, true, Script::new(), json!("None None")),
            (&able, false, Script::new().cancel(), Value::Null),
        ] {
            let called = call(
                server(),
                profile.clone(),
                "close",
                json!({ "urgent": urgent }),
                &person,
            )
            .await;
            assert_eq!(
                (&called.structured["result"], called.is_error),
                (&expected, false),
                "{}",
                called.text
            );
        }
    }
}

#[tokio::test]
async fn one_form_joins_what_is_open_in_a_round_and_leaves_the_approval_alone() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "name": "Ada", "count": 6 }))
            .accept(json!({ "deposit": 50 }))
            .accept(yes());
        let called = call(server(), protocol, "book", json!({}), &person).await;
        assert_eq!(called.text, "Ada 6 Some(50)");
        assert_eq!(
            form_keys(&called),
            [&["name", "count"][..], &["deposit"], &["decision"]]
        );
    }
}
