//! Keeps the claims of `once` tools in the data directory, which replicas share.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use elicit_runtime::{Store, StoreError};

use crate::store::save;

/// A directory with one file for each entry, which holds its expiry and its value.
pub struct Claims(pub PathBuf);

impl Claims {
    /// Does `work` on the file of `key`, while no other thread or replica works in the directory.
    async fn locked<T: Send + 'static>(
        &self,
        key: &str,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (lock, file) = (self.0.with_extension("claims-lock"), self.0.join(key));
        let locked = move || {
            let lock = File::create(lock)?;
            lock.lock()?;
            work(&file)
        };
        Ok(tokio::task::spawn_blocking(locked).await??)
    }
}

impl Store for Claims {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.locked(key, live).await
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        let entry = serde_json::to_vec(&(SystemTime::now() + ttl, value))?;
        let insert = move |file: &Path| match live(file)? {
            Some(_) => Ok(false),
            None => save(file, &entry).map(|()| true),
        };
        self.locked(key, insert).await
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        let entry = serde_json::to_vec(&(SystemTime::now() + ttl, value))?;
        self.locked(key, move |file| save(file, &entry)).await
    }

    async fn prepare(&self) -> Result<(), StoreError> {
        Ok(fs::create_dir_all(&self.0)?)
    }

    async fn remove_expired(&self) -> Result<(), StoreError> {
        let remove = |directory: &Path| {
            for entry in fs::read_dir(directory)? {
                let file = entry?.path();
                if matches!(live(&file), Ok(None)) {
                    fs::remove_file(file)?;
                }
            }
            Ok(())
        };
        self.locked("", remove).await
    }
}

fn live(file: &Path) -> io::Result<Option<String>> {
    let (expiry, value): (SystemTime, String) = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => serde_json::from_slice(&bytes?)?,
    };
    Ok((SystemTime::now() < expiry).then_some(value))
}
