//! What `tools/list` and the filter learn of a tool, beside its schemas.

use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Server, elicit};

use crate::tools::listed;

const ADMIN: &str = "admin";

/// Search the web.
#[elicit(
    tool,
    open_world,
    icon = "https://example.com/search.png",
    meta("example.com/cost" = 1 + 2, "example.com/limits" = { "pages": [1, null] }),
    meta("example.com/team" = ADMIN)
)]
fn search() {}

#[elicit(tool, group = "billing")]
fn list_open_invoices() {}

#[elicit(tool, title = "Say hello")]
fn hi() {}

struct Users;

#[elicit(plugin = "users", group = ADMIN, open_world = false)]
impl Users {
    pub fn ban(&self) {}

    #[elicit(group = "billing")]
    pub fn charge(&self) {}
}

fn server() -> Server {
    Server::new("test").module(module_path!()).plugin(Users)
}

#[test]
fn hints_icons_and_metadata_are_listed_only_where_they_are_given() {
    let search = listed(server(), "search");
    assert_eq!(search["annotations"], json!({ "openWorldHint": true }));
    assert_eq!(
        search["icons"],
        json!([{ "src": "https://example.com/search.png" }])
    );
    let meta = json!({ "example.com/cost": 3, "example.com/limits": { "pages": [1, null] }, "example.com/team": "admin" });
    assert_eq!(search["_meta"], meta);
    assert_eq!(
        listed(server(), "users__ban")["annotations"],
        json!({ "openWorldHint": false })
    );
    for key in ["annotations", "icons", "_meta"] {
        assert_eq!(listed(server(), "hi")[key], Value::Null);
    }
}

#[test]
fn the_filter_sees_the_group_of_the_method_or_else_of_its_block() {
    for (group, names) in [
        (Some("admin"), &["users__ban"][..]),
        (Some("billing"), &["list_open_invoices", "users__charge"]),
        (None, &["hi", "search"]),
    ] {
        let tools = server()
            .filter(move |_, tool| tool.group == group)
            .build()
            .unwrap()
            .list();
        assert_eq!(Vec::from_iter(tools.iter().map(|tool| &*tool.name)), names);
    }
}

#[test]
fn a_tool_without_a_doc_comment_is_described_by_its_title_or_its_name() {
    for (tool, description) in [
        ("search", "Search the web."),
        ("hi", "Say hello"),
        ("list_open_invoices", "List open invoices"),
        ("users__ban", "Users: ban"),
    ] {
        assert_eq!(listed(server(), tool)["description"], description);
    }
}
