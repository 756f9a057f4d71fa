//! Layers made from a function, and those that hide a service's type.

use elicit_runtime::elicit;
use elicit_runtime::literal::Code;

use crate::values::{Literal, tower};

/// Change a service's errors.
#[elicit(descriptor = "map_err", needs = tower("util"))]
#[elicit(emit = "tower::util::MapErrLayer::new({mapper_fn})")]
pub(crate) struct MapErr {
    /// A Rust function or closure, such as `|error: std::io::Error| error.to_string()`.
    #[elicit(code)]
    mapper_fn: String,
}

/// Change each request before the service gets it.
#[elicit(descriptor = "map_request", needs = tower("util"))]
#[elicit(emit = "tower::util::MapRequestLayer::new({mapper_fn})")]
pub(crate) struct MapRequest {
    /// A Rust function or closure, such as `|text: String| text.len()`.
    #[elicit(code)]
    mapper_fn: String,
}

/// Change a service's responses.
#[elicit(descriptor = "map_response", needs = tower("util"))]
#[elicit(emit = "tower::util::MapResponseLayer::new({mapper_fn})")]
pub(crate) struct MapResponse {
    /// A Rust function or closure, such as `|count: u32| count + 1`.
    #[elicit(code)]
    mapper_fn: String,
}

/// Change a service's responses and errors alike.
#[elicit(descriptor = "map_result", needs = tower("util"))]
#[elicit(emit = "tower::util::MapResultLayer::new({mapper_fn})")]
pub(crate) struct MapResult {
    /// A Rust function or closure, such as `|result: Result<u32, _>| result.map(u64::from)`.
    #[elicit(code)]
    mapper_fn: String,
}

/// Follow each response with an async step, which may fail.
#[elicit(descriptor = "and_then", needs = tower("util"))]
#[elicit(emit = "tower::util::AndThenLayer::new({async_fn})")]
pub(crate) struct AndThen {
    /// A Rust function or closure, such as `|count: u32| async move { Ok(count + 1) }`.
    #[elicit(code)]
    async_fn: String,
}

/// Follow each response or error with an async step.
#[elicit(descriptor = "then", needs = tower("util"))]
#[elicit(emit = "tower::util::ThenLayer::new({async_fn})")]
pub(crate) struct Then {
    /// A Rust function or closure, such as `|result| async move { result }`.
    #[elicit(code)]
    async_fn: String,
}

/// Hide a service's type in a box.
#[elicit(descriptor = "box_service", needs = tower("util"))]
#[elicit(emit = "tower::util::BoxService::<{types}>::layer()")]
pub(crate) struct BoxService {
    #[serde(flatten)]
    types: Signature,
}

/// Hide a service's type in a box that can be cloned.
#[elicit(descriptor = "box_clone_service", needs = tower("util"))]
#[elicit(emit = "tower::util::BoxCloneService::<{types}>::layer()")]
pub(crate) struct BoxCloneService {
    #[serde(flatten)]
    types: Signature,
}

#[elicit(emit = Self::arguments)]
struct Signature {
    /// The Rust type of a request.
    #[elicit(code = type)]
    req_type: String,
    /// The Rust type of a response.
    #[elicit(code = type)]
    resp_type: String,
    /// The Rust type of an error.
    #[elicit(code = type)]
    err_type: String,
}

impl Signature {
    fn arguments(&self) -> Literal {
        let types = [&self.req_type, &self.resp_type, &self.err_type];
        Ok(Code::list(types.map(|ty| Code::fragment(ty))))
    }
}
