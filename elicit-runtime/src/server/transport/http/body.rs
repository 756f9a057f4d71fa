//! Reads the message in the body of an HTTP request, within the limits on its size and on the load.

use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::{StatusCode, header};
use rmcp::model::{ErrorData, RequestId, ServerJsonRpcMessage};
use serde::Serialize;
use serde_json::Value;
use tokio::time::timeout;

use crate::limits::Limits;
use crate::server::load::{Overload, Permit};
use crate::server::transport::message::{self, Flaw, Refusal};
use crate::server::transport::scanner::Scanner;

/// This much is read at any load, since only then is it known whether the message is an answer.
const ALWAYS_READ: usize = 64 << 10;

/// A body that has been refused is read to its end unless it pauses for this long. A client that
/// is cut off while it writes never sees the refusal.
const DISCARD_PAUSE: Duration = Duration::from_millis(250);

/// A session keeps its `initialize`, so these bound the memory of each.
const INITIALIZE_BYTES: usize = 16 << 10;
const INITIALIZE_VALUES: usize = 500;

/// A message that has been admitted.
pub(super) struct AdmittedBody {
    /// For rmcp to read.
    pub(super) body: Body,
    pub(super) id: Option<RequestId>,
    pub(super) is_initialize: bool,
}

/// Gives the message, or the response that refuses it.
pub(super) async fn read(
    body: Body,
    limits: &Limits,
    permit: &mut Permit,
    authorize: impl FnOnce(&Value) -> Result<(), Box<Response>>,
) -> Result<AdmittedBody, Box<Response>> {
    let (mut text, mut scanner) = (Vec::new(), Scanner::default());
    let mut pieces = body.into_data_stream();
    let most_read = limits.request_bytes.saturating_mul(4);
    let mut overload = None;
    while scanner.bytes <= most_read {
        let piece = match overload {
            Some(_) => timeout(DISCARD_PAUSE, pieces.next()).await.unwrap_or(None),
            None => pieces.next().await,
        };
        let Some(piece) = piece else { break };
        let piece = piece.map_err(|_| StatusCode::BAD_REQUEST.into_response())?;
        scanner.feed(&piece);
        let is_within_limits = scanner.excess(limits).is_none();
        if is_within_limits && overload.is_none() && scanner.bytes > ALWAYS_READ {
            overload = permit.hold(scanner.weight(), scanner.is_reply).err();
        }
        if is_within_limits && overload.is_none() {
            text.extend_from_slice(&piece);
        } else {
            text = Vec::new();
            _ = permit.hold(0, false);
        }
    }
    if let Some(overload) = overload.filter(|_| scanner.excess(limits).is_none()) {
        return Err(overloaded(overload, scanner.id).into());
    }
    let parsed = scanner.parse(&text, limits);
    let is_initialize = scanner.method.as_deref() == Some(message::INITIALIZE);
    let checked = parsed.and_then(|mut message| {
        let is_trimmed = is_initialize && trim(&mut message, &scanner)?;
        let is_changed = message::normalize(&mut message) || is_trimmed;
        Ok((message, is_changed))
    });
    let body = match checked {
        Ok((message, is_changed)) => {
            if scanner.is_request() {
                let admitted = scanner.admit(&message, permit);
                admitted.map_err(|overload| overloaded(overload, scanner.id.clone()))?;
                authorize(&message)?;
            }
            // rmcp does not skip a byte order mark.
            if is_changed || !text.starts_with(b"{") {
                written(&message)
            } else {
                text
            }
        }
        Err(flaw) => refuse(&flaw, &scanner)?,
    };
    Ok(AdmittedBody {
        body: body.into(),
        id: scanner.id,
        is_initialize,
    })
}

/// Cuts a large `initialize` down to what a server acts on. Gives `true` if it was large.
fn trim(message: &mut Value, scanner: &Scanner) -> Result<bool, Flaw> {
    let fits = |scanner: &Scanner| {
        scanner.bytes <= INITIALIZE_BYTES && scanner.values <= INITIALIZE_VALUES
    };
    if fits(scanner) {
        return Ok(false);
    }
    for (object, key) in [
        ("/params", "_meta"),
        ("/params/clientInfo", "icons"),
        ("/params/capabilities", "experimental"),
    ] {
        message
            .pointer_mut(object)
            .and_then(Value::as_object_mut)
            .map(|object| object.remove(key));
    }
    let mut trimmed = Scanner::default();
    trimmed.feed(&written(message));
    match fits(&trimmed) {
        true => Ok(true),
        false if trimmed.bytes > INITIALIZE_BYTES => Err(Flaw::TooLong(INITIALIZE_BYTES)),
        false => Err(Flaw::TooManyValues(INITIALIZE_VALUES)),
    }
}

/// Gives the message that goes to rmcp in place of a flawed one, or else the response.
fn refuse(flaw: &Flaw, scanner: &Scanner) -> Result<Vec<u8>, Box<Response>> {
    let status = match flaw {
        Flaw::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
        _ => StatusCode::BAD_REQUEST,
    };
    match scanner.refuse(flaw) {
        Refusal::Substitute(message) => Ok(written(&message)),
        Refusal::Silence => Err((status, flaw.reason()).into_response().into()),
        Refusal::Answer(answer) => {
            let is_result = matches!(*answer, ServerJsonRpcMessage::Response(_));
            Err(json(if is_result { StatusCode::OK } else { status }, &answer).into())
        }
    }
}

fn overloaded(overload: Overload, id: Option<RequestId>) -> Response {
    let status = match overload {
        Overload::Rate(..) => StatusCode::TOO_MANY_REQUESTS,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    retry_later(status, overload.retry_after(), overload.into(), id)
}

pub(super) fn retry_later(
    status: StatusCode,
    seconds: u64,
    error: ErrorData,
    id: Option<RequestId>,
) -> Response {
    let mut response = json(status, &ServerJsonRpcMessage::error(error, id));
    response
        .headers_mut()
        .insert(header::RETRY_AFTER, seconds.into());
    response
}

fn json(status: StatusCode, message: &ServerJsonRpcMessage) -> Response {
    (
        status,
        [(header::CONTENT_TYPE, "application/json")],
        written(message),
    )
        .into_response()
}

fn written(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).unwrap_or_default()
}
