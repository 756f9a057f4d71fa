//! Writes the endpoint's responses: one JSON message, or a stream of events.

use std::convert::Infallible;
use std::io::Write;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use http::{HeaderName, HeaderValue, StatusCode, header};
use rmcp::model::{ErrorData, RequestId, ServerJsonRpcMessage};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::server::load::Overload;
use crate::server::transport::message::STOPPING;
use crate::server::transport::typed::Writable;

pub(super) const JSON: &str = "application/json";
pub(super) const EVENT_STREAM: &str = "text/event-stream";

/// The longest that a response is silent. A proxy closes one that seems dead, often after a minute.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(15);

/// An event that clients skip.
pub(super) const COMMENT: Bytes = Bytes::from_static(b":\n\n");

/// Room for a usual message.
const MESSAGE_BYTES: usize = 1024;

/// The response to a request that goes no further.
pub(super) type Refused = Box<Response>;

pub(super) fn json(status: StatusCode, message: &dyn Writable) -> Response {
    let mut text = Vec::with_capacity(MESSAGE_BYTES);
    message.write(&mut text);
    let content_type = [(header::CONTENT_TYPE, HeaderValue::from_static(JSON))];
    (status, content_type, Body::from(text)).into_response()
}

/// One event. With an `id` the client can resume from it, and `retry` says how soon.
pub(super) fn event(
    message: Option<&dyn Writable>,
    id: Option<&str>,
    retry: Option<Duration>,
) -> Bytes {
    let mut text = Vec::with_capacity(MESSAGE_BYTES);
    // The protocol wants this field even if it is empty, and axum's events would leave it out.
    text.extend_from_slice(b"data: ");
    if let Some(message) = message {
        message.write(&mut text);
    }
    if let Some(id) = id {
        _ = write!(text, "\nid: {id}");
    }
    if let Some(retry) = retry {
        _ = write!(text, "\nretry: {}", retry.as_millis());
    }
    text.extend_from_slice(b"\n\n");
    text.into()
}

/// Sends the events until they end or `closing` is cancelled. `held` is dropped with the response.
pub(super) fn event_stream(
    events: impl Stream<Item = Bytes> + Send + 'static,
    closing: CancellationToken,
    held: impl Send + 'static,
) -> Response {
    let events = events.take_until(closing.cancelled_owned()).boxed();
    let body = stream::unfold((events, held), async |(mut events, held)| {
        let event = timeout(HEARTBEAT, events.next()).await;
        let event = event.unwrap_or(Some(COMMENT))?;
        Some((Ok::<_, Infallible>(event), (events, held)))
    });
    let headers = [
        (header::CONTENT_TYPE, EVENT_STREAM),
        (header::CACHE_CONTROL, "no-cache"),
        // nginx would otherwise hold the events back.
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    (headers, Body::from_stream(body)).into_response()
}

pub(super) fn overloaded(overload: Overload, id: Option<RequestId>) -> Refused {
    let status = match overload {
        Overload::Rate(..) => StatusCode::TOO_MANY_REQUESTS,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    retry_later(status, overload.retry_after(), overload.into(), id)
}

pub(super) fn stopping() -> Refused {
    let error = ErrorData::internal_error(STOPPING, None);
    retry_later(StatusCode::SERVICE_UNAVAILABLE, 1, error, None)
}

fn retry_later(
    status: StatusCode,
    seconds: u64,
    error: ErrorData,
    id: Option<RequestId>,
) -> Refused {
    let mut response = json(status, &ServerJsonRpcMessage::error(error, id));
    let headers = response.headers_mut();
    headers.insert(header::RETRY_AFTER, seconds.into());
    response.into()
}
