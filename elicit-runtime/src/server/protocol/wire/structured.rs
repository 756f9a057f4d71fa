//! Puts a tool's value into a result's `structuredContent`.
//!
//! rmcp holds that as a tree, which costs more to build than all the rest of a large result. But the
//! result's text is the same JSON. So where a transport of this crate writes the response, the result
//! has only the text, and the transport writes that twice.

use rmcp::model::{CallToolResult, ContentBlock, ServerJsonRpcMessage};
use serde_json::{Value, json};

use crate::call::tool::Tool;

/// A message that goes to its transport without rmcp's loop.
pub(crate) struct Outgoing {
    pub(crate) message: ServerJsonRpcMessage,
    /// Present if it has a tool's result, which still lacks its `structuredContent`.
    pub(crate) envelope: Option<Envelope>,
}

impl Outgoing {
    pub(crate) fn whole(message: ServerJsonRpcMessage) -> Box<Self> {
        let envelope = None;
        Box::new(Self { message, envelope })
    }
}

/// What stands around a tool's value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Envelope {
    None,
    Result,
    StatusAndResult,
}

impl Envelope {
    pub(crate) fn of(tool: &Tool, is_wrapped: bool) -> Self {
        if tool.has_status() {
            Self::StatusAndResult
        } else if is_wrapped {
            Self::Result
        } else {
            Self::None
        }
    }

    pub(super) fn around(self, value: Value) -> Value {
        let mut content = match self {
            Self::None => return value,
            Self::Result => json!({}),
            Self::StatusAndResult => json!({ "status": "completed" }),
        };
        content["result"] = value;
        content
    }

    /// Whether it makes an object of this JSON. rmcp keeps anything else from an older client.
    pub(crate) fn makes_object(self, json: &str) -> bool {
        self != Self::None || json.starts_with('{')
    }

    /// Adds `structuredContent` to the `written` response, from the text of its `result`.
    pub(crate) fn add_to(self, written: &mut Vec<u8>, result: &CallToolResult) {
        const END: &[u8] = b"}}";
        let [ContentBlock::Text(json)] = &result.content[..] else {
            return;
        };
        let (before, after) = match self {
            Self::None => ("", ""),
            Self::Result => (r#"{"result":"#, "}"),
            Self::StatusAndResult => (r#"{"status":"completed","result":"#, "}"),
        };
        // The result is the response's last field.
        written.truncate(written.len() - END.len());
        for part in [r#","structuredContent":"#, before, &json.text, after] {
            written.extend_from_slice(part.as_bytes());
        }
        written.extend_from_slice(END);
    }
}
