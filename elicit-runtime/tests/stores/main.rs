//! The stores on real databases. `.ci/run stores` starts those at `TEST_POSTGRES`, `TEST_PGBOUNCER`
//! and `TEST_REDIS`. A test that disturbs Redis starts a `redis-server` of its own.

#[path = "../runtime/approvals/once/bank.rs"]
mod bank;
#[path = "../runtime/approvals/once/contract.rs"]
mod contract;
mod log;
mod postgres;
mod redis;
mod redis_server;
mod refunds;
mod sql;
mod sqlite;

use std::fs;
use std::path::{Path, PathBuf};

/// An empty directory, which stays until the next run so that a failure can be looked into.
fn directory(name: &str) -> PathBuf {
    let stores = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stores");
    let directory = stores.join(name);
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    directory
}
