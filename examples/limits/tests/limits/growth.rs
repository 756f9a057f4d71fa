//! Calls that come in any size, and whose cost must grow no faster than that.

use serde_json::{Map, Value, json};

use crate::process::{Process, request, text, yes};

pub(crate) struct Row {
    pub(crate) name: &'static str,
    /// The size at which it is tested. The benchmark compares that with a tenth of it.
    pub(crate) size: usize,
    /// Makes the call, and checks its ending.
    pub(crate) run: fn(&mut Process, usize),
}

/// Calls a tool, whose answer must hold these words.
#[track_caller]
fn expect(server: &mut Process, tool: &str, arguments: Value, words: &str) {
    let params = json!({"name": tool, "arguments": arguments});
    let message = server.exchange(request(1, "tools/call", params));
    let text = text(&message);
    assert!(text.contains(words), "{tool}: {text:.500}");
}

/// Makes a call, and answers its forms in turn. Gives the last message.
fn call(server: &mut Process, tool: &str, arguments: Value, replies: &[Value]) -> Value {
    let mut params = json!({"name": tool, "arguments": arguments});
    let mut message = server.exchange(request(1, "tools/call", params.clone()));
    for replies in replies {
        let state = &message["result"]["requestState"];
        // No state has the large value. That of a `pick` has a digest of each choice.
        assert!(tool == "pick" || state.as_str().unwrap().len() < 2_000);
        params["requestState"] = state.clone();
        params["inputResponses"] = replies.clone();
        message = server.exchange(request(1, "tools/call", params.clone()));
    }
    message
}

fn accept(form: &str, answers: Value) -> Value {
    json!({form: {"action": "accept", "content": answers}})
}

/// A gap at the bottom of a tree, beside so many numbers.
fn mend_tree(server: &mut Process, depth: usize, numbers: usize) {
    let mut tree = json!({"numbers": vec![0; numbers]});
    for _ in 0..depth {
        tree = Value::from_iter([("name", "above".into()), ("child", tree)]);
    }
    let key = "child.".repeat(depth) + "name";
    let replies = [accept("tree", json!({key: "leaf"}))];
    let message = call(server, "deepest", json!({"tree": tree}), &replies);
    assert_eq!(text(&message), format!("leaf {numbers}"));
}

/// Picks every choice, first as an argument and then in a form.
fn pick_all(server: &mut Process, prefix: &str, among: usize) {
    let picks = Value::from_iter((0..among).map(|number| format!("{prefix}-{number}")));
    let expected = format!("{among} of {among}");
    let arguments = json!({"among": among, "picks": picks});
    assert_eq!(text(&call(server, "pick", arguments, &[])), expected);

    let replies = [accept("picks", json!({"picks": picks}))];
    let message = call(server, "pick", json!({"among": among}), &replies);
    assert_eq!(text(&message), expected);
}

/// Changes the title, with a host that leaves the body out and with one that sends it back.
fn retitle(server: &mut Process, bytes: usize) {
    for answers in [
        json!({"title": "Final"}),
        json!({"title": "Final", "body": "x".repeat(bytes)}),
    ] {
        let replies = [accept("document", answers), json!({"confirm": yes()})];
        let message = call(server, "retitle", json!({"bytes": bytes}), &replies);
        assert_eq!(text(&message), format!("Final {bytes}"));
    }
}

/// A client without forms is told of a hundred gaps, and of the number of the others.
fn leave_gaps(server: &mut Process, gaps: usize) {
    let params = json!({"name": "guests", "arguments": {"guests": vec![json!({}); gaps]}});
    let line = request(1, "tools/call", params).replace(r#"{"elicitation":{}}"#, "{}");
    let message = server.exchange(line);

    let faults: Vec<_> = text(&message).lines().skip(1).collect();
    assert_eq!(faults.len(), 101);
    assert_eq!(faults[0], "- `guests.0.name`: required, but missing");
    assert_eq!(faults[100], format!("- and {} more faults", gaps - 100));
}

/// An object with a `text`, and so many keys that no type has.
fn with_unknown_keys(text: String, count: usize) -> Value {
    let keys = (0..count).map(|index| (format!("k{index}"), json!(1)));
    let mut object: Map<_, _> = keys.collect();
    object.insert("text".into(), text.into());
    object.into()
}

fn route(levels: usize) -> Value {
    (0..levels).fold(json!(1), |next, _| json!({"next": next, "right": 1}))
}

pub(crate) const ROWS: &[Row] = &[
    Row {
        name: "unknown keys in a plain struct",
        size: 90_000,
        run: |server, size| {
            let post = with_unknown_keys("a".into(), size);
            expect(server, "post", json!({"post": post}), "k0`: is unknown");
        },
    },
    Row {
        name: "bytes of text beside 64 unknown keys",
        size: 4_000_000,
        run: |server, size| {
            let post = with_unknown_keys("a".repeat(size), 64);
            expect(server, "post", json!({"post": post}), "k0`: is unknown");
        },
    },
    Row {
        name: "`from_schema` values with 64 unknown keys each",
        size: 1_400,
        run: |server, size| {
            let entries = vec![json!({"post": with_unknown_keys("a".into(), 64)}); size];
            expect(server, "feed", json!({"entries": entries}), "is unknown");
        },
    },
    Row {
        name: "`from_schema` values with an alias and a conversion",
        size: 20_000,
        run: |server, size| {
            let entries = vec![json!({"post": {"body": "a", "likes": "7"}}); size];
            expect(
                server,
                "feed",
                json!({"entries": entries}),
                &size.to_string(),
            );
        },
    },
    Row {
        name: "keys of a flattened map, and then an alias",
        size: 90_000,
        run: |server, size| {
            let mut scores = with_unknown_keys("1".into(), size);
            scores["max"] = json!(51);
            expect(server, "scores", json!({"scores": scores}), "`limit`");
        },
    },
    Row {
        name: "recursive untagged values of 5 levels",
        size: 5_000,
        run: |server, size| {
            let routes = vec![route(5); size];
            expect(
                server,
                "routes",
                json!({"routes": routes}),
                &size.to_string(),
            );
        },
    },
    Row {
        name: "recursive untagged values of 30 levels",
        size: 1_000,
        run: |server, size| {
            let routes = vec![route(30); size];
            expect(server, "routes", json!({"routes": routes}), "take too long");
        },
    },
    Row {
        name: "numbers beside a gap at depth 0",
        size: 125_000,
        run: |server, size| mend_tree(server, 0, size),
    },
    Row {
        name: "numbers beside a gap at depth 29",
        size: 125_000,
        run: |server, size| mend_tree(server, 29, size),
    },
    Row {
        name: "picks in the wrong letter case",
        size: 5_000,
        run: |server, size| pick_all(server, "ITEM", size),
    },
    Row {
        name: "exact picks",
        size: 20_000,
        run: |server, size| pick_all(server, "item", size),
    },
    Row {
        name: "bytes of a document whose title is edited",
        size: 200_000,
        run: retitle,
    },
    Row {
        name: "gaps, for a client without forms",
        size: 1_470,
        run: leave_gaps,
    },
    Row {
        name: "bytes of code, past the limit",
        size: 1_200_000,
        run: |server, size| {
            let code = format!("[{}]", "a,".repeat(size / 2));
            expect(server, "measure_code", json!({"code": code}), "the limit");
        },
    },
    Row {
        name: "bytes under an unanchored pattern",
        size: 40_000,
        run: |server, size| {
            let text = "a".repeat(size - 1) + "@";
            expect(server, "scan", json!({"text": text}), &size.to_string());
        },
    },
];
