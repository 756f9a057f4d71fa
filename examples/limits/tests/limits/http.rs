//! The same limits hold over HTTP.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::excesses::{admitted, assert_refused, refused};
use crate::messages::{CONVERTED, MALFORMED};
use crate::process::{PATIENCE, Process, call, text};

fn start() -> (Process, SocketAddr) {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let (server, started) = (
        Process::start(&["http", &address.to_string()]),
        Instant::now(),
    );
    while TcpStream::connect(address).is_err() {
        assert!(started.elapsed() < PATIENCE, "the server did not start");
        std::thread::sleep(Duration::from_millis(20));
    }
    (server, address)
}

/// Gives the status and the message of the response.
fn post(address: SocketAddr, body: &str) -> (u16, Value) {
    let tool = body
        .split(r#""name":""#)
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    let request = format!(
        "POST /mcp HTTP/1.0\r\nHost: {address}\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\n\
         Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (
        head[9..12].parse().unwrap(),
        serde_json::from_str(body).unwrap(),
    )
}

#[test]
fn a_request_past_a_limit_is_refused_by_name() {
    let (_server, address) = start();
    for (name, body, words) in refused() {
        let (status, message) = post(address, &body);
        assert_refused(name, &message, words);
        assert_eq!(message["id"], 1, "{name}");
        assert_eq!(status == 413, body.len() > 4 << 20, "{name}");
    }
    for (arguments, words) in MALFORMED {
        assert_refused(arguments, &post(address, &call("echo", arguments)).1, words);
    }
    for (tool, arguments, result) in CONVERTED {
        assert_eq!(text(&post(address, &call(tool, arguments)).1), result);
    }
}

#[test]
fn the_largest_requests_within_the_limits_are_served() {
    let (_server, address) = start();
    for (name, body, result) in admitted() {
        assert_eq!(text(&post(address, &body).1), result, "{name}");
    }
}
