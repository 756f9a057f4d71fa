//! What tools can do with handles, and what a wrong one gets.

use elicit_runtime::testing::{Client, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Actor, AnyHandle, Handle, Handles, Server, elicit};

use crate::workflows::{connect, error, value};

pub struct Note {
    text: String,
}

#[elicit(tool)]
fn open(text: String) -> Handle<Note> {
    Handle::new(Note { text })
}

#[elicit(tool)]
fn read(note: Handle<Note>) -> String {
    note.text.clone()
}

#[elicit(tool)]
async fn append(#[elicit(handle)] note: &mut Note, #[elicit(handle)] other: &Note) {
    tokio::task::yield_now().await;
    note.text.push_str(&other.text);
}

#[elicit(tool)]
fn merge(#[elicit(take)] left: Note, #[elicit(take)] right: Note) -> Handle<Note> {
    open(left.text + &right.text)
}

#[elicit(tool, confirm = "Burn {note.text}?")]
fn burn(
    #[elicit(take)] note: Note,
    #[elicit(ask, choices = note.text.split(' '))] keep: String,
) -> String {
    note.text.replace(&keep, "")
}

#[elicit(tool)]
fn list(notes: Handles<Note>) -> Vec<(String, Handle<Note>)> {
    notes
        .into_iter()
        .map(|note| (note.text.clone(), note))
        .collect()
}

#[elicit]
struct Folder {
    notes: Vec<Handle<Note>>,
    cover: Option<Handle<Note>>,
}

#[elicit(tool)]
fn extend(mut folder: Folder) -> Folder {
    folder
        .notes
        .push(open(format!("page {}", folder.notes.len())));
    folder
}

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Plain {
    note: Handle<Note>,
}

#[elicit(tool)]
fn pin(plain: Plain) -> Handle<Plain> {
    Handle::new(plain)
}

#[elicit]
struct Board {
    #[elicit(from_schema)]
    top: Plain,
}

#[elicit(tool)]
fn board(board: Board, #[elicit(from_schema)] other: Plain) -> String {
    format!("{}{}", board.top.note.text, other.note.text)
}

#[elicit(tool)]
fn pinned(plain: Handle<Plain>) -> String {
    plain.note.text.clone()
}

/// Turns a note into its length, and a length into a note.
#[elicit(tool)]
fn flip(any: AnyHandle) -> Result<AnyHandle, String> {
    match (any.downcast_ref::<Note>(), any.downcast::<usize>()) {
        (Some(note), _) => Ok(AnyHandle::new(note.text.len())),
        (_, Some(length)) => Ok(open("x".repeat(*length)).into()),
        _ => Err(any.type_name()),
    }
}

#[elicit(methods = "note")]
impl Note {
    pub fn shout(#[elicit(handle)] &mut self) {
        self.text.make_ascii_uppercase();
    }

    pub fn close(#[elicit(take)] self) -> String {
        self.text
    }
}

fn server() -> Server {
    Server::new("notes").module(module_path!()).random_key()
}

async fn note(client: &mut Client, text: &str) -> Value {
    value(client, "open", json!({"text": text})).await
}

#[tokio::test]
async fn a_value_is_shared_changed_and_taken() {
    for protocol in Protocol::ALL {
        let client = &mut Client::connect(server(), protocol).await.unwrap();
        let (a, b) = (note(client, "a").await, note(client, "b").await);
        assert!(a.is_string());
        value(client, "append", json!({"note": a, "other": b})).await;
        value(client, "note__shout", json!({"target": a})).await;
        assert_eq!(value(client, "read", json!({"note": a})).await, "AB");
        assert_eq!(
            value(client, "note__close", json!({"target": a})).await,
            "AB"
        );
        error(client, "read", json!({"note": a})).await;
    }
}

#[tokio::test]
async fn a_handle_is_a_plain_string_in_both_schemas() {
    let tools = connect(server()).await.list_tools().await.unwrap();
    let merge = tools.iter().find(|tool| tool["name"] == "merge").unwrap();
    assert_eq!(merge["inputSchema"]["properties"]["left"]["type"], "string");
    assert_eq!(
        merge["outputSchema"]["properties"]["result"]["type"],
        "string"
    );
    let list = tools.iter().find(|tool| tool["name"] == "list").unwrap();
    assert_eq!(list["inputSchema"]["properties"], json!({}));
}

#[tokio::test]
async fn unknown_consumed_expired_and_foreign_handles_get_the_same_words() {
    let client = &mut connect(server()).await;
    let expired = note(client, "old").await;
    client.advance(elicit_runtime::Limits::default().handle_idle);
    let consumed = note(client, "used").await;
    value(client, "note__close", json!({"target": consumed})).await;
    let stranger = Profile::from(Protocol::V2026_07_28).actor(Actor::new("eve"));
    let stranger = &mut client.another(stranger).await.unwrap();
    let foreign = note(stranger, "hers").await;

    for (tool, name) in [
        ("read", "note"),
        ("note__shout", "target"),
        ("note__close", "target"),
    ] {
        let unknown = error(client, tool, json!({name: "nope"})).await;
        assert!(
            unknown.contains(&format!("`{name}`: there is no such handle")),
            "{unknown}"
        );
        for id in [&expired, &consumed, &foreign, &json!("")] {
            assert_eq!(error(client, tool, json!({name: id})).await, unknown);
        }
    }
    assert_eq!(
        value(stranger, "read", json!({"note": foreign})).await,
        "hers"
    );
}

#[tokio::test]
async fn a_call_that_is_refused_consumes_nothing() {
    let client = &mut connect(server()).await;
    let a = note(client, "a").await;
    let length = value(client, "flip", json!({"any": a})).await;
    for (tool, arguments, cause) in [
        (
            "merge",
            json!({"left": a, "right": a}),
            "cannot be given twice",
        ),
        (
            "append",
            json!({"note": a, "other": a}),
            "cannot be given twice",
        ),
        (
            "merge",
            json!({"left": a, "right": "nope"}),
            "no such handle",
        ),
        (
            "merge",
            json!({"left": a, "right": length}),
            "a handle to `usize`, and the tool needs one to `Note`",
        ),
    ] {
        let text = error(client, tool, arguments).await;
        assert!(text.contains(cause), "{text}");
        assert_eq!(value(client, "read", json!({"note": a})).await, "a");
    }
    let dynamic = value(client, "flip", json!({"any": length})).await;
    assert_eq!(value(client, "read", json!({"note": dynamic})).await, "x");
}

#[tokio::test]
async fn a_take_waits_for_the_last_answer_and_for_consent() {
    for protocol in Protocol::ALL {
        let client = &mut Client::connect(server(), protocol).await.unwrap();
        let arguments = json!({"note": note(client, "to do").await});
        let person = |decision| {
            Script::new()
                .accept(json!({"keep": "to"}))
                .accept(json!({"decision": decision}))
        };
        let declined = client
            .call("burn", arguments.clone(), &person("no"))
            .await
            .unwrap();
        assert_eq!(declined.structured["status"], "declined");
        assert_eq!(declined.forms[1].message, "Burn to do?");
        assert_eq!(value(client, "read", arguments.clone()).await, "to do");

        let burnt = client
            .call("burn", arguments.clone(), &person("yes"))
            .await
            .unwrap();
        assert_eq!(burnt.structured["result"], " do");
        error(client, "read", arguments).await;
    }
}

#[tokio::test]
async fn handles_nest_in_arguments_and_results_and_keep_their_ids() {
    let client = &mut connect(server()).await;
    let a = note(client, "a").await;
    let folder = json!({"folder": {"notes": [a, a], "cover": a}});
    let folder = value(client, "extend", folder).await;
    assert_eq!((&folder["cover"], &folder["notes"][1]), (&a, &a));
    assert_eq!(
        value(client, "read", json!({"note": folder["notes"][2]})).await,
        "page 2"
    );
}

#[tokio::test]
async fn a_handle_is_read_inside_a_type_that_is_known_by_its_schema() {
    let client = &mut connect(server()).await;
    let a = json!({"note": note(client, "a").await});
    let b = json!({"note": note(client, "b").await});
    let sent = json!({"board": {"top": a}, "other": b});
    assert_eq!(value(client, "board", sent).await, "ab");
    let sent = json!({"board": {"top": {"note": "nothing"}}, "other": b});
    let text = error(client, "board", sent).await;
    assert!(
        text.contains("`board`") && text.contains("handle"),
        "{text}"
    );
}

#[tokio::test]
async fn a_value_that_another_holds_cannot_be_taken() {
    let client = &mut connect(server()).await;
    let a = note(client, "a").await;
    let pin = value(client, "pin", json!({"plain": {"note": a}})).await;
    let text = error(client, "note__close", json!({"target": a})).await;
    assert!(
        text.contains("something else still holds its value"),
        "{text}"
    );
    assert_eq!(value(client, "pinned", json!({"plain": pin})).await, "a");
    assert_eq!(value(client, "read", json!({"note": a})).await, "a");
}

#[tokio::test]
async fn a_list_has_the_callers_own_handles_of_one_type_oldest_first() {
    let client = &mut connect(server()).await;
    let stranger = Profile::from(Protocol::V2026_07_28).actor(Actor::new("eve"));
    note(&mut client.another(stranger).await.unwrap(), "hers").await;
    let mut expected = Vec::new();
    for text in ["a", "b", "c", "d", "e"] {
        let id = note(client, text).await;
        value(client, "flip", json!({"any": id})).await;
        expected.push(json!([text, id]));
    }
    assert_eq!(value(client, "list", json!({})).await, json!(expected));
}

struct Asks;

#[elicit(plugin = "asks")]
impl Asks {
    pub fn count(&self, #[elicit(ask)] folder: Folder) -> usize {
        folder.notes.len()
    }

    pub fn check(&self, #[elicit(validate = |_| Ok::<_, String>(()))] _note: Handle<Note>) {}
}

#[test]
fn asking_for_a_handle_or_validating_one_is_a_start_up_error() {
    let problem = Server::new("asks").plugin(Asks).build().unwrap_err();
    assert!(
        problem
            .to_string()
            .contains("cannot see the handle in `note`"),
        "{problem}"
    );
    assert!(
        problem.to_string().contains("ask a person for a handle"),
        "{problem}"
    );
}
