//! The same limits hold over HTTP.

use serde_json::Value;

use crate::excesses::{admitted, assert_refused, refused};
use crate::messages::{CONVERTED, MALFORMED};
use crate::process::{MEMORY_CAP, call, text};
use crate::socket::{Client, Response, listen};

/// Gives the status and the message of the response.
fn post(client: &Client, body: &str) -> (u16, Value) {
    let mut response = Response::read(client.post(body));
    (response.status, response.message())
}

#[test]
fn a_request_past_a_limit_is_refused_by_name() {
    let (_server, client) = listen("http", MEMORY_CAP, &[]);
    for (name, body, words) in refused() {
        let (status, message) = post(&client, &body);
        assert_refused(name, &message, words);
        assert_eq!(message["id"], 1, "{name}");
        assert_eq!(status == 413, body.len() > 4 << 20, "{name}");
    }
    for (arguments, words) in MALFORMED {
        assert_refused(arguments, &post(&client, &call("echo", arguments)).1, words);
    }
    for (tool, arguments, result) in CONVERTED {
        assert_eq!(text(&post(&client, &call(tool, arguments)).1), result);
    }
}

#[test]
fn the_largest_requests_within_the_limits_are_served() {
    let (_server, client) = listen("http", MEMORY_CAP, &[]);
    for (name, body, result) in admitted() {
        assert_eq!(text(&post(&client, &body).1), result, "{name}");
    }
}
