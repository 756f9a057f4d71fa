//! Checks the message in the body of an HTTP request.

use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::request::Parts;
use http::{StatusCode, header};
use rmcp::model::{CallToolRequestParams, JsonObject, ServerJsonRpcMessage};
use serde::Serialize;
use serde_json::Value;

use super::{Flaw, Outline, Refusal};
use crate::lock::locked;
use crate::server::catalog::Tools;
use crate::server::protocol::handler::Context;

/// A message of up to this many values goes to rmcp as it came.
const MOST_COPIED: usize = 10_000;

/// A call's arguments, on their way around rmcp. Shared, since it may clone a request's parts.
#[derive(Clone)]
struct Detached(Arc<Mutex<Option<JsonObject>>>);

/// Gives the body for rmcp to read, or the response that refuses it.
pub(crate) async fn admit(
    parts: &mut Parts,
    body: Body,
    tools: &Tools,
) -> Result<Body, Box<Response>> {
    let limits = &tools.host.limits;
    let (mut text, mut outline) = (Vec::new(), Outline::default());
    let mut pieces = body.into_data_stream();
    // A client that is cut off while it writes never sees the refusal, so somewhat more is read.
    let most_read = limits.request_bytes.saturating_mul(4);
    while outline.bytes <= most_read
        && let Some(piece) = pieces.next().await
    {
        let piece = piece.map_err(|_| StatusCode::BAD_REQUEST.into_response())?;
        outline.feed(&piece);
        if outline.excess(limits).is_none() {
            text.extend_from_slice(&piece);
        }
    }
    let flaw = match outline.parse(&text, limits) {
        Ok(mut message) => {
            let is_odd = super::arguments(&mut message).is_some_and(|given| !given.is_object());
            let is_plain = !is_odd && outline.values <= MOST_COPIED && text.starts_with(b"{");
            return Ok(if is_plain {
                text.into()
            } else {
                rewritten(message, parts, tools)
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

/// The message without its arguments, unless rmcp must compare them with `Mcp-Param` headers.
fn rewritten(mut message: Value, parts: &mut Parts, tools: &Tools) -> Body {
    if let Some(arguments) = super::detach(&mut message) {
        let served = message["params"]["name"]
            .as_str()
            .and_then(|name| tools.get(name));
        if served.is_some_and(|served| has_header(&served.listing.input_schema)) {
            message["params"]["arguments"] = arguments.into();
        } else {
            parts
                .extensions
                .insert(Detached(Arc::new(Mutex::new(Some(arguments)))));
        }
    }
    written(&message)
}

fn has_header(schema: &JsonObject) -> bool {
    schema.contains_key("x-mcp-header")
        || schema.values().filter_map(Value::as_object).any(has_header)
}

/// Gives a call the arguments that [`admit`] took out of it.
pub(crate) fn reunite(
    mut params: CallToolRequestParams,
    mut context: Context,
) -> (CallToolRequestParams, Context) {
    let parts = context.extensions.get_mut::<Parts>();
    if let Some(Detached(arguments)) = parts.and_then(|parts| parts.extensions.remove()) {
        params.arguments = locked(&arguments).take();
    }
    (params, context)
}

fn written(message: &impl Serialize) -> Body {
    serde_json::to_vec(message).unwrap_or_default().into()
}
