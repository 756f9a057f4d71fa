//! Tools that take their time, or leave something behind.

use std::time::Duration;

use elicit_runtime::literal::Code;
use elicit_runtime::{Call, EmitCode, Handle, Invocation, ToolError, code, elicit};

/// Place an order, which takes this long and cannot be cancelled.
#[elicit(tool, confirm = "Place the order?")]
fn order(millis: u64) -> &'static str {
    eprintln!("ordering");
    std::thread::sleep(Duration::from_millis(millis));
    "ordered"
}

/// Ask whether to go on, and do nothing.
#[elicit(tool, confirm = "Go on?")]
fn confirm() -> &'static str {
    "confirmed"
}

/// Hold some text for this long, and give its length.
#[elicit(tool)]
async fn hold(millis: u64, text: Option<String>) -> usize {
    tokio::time::sleep(Duration::from_millis(millis)).await;
    text.map_or(0, |text| text.len())
}

/// Hold a thread for this long.
#[elicit(tool)]
fn sleep(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
}

/// Give this many bytes of text.
#[elicit(tool)]
async fn fill(bytes: usize) -> String {
    "x".repeat(bytes)
}

/// Report this many long steps, and say on stderr when they are done.
#[elicit(tool)]
async fn chatter(steps: u32, call: &Call) {
    for step in 1..=steps {
        call.progress_with(step, None, "x".repeat(10_000));
        tokio::task::yield_now().await;
    }
    eprintln!("chattered");
}

/// Take some numbers, which a recording then holds.
#[elicit(tool, emit = Keep)]
fn keep(numbers: Vec<u32>) -> usize {
    numbers.len()
}

struct Keep;

impl EmitCode for Keep {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(code!("drop({})", call.literal("numbers")?)?)
    }
}

/// Open a handle.
#[elicit(tool, emit = Open)]
async fn open() -> Handle<u8> {
    Handle::new(0)
}

struct Open;

impl EmitCode for Open {
    fn emit_code(_: &mut Invocation<'_>) -> Result<Code, ToolError> {
        Ok(Code::new("0_u8"))
    }
}
