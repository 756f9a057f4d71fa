//! A store for a server that runs as one process.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use super::store::{Store, StoreError};
use crate::lock::locked;

/// What any entry counts as, at least. A claim is never larger.
const SMALL: usize = 256;

/// A [`Store`] in this process, of 64 MiB. Clones share it.
///
/// The state of a `once` tool then opens only in the process that issued it, so a restart ends the
/// approvals in flight and cannot run one twice. Large results may fill three quarters of the store,
/// and are not kept beyond that. When the rest is full of claims, approvals are refused.
#[derive(Clone)]
pub struct MemoryStore {
    instance: String,
    capacity: usize,
    table: Arc<Mutex<Table>>,
}

#[derive(Default)]
struct Table {
    entries: HashMap<String, (String, Instant)>,
    bytes: usize,
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::with_capacity(64 << 20)
    }

    /// An empty store of this many bytes.
    pub fn with_capacity(bytes: usize) -> Self {
        let random = || RandomState::new().hash_one(());
        Self {
            instance: format!("{:x}-{:x}", random(), random()),
            capacity: bytes,
            table: Arc::default(),
        }
    }

    fn write(
        &self,
        table: &mut Table,
        key: &str,
        value: &str,
        ttl: Duration,
    ) -> Result<(), StoreError> {
        let freed = table.entries.get(key).map_or(0, |(old, _)| size(old));
        let bytes = table.bytes - freed + size(value);
        let reserved = if value.len() > SMALL {
            self.capacity / 4
        } else {
            0
        };
        if bytes > self.capacity - reserved {
            return Err(format!("its {} bytes are full", self.capacity).into());
        }
        table.bytes = bytes;
        table
            .entries
            .insert(key.into(), (value.into(), Instant::now() + ttl));
        Ok(())
    }
}

impl Table {
    fn live(&self, key: &str) -> Option<&String> {
        let (value, expiry) = self.entries.get(key)?;
        (Instant::now() < *expiry).then_some(value)
    }
}

fn size(value: &str) -> usize {
    value.len().max(SMALL)
}

impl Store for MemoryStore {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(locked(&self.table).live(key).cloned())
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        let table = &mut locked(&self.table);
        match table.live(key) {
            Some(_) => Ok(false),
            None => self.write(table, key, value, ttl).map(|()| true),
        }
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        self.write(&mut locked(&self.table), key, value, ttl)
    }

    async fn remove_expired(&self) -> Result<(), StoreError> {
        let (Table { entries, bytes }, now) = (&mut *locked(&self.table), Instant::now());
        entries.retain(|_, (_, expiry)| now < *expiry);
        *bytes = entries.values().map(|(value, _)| size(value)).sum();
        Ok(())
    }

    fn instance(&self) -> Option<&str> {
        Some(&self.instance)
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore").finish_non_exhaustive()
    }
}
