//! Converts as the first release did, to match the digests in the continuations that it signed.
//!
//! It made a float of every `number`, and wrote `null` for an `Option<Option<T>>` that was left out.

tokio::task_local! {
    static ACTIVE: ();
}

/// Runs `convert` with that release's spelling. The result is for a digest, and never for a tool.
pub(crate) fn as_first_release<T>(convert: impl FnOnce() -> T) -> T {
    ACTIVE.sync_scope((), convert)
}

pub(super) fn is_active() -> bool {
    ACTIVE.try_get().is_ok()
}
