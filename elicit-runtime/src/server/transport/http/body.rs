//! Reads the body of an HTTP request, within the limits on its size, its time and the load.

use std::time::Duration;

use axum::body::Body;
use axum::response::IntoResponse;
use futures_util::StreamExt;
use http::{StatusCode, header};
use tokio::time::timeout;

use super::endpoint::Endpoint;
use super::response::{self, Refused};
use crate::limits::Limits;
use crate::server::load::Permit;
use crate::server::transport::scanner::Scanner;

/// This much is read at any load, since only then is it known whether the message is an answer.
const ALWAYS_READ: usize = 64 << 10;

/// A body that has been refused is read to its end unless it pauses for this long. A client that
/// is cut off while it writes never sees the refusal.
const DISCARD_PAUSE: Duration = Duration::from_millis(250);

/// Gives the text with its scan. The text is empty if the scan has found it to be past a limit.
pub(super) async fn read(
    body: Body,
    endpoint: &Endpoint,
    permit: &mut Permit,
) -> Result<(Vec<u8>, Scanner), Refused> {
    let limits = endpoint.limits();
    tokio::select! {
        biased;
        read = read_all(body, limits, permit) => read,
        () = endpoint.shutdown.stopping.cancelled() => Err(response::stopping()),
        () = tokio::time::sleep(limits.request_wait) => {
            let wait = humantime::format_duration(limits.request_wait);
            let text = format!("This request ran nothing: it did not arrive within the limit of {wait}.");
            let close = [(header::CONNECTION, "close")];
            Err((StatusCode::REQUEST_TIMEOUT, close, text).into_response().into())
        }
    }
}

async fn read_all(
    body: Body,
    limits: &Limits,
    permit: &mut Permit,
) -> Result<(Vec<u8>, Scanner), Refused> {
    let mut text = Vec::new();
    let mut scanner = Scanner::default();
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
    // To come back later would not help a message that is too large.
    if let Some(overload) = overload
        && scanner.excess(limits).is_none()
    {
        return Err(response::overloaded(overload, scanner.id));
    }
    Ok((text, scanner))
}
