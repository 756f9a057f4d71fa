//! The server as a process under a memory cap, and a client that sends it raw lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only there to turn a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Process {
    pub(crate) child: Child,
    lines: Receiver<String>,
}

impl Process {
    /// Starts the server with 256 MiB of address space.
    pub(crate) fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new("sh")
            .args(["-c", r#"ulimit -v 262144 && exec "$@""#, "sh"])
            .arg(env!("CARGO_BIN_EXE_example-limits"))
            .args(arguments)
            .env("RUST_BACKTRACE", "0")
            // glibc would reserve 64 MiB of the address space for each thread, used or not.
            .env("MALLOC_ARENA_MAX", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    pub(crate) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(bytes.as_ref()).unwrap();
        stdin.write_all(b"\n").unwrap();
    }

    /// The next line of stdout, which must be JSON.
    pub(crate) fn receive(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    pub(crate) fn exchange(&mut self, bytes: impl AsRef<[u8]>) -> Value {
        self.send(bytes);
        self.receive()
    }

    /// Calls a tool to its end, and answers each round with what `answer` gives for each field.
    pub(crate) fn converse(&mut self, tool: &str, answer: impl Fn(&str) -> Value) -> Value {
        let mut params = json!({"name": tool});
        loop {
            let message = self.exchange(request(1, "tools/call", params.clone()));
            let Some(forms) = message["result"]["inputRequests"].as_object() else {
                return message;
            };
            let reply = |(name, form): (&String, &Value)| {
                let fields = form["params"]["requestedSchema"]["properties"].as_object();
                let content =
                    Value::from_iter(fields.unwrap().keys().map(|key| (key, answer(key))));
                (
                    name.clone(),
                    json!({"action": "accept", "content": content}),
                )
            };
            params["inputResponses"] = forms.iter().map(reply).collect();
            params["requestState"] = message["result"]["requestState"].clone();
        }
    }

    #[track_caller]
    pub(crate) fn assert_serving(&mut self) {
        let message = self.exchange(call("echo", r#"{"value": "alive"}"#));
        assert_eq!(text(&message), "alive");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A 2026-07-28 request, with its id last, where the TypeScript client puts it.
pub(crate) fn request(id: u32, method: &str, mut params: Value) -> String {
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({"elicitation": {}});
    json!({"method": method, "params": params, "jsonrpc": "2.0", "id": id}).to_string()
}

/// A call with id 1, whose arguments need not be valid JSON.
pub(crate) fn call(tool: &str, arguments: &str) -> String {
    request(1, "tools/call", json!({"name": tool, "arguments": "?"})).replace(r#""?""#, arguments)
}

/// The text of a result or of an error.
#[track_caller]
pub(crate) fn text(message: &Value) -> &str {
    let text = message["result"]["content"][0]["text"].as_str();
    text.or(message["error"]["message"].as_str()).unwrap()
}
