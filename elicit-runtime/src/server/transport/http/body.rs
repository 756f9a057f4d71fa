//! Checks the message in the body of an HTTP request.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::{StatusCode, header};
use rmcp::model::ServerJsonRpcMessage;
use serde::Serialize;

use crate::limits::Limits;
use crate::server::transport::message::{self, Flaw, Refusal};
use crate::server::transport::scanner::Scanner;

/// Gives the body for rmcp to read, or the response that refuses it.
pub(super) async fn read(body: Body, limits: &Limits) -> Result<Body, Box<Response>> {
    let (mut text, mut scanner) = (Vec::new(), Scanner::default());
    let mut pieces = body.into_data_stream();
    // A client that is cut off while it writes never sees the refusal, so somewhat more is read.
    let most_read = limits.request_bytes.saturating_mul(4);
    while scanner.bytes <= most_read
        && let Some(piece) = pieces.next().await
    {
        let piece = piece.map_err(|_| StatusCode::BAD_REQUEST.into_response())?;
        scanner.feed(&piece);
        if scanner.excess(limits).is_none() {
            text.extend_from_slice(&piece);
        }
    }
    let flaw = match scanner.parse(&text, limits) {
        Ok(mut message) => {
            let is_changed = message::normalize_arguments(&mut message) || !text.starts_with(b"{");
            return Ok(if is_changed {
                written(&message)
            } else {
                text.into()
            });
        }
        Err(flaw) => flaw,
    };
    let status = match flaw {
        Flaw::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
        _ => StatusCode::BAD_REQUEST,
    };
    match scanner.refuse(&flaw) {
        Refusal::Substitute(message) => Ok(written(&message)),
        Refusal::Silence => Err((status, flaw.reason()).into_response().into()),
        Refusal::Answer(answer) => {
            let is_result = matches!(*answer, ServerJsonRpcMessage::Response(_));
            let status = if is_result { StatusCode::OK } else { status };
            let headers = [(header::CONTENT_TYPE, "application/json")];
            Err((status, headers, written(&answer)).into_response().into())
        }
    }
}

fn written(message: &impl Serialize) -> Body {
    serde_json::to_vec(message).unwrap_or_default().into()
}
