//! The server as a process, and a client that sends it raw lines.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only there to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// 256 MiB of address space. glibc would reserve 64 MiB of it for each thread, used or not.
pub const MEMORY_CAP: &str = "ulimit -v 262144 && export MALLOC_ARENA_MAX=1";

/// What a host gives a server as its stdin and stdout.
#[derive(Debug, Clone, Copy)]
pub enum Streams {
    /// As most hosts give.
    Pipes,
    /// As hosts on Node give.
    SocketPairs,
}

/// Each kind.
pub const STREAMS: [Streams; 2] = [Streams::Pipes, Streams::SocketPairs];

/// A running server. Dropping it kills it.
pub struct Process {
    /// The process itself.
    pub child: Child,
    /// Taking it closes the server's stdin.
    pub stdin: Option<Box<dyn Write + Send>>,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

/// Reads no more than `ahead` lines beyond those that have been received.
fn lines(stream: impl Read + Send + 'static, ahead: usize) -> Receiver<String> {
    let (sender, lines) = sync_channel(ahead);
    let mut stream = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || stream.try_for_each(|line| sender.send(line)));
    lines
}

impl Process {
    /// Starts the server on pipes, under the memory cap.
    pub fn start(arguments: &[&str]) -> Self {
        Self::start_on(Streams::Pipes, MEMORY_CAP, arguments)
    }

    /// Starts the server from a shell that has run `setup`.
    pub fn start_on(streams: Streams, setup: &str, arguments: &[&str]) -> Self {
        let pair = || -> (OwnedFd, OwnedFd) {
            match streams {
                Streams::Pipes => std::io::pipe().map(|(read, write)| (read.into(), write.into())),
                Streams::SocketPairs => {
                    UnixStream::pair().map(|(read, write)| (read.into(), write.into()))
                }
            }
            .unwrap()
        };
        let ((its_stdin, stdin), (stdout, its_stdout)) = (pair(), pair());
        let mut child = Command::new("sh")
            .args(["-c", &format!(r#"{setup} && exec "$@""#), "sh"])
            .arg(env!("CARGO_BIN_EXE_example-limits"))
            .args(arguments)
            .env("RUST_BACKTRACE", "0")
            .stdin(its_stdin)
            .stdout(its_stdout)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            stdin: Some(Box::new(std::fs::File::from(stdin))),
            stdout: lines(std::fs::File::from(stdout), 1),
            stderr: lines(child.stderr.take().unwrap(), 10_000),
            child,
        }
    }

    /// Writes one line to stdin.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let stdin = self.stdin.as_mut().unwrap();
        stdin.write_all(bytes.as_ref()).unwrap();
        stdin.write_all(b"\n").unwrap();
    }

    /// The next line of stdout, which must be JSON.
    pub fn receive(&self) -> Value {
        serde_json::from_str(&self.stdout.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    /// Waits until the server has written a line with these words to stderr, and gives the line.
    #[track_caller]
    pub fn await_stderr(&self, words: &str) -> String {
        let mut skipped = Vec::new();
        loop {
            match self.stderr.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(words) => return line,
                Ok(line) => skipped.push(line),
                Err(error) => panic!("no `{words}` on stderr ({error}), only {skipped:#?}"),
            }
        }
    }

    /// Closes stdin and stdout, as a host does when it quits.
    pub fn leave(&mut self) {
        self.stdout = sync_channel(0).1;
        // The thread that reads stdout closes it at the next line.
        self.send(request(99, "tools/list", json!({})));
        self.stdin = None;
    }

    /// Sends SIGTERM.
    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits until the server has exited.
    pub fn await_exit(&mut self) -> ExitStatus {
        eventually("the server's exit", || self.child.try_wait().unwrap())
    }

    /// Sends a line, and gives the next that comes.
    pub fn exchange(&mut self, bytes: impl AsRef<[u8]>) -> Value {
        self.send(bytes);
        self.receive()
    }

    /// Calls a tool to its end, and answers each round with what `answer` gives for each field.
    pub fn converse(&mut self, tool: &str, answer: impl Fn(&str) -> Value) -> Value {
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

    /// Makes a call that must succeed.
    #[track_caller]
    pub fn assert_serving(&mut self) {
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
pub fn request(id: u32, method: &str, mut params: Value) -> String {
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({"elicitation": {}});
    json!({"method": method, "params": params, "jsonrpc": "2.0", "id": id}).to_string()
}

/// A call with id 1, whose arguments need not be valid JSON.
pub fn call(tool: &str, arguments: &str) -> String {
    request(1, "tools/call", json!({"name": tool, "arguments": "?"})).replace(r#""?""#, arguments)
}

/// The text of a result or of an error.
#[track_caller]
pub fn text(message: &Value) -> &str {
    let text = message["result"]["content"][0]["text"].as_str();
    text.or(message["error"]["message"].as_str()).unwrap()
}

/// Looks again and again until there is something to give.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "{what} never came");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// An older client's `initialize`.
pub fn initialize() -> Value {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

/// The reply that agrees to an approval.
pub fn yes() -> Value {
    json!({"action": "accept", "content": {"decision": "yes"}})
}

/// The params that repeat a call with a yes to the approval that it got.
pub fn approved(mut params: Value, question: &Value) -> Value {
    params["requestState"] = question["result"]["requestState"].clone();
    params["inputResponses"] = json!({"confirm": yes()});
    params
}

/// The notification that cancels a request.
pub fn cancellation(id: u32) -> String {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
        .to_string()
}
