//! The layers of tower-http.

mod compression;
mod cors;
mod headers;

use elicit_runtime::{code, elicit};

pub(crate) use self::compression::{Compression, Decompression};
pub(crate) use self::cors::Cors;
pub(crate) use self::headers::*;
use crate::values::{Millis, Status, tower_http, word};

/// Remove or add the slash at the end of each request's path.
#[elicit(descriptor = "normalize_path", needs = tower_http("normalize-path"))]
#[elicit(emit = "tower_http::normalize_path::NormalizePathLayer::{trailing_slash}()")]
pub(crate) struct NormalizePath {
    #[elicit(default = TrailingSlash::Trim)]
    trailing_slash: TrailingSlash,
}

#[elicit(emit = |choice| code!("{}_trailing_slash", word(choice, str::to_lowercase)))]
#[derive(Debug)]
#[serde(rename_all = "snake_case")]
enum TrailingSlash {
    Trim,
    Append,
}

/// Give every response one status.
#[elicit(descriptor = "set_status", needs = tower_http("set-status"))]
#[elicit(emit = "tower_http::set_status::SetStatusLayer::new({status})")]
pub(crate) struct SetStatus {
    status: Status,
}

/// Answer a request that takes too long with a status, where `timeout` gives an error.
#[elicit(descriptor = "http_timeout", needs = tower_http("timeout"))]
#[elicit(emit = "tower_http::timeout::TimeoutLayer::with_status_code({status}, {timeout_millis})")]
pub(crate) struct HttpTimeout {
    /// How long a request may take.
    timeout_millis: Millis,
    #[elicit(default = Status::new(408).expect("a valid status"))]
    status: Status,
}

/// Report each request and response to `tracing`.
#[elicit(descriptor = "trace", needs = tower_http("trace"))]
#[elicit(emit = "tower_http::trace::TraceLayer::new_for_http()")]
pub(crate) struct Trace;

/// Answer with status 500 when the service panics.
#[elicit(descriptor = "catch_panic", needs = tower_http("catch-panic"))]
#[elicit(emit = "tower_http::catch_panic::CatchPanicLayer::new()")]
pub(crate) struct CatchPanic;
