//! A message that cannot be taken as it is gets an answer, and nothing in it is dropped silently.

use std::cell::RefCell;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::excesses::assert_refused;
use crate::process::{Process, call, initialize, request, text};

/// Arguments for `echo`, and words that their refusal must hold.
pub(crate) const MALFORMED: [(&str, &str); 7] = [
    (r#"{"value": 1, "value": 2}"#, "`value` is given twice"),
    (
        r#"{"value": [0, {"a": 1, "\u0061": 1}]}"#,
        "`value.1.a` is given twice",
    ),
    (r#"{"value": NaN}"#, "not valid JSON"),
    (r#"{"value": 1e999}"#, "number out of range"),
    (r#"{"value": "half an emoji \ud83d"}"#, "not valid JSON"),
    (r#"{"value": [1,]}"#, "trailing comma"),
    ("[1]", "invalid parameters"),
];

/// A call whose arguments are not quite an object, and the text of its result.
pub(crate) const CONVERTED: [(&str, &str, &str); 2] =
    [("count", "null", "0"), ("echo", r#""{\"value\": 7}""#, "7")];

#[test]
fn malformed_arguments_are_refused_with_the_cause() {
    let mut server = Process::start(&["stdio"]);
    for (arguments, words) in MALFORMED {
        let message = server.exchange(call("echo", arguments));
        assert_refused(arguments, &message, words);
        assert_eq!(message["id"], 1);
    }
    server.assert_serving();
}

#[test]
fn arguments_may_be_null_or_come_in_a_string() {
    let mut server = Process::start(&["stdio"]);
    for (tool, arguments, result) in CONVERTED {
        assert_eq!(text(&server.exchange(call(tool, arguments))), result);
    }
}

#[test]
fn what_is_not_a_request_gets_an_error_unless_nobody_waits_for_one() {
    let mut server = Process::start(&["stdio"]);
    for (line, code) in [
        (&b"hello"[..], -32700),
        (b"\xff\xfe", -32700),
        (b"[]", -32600),
        (b"{}", -32600),
    ] {
        assert_eq!(server.exchange(line)["error"]["code"], code);
    }
    server.send(" \r");
    server.send(r#"{"jsonrpc": "2.0", "method": "notifications/progress", "params": NaN}"#);
    server.send(r#"echo: {"jsonrpc": "2.0", "error": {"code": -32700, "message": ""}}"#);
    server.assert_serving();
}

#[test]
fn a_misshapen_request_runs_nothing_and_is_told_the_cause() {
    let mut server = Process::start(&["stdio"]);
    let envelope = |method: &str, params: Value| {
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
    };
    let nameless = json!({"protocolVersion": "2025-11-25", "capabilities": {}});
    let message = server.exchange(envelope("initialize", nameless));
    assert_refused("initialize", &message, "missing field `clientInfo`");
    server.exchange(initialize().to_string());
    for (line, code, words) in [
        (
            envelope("tools/call", json!(["waiting"])),
            -32600,
            "`params` must be an object",
        ),
        (
            json!(["2.0", "tools/call", 1, {"name": "waiting"}]).to_string(),
            -32600,
            "is an array",
        ),
        (format!("[{}]", call("waiting", "{}")), -32600, "no batches"),
        (
            envelope("tools/call", json!({})),
            -32602,
            "missing field `name`",
        ),
        (
            call("waiting", "{}").replace("2.0", "1.0"),
            -32600,
            "JSON-RPC 2.0",
        ),
        (
            request(1, "tools/list", json!({"cursor": "2"})),
            -32602,
            "cursor is unknown",
        ),
    ] {
        let message = server.exchange(&line);
        assert_eq!(message["error"]["code"], code, "{line}");
        assert_refused(&line, &message, words);
    }
}

#[test]
fn every_result_on_2026_07_28_names_the_server() {
    let mut server = Process::start(&["stdio"]);
    for line in [
        call("waiting", "{}"),
        call("echo", "{}"),
        call("confirm", "{}"),
        request(1, "tools/list", json!({})),
    ] {
        let meta = &server.exchange(&line)["result"]["_meta"];
        assert_eq!(
            meta["io.modelcontextprotocol/serverInfo"],
            json!({"name": "limits", "version": "0.0.0"})
        );
    }
}

#[test]
fn a_line_may_have_a_byte_order_mark_a_carriage_return_or_no_end() {
    let mut server = Process::start(&["stdio"]);
    let line = call("echo", r#"{"value": 7}"#);
    assert_eq!(text(&server.exchange(format!("\u{feff}{line}\r"))), "7");
    server
        .stdin
        .take()
        .unwrap()
        .write_all(line.as_bytes())
        .unwrap();
    assert_eq!(text(&server.receive()), "7");
}

#[test]
fn a_live_reply_past_a_limit_ends_its_call_at_once() {
    let mut server = Process::start(&["stdio"]);
    server.exchange(initialize().to_string());
    server.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    for (answer, words) in [
        (
            format!(r#""{}""#, "1".repeat(5 << 20)),
            "limit of 4194304 bytes",
        ),
        ("[".repeat(200) + &"]".repeat(200), "limit of 64 levels"),
        (r#"1, "terms": 2"#.to_owned(), "given twice"),
    ] {
        let form = server.exchange(
            r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "sum"}}"#,
        );
        let result = format!(r#"{{"action": "accept", "content": {{"terms": {answer}}}}}"#);
        let reply = format!(
            r#"{{"result": {result}, "jsonrpc": "2.0", "id": {}}}"#,
            form["id"]
        );
        assert_refused(words, &server.exchange(reply), words);
    }
}

/// JSON whose strings and keys look like the envelope around it.
fn misleading_json() -> impl Strategy<Value = Value> {
    let word = || prop_oneof!["id|method|result", r#"[\\"{}\[\]:,é\n ]{0,8}"#];
    let scalar = prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        word().prop_map(Value::from)
    ];
    scalar.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

#[test]
fn any_value_arrives_unchanged_and_none_hides_the_id_of_a_refusal() {
    let server = RefCell::new(Process::start(&["stdio"]));
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome =
        TestRunner::new(config).run(&(misleading_json(), 0..200usize), |(value, shift)| {
            let mut server = server.borrow_mut();
            let message = server.exchange(call("echo", &format!(r#"{{"value": {value}}}"#)));
            prop_assert_eq!(&message["result"]["structuredContent"]["result"], &value);

            // The padding puts the value around the end of the server's first read.
            let padding = "x".repeat((64 << 10) - 80 - shift);
            let message = server.exchange(call(
                "echo",
                &format!(r#"{{"value": "{padding}", "value": {value}}}"#),
            ));
            prop_assert_eq!(&message["id"], 1);
            prop_assert!(text(&message).contains("`value` is given twice"));
            Ok(())
        });
    outcome.unwrap();
}
