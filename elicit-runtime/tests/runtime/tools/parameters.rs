//! Where each kind of parameter gets its value.

use std::sync::Mutex;

use elicit_runtime::form::{Choice, Input};
use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Call, Server, ToolError, elicit};

#[elicit]
#[derive(Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    Pro,
}

/// Who pays?
#[elicit]
#[derive(Debug)]
struct Billing {
    #[elicit(format = "email")]
    email: String,
}

#[derive(Default)]
struct Git(Mutex<Vec<&'static str>>);

impl Git {
    async fn branches(&self, repo: &str) -> Result<Vec<&'static str>, std::io::Error> {
        match repo {
            "gone" => Err(std::io::Error::other("no such repository")),
            _ => Ok(self.0.lock().unwrap().clone()),
        }
    }
}

struct Tenant(String);

#[elicit(tool)]
fn subscribe(
    #[elicit(ask)] plan: Plan,
    #[elicit(ask)] seats: u8,
    #[elicit(ask, when = *plan == Plan::Pro)] billing: Option<Billing>,
) -> String {
    format!("{plan:?} {seats} {billing:?}")
}

#[elicit(tool)]
async fn checkout(
    repo: String,
    #[elicit(ask, prompt = "Which branch of {repo}?", prompt(terse = "{repo}@"), choices = git.branches(repo).await?)]
    branch: String,
    #[elicit(ask, prompt = "Why {branch}?")] reason: String,
    #[elicit(context)] git: &Git,
) -> String {
    format!("{branch}: {reason}")
}

#[elicit(tool)]
fn forget_branch(#[elicit(context)] git: &Git, branch: &str) {
    git.0.lock().unwrap().retain(|known| *known != branch);
}

#[elicit(tool)]
fn pick(
    #[elicit(ask, choices = [Choice::new(80, "HTTP"), Choice::new(443, "HTTPS")])] ports: Vec<u16>,
) -> Vec<u16> {
    ports
}

#[elicit(tool)]
fn whoami(call: &Call, #[elicit(context)] tenant: &Tenant) -> String {
    format!("{} of {}", call.actor().unwrap().id(), tenant.0)
}

#[elicit(tool)]
fn borrow<'a>(
    words: &'a [String],
    fallback: Option<&'a str>,
    #[elicit(range = 0..=3, default = 1)] index: usize,
) -> Result<&'a str, impl std::fmt::Display> {
    words
        .get(index)
        .map(String::as_str)
        .or(fallback)
        .ok_or("no such word")
}

fn server() -> Server {
    let tenant = |caller: &elicit_runtime::Caller| {
        Ok(Tenant(
            caller
                .actor()
                .and_then(Actor::scope)
                .ok_or(ToolError::new("Sign in first."))?
                .into(),
        ))
    };
    Server::new("test")
        .module(module_path!())
        .context(Git(Mutex::new(vec!["main", "dev"])))
        .context_from(tenant)
}

async fn connect(profile: impl Into<Profile>) -> Client {
    Client::connect(server(), profile).await.unwrap()
}

#[tokio::test]
async fn independent_questions_share_a_round_and_a_condition_waits_for_its_answer() {
    let mut client = connect(Protocol::V2026_07_28).await;
    let person = Script::new()
        .accept(json!({ "plan": "pro" }))
        .accept(json!({ "seats": 3 }))
        .accept(json!({ "email": "a@example.com" }));
    let called = client.call("subscribe", json!({}), &person).await.unwrap();
    assert_eq!(
        called.text,
        r#"Pro 3 Some(Billing { email: "a@example.com" })"#
    );
    assert_eq!(
        (
            called.rounds,
            &*called.forms[2].name,
            &*called.forms[2].message
        ),
        (2, "billing", "Who pays?")
    );
    assert_eq!(called.structured["status"], "completed");

    let person = Script::new()
        .accept(json!({ "plan": "free" }))
        .accept(json!({ "seats": 1 }));
    let called = client.call("subscribe", json!({}), &person).await.unwrap();
    assert_eq!((&*called.text, called.rounds), ("Free 1 None", 1));
}

#[tokio::test]
async fn an_asked_parameter_is_not_in_the_schema_and_the_model_cannot_send_it() {
    let mut client = connect(Protocol::V2026_07_28).await;
    let tools = client.list_tools().await.unwrap();
    let subscribe = tools
        .iter()
        .find(|tool| tool["name"] == "subscribe")
        .unwrap();
    assert_eq!(subscribe["inputSchema"]["properties"], json!({}));
    let called = client
        .call("subscribe", json!({ "plan": "pro" }), &Script::new())
        .await
        .unwrap();
    assert!(
        called.is_error && called.text.contains("`plan`: the user is asked"),
        "{}",
        called.text
    );
}

#[tokio::test]
async fn choices_and_prompts_see_earlier_parameters() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "branch": "other" }))
            .accept(json!({ "branch": " DEV " }))
            .accept(json!({ "reason": "fix" }));
        let called = connect(protocol)
            .await
            .call("checkout", json!({ "repo": "a\nb" }), &person)
            .await
            .unwrap();
        assert_eq!(called.text, "dev: fix");
        assert_eq!(called.forms[0].message, r"Which branch of `a\nb`?");
        assert_eq!(
            called.forms[0].fields[0].input,
            Input::Choice(vec!["main".into(), "dev".into()])
        );
        assert_eq!(called.forms[0].fields[0].description, None);
        assert_eq!(called.forms[2].message, "Why dev?");
    }
}

#[tokio::test]
async fn the_servers_style_picks_the_prompt_and_falls_back_to_the_plain_one() {
    let mut client = Client::connect(server().style("terse"), Protocol::V2026_07_28)
        .await
        .unwrap();
    let person = Script::new().accept(json!({ "branch": "dev" })).decline();
    let called = client
        .call("checkout", json!({ "repo": "web" }), &person)
        .await
        .unwrap();
    assert_eq!(
        [&called.forms[0].message, &called.forms[1].message],
        ["web@", "Why dev?"]
    );
}

#[tokio::test]
async fn a_choice_that_vanished_is_asked_again_and_none_at_all_is_an_error() {
    let mut client = connect(Protocol::V2026_07_28).await;
    let reply =
        |key: &str, value: &str| json!({ key: { "action": "accept", "content": { key: value } } });
    let round = |state: &serde_json::Value, replies| json!({ "name": "checkout", "arguments": { "repo": "r" }, "requestState": state["requestState"], "inputResponses": replies });
    let first = client
        .request(
            "tools/call",
            json!({ "name": "checkout", "arguments": { "repo": "r" } }),
        )
        .await
        .unwrap();
    let second = client
        .request("tools/call", round(&first, reply("branch", "dev")))
        .await
        .unwrap();
    client
        .call("forget_branch", json!({ "branch": "dev" }), &Script::new())
        .await
        .unwrap();

    let third = client
        .request("tools/call", round(&second, reply("reason", "fix")))
        .await
        .unwrap();
    assert_eq!(
        third["inputRequests"]["branch"]["params"]["requestedSchema"]["properties"]["branch"]["enum"],
        json!(["main"])
    );
    let fourth = client
        .request("tools/call", round(&third, reply("branch", "main")))
        .await
        .unwrap();
    assert_eq!(
        fourth["inputRequests"]["reason"]["params"]["message"],
        "Why main?"
    );

    client
        .call("forget_branch", json!({ "branch": "main" }), &Script::new())
        .await
        .unwrap();
    let called = client
        .call("checkout", json!({ "repo": "r" }), &Script::new())
        .await
        .unwrap();
    assert!(
        called.is_error && called.text.contains("nothing to choose from for `branch`"),
        "{}",
        called.text
    );
}

#[tokio::test]
async fn an_error_in_an_option_is_the_calls_error() {
    let called = connect(Protocol::V2025_11_25)
        .await
        .call("checkout", json!({ "repo": "gone" }), &Script::new())
        .await
        .unwrap();
    assert_eq!(
        (called.is_error, &*called.text),
        (true, "no such repository")
    );
}

#[tokio::test]
async fn choices_for_a_list_are_a_multi_select_of_typed_values() {
    let person = Script::new().accept(json!({ "ports": ["443", "HTTP"] }));
    let called = connect(Protocol::V2026_07_28)
        .await
        .call("pick", json!({}), &person)
        .await
        .unwrap();
    assert_eq!(called.structured["result"], json!([443, 80]));
}

#[tokio::test]
async fn context_is_built_from_each_request() {
    let mut client =
        connect(Profile::new(Protocol::V2026_07_28).actor(Actor::new("7").in_scope("acme"))).await;
    assert_eq!(
        client
            .call("whoami", json!({}), &Script::new())
            .await
            .unwrap()
            .text,
        "7 of acme"
    );
    let mut stranger = client.another(Protocol::V2025_06_18).await.unwrap();
    assert_eq!(
        stranger
            .call("whoami", json!({}), &Script::new())
            .await
            .unwrap()
            .text,
        "Sign in first."
    );
}

#[tokio::test]
async fn parameters_and_results_may_borrow() {
    let mut client = connect(Protocol::V2026_07_28).await;
    for (arguments, text) in [
        (json!({ "words": ["a", "b"] }), "b"),
        (json!({ "words": [], "fallback": "c" }), "c"),
        (json!({ "words": [] }), "no such word"),
    ] {
        assert_eq!(
            client
                .call("borrow", arguments, &Script::new())
                .await
                .unwrap()
                .text,
            text
        );
    }
    assert_eq!(borrow(&["x".into()], None, 0).ok(), Some("x"));
}
