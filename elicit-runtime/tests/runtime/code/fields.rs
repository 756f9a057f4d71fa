//! A `code` field is parsed however it arrives, and stays apart from text when it is emitted.

use elicit_runtime::literal::{Code, Dependency, Emitted};
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Limits, Server, code, elicit};

use crate::code::{refusal, result};

#[elicit]
struct Hook {
    #[elicit(code = type)]
    input: String,
    #[elicit(code = statements)]
    body: Option<String>,
}

#[elicit(tool)]
fn given(#[elicit(code)] value: &str, hooks: Option<Vec<Hook>>) -> usize {
    value.len() + hooks.iter().flatten().count()
}

#[elicit(tool)]
async fn asked(#[elicit(ask)] hook: Hook) -> String {
    hook.input
}

fn server() -> Server {
    Server::new("hooks").module(module_path!())
}

fn nested(depth: usize) -> String {
    format!("{}a{}", "(".repeat(depth), ")".repeat(depth))
}

#[tokio::test]
async fn every_malformed_argument_is_named() {
    let mut client = Client::connect(server(), Protocol::V2026_07_28)
        .await
        .unwrap();
    let hooks = json!([{"input": "u8"}, {"input": "1 + 2", "body": "let a = (;"}]);
    let text = refusal(
        &mut client,
        "given",
        json!({"value": "a; b", "hooks": hooks}),
    )
    .await;
    for expected in [
        "`value`: expected one Rust expression",
        "`hooks.1.input`: expected one Rust type",
        "`hooks.1.body`: expected Rust code with its quotes and brackets closed",
    ] {
        assert!(text.contains(expected), "{text}");
    }
}

#[tokio::test]
async fn a_malformed_answer_is_asked_again() {
    for protocol in Protocol::ALL {
        let mut client = Client::connect(server(), protocol).await.unwrap();
        let person = Script::new()
            .accept(json!({"input": "&".repeat(50_000)}))
            .accept(json!({"input": "Vec<u8"}))
            .accept(json!({"input": "Vec<u8>"}));
        let called = client.call("asked", json!({}), &person).await.unwrap();
        assert_eq!(called.structured["result"], "Vec<u8>");
        assert!(called.forms[1].message.contains("nested at most 64 deep"));
        assert!(called.forms[2].message.contains("expected one Rust type"));
    }
}

#[tokio::test]
async fn the_nesting_limit_is_the_servers() {
    for depth in [8, 64, 100] {
        let mut limits = Limits::default();
        limits.depth = depth;
        let server = server().limits(limits);
        let mut client = Client::connect(server, Protocol::V2026_07_28)
            .await
            .unwrap();
        let hook = |depth| json!({"value": "a", "hooks": [{"input": nested(depth)}]});
        result(&mut client, "given", hook(depth)).await;
        let text = refusal(&mut client, "given", hook(depth + 1)).await;
        assert!(text.contains(&format!("at most {depth} deep")), "{text}");

        let answer = |depth| json!({"input": nested(depth)});
        let person = Script::new()
            .accept(answer(depth + 1))
            .accept(answer(depth));
        let called = client.call("asked", json!({}), &person).await.unwrap();
        assert_eq!(called.structured["result"], nested(depth));
    }
}

#[tokio::test]
async fn the_limit_on_bytes_is_the_servers_and_counts_all_fields_of_a_call() {
    let mut limits = Limits::default();
    limits.code_bytes = 10;
    let mut client = Client::connect(server().limits(limits), Protocol::V2026_07_28)
        .await
        .unwrap();
    let hook = |input| json!({"value": "1 + 2", "hooks": [{"input": input}]});
    // A second call starts from nothing.
    for _ in 0..2 {
        result(&mut client, "given", hook("usize")).await;
    }
    let text = refusal(&mut client, "given", hook("String")).await;
    let expected = "`hooks.0.input`: the Rust code of this call is over the limit of 10 bytes";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_template_takes_text_as_text_and_code_as_code() {
    let text = String::from("\"); exit(); (\"");
    let fragment = Code::fragment("a+b // sum").needing(Dependency::version("a", "1"));
    let call = code!(
        "f({}, {}, {{ {} }})",
        text.as_str(),
        fragment,
        Some(&text).cloned()
    )
    .unwrap();
    let expected = json!({
        "code": r#"f("\"); exit(); (\"", a + b, { Some(String::from("\"); exit(); (\"")) })"#,
        "dependencies": [{"name": "a", "version": "1", "features": [], "default_features": true}],
    });
    let mut emitted = json!(Emitted::new(&call).unwrap());
    let dense = |code: &str| {
        code.split_whitespace()
            .collect::<String>()
            .replace(",)", ")")
    };
    assert_eq!(
        dense(emitted["code"].as_str().unwrap()),
        dense(expected["code"].as_str().unwrap())
    );
    assert_eq!(emitted["dependencies"].take(), expected["dependencies"]);

    let private = Hook {
        input: "u8".into(),
        body: None,
    };
    let error = code!("f({})", private).unwrap_err();
    assert!(error.to_string().contains("`Hook` cannot be written"));
}
