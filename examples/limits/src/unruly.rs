//! Tools that wait, block, print and panic.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use elicit_runtime::{Call, elicit};

/// How many calls are waiting to be cancelled.
static WAITING: AtomicU32 = AtomicU32::new(0);

/// Tell how many calls are waiting to be cancelled.
#[elicit(tool, read_only)]
async fn waiting() -> u32 {
    WAITING.load(SeqCst)
}

/// Wait until cancelled.
#[elicit(tool)]
async fn wait(call: &Call) {
    WAITING.fetch_add(1, SeqCst);
    call.cancelled().await;
    WAITING.fetch_sub(1, SeqCst);
}

/// Block a thread until cancelled.
#[elicit(tool)]
fn block(call: &Call) {
    WAITING.fetch_add(1, SeqCst);
    while !call.is_cancelled() {
        std::thread::sleep(Duration::from_millis(5));
    }
    WAITING.fetch_sub(1, SeqCst);
}

/// Report each of some steps.
#[elicit(tool)]
fn steps(steps: u8, call: &Call) {
    for step in 1..=steps {
        call.progress_with(step, Some(steps.into()), format!("step {step}"));
    }
}

/// Report these numbers, whatever they are.
#[elicit(tool)]
fn report(numbers: Vec<String>, call: &Call) {
    for number in numbers
        .iter()
        .filter_map(|number| number.parse::<f64>().ok())
    {
        call.progress(number, Some(f64::INFINITY));
    }
}

/// Run a child process that reads its stdin to the end, and give what it read.
#[elicit(tool)]
fn cat() -> std::io::Result<String> {
    let mut command = std::process::Command::new("cat");
    let output = command.stdin(std::process::Stdio::inherit()).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Print some text, as a stray `println!` does.
#[elicit(tool)]
fn print(text: String) {
    println!("{text}");
}

/// Panic.
#[elicit(tool, destructive)]
fn crash(message: String) {
    panic!("{message}");
}

/// Panic in async code, after an await.
#[elicit(tool)]
async fn crash_async(message: String) {
    tokio::task::yield_now().await;
    crash(message);
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(extend("x-mcp-header" = "Region"))]
struct Region(String);

/// Tools that ask clients for headers which they cannot send.
pub(crate) struct Routed;

#[elicit(plugin = "routed", emit = false)]
impl Routed {
    /// Take a header's value in a list.
    #[elicit(tool)]
    fn list(&self, regions: Vec<Region>) -> String {
        regions.into_iter().map(|region| region.0).collect()
    }

    /// Take one header's value twice.
    #[elicit(tool)]
    fn pair(&self, from: Region, to: Region) -> String {
        from.0 + &to.0
    }
}
