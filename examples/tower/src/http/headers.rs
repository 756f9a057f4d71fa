//! Layers that set, copy, check and hide headers.

use elicit_runtime::literal::Code;
use elicit_runtime::{code, elicit};

use crate::values::{HeaderName, HeaderValue, Literal, tower_http};

/// Copy a header from each request to its response.
#[elicit(descriptor = "propagate_header", needs = tower_http("propagate-header"))]
#[elicit(emit = "tower_http::propagate_header::PropagateHeaderLayer::new({name})")]
pub(crate) struct PropagateHeader {
    name: HeaderName,
}

/// Answer with status 403 unless a request has a header with exactly this value.
#[elicit(descriptor = "validate_header", emit = Self::layer, needs = tower_http("validate-request"))]
pub(crate) struct ValidateHeader {
    name: HeaderName,
    value: HeaderValue,
}

impl ValidateHeader {
    fn layer(&self) -> Literal {
        code!(
            r#"tower_http::validate_request::ValidateRequestHeaderLayer::has_header_value({}, {})
                .expect("a valid header name")"#,
            self.name.as_str(),
            self.value.as_str(),
        )
    }
}

/// Set a header on each request.
#[elicit(descriptor = "set_request_header", needs = tower_http("set-header"))]
#[elicit(emit = "tower_http::set_header::SetRequestHeaderLayer::{mode}({name}, {value})")]
pub(crate) struct SetRequestHeader {
    name: HeaderName,
    value: HeaderValue,
    #[elicit(default)]
    mode: Mode,
}

/// Set a header on each response.
#[elicit(descriptor = "set_response_header", needs = tower_http("set-header"))]
#[elicit(emit = "tower_http::set_header::SetResponseHeaderLayer::{mode}({name}, {value})")]
pub(crate) struct SetResponseHeader {
    name: HeaderName,
    value: HeaderValue,
    #[elicit(default)]
    mode: Mode,
}

/// What happens where the header is there already.
#[elicit(emit = Self::constructor)]
#[derive(Default)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Overriding,
    Appending,
    IfNotPresent,
}

impl Mode {
    fn constructor(&self) -> Literal {
        match self {
            Self::Overriding => code!("overriding"),
            Self::Appending => code!("appending"),
            Self::IfNotPresent => code!("if_not_present"),
        }
    }
}

/// Keep the values of some request headers out of logs.
#[elicit(descriptor = "sensitive_request_headers", needs = tower_http("sensitive-headers"))]
#[elicit(emit = "tower_http::sensitive_headers::SetSensitiveRequestHeadersLayer::new({names})")]
pub(crate) struct SensitiveRequestHeaders {
    names: HeaderNames,
}

/// Keep the values of some response headers out of logs.
#[elicit(descriptor = "sensitive_response_headers", needs = tower_http("sensitive-headers"))]
#[elicit(emit = "tower_http::sensitive_headers::SetSensitiveResponseHeadersLayer::new({names})")]
pub(crate) struct SensitiveResponseHeaders {
    names: HeaderNames,
}

#[elicit(len = 1..=100, emit = |names| code!("[{}]", Code::each(names.iter())?))]
struct HeaderNames(Vec<HeaderName>);
