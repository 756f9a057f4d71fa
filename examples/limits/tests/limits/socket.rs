//! The server on a loopback port, and a client that writes HTTP by hand so that it can stop anywhere.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};

use crate::process::{PATIENCE, Process, Streams, approved, initialize, request, yes};

/// Starts the server in a way that takes an address, `http` or `mounted`.
pub fn listen(way: &str, setup: &str, options: &[&str]) -> (Process, Client) {
    // A port that was chosen here could be taken by another test before the server binds it.
    let arguments = [&[way, "127.0.0.1:0"], options].concat();
    let server = Process::start_on(Streams::Pipes, setup, &arguments);
    let line = server.await_stderr("listening on ");
    let address = line.trim_start_matches("listening on ").parse().unwrap();
    (
        server,
        Client {
            address,
            user: "ada",
            session: None,
        },
    )
}

/// A 2026-07-28 client, or with a session an older one. Each request has a connection of its own.
#[derive(Clone)]
pub struct Client {
    /// Where the server listens.
    pub address: SocketAddr,
    /// The actor.
    pub user: &'static str,
    /// Its `Mcp-Session-Id`.
    pub session: Option<String>,
}

/// A response whose head has been read.
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    session: Option<String>,
    body: BufReader<TcpStream>,
}

impl Client {
    /// The same user as an older client, on a new session.
    pub fn older(&self) -> Self {
        let session = Response::read(self.post(&initialize().to_string())).session;
        assert!(session.is_some());
        Self {
            session,
            ..self.clone()
        }
    }

    /// The head of a request with this body.
    pub fn head(&self, body: &str) -> String {
        let tool = body
            .split(r#""name":""#)
            .nth(1)
            .and_then(|rest| rest.split('"').next());
        let era = match &self.session {
            Some(session) => format!("Mcp-Session-Id: {session}\r\n"),
            None if body.contains(r#""method":"initialize""#) => String::new(),
            None => format!(
                "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: {}\r\n",
                tool.unwrap()
            ),
        };
        format!(
            "POST /mcp HTTP/1.0\r\nHost: {}\r\nUser: {}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\n{era}Content-Length: {}\r\n\r\n",
            self.address,
            self.user,
            body.len()
        )
    }

    /// Sends a request, and reads nothing yet.
    pub fn post(&self, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
            .write_all((self.head(body) + body).as_bytes())
            .unwrap();
        stream
    }

    /// Sends a call in this client's era, and reads nothing yet.
    pub fn call(&self, params: Value) -> TcpStream {
        self.post(&match self.session {
            Some(_) => json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
                .to_string(),
            None => request(1, "tools/call", params),
        })
    }

    /// Calls a tool and agrees to its approval. The result comes on the connection that this gives.
    pub fn approve(&self, params: Value) -> Pending {
        let mut response = Response::read(self.call(params.clone()));
        let question = response.message();
        if self.session.is_none() {
            return Pending::Head(self.call(approved(params, &question)));
        }
        let reply = json!({"jsonrpc": "2.0", "id": question["id"], "result": yes()});
        assert_eq!(Response::read(self.post(&reply.to_string())).status, 202);
        Pending::Event(response)
    }
}

/// A result that is yet to be read. Dropping it closes its connection.
pub enum Pending {
    /// Nothing of the response has been read.
    Head(TcpStream),
    /// It is the next event of a stream.
    Event(Response),
}

impl Pending {
    /// Waits for it.
    pub fn message(self) -> Value {
        match self {
            Self::Head(stream) => Response::read(stream).message(),
            Self::Event(mut response) => response.message(),
        }
    }
}

impl Response {
    /// Waits for the head.
    pub fn read(stream: TcpStream) -> Self {
        let mut body = BufReader::new(stream);
        let lines = (&mut body).lines().map(Result::unwrap);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let session = head
            .iter()
            .find_map(|line| line.strip_prefix("mcp-session-id: "));
        Self {
            status: head[0][9..12].parse().unwrap(),
            session: session.map(str::to_owned),
            body,
        }
    }

    /// The next message of an event stream, or the one message of a JSON body.
    pub fn message(&mut self) -> Value {
        let mut lines = (&mut self.body).lines().map(Result::unwrap);
        let message = lines.find_map(|line| {
            let json = line.strip_prefix("data: ").unwrap_or(&line);
            json.starts_with('{')
                .then(|| serde_json::from_str(json).unwrap())
        });
        message.expect("a message")
    }
}
