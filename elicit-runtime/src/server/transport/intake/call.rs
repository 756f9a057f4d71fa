//! Reads a well-formed call of a tool in one pass.
//!
//! rmcp buffers a message and tries each kind of request on it, which costs more than all the rest of
//! a call. Whatever is unusual in any way is left to that general path, which has the errors.

use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    JsonRpcVersion2_0, RequestId, RequestMetaObject,
};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::value::json;

type Object = Map<String, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: Params,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Params {
    name: String,
    #[serde(default, deserialize_with = "object")]
    arguments: Option<Object>,
    #[serde(default, deserialize_with = "object")]
    input_responses: Option<Object>,
    #[serde(default, deserialize_with = "text")]
    request_state: Option<String>,
    #[serde(default, deserialize_with = "object", rename = "_meta")]
    meta: Option<Object>,
}

fn object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Object>, D::Error> {
    match json::distinct(deserializer)? {
        Value::Object(object) => Ok(Some(object)),
        _ => Err(serde::de::Error::custom("not an object")),
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}

pub(super) fn parse(text: &[u8]) -> Option<ClientJsonRpcMessage> {
    let Call { id, params, .. } = serde_json::from_slice(text).ok()?;
    let mut call = CallToolRequest::new(CallToolRequestParams::new(params.name));
    call.params.arguments = params.arguments;
    call.params.input_responses = params.input_responses.map(FromIterator::from_iter);
    call.params.request_state = params.request_state;
    if let Some(meta) = params.meta {
        call.extensions.insert(RequestMetaObject::from(meta));
    }
    Some(ClientJsonRpcMessage::request(call.into(), id))
}
