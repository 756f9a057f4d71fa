//! A call's secrets are in none of its errors, its questions or its readable state.

use std::sync::Mutex;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Approved, Consent, Decision, Policy, Prepared, Server, ToolError, elicit};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::{Deserialize, Serialize};

use super::{Login, SECRET, login, received};

#[derive(Serialize, Deserialize)]
struct Plain {
    logins: Vec<Login>,
}

struct Rotation;

impl Policy for Rotation {
    const ID: &'static str = "rotation";
    const VERSION: u32 = 1;
    type Proposal = Plain;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<Plain>, ToolError> {
        let logins = vec![login()];
        Ok(Prepared::Ask(Plain { logins }))
    }

    fn question(&self, proposal: &Plain) -> String {
        format!("Use {}?", proposal.logins[0].user)
    }

    fn decide(&self, _: &Plain, answer: Consent) -> Decision {
        answer.into()
    }
}

#[elicit(tool)]
fn rotate(#[elicit(policy = Rotation)] approved: Approved<Plain>) -> bool {
    approved.logins[0].password == SECRET
}

#[elicit(tool)]
fn echo(#[elicit(secret)] token: String) -> Result<(), String> {
    Err(format!("no such token as {token}, or {token:?}"))
}

#[elicit(tool)]
fn raw(#[elicit(secret)] token: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(token)])
}

#[elicit(tool)]
fn connect(
    #[elicit(load = login())] stored: Login,
    #[elicit(load = Err(format!("{}:{} failed", stored.user, stored.password))?)] _session: u8,
) {
}

#[elicit(tool, confirm = "Sign in as {stored.user}?")]
fn sign_in(
    #[elicit(context)] vault: &Mutex<Vec<&'static str>>,
    #[elicit(load = Login { password: vault.lock().unwrap().pop().unwrap().to_owned(), ..login() })]
    stored: Login,
) {
}

#[elicit(tool)]
fn wrapped(#[elicit(load = Plain { logins: vec![login()] })] all: Plain) -> Result<(), String> {
    Err(format!("{} failed", all.logins[0].password))
}

#[elicit(tool)]
fn bytes(#[elicit(secret)] key: Vec<u8>) -> Result<(), String> {
    Err(format!("attempt 1 of 3 with {key:?}"))
}

#[elicit(tool, confirm = "Send ${amount} to {to}? No password can undo this.")]
fn pay(amount: u32, to: String, #[elicit(secret)] _token: String) {}

#[elicit(tool, confirm = "Add {login.user}?")]
fn add(login: Login) {}

#[elicit(tool)]
fn pick(
    #[elicit(load = login())] stored: Login,
    #[elicit(ask, choices = [format!("pg://ada:{}@db", stored.password)])] _database: String,
) {
}

async fn client() -> Client {
    let passwords = Mutex::new(vec!["second", "second", "first"]);
    let server = Server::new("vault")
        .module(module_path!())
        .context(passwords);
    Client::connect(server.readable_state(), Protocol::V2026_07_28)
        .await
        .unwrap()
}

fn yes() -> Script {
    Script::new().otherwise(|_| Reply::accept(json!({ "decision": "yes" })))
}

#[tokio::test]
async fn an_error_has_a_mask_for_each_secret() {
    let mut client = client().await;
    let masked = r#"no such token as [secret], or "[secret]""#;
    for (tool, arguments, expected) in [
        ("echo", json!({ "token": "a \"b\"\n\\" }), masked),
        ("echo", json!({ "token": "o" }), masked),
        ("raw", json!({ "token": SECRET }), "[secret]"),
        ("connect", json!({}), "ada:[secret] failed"),
        ("wrapped", json!({}), "[secret] failed"),
        (
            "bytes",
            json!({ "key": [1, 3] }),
            "attempt 1 of 3 with [[secret]]",
        ),
    ] {
        let called = client.call(tool, arguments, &Script::new()).await.unwrap();
        assert_eq!(called.text, expected);
    }
}

#[tokio::test]
async fn a_secret_blanks_out_nothing_of_a_question() {
    let mut client = client().await;
    for token in ["000 to mallory", "mallory", "llor", "password", "Send"] {
        let arguments = json!({ "amount": 19000, "to": "mallory", "token": token });
        let called = client.call("pay", arguments, &yes()).await.unwrap();
        let whole = "Send $19000 to mallory? No password can undo this.";
        assert_eq!(called.forms[0].message, whole);
    }
    let arguments = json!({ "login": { "user": "admin", "password": "admin" } });
    let called = client.call("add", arguments, &yes()).await.unwrap();
    assert_eq!(called.forms[0].message, "Add admin?");
}

#[tokio::test]
async fn a_question_that_would_show_a_secret_is_not_asked() {
    let mut client = client().await;
    let payment = json!({ "amount": 19000, "to": "mallory", "token": "9000" });
    for (tool, arguments) in [("pay", payment), ("pick", json!({}))] {
        let called = client.call(tool, arguments, &yes()).await.unwrap();
        assert!(called.is_error && called.forms.is_empty());
        assert!(called.text.contains("would show a secret"), "{called:?}");
    }
    assert!(!received(&client).contains(SECRET));
}

#[tokio::test]
async fn a_proposal_keeps_its_secret_from_the_client_even_with_readable_state() {
    let mut client = client().await;
    let called = client.call("rotate", json!({}), &yes()).await.unwrap();
    assert_eq!(called.structured["result"], true);
    assert_eq!(called.forms[0].message, "Use ada?");
    assert!(!received(&client).contains(SECRET));
}

#[tokio::test]
async fn an_approval_is_bound_to_a_loaded_secret() {
    let mut client = client().await;
    let called = client.call("sign_in", json!({}), &yes()).await.unwrap();
    assert_eq!(called.forms.len(), 2);
}
