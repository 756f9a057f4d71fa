//! A setter that is called twice adds to its first call, or is a start-up error.

use std::future::{pending, ready};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::testing::{Client, Script, json};
use elicit_runtime::{Limits, MemoryStore, Server, elicit};

use crate::http::client::{NEW, OLD, promptly};
use crate::http::shop::{listen, user};

#[elicit(tool, confirm = "Buy it?")]
fn buy() -> &'static str {
    "bought"
}

#[elicit]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Topping {
    Ham,
    Egg,
}

#[elicit(tool)]
fn order(#[elicit(ask)] toppings: std::collections::BTreeSet<Topping>) -> usize {
    toppings.len()
}

#[elicit(prompt)]
fn advice() -> &'static str {
    "Buy."
}

#[elicit(resource = "shop://prices")]
fn prices() -> &'static str {
    "low"
}

struct Existing;

impl rmcp::ServerHandler for Existing {}

fn server() -> Server {
    Server::new("shop").module(module_path!())
}

async fn buy_from(server: Server, protocol: elicit_runtime::testing::Protocol) -> String {
    let mut client = Client::connect(server, protocol).await.unwrap();
    let person = Script::new().accept(json!({ "decision": "yes" }));
    client.call("buy", json!({}), &person).await.unwrap().text
}

#[tokio::test]
async fn all_filters_must_allow_an_item() {
    for protocol in [NEW, OLD] {
        for (first, second) in [(true, true), (false, true), (true, false)] {
            let server = server()
                .filter(move |_, _| first)
                .filter(move |_, _| second);
            let mut client = Client::connect(server, protocol).await.unwrap();
            for (method, params) in [
                (
                    "tools/call",
                    json!({ "name": "buy", "arguments": { "unknown": 1 } }),
                ),
                ("prompts/get", json!({ "name": "advice" })),
                ("resources/read", json!({ "uri": "shop://prices" })),
            ] {
                let is_found = client.request(method, params).await.is_ok();
                assert_eq!(is_found, first && second, "{method} {first} {second}");
            }
        }
    }
}

#[tokio::test]
async fn all_gates_must_be_open() {
    for protocol in [NEW, OLD] {
        for (first, second, expected) in [
            (Ok(()), Ok(()), "bought"),
            (Err("frozen"), Ok(()), "frozen"),
            (Ok(()), Err("paused"), "paused"),
            (Err("frozen"), Err("paused"), "frozen"),
        ] {
            let server = server().gate(move |_, _| first).gate(move |_, _| second);
            let text = buy_from(server, protocol).await;
            assert!(text.contains(expected), "{text}");
        }
    }
}

#[tokio::test]
async fn all_listeners_hear_even_after_one_that_panics() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let mut server = server().on_event(|_| panic!("a planted fault"));
    for name in ["first", "second"] {
        let runs = Arc::clone(&heard);
        let events = Arc::clone(&heard);
        server = server
            .on_run(move |_, _| runs.lock().unwrap().push(format!("{name} run")))
            .on_event(move |event| {
                events
                    .lock()
                    .unwrap()
                    .push(format!("{name} {}", event.outcome))
            });
    }
    assert_eq!(buy_from(server, NEW).await, "bought");
    assert_eq!(
        heard.lock().unwrap().join(", "),
        "first asked, second asked, first run, second run, first completed, second completed"
    );
}

#[tokio::test]
async fn any_opt_out_counts() {
    for (first, second) in [(true, false), (false, true)] {
        let server = server().opt_out(move |_| first).opt_out(move |_| second);
        let text = buy_from(server, NEW).await;
        assert!(text.contains("(opt_out)"), "{text}");
    }
}

#[tokio::test]
async fn any_call_of_plain_forms_counts() {
    for (first, second) in [(false, false), (true, false), (false, true)] {
        let server = server()
            .plain_forms(move |_| first)
            .plain_forms(move |_| second);
        let mut client = Client::connect(server, NEW).await.unwrap();
        let asked = client
            .request("tools/call", json!({ "name": "order" }))
            .await
            .unwrap();
        let has_multi_select = asked["inputRequests"].to_string().contains(r#""array""#);
        assert_eq!(has_multi_select, !first && !second, "{asked}");
    }
}

#[tokio::test]
async fn any_signal_shuts_the_server_down() {
    for server in [
        server().shutdown_on(ready(())).shutdown_on(pending()),
        server().shutdown_on(pending()).shutdown_on(ready(())),
    ] {
        let serving = server.random_key().serve_listener(listen().await.0);
        promptly(serving).await.unwrap();
    }
}

#[test]
fn a_call_that_would_undo_an_earlier_one_is_a_start_up_error() {
    const SECOND: Duration = Duration::from_secs(1);
    let twice = |set: fn(Server) -> Server| set(set(server()));
    let awaited = |server: Server| server.authenticate(async |request| user(&request));
    for (server, expected) in [
        (
            twice(|it| it.context(1_u8)),
            "the context `u8` is given twice",
        ),
        (
            server().context(1_u8).context_from(|_| Ok(2_u8)),
            "the context `u8` is given twice",
        ),
        (
            server()
                .context_from(|_| Ok(1_u8))
                .context_from_async(async |_| Ok(2_u8)),
            "the context `u8` is given twice",
        ),
        (
            twice(|it| it.store(MemoryStore::new())),
            "`store` is called twice",
        ),
        (
            twice(|it| it.fallback(Existing)),
            "`fallback` is called twice",
        ),
        (
            twice(|it| it.limits(Limits::default())),
            "`limits` is called twice",
        ),
        (
            twice(|it| it.rate_limit(1, SECOND)),
            "`rate_limit` is called twice",
        ),
        (
            twice(|it| it.approval_lifetime(SECOND)),
            "`approval_lifetime` is called twice",
        ),
        (
            server().live_forms(false).live_forms(true),
            "`live_forms` is called twice",
        ),
        (twice(|it| it.actor(user)), "`actor` and then `actor`"),
        (twice(awaited), "`authenticate` and then `authenticate`"),
        (
            awaited(server().actor(user)),
            "`actor` and then `authenticate`",
        ),
        #[cfg(feature = "pages")]
        (
            server().local_pages_with(|_| Ok(())).local_pages(),
            "`local_pages` is called twice",
        ),
        #[cfg(feature = "code")]
        (
            server().plugin(
                elicit_runtime::Recorder::new()
                    .save_in(std::env::temp_dir())
                    .save_in("logs"),
            ),
            "`save_in` is called twice",
        ),
    ] {
        let error = server.build().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
