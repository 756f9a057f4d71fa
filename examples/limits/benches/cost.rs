//! Measures the server's CPU time and memory on Linux, for input past each limit and for many fields.
//!
//! It fails if a refusal takes a second, or if ten times the size costs over twelve times as much.

#[path = "../tests/limits/excesses.rs"]
mod excesses;
#[path = "../tests/limits/growth.rs"]
mod growth;
#[path = "../tests/limits/process.rs"]
pub mod process;
mod usage;

use std::time::Duration;

use excesses::{DIALOGUES, admitted, answer_fields, assert_refused, refused};
use process::{Process, text};

/// Tenfold, and room for the noise of a shared machine. Quadratic growth would be a hundredfold.
const MOST_GROWTH: f64 = 12.0;

/// The smaller of the two figures is close to the grain, so this needs more room.
const MOST_MEMORY_GROWTH: f64 = 15.0;

/// The kernel counts resident memory in batches, so a smaller figure than this is noise.
const GRAIN_KIB: u64 = 256;

#[derive(Clone, Copy)]
struct Cost {
    cpu: Duration,
    peak_kib: u64,
}

/// What the process has used since it started.
fn used(server: &Process) -> Cost {
    Cost {
        cpu: usage::cpu_time(server),
        peak_kib: usage::memory_kib(server, "VmHWM:"),
    }
}

/// What `work` adds to a fresh server that has run each kind of code once. The median of five.
fn measure(name: &str, work: impl Fn(&mut Process)) -> Cost {
    let mut costs = [(); 5].map(|()| {
        let mut server = Process::start(&["stdio"]);
        answer_fields(&mut server, 2);
        let before = used(&server);
        work(&mut server);
        server.assert_serving();
        let after = used(&server);
        Cost {
            cpu: after.cpu - before.cpu,
            peak_kib: after.peak_kib.saturating_sub(before.peak_kib),
        }
    });
    costs.sort_by_key(|cost| cost.cpu);
    let cpu = costs[2].cpu;
    costs.sort_by_key(|cost| cost.peak_kib);
    let peak_kib = costs[2].peak_kib;
    println!(
        "| {name} | {:.1} ms | {:.1} MiB |",
        cpu.as_secs_f64() * 1e3,
        peak_kib as f64 / 1024.0
    );
    Cost { cpu, peak_kib }
}

fn main() {
    let mut refusals = Vec::new();
    println!("| Refused | CPU time | Added peak memory |");
    for (name, line, words) in refused() {
        refusals.push(measure(name, |server| {
            assert_refused(name, &server.exchange(&line), words)
        }));
    }
    for (name, tool, answer, words) in DIALOGUES {
        refusals.push(measure(name, |server| {
            assert_refused(name, &server.converse(tool, answer), words)
        }));
    }

    println!("\n| Served | CPU time | Added peak memory |");
    for (name, line, result) in admitted() {
        measure(name, |server| {
            assert_eq!(text(&server.exchange(&line)), result)
        });
    }
    let [few, many] = [200, 2000].map(|fields| {
        measure(&format!("{fields} asked fields"), |server| {
            answer_fields(server, fields)
        })
    });
    let time = many.cpu.div_duration_f64(few.cpu);
    let memory = many.peak_kib as f64 / few.peak_kib.max(GRAIN_KIB) as f64;
    println!(
        "\nFrom 200 fields to 2,000: {time:.1} times the CPU time, {memory:.1} times the memory"
    );

    println!("\n| At two sizes | CPU time | Added peak memory |");
    let mut worst: f64 = 0.0;
    for row in growth::ROWS {
        let [small, large] = [row.size / 10, row.size].map(|size| {
            measure(&format!("{size} {}", row.name), |server| {
                (row.run)(server, size)
            })
        });
        let growth = large.cpu.div_duration_f64(small.cpu);
        println!("| ten times the size | {growth:.1} times | |");
        worst = worst.max(growth);
    }

    assert!(worst <= MOST_GROWTH);
    assert!(
        refusals
            .iter()
            .all(|cost| cost.cpu < Duration::from_secs(1))
    );
    assert!(time <= MOST_GROWTH && memory <= MOST_MEMORY_GROWTH);
}
