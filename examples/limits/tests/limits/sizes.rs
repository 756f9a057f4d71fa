//! Input past a limit is refused by name, and the server goes on serving.

use std::io::Write;

use serde_json::json;

use crate::excesses::{DIALOGUES, admitted, answer_fields, assert_refused, refused};
use crate::growth::ROWS;
use crate::process::{Process, request, text};

#[test]
fn a_request_past_a_limit_is_refused_under_its_own_id() {
    let mut server = Process::start(&["stdio"]);
    for (name, line, words) in refused() {
        let message = server.exchange(line);
        assert_refused(name, &message, words);
        assert_eq!(message["id"], 1, "{name}");
        server.assert_serving();
    }
}

#[test]
fn the_largest_requests_within_the_limits_are_served() {
    let mut server = Process::start(&["stdio"]);
    for (name, line, result) in admitted() {
        assert_eq!(text(&server.exchange(line)), result, "{name}");
    }
    answer_fields(&mut server, 2000);
}

#[test]
fn calls_that_are_hard_to_read_are_answered() {
    for row in ROWS {
        println!("{} {}", row.size, row.name);
        let mut server = Process::start(&["stdio"]);
        (row.run)(&mut server, row.size);
        server.assert_serving();
    }
}

#[test]
fn questions_past_a_limit_end_the_call() {
    let mut server = Process::start(&["stdio"]);
    for (name, tool, answer, words) in DIALOGUES {
        assert_refused(name, &server.converse(tool, answer), words);
        server.assert_serving();
    }
}

#[test]
fn a_line_larger_than_memory_is_refused_before_it_ends() {
    let mut server = Process::start(&["stdio"]);
    let stdin = server.stdin.as_mut().unwrap();
    stdin
        .write_all(br#"{"jsonrpc": "2.0", "id": "big", "method": "tools/call", "params": ""#)
        .unwrap();
    let mebibyte = vec![b'x'; 1 << 20];
    (0..300).for_each(|_| stdin.write_all(&mebibyte).unwrap());
    let message = server.receive();
    assert_refused("300 MiB", &message, "limit of 4194304 bytes");
    assert_eq!(message["id"], "big");
    server.send(r#""}"#);
    server.assert_serving();
}

#[test]
fn a_slow_pattern_on_a_large_text_stalls_no_other_call() {
    let mut server = Process::start(&["stdio"]);
    // Twice as many as the server has workers. Each takes seconds, and none is waited for.
    let params = json!({"name": "scan", "arguments": {"text": "a".repeat(4_000_000)}});
    for id in 10..14 {
        server.send(request(id, "tools/call", params.clone()));
    }
    server.assert_serving();
}
