//! Claims in Redis, as strings that expire.

use std::time::Duration;

use redis::aio::ConnectionManager;
use redis::{Cmd, cmd};

use crate::call::once::{Store, StoreError};

/// Keeps its entries under keys that start with `elicit:once:`. Redis loses no claim only with
/// `appendonly yes`, `appendfsync always` and `maxmemory-policy noeviction`.
impl Store for ConnectionManager {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(on("GET", key).query_async(&mut self.clone()).await?)
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        let mut command = set(key, value, ttl);
        let written: Option<String> = command.arg("NX").query_async(&mut self.clone()).await?;
        Ok(written.is_some())
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        Ok(set(key, value, ttl).exec_async(&mut self.clone()).await?)
    }
}

fn on(name: &str, key: &str) -> Cmd {
    let mut command = cmd(name);
    command.arg(format!("elicit:once:{key}"));
    command
}

fn set(key: &str, value: &str, ttl: Duration) -> Cmd {
    let mut command = on("SET", key);
    command
        .arg(value)
        .arg("PX")
        .arg(ttl.as_millis().to_string());
    command
}
