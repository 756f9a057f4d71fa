//! The pages over HTTP, as a browser reaches them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::Server;
use elicit_runtime::testing::{Value, json};

use super::shop::Shop;
use super::{NEW, Pending, agent};
use crate::http::client::{Client, Response};
use crate::http::shop::listen;

pub const ORIGIN: &str = "https://shop.example.com";

pub async fn serve(server: Server) -> SocketAddr {
    let (listener, address) = listen().await;
    let router = server.into_router().unwrap();
    tokio::spawn(elicit_runtime::axum::serve(listener, router).into_future());
    address
}

/// The cookies that a response sets, as a browser would send them back.
pub fn cookies(response: &Response) -> String {
    let lines = response.headers.get_all("set-cookie").iter();
    let pairs = lines.map(|line| line.to_str().unwrap().split(';').next().unwrap());
    Vec::from_iter(pairs).join("; ")
}

pub fn path(url: &str) -> &str {
    url.strip_prefix(ORIGIN).unwrap()
}

pub async fn post(browser: &Client, path: &str, body: Value) -> (u16, Value) {
    let mut response = browser.http("POST", path, body.to_string()).await;
    let text = response.text().await;
    let json = serde_json::from_str(&text).unwrap_or(text.into());
    (response.status.as_u16(), json)
}

pub async fn state(browser: &Client, url: &str) -> (u16, Value) {
    post(browser, &format!("{}/state", path(url)), json!("")).await
}

async fn signed_in(address: SocketAddr, name: &str) -> Client {
    let browser = Client::new(address, NEW).with("x-session", name);
    let opened = browser.http("GET", "/elicit/", String::new()).await;
    let browser = browser.with("cookie", &cookies(&opened));
    browser.with("origin", ORIGIN)
}

fn approval(question: &Value) -> Value {
    let reply = json!({ "action": "accept", "content": super::yes() });
    json!({ "question": question, "replies": { "confirm": reply } })
}

#[tokio::test]
async fn only_the_page_itself_in_an_approvers_browser_sees_and_answers() {
    let shop = Arc::<Shop>::default();
    let address = serve(shop.server()).await;
    let pending = Pending::refund(&mut agent(&shop, "dee", NEW).await).await;
    let bob = signed_in(address, "bob").await;
    let (_, seen) = state(&bob, &pending.url).await;
    assert_eq!(
        (&seen["caller"], &seen["stage"]),
        (&json!("dee"), &json!("asked"))
    );

    let without = |header: &str| {
        let mut browser = bob.clone();
        browser.headers.remove(header);
        browser
    };
    let answer = format!("{}/answer", path(&pending.url));
    for (browser, status) in [
        (bob.with("authorization", "bob"), 403),
        (bob.with("origin", "https://evil.example.com"), 403),
        (bob.with("origin", "https://shop.example.com:8443"), 403),
        (bob.with("origin", "null"), 403),
        (without("origin"), 403),
        (without("cookie"), 401),
        (without("x-session"), 401),
        (bob.with("x-session", "cy"), 401),
        (signed_in(address, "eve").await, 404),
        (signed_in(address, "fay").await, 404),
    ] {
        let (looked, text) = state(&browser, &pending.url).await;
        assert!(!text.to_string().contains("a1"), "{text}");
        let (answered, _) = post(&browser, &answer, approval(&seen["question"])).await;
        assert_eq!((looked, answered), (status, status), "{text}");
    }
    let dee = signed_in(address, "dee").await;
    assert_eq!(
        post(&dee, &answer, approval(&seen["question"])).await.0,
        403
    );
    assert_eq!(
        post(&bob, &answer, approval(&json!("another"))).await.0,
        409
    );
    for replies in [
        json!({}),
        json!({ "confirm": { "action": "accept" } }),
        json!(7),
    ] {
        let sent = json!({ "question": seen["question"], "replies": replies });
        assert_eq!(post(&bob, &answer, sent).await.0, 400);
    }
    let cancel = format!("{}/cancel", path(&pending.url));
    assert_eq!(post(&bob, &cancel, json!(null)).await.0, 403);
    assert_eq!(state(&bob, &pending.url).await.1["serial"], seen["serial"]);

    for _ in 0..2 {
        assert_eq!(
            post(&bob, &answer, approval(&seen["question"])).await.0,
            200
        );
    }
    let (_, after) = state(&dee, &pending.url).await;
    assert_eq!(after["approvals"]["given"].as_array().unwrap().len(), 1);
    assert_eq!(post(&dee, &cancel, json!(null)).await.0, 200);
    assert_eq!(
        state(&bob, &pending.url).await.1["ending"]["status"],
        "cancelled"
    );
}

#[tokio::test]
async fn the_document_cannot_be_framed_and_holds_nothing_of_the_request() {
    let shop = Arc::<Shop>::default();
    let address = serve(shop.server()).await;
    let pending = Pending::refund(&mut agent(&shop, "ada", NEW).await).await;
    let eve = Client::new(address, NEW).with("x-session", "eve");
    let mut page = eve.http("GET", path(&pending.url), String::new()).await;
    let header = |name: &str| page.headers[name].to_str().unwrap().to_owned();
    assert!(header("content-security-policy").contains("frame-ancestors 'none'"));
    let cookie = header("set-cookie");
    assert!(cookie.starts_with("__Host-") && cookie.ends_with("HttpOnly; SameSite=Lax; Secure"));
    let mut inbox = eve.http("GET", "/elicit/", String::new()).await;
    assert_eq!(page.text().await, inbox.text().await);

    let agent = eve.with("authorization", "ada");
    let refused = agent.http("GET", path(&pending.url), String::new()).await;
    assert_eq!(
        (refused.status.as_u16(), cookies(&refused)),
        (403, String::new())
    );
}

#[tokio::test]
async fn an_approver_sees_how_it_ended_and_the_caller_sees_the_result() {
    let shop = Arc::<Shop>::default();
    let address = serve(shop.server()).await;
    let mut ada = agent(&shop, "ada", NEW).await;
    let pending = Pending::refund(&mut ada).await;
    pending.approve_twice(&ada).await;
    let bob = signed_in(address, "bob").await;
    assert_eq!(state(&bob, &pending.url).await.1["stage"], "answered");
    let result = pending.poll(&mut ada).await.text;

    let (_, seen) = state(&bob, &pending.url).await;
    assert_eq!(
        seen["ending"],
        json!({ "status": "completed", "note": "It has run." })
    );
    assert_eq!(seen["approvals"]["given"][1]["name"], "cy");
    assert!(seen["round"].as_str().unwrap().contains("Refund 0 for a1?"));
    let (_, seen) = state(&signed_in(address, "ada").await, &pending.url).await;
    assert_eq!(seen["ending"]["note"], result);

    for entry in shop.store.entries.lock().unwrap().values_mut() {
        if entry.starts_with(r#"{"v":2,"entry":{"ran":"#) {
            *entry = json!({ "v": 2, "entry": "not_kept" }).to_string();
        }
    }
    let (_, seen) = state(&bob, &pending.url).await;
    let note = "It has run, but its result could not be kept.";
    assert_eq!(seen["ending"]["note"], note);
}

#[tokio::test]
async fn a_claim_whose_body_never_began_says_so_until_the_store_is_another() {
    let shop = Arc::<Shop>::default();
    let mut ada = agent(&shop, "ada", NEW).await;
    let pending = Pending::after(&mut ada, "audit", json!({})).await;
    pending.approve(&ada, "bob").await.unwrap();

    // The approval expires during the tool's `load`, so the poll wins the claim too late.
    tokio::time::pause();
    let poll = json!({ "name": "elicit_task", "arguments": { "task": pending.task } });
    ada.begin("tools/call", poll).await.unwrap();
    tokio::time::sleep(Duration::from_secs(1)).await;
    ada.advance(Duration::from_secs(60 * 60));
    tokio::time::sleep(Duration::from_secs(10)).await;
    tokio::time::resume();
    assert!(shop.store.log.lock().unwrap().contains("not_run"));

    let address = serve(shop.server()).await;
    let note_for = async |name| {
        let (_, seen) = state(&signed_in(address, name).await, &pending.url).await;
        seen["ending"]["note"].as_str().unwrap().to_owned()
    };
    let not_run = "stopped before the tool began. Nothing was run.";
    for name in ["ada", "bob"] {
        let note = note_for(name).await;
        assert!(note.ends_with(not_run), "{name}: {note}");
    }
    let text = pending.poll(&mut agent(&shop, "ada", NEW).await).await.text;
    assert!(text.contains(not_run), "{text}");
    assert_eq!(shop.runs(), [""; 0]);

    // A store that has lost its id may have lost a run too.
    let is_kept = |key: &String, _: &mut String| key != "id";
    shop.store.entries.lock().unwrap().retain(is_kept);
    for name in ["ada", "bob"] {
        let note = note_for(name).await;
        assert!(note.starts_with("The outcome is unknown"), "{name}: {note}");
    }
}

#[tokio::test]
async fn the_inbox_lists_what_its_viewer_may_answer() {
    let shop = Arc::<Shop>::default();
    let address = serve(shop.server()).await;
    let mut dee = agent(&shop, "dee", NEW).await;
    let mut all = Vec::new();
    for order in ["open", "half", "full", "declined"] {
        all.push(Pending::after(&mut dee, "refund", json!({ "order": order })).await);
    }
    all[1].approve(&dee, "bob").await.unwrap();
    all[2].approve_twice(&dee).await;
    let no = json!({ "decision": "no" });
    all[3].answer(&dee, "bob", no).await.unwrap();

    for (name, expected) in [
        ("bob", &["open"][..]),
        ("gus", &["half", "open"]),
        ("dee", &[]),
        ("eve", &[]),
        ("fay", &[]),
    ] {
        let browser = signed_in(address, name).await;
        let (_, inbox) = post(&browser, "/elicit/inbox", json!(null)).await;
        let rows = inbox["requests"].as_array().unwrap().iter();
        let mut messages = Vec::from_iter(rows.map(|row| row["message"].as_str().unwrap()));
        messages.sort_unstable();
        let expected = expected.iter().map(|it| format!("Refund 0 for {it}?"));
        assert_eq!(messages, Vec::from_iter(expected), "{name}");
    }
}
