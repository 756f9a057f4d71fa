//! Load balancing, and the layers that measure the load.

use elicit_runtime::literal::Code;
use elicit_runtime::{code, elicit};

use crate::values::{Literal, Millis, Service, tower};

/// Send each request to the less loaded of two services, which are picked at random.
#[elicit(descriptor = "p2c", emit = Self::balancer, needs = tower("balance"))]
struct P2c {
    /// The services, all of one type.
    #[elicit(len = 1..=100)]
    services: Vec<Service>,
    /// How their load is measured.
    #[elicit(default = Load::PendingRequests(PendingRequests))]
    load: Load,
}

impl P2c {
    fn balancer(&self) -> Literal {
        code!(
            "tower::balance::p2c::Balance::new(tower::discover::ServiceList::new(
                [{}].map(|service| tower::Layer::layer(&{}, service)),
            ))",
            Code::each(&self.services)?,
            self.load,
        )
    }
}

#[elicit(emit)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Load {
    PeakEwma(PeakEwma),
    PendingRequests(PendingRequests),
}

/// Measure a service's load by a moving average of its peak latency.
#[elicit(descriptor = "peak_ewma", needs = tower("load"))]
#[elicit(emit = "tower::layer::layer_fn(|service| tower::load::PeakEwma::new(
    service,
    {default_rtt_millis},
    {decay_millis}.as_nanos() as f64,
    tower::load::CompleteOnResponse::default(),
))")]
struct PeakEwma {
    /// The latency that is assumed at first.
    default_rtt_millis: Millis,
    /// The time over which a measurement fades.
    decay_millis: Millis,
}

/// Measure a service's load by its requests in flight.
#[elicit(descriptor = "pending_requests", needs = tower("load"))]
#[elicit(
    emit = "tower::layer::layer_fn(|service| tower::load::PendingRequests::new(
    service,
    tower::load::CompleteOnResponse::default(),
))"
)]
struct PendingRequests;
