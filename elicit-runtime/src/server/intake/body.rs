//! Checks the message in the body of an HTTP request.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::{StatusCode, header};
use rmcp::model::ServerJsonRpcMessage;
use serde::Serialize;

use super::{Flaw, Outline, Refusal};
use crate::Limits;

/// Gives the body for rmcp to read, or the response that refuses it.
pub(in crate::server) async fn admit(body: Body, limits: &Limits) -> Result<Body, Box<Response>> {
    let (mut text, mut outline) = (Vec::new(), Outline::default());
    let mut pieces = body.into_data_stream();
    while outline.bytes <= limits.request_bytes
        && let Some(piece) = pieces.next().await
    {
        let piece = piece.map_err(|_| StatusCode::BAD_REQUEST.into_response())?;
        outline.feed(&piece);
        text.extend_from_slice(&piece);
    }
    let flaw = match outline.parse(&text, limits) {
        Ok(mut message) => {
            let converted = super::arguments(&mut message).is_some_and(super::convert);
            let is_plain = !converted && text.starts_with(b"{");
            return Ok(if is_plain {
                text.into()
            } else {
                written(&message)
            });
        }
        Err(flaw) => flaw,
    };
    let status = match flaw {
        Flaw::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
        _ => StatusCode::BAD_REQUEST,
    };
    match outline.refuse(&flaw) {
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
