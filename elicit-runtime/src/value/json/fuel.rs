//! Stops a `Deserialize` that takes exponential time.
//!
//! The reader refuses such values from their shape, but a shape shows no hidden variant and no
//! alias that has yet to be learned. serde builds an error for each untagged variant that it gives
//! up, so the errors measure its work. It drops them and goes on, so only unwinding can stop it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    /// How many more errors the present read may build.
    static FUEL: Cell<Option<usize>> = const { Cell::new(None) };
}

pub(super) struct OutOfFuel;

/// Runs `read`, and stops it if it builds more than `fuel` errors.
pub(super) fn within<T>(fuel: usize, read: impl FnOnce() -> T) -> Result<T, OutOfFuel> {
    let outer = FUEL.replace(Some(fuel));
    let result = catch_unwind(AssertUnwindSafe(read));
    FUEL.set(outer);
    match result {
        Ok(value) => Ok(value),
        Err(payload) if payload.is::<OutOfFuel>() => Err(OutOfFuel),
        Err(payload) => resume_unwind(payload),
    }
}

/// Counts one error.
pub(super) fn burn() {
    match FUEL.get() {
        // Unlike a panic, this calls no hook and prints nothing.
        Some(0) if cfg!(panic = "unwind") => resume_unwind(Box::new(OutOfFuel)),
        Some(fuel) => FUEL.set(Some(fuel.saturating_sub(1))),
        None => {}
    }
}
