//! Entries as each version stored them. They must go on opening, so never edit a sample.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::Value;
use elicit_runtime::{MemoryStore, Store};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::bank::{Bank, KEY, Replica, ann, server};
use super::mail::Mail;

const TTL: Duration = Duration::from_secs(600);

/// One approval and its key, with each kind of entry and the start of the answer that it gives.
const VERSION_1: &str = include_str!("../golden/store-v1.json");
/// The store's id, and each kind of entry with its own approval, key and answer.
const VERSION_2: &str = include_str!("../golden/store-v2.json");

/// A replica at the time of the samples.
struct Reader {
    replica: Replica<MemoryStore>,
    store: MemoryStore,
    bank: Arc<Bank>,
    mail: Mail,
}

impl Reader {
    async fn new() -> Self {
        let store = MemoryStore::new();
        let bank = Arc::default();
        let mail = Mail::default();
        let server = mail.added_to(server(&bank).key(KEY));
        let replica = Replica::of(server, &store, ann()).await;
        let issued = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
        replica.client.set_time(issued);
        Self {
            replica,
            store,
            bank,
            mail,
        }
    }

    /// `flow` has an approval and the key of its entry.
    async fn assert_answers(&mut self, flow: &Value, stored: &str, answer: &str) {
        let key = text(flow, "key");
        self.store.set(key, stored, TTL).await.unwrap();
        let replayed = self.replica.send(&flow["request"]).await;
        assert!(replayed.starts_with(answer), "{stored}: {replayed}");
        assert_eq!(self.bank.runs.load(SeqCst) + self.mail.runs(), 0);
    }
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

#[tokio::test(start_paused = true)]
async fn every_version_1_entry_is_replayed() {
    let sample: Value = serde_json::from_str(VERSION_1).unwrap();
    let mut reader = Reader::new().await;
    let entries = sample["entries"].as_array().unwrap();
    assert_eq!(entries.len(), 6);
    for entry in entries {
        let stored = text(entry, "stored");
        (reader.assert_answers(&sample, stored, text(entry, "answer"))).await;
    }
}

#[tokio::test(start_paused = true)]
async fn every_version_2_entry_is_replayed() {
    let sample: Value = serde_json::from_str(VERSION_2).unwrap();
    let mut reader = Reader::new().await;
    let id = text(&sample, "id");
    reader.store.set("id", id, TTL).await.unwrap();
    let entries = sample["entries"].as_array().unwrap();
    assert_eq!(entries.len(), 9);
    for entry in entries {
        let stored = text(entry, "stored");
        (reader.assert_answers(entry, stored, text(entry, "answer"))).await;
    }
}

#[tokio::test(start_paused = true)]
async fn no_other_text_lets_the_body_run() {
    let sample: Value = serde_json::from_str(VERSION_1).unwrap();
    let mut reader = Reader::new().await;
    let mut runner = TestRunner::deterministic();
    for (pattern, answer) in [
        (
            r#"\{"v":[0-3],"entry":[\[\]{}":a-z]{0,12}|\PC{0,20}"#,
            "error: The outcome is unknown",
        ),
        (
            r#"\{"v":2,"entry":\{"ran":"[A-Za-z0-9_-]{0,90}"\}\}"#,
            "error: This approval has been used: the tool ran",
        ),
    ] {
        for _ in 0..50 {
            let stored = pattern.new_tree(&mut runner).unwrap().current();
            reader.assert_answers(&sample, &stored, answer).await;
        }
    }
}

/// The release that issued it kept no claim for most tools, so it may have run there.
#[tokio::test]
async fn state_that_names_no_store_runs_nothing() {
    let sample: Value = serde_json::from_str(VERSION_1).unwrap();
    let mut reader = Reader::new().await;
    let text = reader.replica.send(&sample["request"]).await;
    assert!(text.contains("an earlier one may have"), "{text}");
    assert!(text.contains("start over"), "{text}");
    assert_eq!(reader.bank.runs.load(SeqCst), 0);
    assert!(reader.replica.link.written.lock().unwrap().is_empty());
}
