//! What a field starts with, and what a person's habits of typing come to.

use std::path::PathBuf;

use elicit_runtime::form::Input;
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{
    Approved, Decision, Elicitation, Policy, Prepared, Server, ToolError, elicit,
};

use crate::forms::{NEW, as_shown, call, from_pool, profiles, with_cards};

#[elicit(tool)]
fn publish(#[elicit(ask_missing)] public: bool) -> bool {
    public
}

#[elicit]
struct Terms {
    notify: bool,
}

/// Runs on any answer.
struct Agreeable;

impl Policy for Agreeable {
    const ID: &'static str = "terms";
    const VERSION: u32 = 1;
    type Proposal = ();
    type Answer = Terms;

    async fn prepare(&self) -> Result<Prepared<()>, ToolError> {
        Ok(Prepared::Ask(()))
    }

    fn question(&self, (): &()) -> String {
        "Go on?".to_owned()
    }

    fn decide(&self, (): &(), _: Terms) -> Decision {
        Decision::Run
    }
}

#[elicit(tool)]
fn launch(#[elicit(policy = Agreeable)] _approved: Approved<()>) {}

#[elicit]
struct Contact {
    #[elicit(format = "email", len = 3..)]
    mail: Option<String>,
    #[elicit(default = Some(5))]
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<u8>,
}

#[elicit(tool)]
fn contact(
    #[elicit(ask, prefill = Contact { mail: Some("a@b.example".into()), limit: None })] it: Contact,
) -> Contact {
    it
}

#[elicit(tool)]
fn copy(from: PathBuf, #[elicit(ask, prefill = PathBuf::from("\"odd\""))] to: PathBuf) -> Value {
    json!([from, to])
}

async fn clients() -> Vec<Client> {
    let mut clients = Vec::new();
    for profile in profiles() {
        let server = with_cards(Server::new("starts").module(module_path!()));
        clients.push(Client::connect(server, profile).await.unwrap());
    }
    clients
}

#[tokio::test]
async fn a_boolean_without_a_default_is_asked_and_starts_at_false() {
    let person = || Script::new().otherwise(as_shown);
    for mut client in clients().await {
        let called = client.call("publish", json!({}), &person()).await.unwrap();
        assert_eq!(called.forms[0].fields[0].default, Some(json!(false)));
        assert_eq!(called.structured["result"], false);
    }
    assert_eq!(bool::elicit(&person()).await, Ok(false));
    assert_eq!(Option::<bool>::elicit(&person()).await, Ok(None));
}

#[tokio::test]
async fn an_empty_accept_of_a_boolean_approves_nothing() {
    for mut client in clients().await {
        let person = Script::new().accept(json!({})).decline();
        let called = client.call("launch", json!({}), &person).await.unwrap();
        assert_eq!(called.structured["status"], "declined");
    }
}

#[tokio::test]
async fn a_space_clears_a_prefilled_option_and_the_help_says_so() {
    for mut client in clients().await {
        let person = from_pool(json!({ "mail": " " }));
        let called = client.call("contact", json!({}), &person).await.unwrap();
        assert_eq!(called.structured["result"], json!({ "mail": null }));
    }
    for protocol in Protocol::ALL {
        let person = Script::new().accept(json!({}));
        let called = call(module_path!(), protocol, "contact", json!({}), &person).await;
        let mail = &called.forms[0].fields[0];
        let help = mail.description.as_deref();
        assert_eq!(help, Some("A space clears it. Now: a@b.example"));
        assert!(matches!(
            mail.input,
            Input::Text {
                min_len: 0,
                format: None,
                ..
            }
        ));
        // The `None` that serde left out has not become the default.
        let kept = json!({ "mail": "a@b.example" });
        assert_eq!(called.structured["result"], kept);
    }
}

#[elicit(tool)]
fn greet(#[elicit(ask, default = "hello")] word: Option<String>) -> Option<String> {
    word
}

#[tokio::test]
async fn a_space_clears_an_option_with_a_declared_default_too() {
    for mut client in clients().await {
        let person = from_pool(json!({ "word": " " }));
        let called = client.call("greet", json!({}), &person).await.unwrap();
        let cleared = json!({ "status": "completed", "result": null });
        assert_eq!(called.structured, cleared);
    }
}

#[tokio::test]
async fn a_path_loses_the_quotes_that_explorer_copies() {
    let quoted = r#""C:\My Files\a.txt""#;
    let bare = quoted.trim_matches('"');
    for mut client in clients().await {
        for (typed, path) in [(quoted, bare), (r#""a" "b""#, r#""a" "b""#)] {
            let person = from_pool(json!({ "to": typed }));
            let called = client.call("copy", json!({ "from": typed }), &person).await;
            assert_eq!(called.unwrap().structured["result"], json!([path, path]));
        }
        let person = Script::new().otherwise(as_shown);
        let called = client.call("copy", json!({ "from": "a" }), &person).await;
        assert_eq!(called.unwrap().structured["result"][1], "\"odd\"");
    }
    let typed = || Script::new().accept(json!({ "value": quoted }));
    assert_eq!(PathBuf::elicit(&typed()).await, Ok(bare.into()));
    assert_eq!(String::elicit(&typed()).await, Ok(quoted.into()));
}

#[tokio::test]
async fn a_script_fails_on_a_key_that_the_form_lacks() {
    let misspelt = || Script::new().accept(json!({ "pubilc": true }));
    for mut client in clients().await {
        let called = client.call("publish", json!({}), &misspelt()).await;
        let error = called.unwrap_err().to_string();
        assert!(error.contains(r#"answers "pubilc""#), "{error}");
        assert!(error.contains(r#"use one of ["public"]"#), "{error}");
    }
    assert!(bool::elicit(&misspelt()).await.is_err());
    let person = Script::new().accept(json!({ "public": true }));
    let called = call(module_path!(), NEW, "publish", json!({}), &person).await;
    assert_eq!(called.structured["result"], true);
}
