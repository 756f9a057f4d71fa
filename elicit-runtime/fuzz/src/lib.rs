//! The server that both targets run against.
//!
//! The server catches a panic, but libFuzzer's hook aborts before that, so none goes unseen.

mod tools;

use std::path::Path;
use std::time::{Duration, SystemTime};

use elicit_runtime::Server;
use elicit_runtime::testing::{Client, Protocol};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

pub use tools::Example;

pub const NAME: &str = "fuzz";
pub const KEY: [u8; 32] = [7; 32];

pub struct Harness {
    pub examples: Vec<Example>,
    runtime: Runtime,
    first: Client,
}

thread_local! {
    pub static HARNESS: Harness = Harness::new();
}

impl Harness {
    fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_time().build().unwrap();
        let server = Server::new(NAME)
            .key(KEY)
            .allow_replay()
            .readable_state()
            .module(tools::MODULE);
        let first = runtime
            .block_on(Client::connect(server, Protocol::V2026_07_28))
            .unwrap();
        // The clock stands still, so that the states in a corpus never expire.
        first.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
        Self {
            examples: tools::examples(),
            runtime,
            first,
        }
    }

    /// Runs `session` on a connection of its own, so that no input depends on another.
    pub fn connect<T>(&self, protocol: Protocol, session: impl AsyncFnOnce(&mut Client) -> T) -> T {
        self.runtime
            .block_on(async { session(&mut self.first.another(protocol).await.unwrap()).await })
    }

    pub fn example(&self, selector: u8) -> &Example {
        &self.examples[usize::from(selector) % self.examples.len()]
    }
}

/// A line as JSON, or else as a string.
pub fn value(line: &[u8]) -> Value {
    serde_json::from_slice(line).unwrap_or_else(|_| String::from_utf8_lossy(line).into())
}

/// An object without an `action` is taken for the answers. Anything else is sent as it is.
pub fn reply(value: Value) -> Value {
    if value.is_object() && value.get("action").is_none() {
        json!({"action": "accept", "content": value})
    } else {
        value
    }
}

/// The same reply to each form of a round.
pub fn responses(round: &Value, reply: &Value) -> Value {
    let names = round["inputRequests"].as_object().into_iter().flatten();
    names.map(|(name, _)| (name, reply.clone())).collect()
}

/// Adds an input to a target's corpus, which libFuzzer reads after `init`.
pub fn seed(target: &str, name: &str, header: [u8; 2], lines: &[String]) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    std::fs::write(
        corpus.join(name),
        [&header, lines.join("\n").as_bytes()].concat(),
    )
    .unwrap();
}
