//! Plugins behind one meta-tool.

use std::sync::Mutex;

use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Plugin, Server, Toolset, elicit};

use crate::plugins::{names, refusal, result};

#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

/// Short notes.
#[elicit(plugin = "notes")]
impl Notes {
    /// Add a note.
    pub fn add(&self, #[elicit(ask_missing)] text: String) {
        self.0.lock().unwrap().push(text);
    }

    #[elicit(read_only)]
    pub fn all(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    #[elicit(confirm = "Erase all but {keep}?")]
    pub fn erase(&self, keep: usize) {
        self.0.lock().unwrap().truncate(keep);
    }
}

fn server() -> Server {
    Server::new("lazy").plugin(Notes::default().lazy())
}

async fn listed(client: &mut Client) -> Vec<String> {
    let tools = client.list_tools().await.unwrap();
    let name = |tool: &serde_json::Value| tool["name"].as_str().unwrap().to_owned();
    tools.iter().map(name).collect()
}

fn mentions(client: &Client, word: &str) -> usize {
    let lines = client.transcript().iter().map(ToString::to_string);
    lines.filter(|line| line.contains(word)).count()
}

#[tokio::test]
async fn the_meta_tool_lists_what_an_eager_server_would() {
    let (lazy, eager) = (server(), Server::new("eager").plugin(Notes::default()));
    let (lazy, eager) = (lazy.build().unwrap(), eager.build().unwrap());
    assert_eq!(names(&lazy), ["notes"]);
    let description = lazy.list()[0].description.clone().unwrap();
    assert!(description.starts_with("Short notes."), "{description}");
    let listed = result(&lazy, "notes", json!({})).await;
    assert_eq!(listed, json!({ "tools": eager.list() }));
}

#[tokio::test]
async fn a_tool_is_called_by_either_name_with_arguments_in_either_spelling() {
    let tools = server().build().unwrap();
    for call in [
        json!({ "tool": "notes__add", "arguments": { "text": "a" } }),
        json!({ "tool": "add", "arguments": r#"{"text": "b"}"# }),
    ] {
        result(&tools, "notes", call).await;
    }
    let all = result(&tools, "notes", json!({ "tool": "all" })).await;
    assert_eq!(all, json!({ "result": ["a", "b"] }));
    assert_eq!(result(&tools, "notes__all", json!({})).await, all);
}

#[tokio::test]
async fn a_wrong_call_says_why_and_runs_nothing() {
    let tools = server().build().unwrap();
    for (call, expected) in [
        (json!({ "tool": "notes__ad" }), "Did you mean `notes__add`?"),
        (json!({ "tool": "notes" }), "has no tool named `notes`"),
        (json!({ "tool": "add", "text": "a" }), "text"),
        (json!({ "tool": "add", "arguments": 7 }), "`arguments`: "),
        (json!({ "arguments": { "text": "a" } }), "without a `tool`"),
        (json!({ "tool": "add", "arguments": { "txt": "a" } }), "txt"),
    ] {
        let text = refusal(&tools, "notes", call).await;
        assert!(text.contains(expected), "{text}");
    }
    let all = result(&tools, "notes__all", json!({})).await;
    assert_eq!(all["result"], json!([]));
}

#[tokio::test]
async fn questions_and_approvals_pass_through() {
    for protocol in Protocol::ALL {
        let mut client = Client::connect(server(), protocol).await.unwrap();
        let erase = json!({ "tool": "erase", "arguments": { "keep": 0 } });
        for (call, answer, status, left) in [
            (
                &json!({ "tool": "add" }),
                json!({ "text": "a" }),
                "completed",
                1,
            ),
            (&erase, json!({ "decision": "no" }), "declined", 1),
            (&erase, json!({ "decision": "yes" }), "completed", 0),
        ] {
            let person = Script::new().accept(answer);
            let called = client.call("notes", call.clone(), &person).await.unwrap();
            assert_eq!(called.structured["status"], status);
            let all = client.call("notes__all", json!({}), &person).await.unwrap();
            assert_eq!(all.structured["result"].as_array().unwrap().len(), left);
        }
    }
}

#[tokio::test]
async fn an_approval_is_bound_to_the_inner_arguments() {
    let client = Client::connect(server(), Protocol::V2026_07_28).await;
    let mut client = client.unwrap();
    let call = |keep| json!({ "name": "notes", "arguments": { "tool": "erase", "arguments": { "keep": keep } } });
    let asked = client.request("tools/call", call(9)).await.unwrap();
    let mut swapped = call(0);
    swapped["requestState"] = asked["requestState"].clone();
    swapped["inputResponses"] =
        json!({ "confirm": { "action": "accept", "content": { "decision": "yes" } } });
    let refused = client.request("tools/call", swapped).await.unwrap();
    assert!(
        refused.to_string().contains("arguments differ"),
        "{refused}"
    );
}

#[tokio::test]
async fn a_call_adds_the_tools_to_that_older_session_alone() {
    for protocol in [Protocol::V2025_06_18, Protocol::V2025_11_25] {
        let mut client = Client::connect(server(), protocol).await.unwrap();
        assert_eq!(mentions(&client, r#""listChanged":true"#), 1);
        assert_eq!(listed(&mut client).await, ["notes"]);
        for _ in 0..2 {
            let called = client.call("notes", json!({}), &Script::new()).await;
            assert!(!called.unwrap().is_error);
        }
        let all = ["notes", "notes__add", "notes__all", "notes__erase"];
        assert_eq!(listed(&mut client).await, all);
        assert_eq!(mentions(&client, "notifications/tools/list_changed"), 1);
        let mut other = client.another(protocol).await.unwrap();
        assert_eq!(listed(&mut other).await, ["notes"]);
    }
}

#[tokio::test]
async fn no_call_changes_the_list_on_the_newest_protocol() {
    let client = Client::connect(server(), Protocol::V2026_07_28).await;
    let mut client = client.unwrap();
    client.request("server/discover", json!({})).await.unwrap();
    let before = client.list_tools().await.unwrap();
    for call in [json!({}), json!({ "tool": "all" })] {
        let called = client.call("notes", call, &Script::new()).await;
        assert!(!called.unwrap().is_error);
    }
    assert_eq!(client.list_tools().await.unwrap(), before);
    assert_eq!(mentions(&client, "list_changed"), 0);
    assert_eq!(mentions(&client, "listChanged"), 0);
}

#[tokio::test]
async fn the_filter_holds_behind_the_meta_tool() {
    for protocol in Protocol::ALL {
        let server = server().filter(|caller, tool| caller.actor().is_some() && tool.read_only);
        let reader = Profile::from(protocol).actor(Actor::new("reader"));
        let mut client = Client::connect(server, reader).await.unwrap();
        let meta_tool = client.list_tools().await.unwrap().remove(0);
        assert_eq!(meta_tool["annotations"]["readOnlyHint"], true);
        let nobody = Script::new();
        let list = client.call("notes", json!({}), &nobody).await.unwrap();
        assert_eq!(list.structured["tools"][0]["name"], "notes__all");
        let add = json!({ "tool": "add", "arguments": { "text": "a" } });
        assert!(client.call("notes", add, &nobody).await.unwrap().is_error);
        client.list_tools().await.unwrap();
        assert_eq!(mentions(&client, "notes__add"), 0);

        let mut stranger = client.another(protocol).await.unwrap();
        assert_eq!(listed(&mut stranger).await, [""; 0]);
        assert!(stranger.call("notes", json!({}), &nobody).await.is_err());
    }
}

#[tokio::test]
async fn a_group_is_one_meta_tool_whose_members_keep_their_names() {
    let group = || {
        Toolset::group("desk")
            .with(Notes::default().named("work"))
            .with(Notes::default().named("home").lazy())
    };
    let eager = Server::new("desk").plugin(group()).build().unwrap();
    let expected = ["home", "work__add", "work__all", "work__erase"];
    assert_eq!(names(&eager), expected);

    let tools = Server::new("desk").plugin(group().lazy()).build().unwrap();
    assert_eq!(names(&tools), ["desk"]);
    let add = json!({ "tool": "home__add", "arguments": { "text": "a" } });
    result(&tools, "desk", add).await;
    for (tool, notes) in [("home__all", json!(["a"])), ("work__all", json!([]))] {
        let all = result(&tools, "desk", json!({ "tool": tool })).await;
        assert_eq!(all["result"], notes);
    }
}

#[test]
fn a_meta_tool_needs_a_good_name_of_its_own() {
    for (name, expected) in [
        ("notes", "another tool has its name"),
        ("notes__add", "another tool has its name"),
        ("my desk", "its name must be"),
    ] {
        let group = Toolset::group(name).with(Notes::default().named("work"));
        let error = server().plugin(group.lazy()).build().unwrap_err();
        let expected = format!("lazy plugin `{name}`: {expected}");
        assert!(error.to_string().starts_with(&expected), "{error}");
    }
}
