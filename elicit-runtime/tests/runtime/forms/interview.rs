//! Dialogue from inside a tool's body.

use std::sync::{Arc, Mutex};

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Called, Client, Profile, Protocol, Script, json};
use elicit_runtime::{Elicitation, Interview, Server, ToolError, elicit};

use crate::forms::NEW;
use crate::forms::settings::Plan;

#[derive(Default)]
struct Desk {
    opening: &'static str,
    entered: usize,
    finished: usize,
}

type Shared = Arc<Mutex<Desk>>;

#[elicit(tool)]
async fn enrol(
    #[elicit(ask_missing)] course: String,
    #[elicit(context)] desk: &Shared,
    interview: &Interview,
) -> Result<String, ToolError> {
    desk.lock().unwrap().entered += 1;
    let opening = desk.lock().unwrap().opening;
    let name = String::elicit_with(interview, opening).await?;
    let plans = Vec::<Plan>::elicit_with(interview, &format!("Which plans, {name}?")).await;
    desk.lock().unwrap().finished += 1;
    Ok(format!("{course}: {name} {:?}", plans?))
}

#[elicit(tool)]
async fn both(interview: &Interview) -> Result<(u8, u8), ToolError> {
    Ok(tokio::try_join!(
        u8::elicit_with(interview, "Left?"),
        u8::elicit_with(interview, "Right?")
    )?)
}

async fn call(desk: &Shared, profile: impl Into<Profile>, tool: &str, person: Script) -> Called {
    let server = Server::new("test")
        .module(module_path!())
        .context(desk.clone());
    let mut client = Client::connect(server, profile).await.unwrap();
    client.call(tool, json!({}), &person).await.unwrap()
}

fn ann() -> Script {
    Script::new()
        .accept(json!({ "course": "Rust" }))
        .accept(json!({ "value": "Ann" }))
}

#[tokio::test]
async fn the_body_is_replayed_on_the_new_protocol_alone_and_finishes_once() {
    for protocol in Protocol::ALL {
        let desk = Shared::default();
        let person = if *protocol == Protocol::V2025_06_18 {
            ann()
                .accept(json!({ "value.pro": "maybe" }))
                .accept(json!({ "value.pro": true }))
        } else {
            ann()
                .accept(json!({ "value": ["gold"] }))
                .accept(json!({ "value": ["pro"] }))
        };
        let called = call(&desk, protocol, "enrol", person).await;
        assert_eq!(called.text, "Rust: Ann [Pro]");
        let desk = desk.lock().unwrap();
        assert_eq!(
            (desk.entered, desk.finished),
            (if *protocol == NEW { 4 } else { 1 }, 1)
        );
    }
}

#[tokio::test]
async fn an_unanswered_question_never_returns() {
    for protocol in Protocol::ALL {
        let desk = Shared::default();
        let called = call(&desk, protocol, "enrol", ann().decline()).await;
        assert_eq!(called.structured, json!({ "status": "declined" }));
        assert_eq!(desk.lock().unwrap().finished, 0);
    }
    let incapable = Profile::new(Protocol::V2025_11_25).capabilities(json!({}));
    let called = call(&Shared::default(), incapable, "both", Script::new()).await;
    assert!(
        called.is_error && called.text.contains("(capability)"),
        "{called:?}"
    );
}

#[tokio::test]
async fn where_a_replay_diverges_the_later_answers_are_dropped() {
    let desk = Shared::default();
    let editor = desk.clone();
    let person = ann().otherwise(move |form| {
        editor.lock().unwrap().opening = "Your partner's name?";
        let answer = if form.message.starts_with("Which") {
            json!(["free"])
        } else {
            json!("Bob")
        };
        Reply::accept(json!({ "value": answer }))
    });
    let called = call(&desk, NEW, "enrol", person).await;
    let messages: Vec<_> = called.forms[2..]
        .iter()
        .map(|form| &*form.message)
        .collect();
    assert_eq!(
        messages,
        [
            "Which plans, Ann?",
            "Your partner's name?",
            "Which plans, Bob?"
        ]
    );
    assert_eq!(called.text, "Rust: Bob [Free]");
}

#[tokio::test]
async fn questions_awaited_together_each_get_their_own_answer() {
    for protocol in Protocol::ALL {
        let person =
            Script::new().otherwise(|form| Reply::accept(json!({ "value": form.message.len() })));
        let called = call(&Shared::default(), protocol, "both", person).await;
        assert_eq!(called.structured["result"], json!([5, 6]), "{called:?}");
    }
}
