//! The code that is recovered for loaded, prefilled, flattened and wrapped parameters.

use elicit_runtime::literal::Code;
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{EmitCode, Handle, Invocation, Plugin, Recorder, Server, ToolError, elicit};

#[elicit]
pub struct Size {
    pub width: u8,
}

#[elicit(tool, rename_all = "camelCase")]
pub fn resize(
    #[elicit(flatten)] _size: Size,
    #[elicit(ask, prefill = _size.width)] _new_height: u8,
) {
}

#[elicit(tool)]
pub fn unlock(#[elicit(load = "hunter2".to_owned())] _password: String) {}

struct Leak;

impl EmitCode for Leak {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        call.literal("password")
    }
}

#[elicit(tool, emit = Leak)]
pub fn leak(#[elicit(load = "hunter2".to_owned())] _password: String) {}

struct ById;

impl EmitCode for ById {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(call.literal("id")?.between("show(", ")"))
    }
}

#[elicit(tool, emit = ById)]
pub fn show(id: u8, #[elicit(load = format!("project {id}"))] _project: String) {}

#[elicit(newtype, forward(display, from_str))]
struct Host(std::net::Ipv4Addr);

struct Ping;

impl EmitCode for Ping {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(call.original("hosts")?.between("ping(", ")"))
    }
}

#[elicit(tool, emit = Ping)]
fn ping(_hosts: Vec<Host>) {}

#[elicit(tool, path = std::vec::Vec::new)]
fn basket() -> Handle<Vec<u8>> {
    Handle::new(Vec::new())
}

pub struct Lamp;

impl EmitCode for Lamp {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        call.stand_in("self", Code::new("Lamp::new()"))?;
        call.automatic()
    }
}

#[elicit(plugin = "lamp", emit = Lamp)]
impl Lamp {
    pub fn on(&self) {}
    pub fn off(&self) {}
}

/// What `code__recover` says after these calls.
async fn recovered(calls: &[(&str, serde_json::Value)]) -> Result<String, String> {
    let server = Server::new("test")
        .module(module_path!())
        .plugin(Lamp.unprefixed())
        .plugin(Recorder::new());
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    for (tool, arguments) in calls {
        let called = client
            .call(tool, arguments.clone(), &Script::new().accept(json!({})))
            .await
            .unwrap();
        assert!(!called.is_error, "{}", called.text);
    }
    let called = client
        .call("code__recover", json!({}), &Script::new())
        .await
        .unwrap();
    called.structured["main_rs"]
        .as_str()
        .map(str::to_owned)
        .ok_or(called.text)
}

#[tokio::test]
async fn a_flattened_or_prefilled_parameter_is_written_as_its_value() {
    let program = recovered(&[("resize", json!({ "width": 4 }))])
        .await
        .unwrap();
    let program: String = program.split_whitespace().collect();
    assert!(
        program.contains("recorded::Size{width:4u8,},4u8"),
        "{program}"
    );
}

#[tokio::test]
async fn a_loaded_value_is_never_written_so_its_tool_needs_an_emitter() {
    for (tool, advice) in [
        ("unlock", "`password`; give the tool `emit = Custom`"),
        ("leak", "never recorded"),
    ] {
        let refusal = recovered(&[(tool, json!({}))]).await.unwrap_err();
        assert!(
            refusal.contains(advice) && !refusal.contains("hunter2"),
            "{refusal}"
        );
    }
    let program = recovered(&[("show", json!({ "id": 7 }))]).await.unwrap();
    assert!(program.contains("show(7u8)"), "{program}");
}

#[tokio::test]
async fn the_tools_of_an_unprefixed_plugin_share_one_stand_in() {
    let program = recovered(&[("on", json!({})), ("off", json!({}))])
        .await
        .unwrap();
    assert_eq!(program.matches("Lamp::new()").count(), 1, "{program}");
}

#[tokio::test]
async fn an_emitter_can_write_what_a_wrapper_holds() {
    let program = recovered(&[("ping", json!({ "hosts": ["127.0.0.1"] }))])
        .await
        .unwrap();
    assert!(
        program.contains(r#""127.0.0.1".parse::<std::net::Ipv4Addr>()"#),
        "{program}"
    );
}

#[tokio::test]
async fn another_crates_function_cannot_stand_for_one_that_gives_a_handle() {
    let refusal = recovered(&[("basket", json!({}))]).await.unwrap_err();
    assert!(
        refusal.contains("gives no handle; remove `path`"),
        "{refusal}"
    );
}
