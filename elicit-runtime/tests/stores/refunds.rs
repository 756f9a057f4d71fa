//! Replicas of the server in examples/refunds. Nothing but the store keeps it from paying twice.

use std::sync::{Arc, Mutex};

use elicit_runtime::testing::{Client, Protocol, Value, json};
use elicit_runtime::{Server, Store, elicit};

use crate::bank::saying;

/// The golden sample was signed with this key.
const KEY: &str = "0123456789abcdef0123456789abcdef";

#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Vec<u32>>>);

impl Ledger {
    /// The order of each payment, lowest first.
    pub fn payments(&self) -> Vec<u32> {
        let mut payments = self.0.lock().unwrap().clone();
        payments.sort_unstable();
        payments
    }
}

#[elicit(tool, once, within = "1h", confirm = "Refund order {order}?")]
async fn refund(order: u32, millis: u64, #[elicit(context)] ledger: &Ledger) -> String {
    ledger.0.lock().unwrap().push(order);
    tokio::time::sleep(std::time::Duration::from_millis(millis)).await;
    paid(order)
}

pub fn paid(order: u32) -> String {
    format!("order {order} was paid")
}

pub fn first_call(order: u32) -> Value {
    json!({ "name": "refund", "arguments": { "order": order, "millis": 0 } })
}

/// A connection to one replica.
pub struct Replica {
    pub client: Client,
}

impl Replica {
    pub async fn new(ledger: &Ledger, store: impl Store) -> Self {
        let server = Server::new("refunds")
            .module(module_path!())
            .context(ledger.clone())
            .key(KEY)
            .store(store);
        let client = Client::connect(server, Protocol::V2026_07_28).await;
        Self {
            client: client.unwrap(),
        }
    }

    /// One more connection to the same replica.
    pub async fn another(&self) -> Self {
        let client = self.client.another(Protocol::V2026_07_28).await;
        Self {
            client: client.unwrap(),
        }
    }

    pub async fn result(&mut self, request: &Value) -> Value {
        let result = self.client.request("tools/call", request.clone()).await;
        result.unwrap()
    }

    /// The text of the result.
    pub async fn send(&mut self, request: &Value) -> String {
        let result = self.result(request).await;
        match result["content"][0]["text"].as_str() {
            Some(text) => text.to_owned(),
            None => panic!("{result}"),
        }
    }

    /// Has a refund asked, and gives the request that says yes to it.
    pub async fn approval(&mut self, order: u32) -> Value {
        let mut request = first_call(order);
        let mut result = self.result(&request).await;
        assert_eq!(result["resultType"], "input_required", "{result}");
        request["requestState"] = result["requestState"].take();
        saying("yes", &request)
    }

    /// Takes a new flow to its result, and gives the request that said yes.
    pub async fn refund(&mut self, order: u32) -> Value {
        let approval = self.approval(order).await;
        assert_eq!(self.send(&approval).await, paid(order));
        approval
    }

    /// Checks that no answer to this flow is told that nothing ran, since the store cannot know.
    pub async fn assert_has_no_record_of(&mut self, approval: &Value) {
        // The first of these leaves an entry, which the others find.
        for request in [approval, approval, &saying("no", approval)] {
            let text = self.send(request).await;
            assert!(text.starts_with("The server has no record"), "{text}");
            assert!(text.contains("an earlier one may have"), "{text}");
            assert!(!text.contains("Nothing was run"), "{text}");
        }
    }

    pub async fn assert_cannot_use_its_store(&mut self, request: &Value) {
        let text = self.send(request).await;
        assert!(
            text.starts_with("The server cannot use the store"),
            "{text}"
        );
    }
}
