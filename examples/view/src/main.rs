//! A server that asks for every kind of field. Each tool gives back what it was given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use elicit_runtime::{Actor, ElicitError, Elicitation, Interview, Server, elicit};

/// How should the job run?
#[elicit]
struct Job {
    #[elicit(len = 1..=40)]
    name: String,
    note: Option<String>,
    #[elicit(default = Duration::from_secs(90))]
    timeout: Duration,
    #[elicit(range = 0.0..=1.0, default = 0.5)]
    cpu_share: f64,
    /// Run it again after a failure.
    #[elicit(default = true)]
    retry: bool,
    region: Option<Region>,
    days: BTreeSet<Day>,
    trigger: Trigger,
    /// Set for every step.
    environment: BTreeMap<String, String>,
    /// Who hears of a failure.
    notify: Vec<String>,
    steps: Vec<Step>,
}

#[elicit]
enum Region {
    Frankfurt,
    London,
    Mumbai,
    Oregon,
    Sydney,
    Tokyo,
}

#[elicit]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Day {
    Weekdays,
    Saturday,
    Sunday,
}

#[elicit]
enum Trigger {
    /// Only when someone starts it.
    Manual,
    /// Again and again.
    Every(Duration),
    /// When a branch changes.
    Push { branch: String, depth: (u8, u8) },
}

#[elicit]
struct Step {
    command: String,
    /// What to do if it fails.
    fallback: Option<Box<Step>>,
}

/// Add a job.
#[elicit(tool)]
fn add_job(#[elicit(ask)] job: Job) -> Job {
    job
}

#[elicit]
struct Line {
    text: String,
    id: u64,
}

/// Edit some lines, each of which starts with this text.
#[elicit(tool)]
fn edit_lines(
    text: String,
    count: u64,
    #[elicit(
        ask,
        prompt = "Edit the lines that say {text}.",
        prefill = Vec::from_iter((0..*count).map(|n| Line { text: text.clone(), id: u64::MAX - n }))
    )]
    lines: Vec<Line>,
) -> String {
    let line = |line: &Line| format!("{text} {}: {}", line.id, line.text);
    Vec::from_iter(lines.iter().map(line)).join("|")
}

/// Pick one of some labels, and confirm it.
#[elicit(tool, confirm = "Use {label}?")]
fn pick(labels: Vec<String>, #[elicit(ask, choices = labels.clone())] label: String) -> String {
    format!("{label}, of {}", labels.len())
}

#[elicit]
struct Login {
    user: String,
    #[elicit(secret, len = 8..)]
    password: String,
}

/// Sign in.
#[elicit(tool, via = page)]
fn sign_in(#[elicit(ask, prompt = "Sign in to the registry.")] login: Login) -> String {
    format!("{} gave {} bytes", login.user, login.password.len())
}

/// Greet someone.
#[elicit(tool)]
fn greet(#[elicit(ask_missing)] name: String) -> String {
    format!("Hello, {name}")
}

/// Collect a shopping list.
#[elicit(tool)]
async fn shop(interview: &Interview) -> Result<Vec<String>, ElicitError> {
    let mut items = Vec::new();
    while items.len() < 2 {
        items.push(String::elicit_with(interview, "What else?").await?);
    }
    Ok(items)
}

/// How many charges have begun, and how many may end.
static CHARGES: AtomicU32 = AtomicU32::new(0);
static SETTLED: AtomicU32 = AtomicU32::new(0);

/// Charge a card. A slow charge ends only once it is settled.
#[elicit(tool, confirm = "Charge the card?")]
async fn charge(slow: bool) -> String {
    let number = CHARGES.fetch_add(1, Ordering::SeqCst) + 1;
    while slow && SETTLED.load(Ordering::SeqCst) < number {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    format!("charge number {number}")
}

/// Count the charges, and settle them if so told.
#[elicit(tool)]
fn charges(settle: bool) -> u32 {
    let charges = CHARGES.load(Ordering::SeqCst);
    if settle {
        SETTLED.store(charges, Ordering::SeqCst);
    }
    charges
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    let mut server = Server::new("gallery")
        .module(module_path!())
        .cards()
        .local_pages();
    if std::env::args().any(|argument| argument == "hurried") {
        server = server.approval_lifetime(Duration::from_secs(1));
    }
    if let [_, mode, address, origin] = &Vec::from_iter(std::env::args())[..]
        && mode == "http"
    {
        let server = server.random_key().allow_origin(origin).actor(|request| {
            match request.headers.get("authorization") {
                Some(token) if token == "Bearer ada" => Ok(Actor::new("ada")),
                _ => Err("Send Ada's token."),
            }
        });
        return server.serve_http(address).await;
    }
    server.serve_stdio().await
}
