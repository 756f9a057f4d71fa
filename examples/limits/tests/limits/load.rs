//! Too many calls, clients that do not read, and connections that say nothing.

use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;

use crate::excesses::assert_refused;
use crate::process::{
    MEMORY_CAP, Process, STREAMS, approved, call, cancellation, eventually, request, text,
};
use crate::socket::{Client, Response, listen};

#[test]
fn at_a_limit_stdio_refuses_calls_and_takes_answers_and_cancellations() {
    let padding = "x".repeat(20_000);
    for streams in STREAMS {
        for (option, words) in [
            ("calls=3", "limit of 3 calls in progress"),
            ("bytes_in_flight=80000", "limit of 80000 bytes in flight"),
        ] {
            let mut server = Process::start_on(streams, MEMORY_CAP, &["stdio", option]);
            let confirm = json!({"name": "confirm"});
            let question = server.exchange(request(1, "tools/call", confirm.clone()));
            let block = |id| {
                request(
                    id,
                    "tools/call",
                    json!({"name": "block", "padding": padding}),
                )
            };
            (10..13).for_each(|id| server.send(block(id)));
            assert_refused(option, &server.exchange(block(13)), words);
            let answer = request(2, "tools/call", approved(confirm, &question));
            assert_eq!(text(&server.exchange(answer)), "confirmed");

            server.send(cancellation(10));
            let echo = call("echo", &format!(r#"{{"value": "{padding}"}}"#));
            eventually("room", || {
                (text(&server.exchange(&echo)) == padding).then_some(())
            });
        }
    }
}

#[test]
fn stdio_has_a_rate_too() {
    let mut server = Process::start(&["stdio", "rate=1"]);
    server.assert_serving();
    let message = server.exchange(call("echo", "{}"));
    assert_refused(
        "rate",
        &message,
        "rate limit of 1 calls in 1h. Try again in 3",
    );
}

#[test]
fn a_client_that_does_not_read_is_not_read_from_and_loses_nothing() {
    const CALLS: u32 = 3_000;
    for streams in STREAMS {
        let mut server =
            Process::start_on(streams, MEMORY_CAP, &["stdio", "bytes_in_flight=100000"]);
        let (mut stdin, sent) = (server.stdin.take().unwrap(), &AtomicU32::new(0));
        let params = json!({"name": "hold", "arguments": {"millis": 0, "text": "x".repeat(1000)}});
        std::thread::scope(|scope| {
            scope.spawn(move || {
                for id in 0..CALLS {
                    writeln!(stdin, "{}", request(id, "tools/call", params.clone())).unwrap();
                    sent.fetch_add(1, SeqCst);
                }
            });
            // A slow machine can only make this pass.
            std::thread::sleep(Duration::from_secs(2));
            let sent_unread = sent.load(SeqCst);
            (0..CALLS).for_each(|_| assert_eq!(text(&server.receive()), "1000"));
            assert!(sent_unread < CALLS);
        });
    }
}

#[test]
fn a_body_that_reports_goes_on_while_its_client_does_not_read() {
    let mut server = Process::start(&["stdio"]);
    let params =
        json!({"name": "chatter", "arguments": {"steps": 2000}, "_meta": {"progressToken": 1}});
    server.send(request(1, "tools/call", params));
    server.await_stderr("chattered");
}

#[test]
fn more_blocking_calls_than_tokio_has_threads_stall_no_other() {
    let mut server = Process::start_on(STREAMS[1], "true", &["stdio"]);
    (10..530).for_each(|id| server.send(request(id, "tools/call", json!({"name": "block"}))));
    eventually("520 threads", || {
        (text(&server.exchange(call("waiting", "{}"))) == "520").then_some(())
    });
    server.assert_serving();
}

#[test]
fn one_actors_blocking_calls_leave_room_for_anothers_confirmation() {
    let (server, ada) = listen("http", MEMORY_CAP, &["calls=8"]);
    let order = json!({"name": "order", "arguments": {"millis": 3_600_000}});
    for _ in 0..2 {
        let _connection = ada.approve(order.clone());
        server.await_stderr("ordering");
    }
    assert_eq!(Response::read(ada.call(order)).status, 503);
    let bob = Client { user: "bob", ..ada };
    for bob in [bob.older(), bob] {
        assert_eq!(
            text(&bob.approve(json!({"name": "confirm"})).message()),
            "confirmed"
        );
    }
}

#[test]
fn silent_connections_give_way_when_descriptors_run_out() {
    let (_server, client) = listen("http", "ulimit -n 64", &[]);
    let _silent = Vec::from_iter((0..80).map(|_| TcpStream::connect(client.address).unwrap()));
    let connection = client.call(json!({"name": "echo", "arguments": {"value": 7}}));
    // Less than `request_wait`, after which they would be closed anyway.
    connection
        .set_read_timeout(Some(Duration::from_secs(20)))
        .unwrap();
    assert_eq!(Response::read(connection).status, 200);
}

#[test]
fn large_recorded_calls_are_recovered_under_the_memory_cap() {
    let mut server = Process::start(&["stdio", "record"]);
    let numbers = json!({"numbers": vec![1234; 190_000]}).to_string();
    for _ in 0..2 {
        assert_eq!(text(&server.exchange(call("keep", &numbers))), "190000");
    }
    let project = server.exchange(call("code__recover", "{}"));
    let main_rs = project["result"]["structuredContent"]["main_rs"]
        .as_str()
        .unwrap();
    assert_eq!(main_rs.matches("1234").count(), 380_000);
}
