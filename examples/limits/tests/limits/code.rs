//! Rust code past `Limits::code_bytes` is refused by name, and any code within it fits in memory.

use serde_json::{Value, json};

use crate::excesses::assert_refused;
use crate::process::{Process, call, request, text};

const LIMIT: usize = 64 << 10;

fn start() -> Process {
    Process::start(&["stdio", "fragments"])
}

/// As many `item`s between `open` and `close` as fit in `bytes`.
fn filled(open: &str, item: &str, close: &str, bytes: usize) -> String {
    let times = (bytes - open.len() - close.len()) / item.len();
    format!("{open}{}{close}", item.repeat(times))
}

fn array(bytes: usize) -> String {
    filled("[", "a,", "]", bytes)
}

/// The expressions of this size that take the most memory, each in its own way.
fn costly(bytes: usize) -> [(&'static str, String); 5] {
    let chain = "a+".repeat(500);
    [
        ("many nodes", array(bytes)),
        ("many statements", filled("{", "a;", "}", bytes)),
        ("many brackets", filled("{", "{};", "}", bytes)),
        ("a deep stack", filled("[", &(chain + "a,"), "]", bytes)),
        (
            "much indentation",
            filled(&"{".repeat(60), "a;", &"}".repeat(60), bytes),
        ),
    ]
}

fn assert_served(name: &str, message: &Value) {
    let is_error = message["result"]["isError"] == true || message["error"].is_object();
    assert!(!is_error, "{name}: {}", text(message));
}

#[test]
fn code_past_the_limit_is_refused() {
    let large = array(1_200_000);
    let distinct: Vec<_> = (0..50_000).map(|n| format!("f({n:020})")).collect();
    let repeated = vec![array(4000); 1000];
    let mut server = start();
    for (tool, arguments) in [
        ("measure_code", json!({"code": large})),
        ("measure_code", json!({"code": array(LIMIT) + " "})),
        ("measure_code", json!({"code": "a", "more": distinct})),
        ("job__new", json!({"action": large})),
        ("std__assemble", json!({"steps": [large]})),
        ("std__assemble", json!({"steps": repeated})),
        ("std__format", json!({"template": "{}", "args": [large]})),
        ("std__format", json!({"template": "", "args": repeated})),
        ("std__format", json!({"template": "{a}".repeat(400_000)})),
    ] {
        let message = server.exchange(call(tool, &arguments.to_string()));
        assert_refused(tool, &message, "over the limit of 65536 bytes");
        server.assert_serving();
    }
}

#[test]
fn the_costliest_code_within_the_limit_is_served() {
    let mut server = start();
    for (name, code) in costly(LIMIT) {
        let arguments = json!({"steps": [code]}).to_string();
        assert_served(name, &server.exchange(call("std__assemble", &arguments)));
    }
    // These put a few bytes around the code, and format the whole.
    let code = filled("{", "a;", "}", LIMIT - 20);
    for (tool, arguments) in [
        ("std__format", json!({"template": "{}", "args": [code]})),
        ("array_code", json!({"expressions": [code], "numbers": []})),
    ] {
        assert_served(tool, &server.exchange(call(tool, &arguments.to_string())));
    }
}

#[test]
fn code_that_is_put_together_may_be_as_long_as_a_request() {
    let mut server = start();
    let repeated = vec![array(4000); 1000];
    for (tool, arguments) in [
        ("std__concat", json!({"parts": vec!["a"; 190_000]})),
        (
            "array_code",
            json!({"expressions": repeated, "numbers": []}),
        ),
        (
            "array_code",
            json!({"expressions": vec!["a"; 90_000], "numbers": vec![1; 90_000]}),
        ),
    ] {
        assert_served(tool, &server.exchange(call(tool, &arguments.to_string())));
    }
}

#[test]
fn calls_that_parse_at_the_same_time_fit_together() {
    let mut server = start();
    let code = filled("{", "a;", "}", LIMIT);
    for id in 0..6 {
        let params = json!({"name": "measure_code", "arguments": {"code": code}});
        server.send(request(id, "tools/call", params));
    }
    for _ in 0..6 {
        assert_eq!(text(&server.receive()), LIMIT.to_string());
    }
}
