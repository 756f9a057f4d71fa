//! The values that several descriptors have, each of which refuses what tower would panic on.

use elicit_runtime::literal::{Code, Dependency, NoLiteral};
use elicit_runtime::{code, elicit};

pub(crate) type Literal = Result<Code, NoLiteral>;

pub(crate) fn tower(feature: &str) -> Dependency {
    Dependency::version("tower", "0.5").features([feature])
}

pub(crate) fn tower_http(feature: &str) -> Dependency {
    Dependency::version("tower-http", "0.7").features([feature])
}

fn http() -> Dependency {
    Dependency::version("http", "1")
}

/// Milliseconds, up to a year.
#[elicit(range = 1..=31_536_000_000, emit = "std::time::Duration::from_millis({0})")]
#[derive(PartialEq, PartialOrd)]
pub(crate) struct Millis(u64);

/// A number of requests.
#[elicit(range = 1..=100_000_000, emit = "{0}")]
pub(crate) struct Capacity(usize);

/// A Rust expression that gives a service.
#[elicit(code, emit = "{0}")]
pub(crate) struct Service(String);

/// An HTTP status code.
#[elicit(range = 200..=599, needs = http())]
#[elicit(emit = r#"http::StatusCode::from_u16({0}).expect("a valid status")"#)]
pub(crate) struct Status(u16);

/// The name of an HTTP header.
#[elicit(len = 1..=256, pattern = "^[A-Za-z0-9!#$%&'*+.^_`|~-]+$", needs = http())]
#[elicit(emit = |name| code!("http::HeaderName::from_static({})", &*name.to_lowercase()))]
pub(crate) struct HeaderName(String);

/// The value of an HTTP header, in printable ASCII.
#[elicit(len = ..=8192, pattern = r"^[\t -~]*$", needs = http())]
#[elicit(emit = |value| code!("http::HeaderValue::from_static({})", value.as_str()))]
pub(crate) struct HeaderValue(String);

/// An origin as browsers send it, such as `https://example.com`, in lower case and without a path; or `*`.
#[elicit(pattern = r"^(\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?)$")]
#[elicit(emit = |origin| code!("http::HeaderValue::from_static({})", origin.as_str()), needs = http())]
pub(crate) struct Origin(String);

/// An HTTP method.
#[elicit(emit = |method| code!("http::Method::{}", word(method, str::to_uppercase)), needs = http())]
#[derive(Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Method {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
    Options,
}

/// The name of a variant, as part of a path.
pub(crate) fn word(variant: impl std::fmt::Debug, case: fn(&str) -> String) -> Code {
    Code::new(case(&format!("{variant:?}")))
}
