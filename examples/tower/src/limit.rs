//! Layers that bound the load on a service.

use elicit_runtime::elicit;
use elicit_runtime::literal::Dependency;

use crate::values::{Capacity, Millis, tower};

/// These layers spawn or sleep, so `main` must run on tokio.
fn runtime() -> Dependency {
    Dependency::version("tokio", "1")
}

/// Let only so many requests be in flight at once.
#[elicit(descriptor = "concurrency_limit", needs = tower("limit"))]
#[elicit(emit = "tower::limit::ConcurrencyLimitLayer::new({max})")]
pub(crate) struct ConcurrencyLimit {
    /// The most requests in flight.
    max: Capacity,
}

/// Let only so many requests through in each period.
#[elicit(descriptor = "rate_limit", needs = tower("limit"), needs = runtime())]
#[elicit(emit = "tower::limit::RateLimitLayer::new({num}, {per_millis})")]
pub(crate) struct RateLimit {
    /// The requests in one period.
    #[elicit(range = 1..)]
    num: u64,
    /// The length of a period.
    per_millis: Millis,
}

/// Fail a request that takes too long.
#[elicit(descriptor = "timeout", needs = tower("timeout"), needs = runtime())]
#[elicit(emit = "tower::timeout::TimeoutLayer::new({timeout_millis})")]
pub(crate) struct Timeout {
    /// How long a request may take.
    timeout_millis: Millis,
}

/// Queue requests for a service on a task of its own, which lets it be cloned.
#[elicit(descriptor = "buffer", needs = tower("buffer"), needs = runtime())]
#[elicit(emit = "tower::buffer::BufferLayer::new({bound})")]
pub(crate) struct Buffer {
    /// The most requests in the queue.
    bound: Capacity,
}

/// Fail a request at once if the service is not ready.
#[elicit(descriptor = "load_shed", needs = tower("load-shed"))]
#[elicit(emit = "tower::load_shed::LoadShedLayer::new()")]
pub(crate) struct LoadShed;

/// Drive a service to readiness on a background task.
#[elicit(descriptor = "spawn_ready", needs = tower("spawn-ready"), needs = runtime())]
#[elicit(emit = "tower::spawn_ready::SpawnReadyLayer::new()")]
pub(crate) struct SpawnReady;
