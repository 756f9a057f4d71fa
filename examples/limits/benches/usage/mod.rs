//! Reads what a server has used from Linux's `/proc`.

use std::fs;
use std::time::Duration;

use crate::process::Process;

fn first_number(text: &str) -> u64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

/// The CPU time of the threads that are alive. One ends only after ten idle seconds.
pub fn cpu_time(server: &Process) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap();
    let stats =
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    Duration::from_nanos(stats.map(|stat| first_number(&stat)).sum())
}

/// A line of the process's status, such as `VmHWM:` for its peak resident memory.
pub fn memory_kib(server: &Process, line: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    first_number(status.split_once(line).unwrap().1)
}
