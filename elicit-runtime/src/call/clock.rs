//! The server's time, which tests can move.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::lock::locked;

/// The system's time, until it is set. From then on it stands still between settings.
#[derive(Debug, Default)]
pub(crate) struct Clock(Mutex<Option<SystemTime>>);

impl Clock {
    pub(crate) fn now(&self) -> SystemTime {
        locked(&self.0).unwrap_or_else(SystemTime::now)
    }

    pub(crate) fn unix_seconds(&self) -> u64 {
        self.now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or(Duration::ZERO)
            .as_secs()
    }

    pub(crate) fn set(&self, time: SystemTime) {
        *locked(&self.0) = Some(time);
    }
}
