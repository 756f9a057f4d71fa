//! Puts full-size loads on a server with the default limits, on loopback, and reports its memory.
//!
//! It fails if the server passes 400 MiB, if a refusal names no limit, or if another actor's
//! confirmation takes a second. Arguments choose loads by a part of their name. `soak=SECONDS`
//! runs mixed traffic in their place.

#[path = "../tests/limits/process.rs"]
pub mod process;
#[path = "../tests/limits/socket.rs"]
pub mod socket;
mod usage;

use std::io::Write;
use std::mem::{replace, take};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use process::{Process, STREAMS, call, eventually, initialize, request, text};
use serde_json::{Value, json};
use socket::{Client, Pending, Response, listen};
use usage::{cpu_time, memory_kib};

const MOST_MIB: u64 = 400;
const MEGABYTE: usize = 1_000_000;

/// A name, what the shell does before it starts the server, and the load, which gives a remark.
type Load = (&'static str, &'static str, fn(&Process, &Client) -> String);

const LOADS: [Load; 10] = [
    (
        "300 slow calls of 1 MB, each connection dropped",
        "true",
        |_, client| {
            let params = hold(20_000, MEGABYTE);
            for _ in 0..300 {
                let _connection = client.call(params.clone());
                sleep(Duration::from_millis(20));
            }
            refusal(client.call(params))
        },
    ),
    ("10,000 abandoned sessions", "true", |_, client| {
        (0..10_000).for_each(|_| drop(client.older()));
        "the idle ones were closed".to_owned()
    }),
    ("60 `initialize` of 300 KB", "true", |_, client| {
        let mut hello = initialize();
        hello["params"]["capabilities"]["experimental"] = json!({"a": {"b": vec![0; 150_000]}});
        let connections = Vec::from_iter((0..60).map(|_| client.post(&hello.to_string())));
        let statuses = connections
            .into_iter()
            .map(|connection| Response::read(connection).status);
        format!(
            "{} sessions opened",
            statuses.filter(|&status| status == 200).count()
        )
    }),
    ("200 half-sent bodies of 4 MB", "true", |_, client| {
        let body = request(1, "tools/call", hold(0, 4 * MEGABYTE));
        let most = client.head(&body) + &body[..body.len() - 100];
        let mut connections = Vec::from_iter((0..200).map(|_| {
            let mut connection = TcpStream::connect(client.address).unwrap();
            connection.write_all(most.as_bytes()).unwrap();
            connection
        }));
        refusal(connections.pop().unwrap())
    }),
    (
        "1,030 silent connections under `ulimit -n 1024`",
        "ulimit -n 1024",
        |_, client| {
            let _silent =
                Vec::from_iter((0..1030).map(|_| TcpStream::connect(client.address).unwrap()));
            sleep(Duration::from_secs(1));
            "the idle ones were closed".to_owned()
        },
    ),
    ("1,100 slow calls of a plain `fn`", "true", |_, client| {
        let params = json!({"name": "sleep", "arguments": {"millis": 10_000}});
        let _calls = Vec::from_iter((0..1100).map(|_| client.call(params.clone())));
        sleep(Duration::from_secs(1));
        refusal(client.call(params))
    }),
    (
        "a client that stops reading 20,000 reports",
        "true",
        |server, client| {
            let params = json!({"name": "chatter", "arguments": {"steps": 20_000}, "_meta": {"progressToken": 1}});
            let _unread = client.call(params);
            server.await_stderr("chattered");
            "the body ended".to_owned()
        },
    ),
    ("12,000 calls on one session", "true", |server, client| {
        let client = client.older();
        let costs = [(); 6].map(|()| {
            cost(server, 2000, || {
                drop(Pending::Head(client.call(hold(0, 0))).message())
            })
        });
        format!("{} µs a call at first, {} µs at last", costs[0], costs[5])
    }),
    ("200 delivered results of 1 MB", "true", |_, client| {
        let (client, params) = (
            client.older(),
            json!({"name": "fill", "arguments": {"bytes": MEGABYTE}}),
        );
        for _ in 0..200 {
            assert_eq!(
                text(&Pending::Head(client.call(params.clone())).message()).len(),
                MEGABYTE
            );
        }
        "all were delivered".to_owned()
    }),
    (
        "40 results of 6 MB that nobody reads",
        // glibc then gives each large block back as soon as it is freed.
        "export MALLOC_MMAP_THRESHOLD_=131072",
        |server, client| {
            // A result has its text twice.
            let params = json!({"name": "fill", "arguments": {"bytes": 3 * MEGABYTE}});
            let _unread = Vec::from_iter((0..40).map(|_| client.call(params.clone())));
            sleep(Duration::from_secs(35));
            format!("{} MiB after 35 s", memory_kib(server, "VmRSS:") / 1024)
        },
    ),
];

fn hold(millis: u64, bytes: usize) -> Value {
    json!({"name": "hold", "arguments": {"millis": millis, "text": "x".repeat(bytes)}})
}

fn refusal(connection: TcpStream) -> String {
    let mut response = Response::read(connection);
    let message = response.message();
    let limit = text(&message).split_once("limit of ").expect("a limit").1;
    format!("{}: {}", response.status, limit.split('.').next().unwrap())
}

/// The server's CPU time for each run of `work`, in microseconds.
fn cost(server: &Process, runs: u32, mut work: impl FnMut()) -> u128 {
    let before = cpu_time(server);
    (0..runs).for_each(|_| work());
    ((cpu_time(server) - before) / runs).as_micros()
}

fn confirm(client: &Client) -> Duration {
    let started = Instant::now();
    assert_eq!(
        text(&client.approve(json!({"name": "confirm"})).message()),
        "confirmed"
    );
    started.elapsed()
}

/// Prints a row, and gives whether it is within the bounds.
fn report(name: &str, server: &Process, slowest: Option<Duration>, remark: &str) -> bool {
    let peak = memory_kib(server, "VmHWM:") / 1024;
    let wait = slowest.map(|slowest| format!("{} ms", slowest.as_millis()));
    println!(
        "| {name} | {peak} MiB | {} | {remark} |",
        wait.unwrap_or_default()
    );
    peak < MOST_MIB && slowest.is_none_or(|slowest| slowest < Duration::from_secs(1))
}

fn over_http((name, setup, load): Load) -> bool {
    let (server, ada) = listen("http", setup, &[]);
    let (bob, is_over) = (
        Client {
            user: "bob",
            ..ada.clone()
        },
        AtomicBool::new(false),
    );
    let (slowest, remark) = scope(|scope| {
        let bystander = scope.spawn(|| {
            let mut slowest = Duration::ZERO;
            while !is_over.load(SeqCst) {
                sleep(Duration::from_millis(200));
                slowest = slowest.max(confirm(&bob)).max(confirm(&bob.older()));
            }
            slowest
        });
        let remark = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| load(&server, &ada)));
        is_over.store(true, SeqCst);
        (bystander.join().unwrap(), remark.unwrap())
    });
    let is_served = || (Response::read(ada.call(hold(0, MEGABYTE))).status == 200).then_some(());
    eventually("service after the load", is_served);
    report(name, &server, Some(slowest), &remark)
}

fn unread_calls(name: &str) -> bool {
    const CALLS: u32 = 100_000;
    let mut server = Process::start_on(STREAMS[1], "true", &["stdio"]);
    let (mut stdin, sent) = (server.stdin.take().unwrap(), AtomicU32::new(0));
    let params = json!({"name": "echo", "arguments": {"value": 7}});
    let remark = scope(|scope| {
        scope.spawn(|| {
            for id in 0..CALLS {
                stdin
                    .write_all((request(id, "tools/call", params.clone()) + "\n").as_bytes())
                    .unwrap();
                sent.fetch_add(1, SeqCst);
            }
        });
        sleep(Duration::from_secs(5));
        let unread = sent.load(SeqCst);
        let refused = (0..CALLS)
            .map(|_| server.receive())
            .filter(|answer| text(answer) != "7");
        let refused = refused
            .inspect(|answer| assert!(text(answer).contains("limit of")))
            .count();
        format!("its writes blocked after {unread}; then all were answered, {refused} by a refusal")
    });
    report(name, &server, None, &remark)
}

fn large_recording(name: &str) -> bool {
    let mut server = Process::start(&["stdio", "record"]);
    let numbers = call("keep", &json!({"numbers": vec![1234; 190_000]}).to_string());
    (0..2).for_each(|_| drop(server.exchange(&numbers)));
    assert_eq!(
        server.exchange(call("code__recover", "{}"))["result"]["isError"],
        false
    );
    report(name, &server, None, "recovered")
}

fn many_handles(name: &str) -> bool {
    let [(_, few), (server, many)] = [100, 9_000].map(|handles| {
        let mut server = Process::start(&["stdio", "record"]);
        (0..handles).for_each(|_| drop(server.exchange(call("open", "{}"))));
        let before = cpu_time(&server);
        (0..900).for_each(|_| assert_eq!(text(&server.exchange(call("waiting", "{}"))), "0"));
        let cost = (cpu_time(&server) - before) / 900;
        (server, cost.as_micros())
    });
    report(
        name,
        &server,
        None,
        &format!("{many} µs a call, against {few} µs with 100"),
    )
}

/// A server, and what the turns of mixed traffic since the last reading have cost it.
struct Soaked {
    server: Process,
    client: Client,
    lasting: Client,
    turns: u32,
    before: Duration,
}

impl Soaked {
    fn start() -> Self {
        // glibc then writes to all that it allocates. Else the unwritten parts of a session's
        // queues count only once their pages are reused, which looks like growth.
        let (server, client) = listen("http", "export MALLOC_PERTURB_=165", &[]);
        Self {
            lasting: client.older(),
            turns: 0,
            before: cpu_time(&server),
            server,
            client,
        }
    }

    /// A confirmation, a plain call and an abandoned question, in each era.
    fn turn(&mut self) {
        for client in [&self.client, &self.lasting] {
            confirm(client);
            Pending::Head(client.call(hold(0, 1000))).message();
        }
        for client in [&self.client, &self.client.older()] {
            Pending::Head(client.call(json!({"name": "confirm"}))).message();
        }
        self.turns += 1;
    }

    fn take_cost(&mut self) -> Duration {
        let before = replace(&mut self.before, cpu_time(&self.server));
        (self.before - before) / take(&mut self.turns)
    }
}

/// A machine's speed drifts over minutes, so the cost is judged beside a server that is started
/// anew for each tenth of the time and serves a turn after every tenth turn.
fn soak(seconds: u64) -> bool {
    let (mut aged, mut rows) = (Soaked::start(), Vec::new());
    println!("| After | Turns | Resident memory | CPU time a turn | Beside a new server |");
    for tenth in 1..=10 {
        let (mut young, started) = (Soaked::start(), Instant::now());
        while young.turns == 0 || started.elapsed() < Duration::from_secs(seconds) / 10 {
            aged.turn();
            sleep(Duration::from_millis(20));
            if aged.turns % 10 == 0 {
                young.turn();
            }
        }
        let (turns, cost) = (aged.turns, aged.take_cost());
        let ratio = cost.div_duration_f64(young.take_cost());
        let memory = memory_kib(&aged.server, "VmRSS:") / 1024;
        println!(
            "| {} s | {turns} | {memory} MiB | {} µs | {ratio:.2}x |",
            seconds * tenth / 10,
            cost.as_micros()
        );
        rows.push((memory, ratio));
    }
    // The abandoned sessions take the first tenths to reach their limit.
    let ((early_memory, early_ratio), (memory, ratio)) = (rows[3], rows[9]);
    memory <= early_memory * 11 / 10 && ratio <= early_ratio * 1.1
}

fn main() {
    let chosen = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|argument| argument != "--bench"),
    );
    if let Some(seconds) = chosen.first().and_then(|first| first.strip_prefix("soak=")) {
        return assert!(soak(seconds.parse().unwrap()), "memory or cost has grown");
    }
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|part| name.contains(part));
    let on_stdio = [
        (
            "stdio: 100,000 calls from a client that does not read",
            unread_calls as fn(&str) -> bool,
        ),
        (
            "stdio: two recorded calls of 1 MB, then `code__recover`, under a 256 MiB cap",
            large_recording,
        ),
        (
            "stdio: recorded calls with 9,000 handles alive",
            many_handles,
        ),
    ];
    println!("| Load | Peak memory | Another actor's slowest confirmation | Outcome |");
    let http = LOADS
        .into_iter()
        .filter(|load| is_chosen(load.0))
        .map(over_http);
    let stdio = on_stdio
        .into_iter()
        .filter(|load| is_chosen(load.0))
        .map(|(name, load)| load(name));
    assert_eq!(
        http.chain(stdio).filter(|is_within| !is_within).count(),
        0,
        "loads passed their bounds"
    );
}
