//! However a server is stopped, a body that has begun ends, and the process exits.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::excesses::assert_refused;
use crate::process::{
    MEMORY_CAP, Process, STREAMS, approved, call, eventually, initialize, request, text,
};
use crate::socket::listen;

fn order(millis: u64) -> Value {
    json!({"name": "order", "arguments": {"millis": millis}})
}

/// Has an order approved on stdio, and waits until its body has begun.
fn start_order(server: &mut Process, millis: u64) {
    let question = server.exchange(request(1, "tools/call", order(millis)));
    server.send(request(2, "tools/call", approved(order(millis), &question)));
    server.await_stderr("ordering");
}

/// Sends SIGTERM, and waits until the server has acted on it.
fn terminate(server: &mut Process) {
    server.terminate();
    eventually("a refusal", || {
        let message = server.exchange(call("echo", r#"{"value": "up"}"#));
        text(&message).contains("shutting down").then_some(())
    });
}

/// Runs the cases side by side, since each takes seconds.
fn side_by_side<T: Send>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| test(case));
        }
    });
}

#[test]
fn an_approved_call_whose_http_client_has_left_ends_across_sigterm() {
    let cases = [
        ("http", false),
        ("http", true),
        ("mounted", false),
        ("mounted", true),
    ];
    side_by_side(cases, |(way, is_older)| {
        let (mut server, client) = listen(way, MEMORY_CAP, &["events"]);
        let client = if is_older { client.older() } else { client };
        let _silent = TcpStream::connect(client.address).unwrap();
        let connection = client.approve(order(3000));
        server.await_stderr("ordering");
        drop(connection);
        server.terminate();
        server.await_stderr("order completed");
        assert!(server.await_exit().success());
    });
}

#[test]
fn an_approved_call_on_stdio_ends_and_is_answered_across_sigterm_and_the_end_of_input() {
    // The second lasts longer than rmcp itself would wait.
    let cases = STREAMS.map(|streams| [(streams, true, 3000), (streams, false, 6000)]);
    side_by_side(cases.concat(), |(streams, is_terminated, millis)| {
        let mut server = Process::start_on(streams, MEMORY_CAP, &["stdio", "events"]);
        start_order(&mut server, millis);
        match is_terminated {
            true => server.terminate(),
            false => server.stdin = None,
        }
        assert_eq!(text(&server.receive()), "ordered");
        server.await_stderr("order completed");
        assert!(server.await_exit().success());
    });
}

#[test]
fn an_approved_call_whose_stdio_client_has_left_ends_across_sigterm() {
    side_by_side(STREAMS, |streams| {
        let mut server = Process::start_on(streams, MEMORY_CAP, &["stdio", "events"]);
        start_order(&mut server, 3000);
        server.leave();
        // A host waits a little for its server to exit before it sends the signal.
        std::thread::sleep(Duration::from_millis(500));
        server.terminate();
        server.await_stderr("order completed");
        assert!(server.await_exit().success());
    });
}

#[test]
fn a_live_question_on_stdio_is_withdrawn() {
    let mut server = Process::start(&["stdio"]);
    server.exchange(initialize().to_string());
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": order(0)});
    assert_eq!(
        server.exchange(call.to_string())["method"],
        "elicitation/create"
    );
    server.terminate();
    assert_eq!(server.receive()["method"], "notifications/cancelled");
    assert_refused("order", &server.receive(), "shutting down. Nothing was run");
    assert!(server.await_exit().success());
}

#[test]
fn a_blocking_tool_that_overruns_is_answered_and_does_not_keep_the_process() {
    let mut server = Process::start(&["stdio", "shutdown_wait=0"]);
    start_order(&mut server, 3_600_000);
    server.stdin = None;
    assert_refused(
        "order",
        &server.receive(),
        "shut down before the tool had ended",
    );
    assert!(server.await_exit().success());
}

#[test]
fn a_second_signal_ends_the_shutdown() {
    let mut server = Process::start(&["stdio", "shutdown_wait=3600"]);
    start_order(&mut server, 3_600_000);
    terminate(&mut server);
    server.terminate();
    assert_eq!(server.await_exit().code(), Some(1));
}

#[test]
fn a_client_that_has_stopped_reading_does_not_keep_the_process() {
    side_by_side(STREAMS, |streams| {
        let mut server = Process::start_on(streams, MEMORY_CAP, &["stdio", "events"]);
        for id in 0..8 {
            server.send(request(
                id,
                "tools/call",
                json!({"name": "fill", "arguments": {"bytes": 200_000}}),
            ));
            server.await_stderr("fill completed");
        }
        server.terminate();
        assert!(server.await_exit().success());
    });
}

#[test]
fn input_from_a_file_is_served_to_its_end() {
    let line = call("echo", r#"{"value": 7}"#);
    let setup = format!(r#"f=$(mktemp) && echo '{line}' > "$f" && exec < "$f" && rm "$f""#);
    let mut server = Process::start_on(STREAMS[0], &setup, &["stdio"]);
    assert_eq!(text(&server.receive()), "7");
    assert!(server.await_exit().success());
}
