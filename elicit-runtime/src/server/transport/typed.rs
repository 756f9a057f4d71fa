//! Turns the JSON of a message into rmcp's type for it, and back.

use std::mem;

use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientResult, ElicitResult, RequestMetaObject,
    ServerJsonRpcMessage, ServerResult,
};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::message::{CALL, Flaw};
use super::scanner::Scanner;
use crate::server::protocol::wire::order;
use crate::server::protocol::wire::structured::Outgoing;
use crate::value::convert;

/// Reads a message that `scanner` has parsed.
pub(super) fn read(mut message: Value, scanner: &Scanner) -> Result<ClientJsonRpcMessage, Flaw> {
    // Where the kind of message is known, serde need not try each of rmcp's kinds in turn.
    if let Some(id) = &scanner.id {
        if scanner.method.as_deref() == Some(CALL) {
            let call = read_call(message["params"].take())?;
            return Ok(ClientJsonRpcMessage::request(call.into(), id.clone()));
        }
        if let Some(reply) = read_form_reply(&mut message) {
            let reply = ClientResult::ElicitResult(reply);
            return Ok(ClientJsonRpcMessage::response(reply, id.clone()));
        }
    }
    serde_json::from_value(message).map_err(|_| Flaw::NotJsonRpc)
}

fn read_call(mut params: Value) -> Result<CallToolRequest, Flaw> {
    match params.get_mut("arguments") {
        Some(arguments @ Value::Null) => *arguments = Map::new().into(),
        Some(arguments @ Value::String(_)) => *arguments = convert::unquote(arguments).into_owned(),
        _ => {}
    }
    // serde then names the field that is missing.
    if params.is_null() {
        params = Map::new().into();
    }
    // serde would build each object anew, and twice on its way through rmcp's flattened fields.
    let meta = take_object(&mut params, "_meta");
    let arguments = take_object(&mut params, "arguments");
    let mut call = CallToolRequest::new(serde_json::from_value(params).map_err(Flaw::Params)?);
    call.params.arguments = arguments;
    if let Some(meta) = meta {
        call.extensions.insert(RequestMetaObject::from(meta));
    }
    Ok(call)
}

/// Takes out the entry at `key` if it is an object. Anything else stays, for serde to refuse.
fn take_object(parent: &mut Value, key: &str) -> Option<Map<String, Value>> {
    let object = mem::take(parent.get_mut(key)?.as_object_mut()?);
    parent.as_object_mut()?.swap_remove(key);
    Some(object)
}

fn read_form_reply(message: &mut Value) -> Option<ElicitResult> {
    if message.get("error").is_some() {
        return None;
    }
    let result = message.get_mut("result")?;
    // serde would read `["accept", …]` as a reply to a form. An empty result is asked again.
    if result.is_array() {
        *result = Map::new().into();
    }
    ElicitResult::deserialize(&*result).ok()
}

/// What a transport can send.
pub(super) trait Writable {
    /// Adds its JSON to `text`.
    fn write(&self, text: &mut Vec<u8>);
}

impl Writable for ServerJsonRpcMessage {
    /// Its forms come in the order of their parameters.
    fn write(&self, text: &mut Vec<u8>) {
        // Neither can fail: a vector takes any bytes, and each key in a message is a string.
        match in_order(self) {
            Some(message) => _ = serde_json::to_writer(text, &message),
            None => _ = serde_json::to_writer(text, self),
        }
    }
}

impl Writable for Outgoing {
    fn write(&self, text: &mut Vec<u8>) {
        self.message.write(text);
        if let Some(envelope) = self.envelope
            && let ServerJsonRpcMessage::Response(response) = &self.message
            && let ServerResult::CallToolResult(result) = &response.result
        {
            envelope.add_to(text, result);
        }
    }
}

/// The JSON of a message whose forms rmcp would write in the wrong order.
fn in_order(message: &ServerJsonRpcMessage) -> Option<Value> {
    if let ServerJsonRpcMessage::Response(response) = message
        && let ServerResult::InputRequiredResult(result) = &response.result
        && order::is_noted(result)
    {
        return order::applied(serde_json::to_value(message).ok()?);
    }
    None
}
