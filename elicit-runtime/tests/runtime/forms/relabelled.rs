//! A ticked choice counts only under the label that was shown.

use std::sync::{Arc, Mutex};

use elicit_runtime::form::{Choice, Form};
use elicit_runtime::testing::{Called, Client, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Server, elicit};

use crate::forms::{picked, profiles, with_cards};

/// The label of each row, by its id.
#[derive(Clone)]
struct Drafts(Arc<Mutex<Vec<String>>>);

impl Drafts {
    fn choices(&self) -> Vec<Choice> {
        let labels = self.0.lock().unwrap();
        let choice = |(id, label)| Choice::new(id, label);
        labels.iter().enumerate().map(choice).collect()
    }
}

#[elicit(tool)]
fn delete(
    #[elicit(context)] drafts: &Drafts,
    #[elicit(ask, choices = drafts.choices())] id: usize,
) -> String {
    drafts.0.lock().unwrap()[id].clone()
}

#[elicit(tool, confirm = "Delete them?")]
fn delete_all(
    #[elicit(context)] drafts: &Drafts,
    #[elicit(ask, choices = drafts.choices())] id: Vec<usize>,
) -> String {
    drafts.0.lock().unwrap()[id[0]].clone()
}

/// Ticks row 7 whenever it is asked. While the form with `key` is first open, `row` gets a new label.
async fn call(profile: Profile, tool: &str, rows: usize, key: &'static str, row: usize) -> Called {
    let labels = (0..rows).map(|id| format!("draft {id}"));
    let drafts = Drafts(Arc::new(Mutex::new(labels.collect())));
    let server = Server::new("drafts").module(module_path!());
    let server = with_cards(server).context(drafts.clone());
    let tick: Value = if tool == "delete" {
        json!("7")
    } else {
        json!(["7"])
    };
    let person = Script::new().otherwise(move |form: &Form| {
        if form.fields[0].key.starts_with(key) {
            drafts.0.lock().unwrap()[row] = "the contract".to_owned();
        }
        picked(
            &json!({ "id": tick, "id.7": true, "decision": "yes" }),
            form,
        )
    });
    let mut client = Client::connect(server, profile).await.unwrap();
    client.call(tool, json!({}), &person).await.unwrap()
}

fn times_asked(called: &Called) -> usize {
    let asks_for_rows = |form: &&Form| form.fields[0].key.starts_with("id");
    called.forms.iter().filter(asks_for_rows).count()
}

#[tokio::test]
async fn a_ticked_id_that_is_given_to_another_row_is_asked_again() {
    for profile in profiles() {
        for (tool, key) in [
            ("delete", "id"),
            ("delete_all", "id"),
            ("delete_all", "decision"),
        ] {
            let called = call(profile.clone(), tool, 9, key, 7).await;
            assert_eq!(times_asked(&called), 2, "{tool} {key} {profile:?}");
            assert!(format!("{:?}", called.forms).contains("has changed since it was shown"));
            assert_eq!(called.text, "the contract");
        }
    }
}

#[tokio::test]
async fn a_change_to_another_row_leaves_the_answer_good() {
    for profile in profiles() {
        for (tool, key) in [("delete", "id"), ("delete_all", "decision")] {
            let called = call(profile.clone(), tool, 9, key, 3).await;
            assert_eq!((times_asked(&called), &*called.text), (1, "draft 7"));
        }
    }
}

#[tokio::test]
async fn among_thousands_of_choices_any_change_is_asked_again_until_one_is_ticked() {
    for (key, row, times) in [
        ("id", 7, 2),
        ("id", 3, 2),
        ("decision", 7, 2),
        ("decision", 3, 1),
    ] {
        let profile = Protocol::V2026_07_28.into();
        let called = call(profile, "delete_all", 20_000, key, row).await;
        assert_eq!(times_asked(&called), times, "{key} {row}");
        assert_eq!(called.structured["status"], "completed");
    }
}
