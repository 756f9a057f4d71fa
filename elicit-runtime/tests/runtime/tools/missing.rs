//! `ask_missing`: the model gives what it can, and the person the rest.

use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{Server, elicit};

use crate::people::from_pool;

#[elicit]
#[derive(Debug)]
struct Site {
    #[elicit(len = 1..=10)]
    host: String,
    #[elicit(range = 1..=16, default = 2)]
    replicas: u8,
    note: Option<String>,
    ports: Vec<u16>,
}

#[elicit(tool)]
fn publish(#[elicit(ask_missing)] site: Site) -> String {
    format!("{site:?}")
}

#[elicit(tool)]
fn pay(by_card: bool, #[elicit(ask_missing, when = *by_card)] card: Option<u32>) -> String {
    format!("{card:?}")
}

async fn connect(profile: impl Into<Profile>) -> Client {
    Client::connect(Server::new("test").module(module_path!()), profile)
        .await
        .unwrap()
}

#[tokio::test]
async fn ask_missing_asks_only_for_what_is_wrong_or_required_and_absent() {
    let rows = [
        (json!({ "site": { "host": "a", "ports": [] } }), vec![]),
        (json!({}), vec!["host", "ports"]),
        (
            json!({ "site": { "host": "a", "replicas": 99, "ports": [1, "x"] } }),
            vec!["replicas", "ports.1"],
        ),
        (json!({ "site": "{\"ports\": [1]}" }), vec!["host"]),
    ];
    for protocol in Protocol::ALL {
        for (arguments, asked) in &rows {
            let person = from_pool(json!({ "host": "b", "ports": 0, "replicas": 3, "ports.1": 2 }));
            let called = connect(protocol)
                .await
                .call("publish", arguments.clone(), &person)
                .await
                .unwrap();
            assert_eq!(
                called
                    .forms
                    .iter()
                    .flat_map(|form| &form.fields)
                    .map(|field| &*field.key)
                    .collect::<Vec<_>>(),
                *asked,
                "{arguments}"
            );
            assert!(!called.is_error, "{}", called.text);
        }
    }
}

#[tokio::test]
async fn ask_missing_tells_the_model_what_to_send_when_nobody_can_be_asked() {
    for protocol in Protocol::ALL {
        let mut client = connect(Profile::from(protocol).capabilities(json!({}))).await;
        let called = client
            .call(
                "publish",
                json!({ "site": { "replicas": 99, "ports": [] } }),
                &Script::new(),
            )
            .await
            .unwrap();
        assert!(
            called.is_error
                && called.text.contains("`site.host`: required")
                && called.text.contains("`site.replicas`"),
            "{}",
            called.text
        );
        let called = client
            .call(
                "publish",
                json!({ "site": { "host": "a", "ports": [] } }),
                &Script::new(),
            )
            .await
            .unwrap();
        assert_eq!(
            called.text,
            r#"Site { host: "a", replicas: 2, note: None, ports: [] }"#
        );
        let called = client
            .call(
                "publish",
                json!({ "site": { "hots": "a" } }),
                &Script::new(),
            )
            .await
            .unwrap();
        assert!(
            called.text.contains("site.hots") && called.text.contains("`host`"),
            "{}",
            called.text
        );
    }
}

#[tokio::test]
async fn a_value_for_a_question_that_does_not_apply_is_refused_by_name() {
    for protocol in Protocol::ALL {
        let mut client = connect(protocol).await;
        for (by_card, card, text) in [
            (true, json!(7), "Some(7)"),
            (false, json!(null), "None"),
            (false, json!(""), "None"),
            (false, json!(" "), "None"),
            (
                false,
                json!(7),
                "- `card`: does not apply to this call; leave it out",
            ),
            (
                false,
                json!("x"),
                "- `card`: does not apply to this call; leave it out",
            ),
        ] {
            let arguments = json!({ "by_card": by_card, "card": card });
            let called = client.call("pay", arguments, &Script::new()).await.unwrap();
            assert!(called.text.ends_with(text), "{}", called.text);
        }
    }
}
