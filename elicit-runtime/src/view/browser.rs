//! What local and hosted pages share: the document with its headers, and the reading of its requests.

use axum::body::{Body, Bytes, to_bytes};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::document;
use super::ending::for_person;
use crate::call::response::{self, Certainty};
use crate::call::tool::{Output, Tool};
use crate::limits::Limits;
use crate::server::transport::scanner::Scanner;

/// Why a browser's request is refused, in words for the person.
pub(super) type Rejection = (StatusCode, &'static str);

pub(super) const MALFORMED: Rejection = (StatusCode::BAD_REQUEST, "The request is malformed.");

pub(super) struct Document {
    html: String,
    /// Lets its own script alone run, and nothing frame it.
    policy: String,
}

impl Document {
    pub(super) fn new(own_modules: &[&str], own_style: &str) -> Self {
        let modules = [&[include_str!("assets/tab.js")], own_modules].concat();
        let script = document::script(&modules);
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; connect-src 'self'; \
             base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            BASE64.encode(Sha256::digest(&script))
        );
        let html = document::html(&script, own_style);
        Self { html, policy }
    }

    pub(super) fn response(&'static self) -> Response {
        Html(&*self.html).into_response()
    }

    /// Adds the headers that each response of a page's server has.
    pub(super) fn guard(&self, response: Response) -> Response {
        let headers = [
            (header::CONTENT_SECURITY_POLICY, &*self.policy),
            (header::X_FRAME_OPTIONS, "DENY"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        (headers, response).into_response()
    }
}

/// Each cookie of a request, as `name=value`.
pub(super) fn cookies(request: &Parts) -> impl Iterator<Item = &str> {
    let headers = request.headers.get_all(header::COOKIE).iter();
    // Another program on the same host may have set a cookie that is not ASCII.
    let cookies = headers.flat_map(|header| header.as_bytes().split(|byte| *byte == b';'));
    cookies.filter_map(|cookie| str::from_utf8(cookie.trim_ascii()).ok())
}

pub(super) async fn read_body(body: Body, limits: &Limits) -> Result<Bytes, Rejection> {
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "The answers are too large.");
    let body = to_bytes(body, limits.request_bytes).await;
    let body = body.map_err(|_| too_large)?;
    let mut scanner = Scanner::default();
    scanner.feed(&body);
    if scanner.values > limits.request_values {
        return Err(too_large);
    }
    Ok(body)
}

pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Rejection> {
    serde_json::from_slice(body).map_err(|_| MALFORMED)
}

pub(super) fn json_response(json: &Value) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json")];
    (headers, json.to_string()).into_response()
}

/// What the person reads of a response, under the heading for its status.
pub(super) fn ending(response: &response::Response, tool: &Tool, limits: &Limits) -> Value {
    use response::Response::{Completed, Dismissed, Running};
    let status = match response {
        Completed(Output::Raw(raw)) if raw.is_error == Some(true) => "error",
        Completed(_) => "completed",
        Dismissed(dismissed) => dismissed.status(),
        Running(_) => "running",
        _ => "error",
    };
    let mut ending = for_person(response, tool, limits);
    ending.insert("status".to_owned(), status.into());
    ending.into()
}

/// What is known of a call that ends at an unanswered question. An interview asks from inside its body.
pub(super) fn certainty_at_question(tool: &Tool) -> Certainty {
    if tool.interviews {
        Certainty::Begun
    } else {
        Certainty::NothingRan
    }
}
