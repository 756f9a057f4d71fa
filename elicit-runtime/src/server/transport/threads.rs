//! Gives the tools that are not `async` a pool of threads outside the program's own runtime.
//!
//! That runtime's pool has 512 threads, which one actor could fill. It also waits for them when
//! `main` ends, so a tool that overruns a shutdown would keep the process alive.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

use crate::server::catalog::Tools;

/// More than a system would start. `Limits::calls` is what bounds them.
const MOST_THREADS: usize = 1 << 20;

/// Only its blocking pool is used. Tools still spawn tasks and set timers on the program's runtime.
static POOL: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    builder
        .max_blocking_threads(MOST_THREADS)
        .thread_name("elicit-tool")
        .build()
        .ok()
});

impl Tools {
    pub(super) fn with_own_threads(self) -> Self {
        if let Some(pool) = &*POOL {
            _ = self.runtime.blocking_pool.set(pool.handle().clone());
        }
        self
    }
}
