//! Methods as tools, with options that see `self`.

use std::sync::Mutex;

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Plugin, Server, elicit};

#[elicit]
struct Site {
    host: String,
    ports: Vec<u16>,
}

#[derive(Default)]
struct Stack<T>(Mutex<Vec<T>>);

#[elicit(plugin = "stack")]
impl<T: elicit_runtime::ElicitComplete + Clone> Stack<T> {
    pub fn push(&self, #[elicit(ask_missing)] item: T) -> usize {
        self.0.lock().unwrap().push(item);
        self.len()
    }

    #[elicit(confirm(message = "Drop all?", when = self.len() > 1))]
    pub async fn clear(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    fn len(&self) -> usize {
        self.0.lock().unwrap().len()
    }
}

#[elicit(methods = "site")]
impl Site {
    pub fn host(&self) -> &str {
        &self.host
    }

    #[elicit(confirm = "Rename {self.host}?")]
    pub fn renamed(self, host: String) -> Self {
        Self { host, ..self }
    }
}

#[tokio::test]
async fn a_generic_plugin_is_served_once_per_type_and_its_options_see_self() {
    let server = Server::new("test")
        .plugin(Stack::<u8>::default())
        .plugin(Stack::<String>::default().named("words"));
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    let names: Vec<_> = client
        .list_tools()
        .await
        .unwrap()
        .into_iter()
        .map(|tool| tool["name"].clone())
        .collect();
    assert_eq!(
        names,
        ["stack__clear", "stack__push", "words__clear", "words__push"]
    );

    for (tool, item) in [
        ("stack__push", json!(1)),
        ("stack__push", json!("2")),
        ("words__push", json!("a")),
    ] {
        client
            .call(tool, json!({ "item": item }), &Script::new())
            .await
            .unwrap();
    }
    let cleared = client
        .call("words__clear", json!({}), &Script::new())
        .await
        .unwrap();
    assert_eq!(cleared.structured["result"], json!(["a"]));
    let cleared = client
        .call(
            "stack__clear",
            json!({}),
            &Script::new().accept(json!({ "decision": "yes" })),
        )
        .await
        .unwrap();
    assert_eq!(
        (&cleared.structured["result"], cleared.rounds),
        (&json!([1, 2]), 1)
    );
}

#[tokio::test]
async fn the_self_of_methods_is_the_target_argument() {
    let mut client = Client::connect(
        Server::new("test").module(module_path!()),
        Protocol::V2026_07_28,
    )
    .await
    .unwrap();
    let target = json!({ "host": "old", "ports": [] });
    assert_eq!(
        client
            .call("site__host", json!({ "target": target }), &Script::new())
            .await
            .unwrap()
            .text,
        "old"
    );
    let person = Script::new().accept(json!({ "decision": "yes" }));
    let called = client
        .call(
            "site__renamed",
            json!({ "target": target, "host": "new" }),
            &person,
        )
        .await
        .unwrap();
    assert_eq!(
        (
            &*called.forms[0].message,
            &called.structured["result"]["host"]
        ),
        ("Rename old?", &json!("new"))
    );
}
