//! What is recorded and for whom. `ui-tests/testbed/workshop` builds and runs recovered programs.

use std::fs;
use std::path::PathBuf;

use elicit_runtime::literal::{Code, Dependency};
use elicit_runtime::rmcp::model::CallToolResult;
use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{
    Actor, Call, EmitCode, Handle, Invocation, Limits, Plugin, Recorder, Recording, Server,
    ToolError, code, elicit,
};

use crate::workflows::{connect, error, value};

struct Print;

impl EmitCode for Print {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        call.item(Code::new("use std::hint::black_box;"));
        let text = call.literal("text")?;
        let needed = Dependency::version("log", "0.4").features([call.tool()]);
        Ok(code!("black_box({})", text)?.needing(needed))
    }
}

#[elicit(tool, emit = Print)]
fn say(text: &str) -> Result<(), &'static str> {
    if text.is_empty() {
        Err("say something")
    } else {
        Ok(())
    }
}

#[elicit(tool, emit = Print)]
fn raw(text: &str) -> CallToolResult {
    if text == "bad" {
        CallToolResult::error(Vec::new())
    } else {
        CallToolResult::success(Vec::new())
    }
}

struct Pairs;

impl EmitCode for Pairs {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(Code::new(match call.tool() {
            "pair" => "(String::new(), 0)".to_owned(),
            _ => format!("{} += 1", call.variable("count")?),
        }))
    }
}

#[elicit(tool, emit = Pairs)]
fn pair() -> (Handle<String>, Handle<u8>) {
    (Handle::new(String::new()), Handle::new(0))
}

#[elicit(tool, emit = Pairs)]
fn bump(#[elicit(handle)] count: &mut u8) {
    *count += 1;
}

#[elicit(tool)]
fn private() {}

#[elicit(tool)]
pub fn with_context(#[elicit(context)] _key: &u64) {}

#[elicit(tool)]
pub fn with_call(_call: &Call) {}

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Foreign {}

#[elicit(tool)]
pub fn foreign(_value: Foreign) {}

struct Faulty;

impl EmitCode for Faulty {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        match call.value::<String>("how")?.as_str() {
            "secret" => Ok(Code::of(call.value::<String>("token")?)?),
            "context" => call.literal("key"),
            "syntax" => Ok(Code::new("let = ;")),
            _ => std::panic::resume_unwind(Box::new("on purpose")),
        }
    }
}

#[elicit(tool, emit = Faulty)]
fn faulty(_how: String, #[elicit(secret, default)] _token: String, #[elicit(context)] _key: &u64) {}

fn server(recorder: impl Plugin) -> Server {
    Server::new("recorded")
        .module(module_path!())
        .context(7_u64)
        .plugin(recorder)
}

async fn main_rs(client: &mut Client) -> String {
    value(client, "code__recover", json!({})).await["main_rs"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()))
}

#[tokio::test]
async fn successful_calls_make_the_program_and_their_crates_merge() {
    let client = &mut connect(server(Recorder::new())).await;
    value(client, "say", json!({"text": "one"})).await;
    error(client, "say", json!({"text": ""})).await;
    error(client, "say", json!({"txet": "typo"})).await;
    error(client, "raw", json!({"text": "bad"})).await;
    value(client, "raw", json!({"text": "two"})).await;
    let pair = value(client, "pair", json!({})).await;
    value(client, "bump", json!({"count": pair[1]})).await;

    let expected = r#"use std::hint::black_box;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    black_box(String::from("one"));
    black_box(String::from("two"));
    let (_string, mut u8) = (String::new(), 0);
    u8 += 1;
    Ok(())
}
"#;
    assert_eq!(main_rs(client).await, expected);
    let project = value(client, "code__recover", json!({"package_name": "mine"})).await;
    let manifest = project["cargo_toml"].as_str().unwrap();
    assert!(
        manifest.contains("name = \"mine\"") && manifest.contains(r#"["raw", "say"]"#),
        "{manifest}"
    );
    let text = error(client, "code__recover", json!({"package_name": "no good"})).await;
    assert!(text.contains("package name"), "{text}");
}

#[tokio::test]
async fn a_call_without_code_runs_and_recovery_names_its_tool() {
    let client = &mut connect(server(Recorder::new())).await;
    for (tool, arguments, cause) in [
        ("private", json!({}), "not `pub`"),
        ("with_context", json!({}), "`key` is the server's own"),
        (
            "with_call",
            json!({}),
            "only a server can supply its parameter `call`",
        ),
        (
            "foreign",
            json!({"value": {}}),
            "does not implement `ToCodeLiteral`",
        ),
        (
            "faulty",
            json!({"how": "secret", "token": "hunter2"}),
            "never recorded",
        ),
        ("faulty", json!({"how": "context"}), "never recorded"),
        (
            "faulty",
            json!({"how": "syntax"}),
            "expected Rust statements",
        ),
        ("faulty", json!({"how": "panic"}), "its emitter panicked"),
    ] {
        value(client, "say", json!({"text": "fine"})).await;
        value(client, tool, arguments).await;
        let text = error(client, "code__recover", json!({})).await;
        assert!(
            text.starts_with(&format!("call 2 to `{tool}` cannot")) && text.contains(cause),
            "{text}"
        );
        assert_eq!(value(client, "code__reset", json!({})).await, 2);
    }
}

#[elicit]
pub struct Note {
    pub size: u8,
    #[elicit(skip)]
    pub created_by: String,
}

fn stored() -> Note {
    let created_by = "ann".to_owned();
    Note {
        size: 1,
        created_by,
    }
}

#[elicit(tool)]
pub fn edit(#[elicit(ask, prefill = stored())] _note: Note) {}

#[tokio::test]
async fn an_edit_is_not_recovered_as_one_that_resets_hidden_fields() {
    let client = &mut connect(server(Recorder::new())).await;
    let person = Script::new().accept(json!({ "size": 2 }));
    let called = client.call("edit", json!({}), &person).await.unwrap();
    assert!(!called.is_error, "{}", called.text);
    let text = error(client, "code__recover", json!({})).await;
    assert!(text.contains("`note` has hidden fields"), "{text}");
}

#[tokio::test]
async fn a_handle_from_before_a_reset_works_but_cannot_be_recovered() {
    let client = &mut connect(server(Recorder::new())).await;
    let pair = value(client, "pair", json!({})).await;
    value(client, "code__reset", json!({})).await;
    value(client, "bump", json!({"count": pair[1]})).await;
    let text = error(client, "code__recover", json!({})).await;
    assert!(
        text.contains("`bump`") && text.contains("no recorded call made it"),
        "{text}"
    );
}

#[tokio::test]
async fn each_actor_has_a_recording_a_limit_and_log_files_of_their_own() {
    let (mut limits, directory) = (Limits::default(), scratch("actors"));
    limits.recorded_calls = 2;
    let ann = &mut connect(server(Recorder::new().save_in(&directory)).limits(limits)).await;
    let bo = Profile::from(Protocol::V2025_11_25).actor(Actor::new("../bo"));
    let bo = &mut ann.another(bo).await.unwrap();
    for _ in 0..2 {
        value(ann, "say", json!({"text": "ann"})).await;
    }
    let text = error(ann, "say", json!({"text": "more"})).await;
    assert!(
        text.contains("limit of 2 calls") && text.contains("code__reset"),
        "{text}"
    );
    value(bo, "raw", json!({"text": "from bo"})).await;
    assert!(!main_rs(ann).await.contains("from bo"));

    value(ann, "code__reset", json!({})).await;
    value(ann, "pair", json!({})).await;
    assert!(!main_rs(ann).await.contains("ann") && main_rs(bo).await.contains("from bo"));

    let mut files: Vec<_> = fs::read_dir(&directory)
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    files.sort();
    let tools =
        |file| Vec::from_iter(Recording::read(fs::read(file).unwrap()).unwrap().tools()).join(" ");
    assert_eq!(
        files.iter().map(tools).collect::<Vec<_>>(),
        ["say say", "raw", "pair"]
    );
    fs::remove_dir_all(directory).unwrap();
}

#[tokio::test]
async fn a_call_that_could_not_be_saved_is_saved_with_the_next() {
    let directory = scratch("retry");
    let client = &mut connect(server(Recorder::new().save_in(&directory))).await;
    fs::remove_dir(&directory).unwrap();
    value(client, "say", json!({"text": "one"})).await;
    fs::create_dir(&directory).unwrap();
    value(client, "say", json!({"text": "two"})).await;

    let file = fs::read_dir(&directory)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let saved = Recording::read(fs::read(&file).unwrap()).unwrap();
    assert_eq!(
        saved.project("recovered").unwrap().main_rs,
        main_rs(client).await
    );

    let problem = server(Recorder::new().save_in(file.join("below")))
        .build()
        .unwrap_err();
    assert!(
        problem.to_string().contains("cannot be saved in"),
        "{problem}"
    );
    fs::remove_dir_all(directory).unwrap();
}

#[test]
fn two_recorders_are_a_start_up_error() {
    let problem = server(Recorder::new())
        .plugin(Recorder::new().named("other"))
        .build()
        .unwrap_err();
    assert!(
        problem.to_string().contains("at most one `Recorder`"),
        "{problem}"
    );
}

#[tokio::test]
async fn a_recording_is_limited_in_bytes_and_its_log_opens_all_the_same() {
    let (mut limits, directory) = (Limits::default(), scratch("bytes"));
    limits.recorded_bytes = 100_000;
    let client = &mut connect(server(Recorder::new().save_in(&directory)).limits(limits)).await;
    let long = "x".repeat(70_000);
    for _ in 0..2 {
        value(client, "say", json!({"text": long})).await;
    }
    let text = error(client, "say", json!({"text": "more"})).await;
    assert!(
        text.contains("limit of 100000 bytes") && text.contains("code__reset"),
        "{text}"
    );

    let program = main_rs(client).await;
    assert_eq!(program.matches(&long).count(), 2);
    syn::parse_file(&program).unwrap();
    let file = fs::read_dir(&directory)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let saved = Recording::read(fs::read(file).unwrap()).unwrap();
    assert_eq!(saved.project("recovered").unwrap().main_rs, program);
    fs::remove_dir_all(directory).unwrap();
}

#[tokio::test]
async fn a_log_that_is_moved_away_is_written_again_whole() {
    let directory = scratch("moved");
    let client = &mut connect(server(Recorder::new().save_in(&directory))).await;
    value(client, "say", json!({"text": "one"})).await;
    let file = fs::read_dir(&directory)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::rename(&file, directory.join("old")).unwrap();
    for text in ["two", "three"] {
        value(client, "say", json!({"text": text})).await;
    }
    let saved = Recording::read(fs::read(file).unwrap()).unwrap();
    assert_eq!(
        saved.project("recovered").unwrap().main_rs,
        main_rs(client).await
    );
    fs::remove_dir_all(directory).unwrap();
}
