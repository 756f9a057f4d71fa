//! The tools that `descriptor` gives a type, and the code that `emit` gives it.

use elicit_runtime::literal::{Code, Dependency, NoLiteral};
use elicit_runtime::testing::{Client, Profile, Protocol, Value, json};
use elicit_runtime::{
    Actor, Descriptor, Fragments, Plugin, Recorder, Server, ToCodeLiteral, Toolset, code, elicit,
};

use crate::code::{project, refusal, result};

/// How long to wait.
#[elicit(descriptor = "pause", needs = Dependency::version("humantime", "2"))]
#[elicit(emit = "humantime::format_duration(std::time::Duration::from_millis({millis}))")]
struct Pause {
    #[elicit(range = 1.., default = 1500)]
    millis: u64,
}

#[elicit(descriptor = "apply", validate = Self::is_named)]
#[elicit(emit = "{{ let f: fn({input}) -> _ = {function}; f({type}) }}")]
struct Apply {
    #[elicit(code = type)]
    input: String,
    #[elicit(code)]
    function: String,
    r#type: String,
}

impl Apply {
    fn is_named(&self) -> Result<(), &'static str> {
        (self.r#type != self.input)
            .then_some(())
            .ok_or("`type` repeats `input`")
    }
}

#[elicit(descriptor = "answer", emit = "42")]
struct Answer;

#[elicit(descriptor = "part", emit)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Part {
    Pause(Pause),
    Apply(Apply),
    Answer(Answer),
    Line(Line),
}

#[elicit(descriptor = "line", emit = Self::joined)]
struct Line {
    parts: Vec<Part>,
}

impl Line {
    fn joined(&self) -> Result<Code, NoLiteral> {
        let texts = self
            .parts
            .iter()
            .map(|part| code!("({}).to_string(),", part));
        code!("[{}].join(\" \")", texts.collect::<Result<Code, _>>()?)
    }
}

/// A descriptor without `emit`.
#[elicit(descriptor = "window")]
pub struct Window<T> {
    /// Its size.
    pub size: T,
}

async fn connect() -> Client {
    let windows = Window::<u8>::tools().named("small");
    let server = Server::new("parts")
        .module(module_path!())
        .plugin(windows)
        .plugin(Fragments);
    Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap()
}

async fn new(client: &mut Client, name: &str, fields: Value) -> Value {
    let made = result(client, &format!("{name}__new"), fields).await;
    json!({"handle": made["result"]})
}

#[tokio::test]
async fn new_takes_the_fields_as_its_arguments() {
    let tools = connect().await.list_tools().await.unwrap();
    let tool = |name: &str| tools.iter().find(|tool| tool["name"] == name).unwrap();
    let arguments = |name| -> Vec<_> {
        let properties = tool(name)["inputSchema"]["properties"].as_object().unwrap();
        properties.keys().collect()
    };
    assert_eq!(arguments("apply__new"), ["input", "function", "type"]);
    assert_eq!(arguments("small__new"), ["size"]);
    assert_eq!(arguments("pause__emit"), ["handle"]);
    assert_eq!(arguments("pause__describe"), ["handle"]);
    assert!(arguments("answer__new").is_empty() && arguments("pause__list").is_empty());
    assert!(
        tool("pause__new")["description"]
            .as_str()
            .unwrap()
            .starts_with("How long to wait.")
    );
}

#[tokio::test]
async fn a_caller_describes_and_lists_only_their_own() {
    let client = &mut connect().await;
    let first = new(client, "pause", json!({})).await;
    let second = new(client, "pause", json!({"millis": "7"})).await;
    new(client, "answer", json!({})).await;
    assert_eq!(
        result(client, "pause__describe", second.clone()).await,
        json!({"millis": 7})
    );
    let expected = json!([
        {"handle": first["handle"], "descriptor": {"millis": 1500}},
        {"handle": second["handle"], "descriptor": {"millis": 7}},
    ]);
    assert_eq!(
        result(client, "pause__list", json!({})).await["result"],
        expected
    );
    let text = refusal(client, "answer__emit", first.clone()).await;
    assert!(text.contains("a handle to `Pause`"), "{text}");

    let stranger = Profile::from(Protocol::V2026_07_28).actor(Actor::new("eve"));
    let stranger = &mut client.another(stranger).await.unwrap();
    assert_eq!(
        result(stranger, "pause__list", json!({})).await["result"],
        json!([])
    );
    assert!(
        refusal(stranger, "pause__describe", first)
            .await
            .contains("no such handle")
    );
}

#[tokio::test]
async fn wrong_fields_are_refused_and_nothing_is_kept() {
    let client = &mut connect().await;
    let inline = json!({"parts": [{"kind": "answer"}, {"kind": "pause", "millis": 0}]});
    let cases = [
        ("pause", json!({"millis": 0}), "`millis`"),
        ("pause", json!({"milis": 1}), "`millis`"),
        ("answer", json!({"descriptor": 1}), "`descriptor`"),
        (
            "apply",
            json!({"input": "u8", "function": "|a|", "type": ""}),
            "`function`: expected one Rust expression",
        ),
        (
            "apply",
            json!({"input": "u8", "function": "f", "type": "u8"}),
            "`type` repeats `input`",
        ),
        ("part", json!({"kind": "other"}), "pause"),
        ("line", inline, "`parts.1.millis`"),
    ];
    for (name, fields, reason) in cases {
        let text = refusal(client, &format!("{name}__new"), fields).await;
        assert!(text.contains(reason), "{text}");
        assert_eq!(
            result(client, &format!("{name}__list"), json!({})).await["result"],
            json!([])
        );
    }
}

#[tokio::test]
async fn descriptors_compose_inline_and_their_code_builds() {
    let client = &mut connect().await;
    let apply = json!({
        "kind": "apply",
        "input": "String // a comment",
        "function": "|text| text.to_uppercase()",
        "type": "\"); panic!(); (\"",
    });
    let parts = json!([{"kind": "pause"}, {"kind": "line", "parts": [{"kind": "answer"}, apply]}]);
    let line = new(client, "part", json!({"kind": "line", "parts": parts})).await;
    let emitted = result(client, "part__emit", line).await;
    let step = format!("print!(\"{{}}\", {})", emitted["code"].as_str().unwrap());
    let program = json!({"steps": [step], "dependencies": emitted["dependencies"]});
    let files = result(client, "std__assemble", program).await;
    assert_eq!(
        project(&files).build().run(),
        "1s 500ms 42 \"); PANIC!(); (\""
    );
}

#[tokio::test]
async fn without_emit_the_code_is_the_descriptors_own_literal() {
    let client = &mut connect().await;
    let window = new(client, "small", json!({"size": 3})).await;
    let emitted = result(client, "small__emit", window).await;
    let code: String = emitted["code"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(code, "runtime::code::descriptors::Window{size:3u8,}");
    assert_eq!(
        emitted["dependencies"][0]["path"],
        env!("CARGO_MANIFEST_DIR")
    );
}

#[test]
fn a_field_of_a_plain_type_keeps_its_own_type() {
    assert_eq!(Answer.to_code_literal().unwrap().source(), "42");
    let error = Window { size: Answer }.to_code_literal().unwrap_err();
    assert!(error.to_string().contains("`Answer` cannot be written"));
}

#[test]
fn a_group_takes_the_tools_of_a_module() {
    let count = |group: Toolset| {
        let tools = Server::new("parts")
            .plugin(group)
            .build()
            .map_err(|error| error.to_string())?;
        Ok::<_, String>(tools.list().len())
    };
    let group = || Toolset::group("parts").module(module_path!());
    assert_eq!(count(group().module(module_path!())), Ok(20));
    assert_eq!(count(group().lazy()), Ok(1));
    assert!(
        count(group().module("typo"))
            .unwrap_err()
            .contains("`module(\"typo\")` found no tool")
    );
}

#[tokio::test]
async fn a_recovered_program_builds_each_descriptor_that_was_made() {
    let server = Server::new("parts")
        .module(module_path!())
        .plugin(Recorder::new());
    let client = &mut Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    let pause = new(client, "pause", json!({"millis": 7})).await;
    result(client, "pause__emit", pause).await;
    result(client, "pause__list", json!({})).await;
    let files = result(client, "code__recover", json!({})).await;
    assert_eq!(
        files["main_rs"]
            .as_str()
            .unwrap()
            .matches("from_millis(7u64)")
            .count(),
        1
    );
    assert_eq!(project(&files).build().warnings(), "");
}
