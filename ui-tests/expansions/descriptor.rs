/// Fail a request that takes too long.
#[elicit(descriptor = "timeout", needs = Dependency::version("tower", "0.5"))]
#[elicit(emit = "tower::timeout::TimeoutLayer::new({after})")]
pub struct Timeout {
    pub after: Duration,
}
