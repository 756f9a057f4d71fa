//! The keys of arguments: `rename`, `alias`, `rename_all`, and those that the server ignores.

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Plugin, Server, elicit};

use crate::tools::{argument_keys, call, form_keys, outcome, yes};

#[elicit(tool, rename_all = "camelCase")]
fn read(
    max_lines: u32,
    #[elicit(rename = "file", alias = "path", alias = "file_path")] file_path: String,
) -> String {
    format!("{max_lines} {file_path}")
}

#[elicit(tool, rename_all = "kebab-case", confirm = "Mail {to_name}?")]
async fn mail(
    #[elicit(ask_missing, alias = "to")] to_name: String,
    #[elicit(ask, prompt = "What for {to_name}?")] subject_line: String,
) -> String {
    format!("{to_name}: {subject_line}")
}

struct Files;

#[elicit(plugin = "files", rename_all = "camelCase")]
impl Files {
    pub fn touch(&self, file_name: String) -> String {
        file_name
    }

    #[elicit(rename_all = "SCREAMING_SNAKE_CASE")]
    pub fn export(&self, _file_name: String) {}

    pub fn trace(&self, tool_call_id: String) -> String {
        tool_call_id
    }
}

fn server() -> Server {
    Server::new("test").module(module_path!()).plugin(Files)
}

#[test]
fn the_schema_has_the_new_names_and_no_alias() {
    for (tool, keys) in [
        ("read", &["maxLines", "file"][..]),
        ("mail", &["to-name"]),
        ("files__touch", &["fileName"]),
        ("files__export", &["FILE_NAME"]),
    ] {
        assert_eq!(argument_keys(server(), tool), keys);
    }
}

#[tokio::test]
async fn an_argument_is_read_under_its_name_or_one_alias() {
    for key in ["file", "path", "file_path"] {
        assert_eq!(
            outcome(server(), "read", json!({ "maxLines": 3, key: "a" }))
                .await
                .unwrap(),
            "3 a"
        );
    }
    for (tool, arguments, fault) in [
        (
            "read",
            json!({ "max_lines": 3, "file": "a" }),
            "the nearest known name is `maxLines`",
        ),
        (
            "read",
            json!({ "maxLines": 3, "file": "a", "path": "b" }),
            "as `file` and `path`",
        ),
        (
            "mail",
            json!({ "to": "a", "to-name": "b" }),
            "as `to-name` and `to`",
        ),
        (
            "mail",
            json!({ "subject-line": "a" }),
            "`subject-line`: the user is asked",
        ),
    ] {
        let refusal = outcome(server(), tool, arguments).await.unwrap_err();
        assert!(refusal.contains(fault), "{refusal}");
    }
}

#[tokio::test]
async fn forms_use_the_new_names_and_placeholders_the_rust_ones() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "subject-line": "hi" }))
            .accept(yes());
        let called = call(server(), protocol, "mail", json!({ "to": "Ada" }), &person).await;
        assert_eq!(form_keys(&called), [["subject-line"], ["decision"]]);
        assert_eq!(
            [&called.forms[0].message, &called.text],
            ["What for Ada?", "Ada: hi"]
        );
    }
}

#[tokio::test]
async fn an_ignored_key_is_dropped_unless_the_tool_has_it() {
    let ignoring = |server: Server| server.ignore_arguments(["toolCallId"]);
    let lazy = Server::new("test").plugin(Files.lazy());
    let sent = json!({ "fileName": "a", "toolCallId": "7" });
    for (server, tool, arguments, text) in [
        (server(), "files__touch", sent.clone(), "a"),
        (server(), "files__trace", json!({ "toolCallId": "7" }), "7"),
        (
            lazy,
            "files",
            json!({ "tool": "touch", "arguments": sent, "toolCallId": "7" }),
            "a",
        ),
    ] {
        assert_eq!(
            outcome(ignoring(server), tool, arguments).await.unwrap(),
            text
        );
    }
    let refusal = outcome(server(), "files__touch", sent).await.unwrap_err();
    assert!(refusal.contains("`toolCallId`: is unknown"), "{refusal}");
}

#[tokio::test]
async fn an_ignored_key_may_change_between_rounds() {
    let server = server().ignore_arguments(["toolCallId"]);
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    let mut request = json!({ "name": "mail", "arguments": { "to": "Ada", "toolCallId": 1 } });
    let asked = client.request("tools/call", request.clone()).await.unwrap();
    request["arguments"]["toolCallId"] = json!(2);
    request["requestState"] = asked["requestState"].clone();
    request["inputResponses"] =
        json!({ "subject-line": { "action": "accept", "content": { "subject-line": "hi" } } });
    let next = client.request("tools/call", request).await.unwrap();
    assert_eq!(
        next["inputRequests"]["confirm"]["params"]["message"],
        "Mail Ada?"
    );
}
