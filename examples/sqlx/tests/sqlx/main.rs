//! The SQL tools against real databases, and their recovered programs, built and run.

mod confinement;
mod recovery;
mod session;
mod tools;
mod work;

use session::{Session, connect};

impl Session {
    async fn new() -> Self {
        Self::with(|sql| sql).await
    }

    fn scratch(&self) -> &std::path::Path {
        self.scratch.path()
    }
}
