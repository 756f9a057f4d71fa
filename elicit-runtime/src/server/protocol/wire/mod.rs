//! Translates between the runtime's terms and the protocol's messages.

mod draw;
pub(crate) mod order;
mod parse;
pub(crate) mod structured;

use rmcp::model::{
    CallToolResult, ClientCapabilities, ContentBlock, ElicitRequest, ElicitRequestParams,
    ElicitationCapability, ErrorData, InputRequest, InputRequiredResult, InputResponses,
};
use serde_json::{Map, Value, json};

pub(crate) use parse::form_from_params;

use self::structured::Envelope;
use super::capability::Era;
use super::tasks::TASK_TOOL;
use crate::call::ask::{Ask, Replies};
use crate::call::job::Running;
use crate::call::response::{Asking, Response, edited, invalid_state};
use crate::call::tool::{Output, Tool};
use crate::form::Reply;
use crate::value::json::LazyJson;

pub(crate) fn input_required(asking: Asking) -> InputRequiredResult {
    let Asking {
        asks,
        state,
        interaction_id: id,
        // A form's state has the flow's id inside. Only a card needs it apart.
        flow: _flow,
        ..
    } = asking;
    let entry = |ask: Ask| {
        (
            ask.name().to_owned(),
            InputRequest::Elicitation(elicit_request(ask, Era::Rounds, &id)),
        )
    };
    let order = order::of(&asks).map(|order| Map::from_iter([(order::KEY.to_owned(), order)]));
    let mut result =
        InputRequiredResult::new(Some(asks.into_iter().map(entry).collect()), Some(state));
    result.meta = order.map(Into::into);
    result
}

pub(crate) fn elicit_request(ask: Ask, era: Era, id: &str) -> ElicitRequest {
    ElicitRequest::new(match ask {
        Ask::Form(form) => draw::form(form, era),
        Ask::Visit { message, url } => ElicitRequestParams::UrlElicitationParams {
            meta: None,
            message,
            url,
            elicitation_id: id.to_owned(),
        },
    })
}

/// Reads the client's replies. A malformed one is left out, so its form is asked again.
pub(crate) fn replies(responses: InputResponses) -> Replies {
    let reply = |mut response: Value| match response.get("action")?.as_str()? {
        "accept" => accepted(response.get_mut("content").map(Value::take)),
        "decline" => Some(Reply::Decline),
        "cancel" => Some(Reply::Cancel),
        _ => None,
    };
    responses
        .into_iter()
        .filter_map(|(name, response)| Some((name, reply(response)?)))
        .collect()
}

pub(crate) fn accepted(content: Option<Value>) -> Option<Reply> {
    match content {
        None | Some(Value::Null) => Some(Reply::Accept(Map::new())),
        Some(Value::Object(answers)) => Some(Reply::Accept(answers)),
        Some(_) => None,
    }
}

/// The result of a call that asks nothing more of the client.
pub(crate) fn result(
    response: Response,
    tool: &Tool,
    is_wrapped: bool,
) -> Result<CallToolResult, ErrorData> {
    Ok(match response {
        Response::Ask(_) => error("There is nobody to ask.".to_owned()),
        Response::Running(running) => match running.status.ending {
            Some(ending) => return result(ending.into_response(), tool, is_wrapped),
            None => still_running(&running),
        },
        Response::Completed(Output::Raw(result)) => *result,
        Response::Completed(Output::Json(json)) => completed(json, tool, is_wrapped),
        Response::Completed(Output::Edited { value, edited }) => {
            let mut result = completed(LazyJson::Tree(value), tool, is_wrapped);
            let sentence = edited::sentence(&edited);
            result.content.push(ContentBlock::text(sentence));
            result.structured_content.get_or_insert_default()["edited"] = edited.into();
            result
        }
        Response::Dismissed(dismissed) => {
            let mut content = json!({ "status": dismissed.status() });
            // Some hosts give the model nothing but `structuredContent`.
            if let Some(words) = &dismissed.explanation.words {
                content["message"] = words.as_str().into();
            }
            if let Some(reason) = &dismissed.explanation.reason {
                content["reason"] = reason.as_str().into();
            }
            structured(dismissed.text(), content)
        }
        Response::Failed(text) | Response::Error(text) | Response::BadRequest(text) => error(text),
        Response::InvalidState => {
            return Err(ErrorData::invalid_params(invalid_state(), None));
        }
        Response::Undeclared { text, forms, urls } => return Err(undeclared(text, forms, urls)),
    })
}

pub(crate) fn still_running(Running { job, status }: &Running) -> CallToolResult {
    let task = job.id();
    let mut text = format!(
        "`{}` is still running. To wait for its result, call `{TASK_TOOL}` with {}. Do not call \
         `{0}` again.",
        job.tool.name(),
        json!({ "task": task }),
    );
    let mut content = json!({ "status": "running", "task": task });
    if let Some(message) = status.message() {
        text = format!("{text}\nProgress: {message}");
        content["message"] = message.into();
    }
    structured(text, content)
}

fn completed(json: LazyJson, tool: &Tool, is_wrapped: bool) -> CallToolResult {
    let envelope = Envelope::of(tool, is_wrapped);
    let value = match json {
        LazyJson::Tree(value) => value,
        LazyJson::Text(text) => {
            let value = serde_json::from_str(&text).unwrap_or_default();
            return structured(text, envelope.around(value));
        }
    };
    let text = match &value {
        Value::String(text) => text.clone(),
        // A model may read `null` as a failure.
        Value::Null if tool.returns_nothing() => "Done.".to_owned(),
        // `to_string` would write each piece through a formatter. Neither can fail.
        value => serde_json::to_string(value).unwrap_or_default(),
    };
    structured(text, envelope.around(value))
}

/// The error that names the modes of elicitation that a client must declare.
pub(crate) fn undeclared(text: String, forms: bool, urls: bool) -> ErrorData {
    let mut modes = ElicitationCapability::new();
    if forms {
        modes.form = Some(Default::default());
    }
    if urls {
        modes.url = Some(Default::default());
    }
    let mut required = ClientCapabilities::default();
    required.elicitation = Some(modes);
    let mut error = ErrorData::missing_required_client_capability(required);
    error.message = text.into();
    error
}

pub(crate) fn error(text: String) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(text)])
}

pub(crate) fn structured(text: String, content: Value) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(content);
    result
}
