//! The server's time, which tests can move.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// The system's time, until it is set. From then on it stands still between settings.
#[derive(Debug, Default)]
pub(crate) struct Clock(Mutex<Option<SystemTime>>);

impl Clock {
    pub(crate) fn now(&self) -> SystemTime {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .unwrap_or_else(SystemTime::now)
    }

    pub(crate) fn unix_seconds(&self) -> u64 {
        self.now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or(Duration::ZERO)
            .as_secs()
    }

    pub(crate) fn set(&self, time: SystemTime) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(time);
    }
}
