//! Input past each limit, and the largest input within them.

use serde_json::{Value, json};

use crate::process::{Process, call, request, text};

/// A name, a message, and words that its answer must hold.
pub(crate) type Case = (&'static str, String, &'static str);

fn list(item: &str, len: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(len - 1))
}

fn nested(levels: usize) -> String {
    format!(
        r#"{{"value": {}{}}}"#,
        "[".repeat(levels),
        "]".repeat(levels)
    )
}

fn count(name: &str, value: &str) -> String {
    call("count", &format!(r#"{{"{name}": {value}}}"#))
}

pub(crate) fn refused() -> Vec<Case> {
    let state = json!({"name": "sum", "requestState": "A".repeat(3 << 20)});
    vec![
        (
            "5 MiB of text",
            count("labels", &format!(r#"{{"a": "{}"}}"#, "x".repeat(5 << 20))),
            "limit of 4194304 bytes",
        ),
        (
            "2,000,000 numbers",
            count("numbers", &list("0", 2_000_000)),
            "limit of 200000 values",
        ),
        (
            "2,000,000 numbers in a string",
            count("numbers", &format!(r#""{}""#, list("0", 2_000_000))),
            "limit of 262144 bytes",
        ),
        (
            "90,000 rows of absent fields",
            count("rows", &list("{}", 90_000)),
            "limit of 200000 values",
        ),
        ("65 levels", call("echo", &nested(65)), "limit of 64 levels"),
        (
            "124 levels",
            call("echo", &nested(124)),
            "limit of 64 levels",
        ),
        (
            "125 levels",
            call("echo", &nested(125)),
            "limit of 64 levels",
        ),
        (
            "1,000,000 levels",
            call("echo", &nested(1_000_000)),
            "limit of 64 levels",
        ),
        (
            "a state of 3 MiB",
            request(1, "tools/call", state),
            "Invalid requestState",
        ),
    ]
}

pub(crate) fn admitted() -> Vec<Case> {
    let labels = |item, len| count("labels", &format!(r#"{{"a": {}}}"#, list(item, len)));
    vec![
        (
            "4,000,000 bytes of text",
            count(
                "labels",
                &format!(r#"{{"a": "{}"}}"#, "x".repeat(4_000_000)),
            ),
            "1",
        ),
        (
            "199,000 numbers",
            count("numbers", &list("7", 199_000)),
            "199000",
        ),
        ("66,000 objects", labels(r#"{"a":0}"#, 66_000), "1"),
        ("99,000 lists", labels("[0]", 99_000), "1"),
        (
            "49,000 rows of absent fields",
            count("rows", &list("{}", 49_000)),
            "49000",
        ),
    ]
}

/// A name, a tool, the answer to each field by its key, and words that the ending must hold.
pub(crate) type Dialogue = (&'static str, &'static str, fn(&str) -> Value, &'static str);

pub(crate) const DIALOGUES: [Dialogue; 5] = [
    ("101 items", "names", |_| json!(101), "limit is 100 items"),
    (
        "1,000,000,000 fields",
        "sum",
        |_| json!(1_000_000_000),
        "limit of 2000 fields",
    ),
    (
        "100 lists of 100",
        "grid",
        |_| json!(100),
        "limit of 2000 fields",
    ),
    (
        "1 MB of answers",
        "names",
        long_names,
        "continuation limit of 262144 bytes",
    ),
    (
        "an endless chain",
        "chain",
        |_| json!(true),
        "limit of 9 rounds",
    ),
];

fn long_names(key: &str) -> Value {
    match key {
        "names" => json!(100),
        _ => json!("x".repeat(10_000)),
    }
}

#[track_caller]
pub(crate) fn assert_refused(name: &str, message: &Value, words: &str) {
    let is_error = message["result"]["isError"] == true || message["error"].is_object();
    assert!(
        is_error && text(message).contains(words),
        "{name}: {message}"
    );
}

/// Has the server ask for this many fields in one call, which are a count and that many terms less one.
pub(crate) fn answer_fields(server: &mut Process, fields: u32) {
    let message = server.converse("sum", |key| {
        json!(if key == "terms" { fields - 1 } else { 2 })
    });
    assert_eq!(text(&message), (2 * (fields - 1)).to_string());
}
