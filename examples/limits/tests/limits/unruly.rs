//! What one call does, it does to no other; and what a client is told about tools and calls.

use serde_json::{Value, json};

use crate::excesses::assert_refused;
use crate::process::{MEMORY_CAP, Process, STREAMS, call, cancellation, eventually, request, text};

/// Calls another tool until it says that this many calls are waiting.
fn await_waiting(server: &mut Process, calls: u32) {
    let mut is_waiting = || text(&server.exchange(call("waiting", "{}"))) == calls.to_string();
    eventually("that many waiting calls", || is_waiting().then_some(()));
}

#[test]
fn a_panic_fails_that_call_alone() {
    let mut server = Process::start(&["stdio"]);
    server.send(request(2, "tools/call", json!({"name": "wait"})));
    for tool in ["crash", "crash_async"] {
        let message = server.exchange(call(tool, r#"{"message": "hunter2"}"#));
        assert_refused(tool, &message, "panicked");
        assert!(!message.to_string().contains("hunter2"), "{message}");
    }
    await_waiting(&mut server, 1);
}

#[test]
fn slow_and_blocking_calls_stall_no_other_and_see_their_cancellation() {
    let mut server = Process::start(&["stdio"]);
    for tool in ["wait", "block"] {
        // Twice as many as the server has workers.
        let ids = 10..14;
        for id in ids.clone() {
            server.send(request(id, "tools/call", json!({"name": tool})));
            await_waiting(&mut server, id - 9);
        }
        server.assert_serving();
        for id in ids {
            server.send(cancellation(id));
            await_waiting(&mut server, 13 - id);
        }
    }
}

#[test]
fn the_end_of_input_lets_calls_answer_and_cancels_those_that_never_would() {
    let mut server = Process::start(&["stdio", "shutdown_wait=3"]);
    server.assert_serving();
    server.send(request(2, "tools/call", json!({"name": "block"})));
    await_waiting(&mut server, 1);
    for id in 10..30 {
        let params = json!({"name": "steps", "arguments": {"steps": 200}});
        server.send(request(id, "tools/call", params));
    }
    server.stdin = None;
    for _ in 0..21 {
        assert_eq!(server.receive()["result"]["isError"], false);
    }
    assert!(server.await_exit().success());
}

#[test]
fn a_child_process_finds_stdin_empty() {
    for streams in STREAMS {
        let mut server = Process::start_on(streams, MEMORY_CAP, &["stdio"]);
        assert_eq!(text(&server.exchange(call("cat", "{}"))), "");
        server.assert_serving();
    }
}

#[test]
fn only_rising_finite_progress_goes_out() {
    let mut server = Process::start(&["stdio"]);
    let numbers = ["NaN", "1", "1", "0.5", "NaN", "inf", "2"];
    let params =
        json!({"name": "report", "arguments": {"numbers": numbers}, "_meta": {"progressToken": 1}});
    server.send(request(1, "tools/call", params));
    for done in [1.0, 2.0] {
        assert_eq!(
            server.receive()["params"],
            json!({"progressToken": 1, "progress": done})
        );
    }
    assert_eq!(server.receive()["result"]["isError"], false);
}

#[test]
fn what_a_tool_prints_goes_to_stderr() {
    let mut server = Process::start(&["stdio"]);
    let message = server.exchange(call("print", r#"{"text": "not protocol"}"#));
    assert_eq!(message["result"]["isError"], false);
    server.assert_serving();
    server.await_stderr("not protocol");
}

#[test]
fn progress_comes_in_order_before_the_result_and_only_if_asked_for() {
    let mut server = Process::start(&["stdio"]);
    let params =
        json!({"name": "steps", "arguments": {"steps": 3}, "_meta": {"progressToken": "t"}});
    server.send(request(1, "tools/call", params));
    for step in [1.0, 2.0, 3.0] {
        let expected = json!({"progressToken": "t", "progress": step, "total": 3.0, "message": format!("step {step}")});
        assert_eq!(server.receive()["params"], expected);
    }
    assert_eq!(server.receive()["result"]["isError"], false);
    assert_eq!(server.exchange(call("steps", r#"{"steps": 3}"#))["id"], 1);
}

fn list() -> Value {
    Process::start(&["stdio"]).exchange(request(1, "tools/list", json!({})))["result"].take()
}

#[test]
fn the_list_of_tools_is_sorted_cacheable_and_the_same_in_every_process() {
    let first = list();
    assert_eq!(first.to_string(), list().to_string());
    let names = Vec::from_iter(
        first["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str()),
    );
    assert!(names.len() > 10 && names.is_sorted(), "{names:?}");
    assert_eq!(first["ttlMs"], 60_000);
    assert_eq!(first["cacheScope"], "public");
}

#[test]
fn a_tool_has_the_annotations_that_it_declares_and_no_others() {
    let list = list();
    let tool = |name: &str| {
        list["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name)
            .unwrap()
    };
    assert_eq!(tool("echo")["title"], "Echo");
    assert_eq!(
        tool("echo")["annotations"],
        json!({"readOnlyHint": true, "idempotentHint": true})
    );
    assert_eq!(
        tool("crash")["annotations"],
        json!({"destructiveHint": true})
    );
    assert_eq!(tool("wait").get("annotations"), None);
}

#[test]
fn a_header_that_clients_would_refuse_is_an_error_at_start_up() {
    let mut server = Process::start(&["stdio", "routed"]);
    server.await_stderr("`routed__list`: clients refuse the `x-mcp-header` in `regions`");
    server.await_stderr("`routed__pair`: two arguments have the header `mcp-param-region`");
    assert!(!server.child.wait().unwrap().success());
}
