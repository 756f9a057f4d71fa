//! Takes a mutex, whatever became of its last holder.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning, since a panic must fail its own call alone.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
