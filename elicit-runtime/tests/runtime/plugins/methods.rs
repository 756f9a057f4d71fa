//! Impl blocks, served with `self` as an argument or as the server's state.

use std::collections::BTreeMap;
use std::sync::Mutex;

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{ElicitComplete, Plugin, Server, elicit};

use crate::plugins::{names, refusal, result};

#[elicit]
struct Page {
    #[elicit(len = 1..)]
    title: String,
}

#[elicit(methods = "page")]
impl Page {
    const UNTITLED: &str = "Untitled";

    pub fn blank() -> Self {
        Self::titled(Self::UNTITLED)
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    #[elicit(confirm = "Call it {title}?")]
    pub async fn retitle(
        self,
        #[elicit(ask, choices = self.title.split(' '))] title: &str,
    ) -> Self {
        Self::titled(title)
    }

    #[elicit(skip)]
    pub fn clear(&mut self) {
        *self = Self::blank();
    }

    #[cfg(not(test))]
    pub fn absent(&self) {}

    fn titled(title: &str) -> Self {
        Self {
            title: title.to_owned(),
        }
    }
}

fn pages() -> Server {
    Server::new("pages").module(module_path!())
}

#[tokio::test]
async fn public_methods_are_served_with_self_as_the_target() {
    let tools = pages().build().unwrap();
    assert_eq!(
        names(&tools),
        ["page__blank", "page__retitle", "page__title"]
    );
    let mut page = Page::titled("Draft");
    page.clear();
    assert_eq!(result(&tools, "page__blank", json!({})).await, json!(page));
    let title = result(&tools, "page__title", json!({ "target": page })).await;
    assert_eq!(title["result"], "Untitled");
    let text = refusal(&tools, "page__title", json!({ "target": { "title": "" } })).await;
    assert!(text.contains("`target.title`"), "{text}");
}

#[tokio::test]
async fn a_method_may_ask_and_seek_approval() {
    for protocol in Protocol::ALL {
        let mut client = Client::connect(pages(), protocol).await.unwrap();
        let person = Script::new()
            .accept(json!({ "title": "Peace" }))
            .accept(json!({ "decision": "yes" }));
        let target = json!({ "target": { "title": "War and Peace" } });
        let called = client.call("page__retitle", target, &person).await.unwrap();
        assert_eq!(called.forms[1].message, "Call it Peace?");
        assert_eq!(called.structured["result"]["title"], "Peace");
    }
}

struct Store<K, V>(Mutex<BTreeMap<K, V>>);

#[elicit(plugin = "store")]
impl<K, V> Store<K, V>
where
    K: ElicitComplete + Ord,
    V: ElicitComplete,
{
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn put(&self, key: K, #[elicit(ask_missing)] value: V) -> Option<V> {
        self.0.lock().unwrap().insert(key, value)
    }

    pub async fn take(&self, key: &K) -> Result<V, &'static str> {
        self.0.lock().unwrap().remove(key).ok_or("no such key")
    }
}

#[tokio::test]
async fn a_generic_plugin_has_a_schema_and_a_state_for_each_registration() {
    let server = Server::new("stores")
        .plugin(Store::<u8, Page>::new().named("drafts"))
        .plugin(Store::<u8, Page>::new().named("pages"))
        .plugin(Store::<String, bool>::new());
    let tools = server.build().unwrap();
    let key_type =
        |index: usize| tools.list()[index].input_schema["properties"]["key"]["type"].clone();
    assert_eq!([key_type(0), key_type(4)], ["integer", "string"]);

    let page = json!({ "title": "One" });
    result(&tools, "pages__put", json!({ "key": 1, "value": page })).await;
    assert_eq!(
        refusal(&tools, "drafts__take", json!({ "key": 1 })).await,
        "no such key"
    );
    assert_eq!(
        result(&tools, "pages__take", json!({ "key": 1 })).await,
        page
    );
}

#[test]
fn two_registrations_need_two_names() {
    let server = Server::new("stores")
        .plugin(Store::<u8, u8>::new())
        .plugin(Store::<u8, bool>::new());
    let error = server.build().unwrap_err().to_string();
    assert!(
        error.contains("two tools are named `store__put`"),
        "{error}"
    );
}
