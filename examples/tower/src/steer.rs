//! A choice among services for each request.

use elicit_runtime::literal::Code;
use elicit_runtime::{code, elicit};

use crate::values::{Literal, Service, tower};

/// Send each request to the service that a function picks.
#[elicit(descriptor = "steer", emit = Self::service, needs = tower("steer"))]
struct Steer {
    /// The services, all of one type.
    #[elicit(len = 1..=100)]
    services: Vec<Service>,
    /// A Rust function or closure that gives an index, such as `|id: &usize, all: &[_]| id % all.len()`.
    #[elicit(code)]
    picker_fn: String,
}

impl Steer {
    fn service(&self) -> Literal {
        let (services, picker) = (Code::each(&self.services)?, Code::fragment(&self.picker_fn));
        code!("tower::steer::Steer::new([{}], {})", services, picker)
    }
}
