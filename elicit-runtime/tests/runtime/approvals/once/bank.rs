//! Replicas of a server with a `once` tool, on a store that the test can cut off.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::testing::{Client, Profile, Protocol, Value, json};
use elicit_runtime::{Actor, Server, Store, StoreError, ToolError, elicit};
use tokio::sync::{Barrier, RwLock};

pub const KEY: [u8; 32] = [7; 32];

/// What the replicas' bodies work on.
#[derive(Default)]
pub struct Bank {
    pub runs: AtomicUsize,
    /// A body ends only once it can read this.
    pub hold: RwLock<()>,
    /// If set, requests wait here between their first look at the store and their claim.
    pub start_line: Mutex<Option<Arc<Barrier>>>,
}

impl Bank {
    /// Fails once the order has been refunded.
    async fn open_order(&self) -> Result<u32, &'static str> {
        let start_line = self.start_line.lock().unwrap().clone();
        let refunded = self.runs.load(SeqCst) > 0;
        if let Some(start_line) = start_line {
            start_line.wait().await;
        }
        if refunded {
            Err("that order is closed")
        } else {
            Ok(12)
        }
    }

    pub async fn is_running(&self) {
        while self.runs.load(SeqCst) == 0 {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }
}

#[elicit(tool, once, within = "1h", confirm = "Refund {id}?")]
async fn refund(
    id: String,
    #[elicit(context)] bank: &Arc<Bank>,
    #[elicit(load = bank.open_order().await?)] euros: u32,
) -> Result<String, ToolError> {
    bank.runs.fetch_add(1, SeqCst);
    drop(bank.hold.read().await);
    match &*id {
        "bad" => Err("the card has expired".into()),
        "huge" => Ok("x".repeat(2 << 20)),
        _ => Ok(format!("{euros} euros for {id} '\"\0")),
    }
}

#[elicit(tool, confirm = "Look?")]
fn look() {}

/// One replica's way to the store.
#[derive(Clone)]
pub struct Link<S> {
    store: S,
    pub is_down: Arc<AtomicBool>,
    /// Fails the next operation alone, as a connection from before a restart does.
    pub is_stale: Arc<AtomicBool>,
    pub uses: Arc<AtomicUsize>,
    /// The last value written under each key.
    pub written: Arc<Mutex<BTreeMap<String, String>>>,
}

impl<S> Link<S> {
    fn reach(&self) -> Result<&S, StoreError> {
        self.uses.fetch_add(1, SeqCst);
        if self.is_down.load(SeqCst) || self.is_stale.swap(false, SeqCst) {
            Err("no route to db.internal".into())
        } else {
            Ok(&self.store)
        }
    }
}

impl<S: Store> Store for Link<S> {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.reach()?.get(key).await
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        self.written
            .lock()
            .unwrap()
            .insert(key.into(), value.into());
        self.reach()?.insert(key, value, ttl).await
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        self.written
            .lock()
            .unwrap()
            .insert(key.into(), value.into());
        self.reach()?.set(key, value, ttl).await
    }

    async fn prepare(&self) -> Result<(), StoreError> {
        self.reach()?.prepare().await
    }
}

pub struct Replica<S> {
    pub client: Client,
    pub link: Link<S>,
}

pub fn server(bank: &Arc<Bank>) -> Server {
    Server::new("bank")
        .module(module_path!())
        .context(Arc::clone(bank))
}

pub fn ann() -> Profile {
    Profile::new(Protocol::V2026_07_28).actor(Actor::new("ann"))
}

impl<S: Store + Clone> Replica<S> {
    pub async fn new(bank: &Arc<Bank>, store: &S) -> Self {
        Self::of(server(bank).key(KEY), store, ann()).await
    }

    pub async fn of(server: Server, store: &S, profile: Profile) -> Self {
        let link = Link {
            store: store.clone(),
            is_down: Arc::default(),
            is_stale: Arc::default(),
            uses: Arc::default(),
            written: Arc::default(),
        };
        let client = Client::connect(server.store(link.clone()), profile)
            .await
            .unwrap();
        Self { client, link }
    }

    /// The request that says yes to a refund of `id`.
    pub async fn approval(&mut self, id: &str) -> Value {
        self.asked(json!({ "name": "refund", "arguments": { "id": id } }))
            .await
    }

    /// Sends a request that must be answered with the question, and gives the one that says yes to it.
    pub async fn asked(&mut self, mut request: Value) -> Value {
        let mut result = self
            .client
            .request("tools/call", request.clone())
            .await
            .unwrap();
        assert_eq!(result["resultType"], "input_required", "{result}");
        request["requestState"] = result["requestState"].take();
        saying("yes", &request)
    }

    /// The text of the result, after `error: ` or `declined: ` if it is one of those.
    pub async fn send(&mut self, request: &Value) -> String {
        let result = self
            .client
            .request("tools/call", request.clone())
            .await
            .unwrap();
        let text = result["content"][0]["text"].as_str().unwrap();
        match result["structuredContent"]["status"].as_str() {
            Some("completed") => text.to_owned(),
            status => format!("{}: {text}", status.unwrap_or("error")),
        }
    }
}

pub fn saying(decision: &str, request: &Value) -> Value {
    let mut request = request.clone();
    request["inputResponses"] =
        json!({ "confirm": { "action": "accept", "content": { "decision": decision } } });
    request
}
