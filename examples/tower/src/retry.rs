//! Retries, and the parts from which their policies are made.

use elicit_runtime::elicit;

use crate::values::{Millis, tower};

/// Send a request again when a policy says so.
#[elicit(descriptor = "retry", needs = tower("retry"))]
#[elicit(emit = "tower::retry::RetryLayer::new({policy})")]
pub(crate) struct Retry {
    /// A Rust expression that gives a `tower::retry::Policy`.
    #[elicit(code)]
    policy: String,
}

/// Waits that double, for a retry policy.
#[elicit(descriptor = "exponential_backoff", needs = tower("retry"), validate = Self::is_ordered)]
#[elicit(emit = r#"tower::retry::backoff::ExponentialBackoffMaker::new(
    {min_millis}, {max_millis}, {jitter}, tower::util::rng::HasherRng::default(),
).expect("a valid backoff")"#)]
struct ExponentialBackoff {
    /// The first wait.
    min_millis: Millis,
    /// The longest wait.
    max_millis: Millis,
    /// The most that is added at random, as a multiple of the wait.
    #[elicit(range = 0.0..=100.0, default = 0.5)]
    jitter: f64,
}

impl ExponentialBackoff {
    fn is_ordered(&self) -> Result<(), &'static str> {
        let ordered = self.min_millis <= self.max_millis;
        ordered
            .then_some(())
            .ok_or("`min_millis` must not be above `max_millis`")
    }
}

/// An allowance of retries that grows with the requests, for a retry policy.
#[elicit(descriptor = "budget", needs = tower("retry"))]
#[elicit(
    emit = "tower::retry::budget::TpsBudget::new({ttl_millis}, {min_per_sec}, {retry_percent})"
)]
struct Budget {
    /// How long a request counts.
    #[elicit(range = 1000..=60_000)]
    ttl_millis: Millis,
    /// The retries a second that are always allowed.
    #[elicit(range = ..=1_000_000)]
    min_per_sec: u32,
    /// The retries that each request earns: 0.2 is one in five.
    #[elicit(range = 0.0..=1000.0)]
    retry_percent: f32,
}
