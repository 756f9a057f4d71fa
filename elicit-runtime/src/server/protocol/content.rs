//! Answers the requests for a prompt and for a resource.

use rmcp::model::{
    CacheScope, ErrorCode, ErrorData, GetPromptRequestParams, GetPromptResponse,
    InputRequiredResult, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ResourceContents,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::admission::Admission;
use super::capability::Era;
use super::handler::Context;
use super::target::{CallParams, Target};
use super::wire;
use crate::call::response::{Response, invalid_state};
use crate::call::tool::{Output, Tool, ToolKind};
use crate::server::catalog::Tools;

/// The code that MCP uses elsewhere for a request that the user has rejected.
const DISMISSED: ErrorCode = ErrorCode(-1);

impl Tools {
    pub(super) async fn serve_prompt(
        &self,
        mut params: GetPromptRequestParams,
        mut context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let call = CallParams::Prompt(&params);
        let Admission {
            caller,
            channel,
            target,
        } = self.admission(Some(call), &mut context).await?;
        let era = channel.client.era;
        let Target::Content(tool, _) = target else {
            let fallback = self.fallback_for(ToolKind::Prompt, &params.name, &caller, &context);
            let fallback = fallback.await?;
            let call = |context| fallback.get_prompt(params, context);
            return channel.pass_on(context, call).await;
        };
        let request = self.request(&tool, caller, params.arguments.take().unwrap_or_default());
        let resumed = (params.request_state, params.input_responses);
        let response = self.serve_rounds(request, resumed, &mut context, &channel);
        Ok(match self.outcome(response.await, era)? {
            Ok(value) => {
                let mut result: rmcp::model::GetPromptResult = read(value)?;
                self.sign(&mut result.meta, era);
                result.into()
            }
            Err(asking) => asking.into(),
        })
    }

    pub(super) async fn serve_read(
        &self,
        params: ReadResourceRequestParams,
        mut context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let call = CallParams::Resource(&params);
        let Admission {
            caller,
            channel,
            target,
        } = self.admission(Some(call), &mut context).await?;
        let kind = ToolKind::Resource;
        let era = channel.client.era;
        let mut result = match target {
            Target::View(view) => ReadResourceResult::new(vec![view]),
            Target::Content(tool, values) => {
                let request = self.request(&tool, caller.clone(), values);
                let resumed = (params.request_state, params.input_responses);
                let response = self.serve_rounds(request, resumed, &mut context, &channel);
                match self.outcome(response.await, era)? {
                    Ok(Value::Array(parts)) if !parts.is_empty() => {
                        let parts = parts
                            .into_iter()
                            .map(|part| contents(part, &tool, &params.uri));
                        ReadResourceResult::new(parts.collect::<Result<_, _>>()?)
                    }
                    Ok(_) => return Err(self.not_found(kind, &params.uri, &caller)),
                    Err(asking) => return Ok(asking.into()),
                }
            }
            _ => {
                let fallback = self.fallback_for(kind, &params.uri, &caller, &context);
                let fallback = fallback.await?;
                let call = |context| fallback.read_resource(params, context);
                match channel.pass_on(context, call).await? {
                    ReadResourceResponse::Complete(result) => result,
                    response => return Ok(response),
                }
            }
        };
        // What a caller reads may depend on who they are, and on what they answered.
        result.ttl_ms = Some(0);
        result.cache_scope = Some(CacheScope::Private);
        self.sign(&mut result.meta, era);
        Ok(result.into())
    }

    /// Returns `Ok(Ok(_))` with the value, or `Ok(Err(_))` with the questions to ask first. A prompt
    /// or a resource has no `isError` result, so a refusal becomes a JSON-RPC error.
    fn outcome(
        &self,
        response: Response,
        era: Era,
    ) -> Result<Result<Value, InputRequiredResult>, ErrorData> {
        Err(match response {
            Response::Completed(Output::Json(json)) => return Ok(Ok(json.into_value())),
            Response::Completed(Output::Edited { value, .. }) => return Ok(Ok(value)),
            Response::Completed(Output::Raw(result)) => return Ok(Ok(json!(result))),
            Response::Ask(asking) => {
                let mut result = wire::input_required(asking);
                self.sign(&mut result.meta, era);
                return Ok(Err(result));
            }
            Response::Dismissed(dismissed) => {
                let mut data = json!({ "status": dismissed.status() });
                if let Some(reason) = &dismissed.explanation.reason {
                    data["reason"] = reason.as_str().into();
                }
                ErrorData::new(DISMISSED, dismissed.text(), Some(data))
            }
            Response::Running(_) => ErrorData::internal_error("Only a tool can be a task.", None),
            Response::BadRequest(text) => ErrorData::invalid_params(text, None),
            Response::Failed(text) | Response::Error(text) => ErrorData::internal_error(text, None),
            Response::InvalidState => {
                ErrorData::invalid_params(ToolKind::Prompt.reword(invalid_state()), None)
            }
            Response::Undeclared { text, .. } if era < Era::Rounds => {
                ErrorData::invalid_request(text, None)
            }
            Response::Undeclared { text, forms, urls } => wire::undeclared(text, forms, urls),
        })
    }
}

/// Reads one part of a resource. If the function gave it no URI, it gets the requested one, and
/// the declared MIME type.
fn contents(mut part: Value, tool: &Tool, uri: &str) -> Result<ResourceContents, ErrorData> {
    if part.get("uri").is_none() {
        let usual = match part.get("blob") {
            Some(_) => "application/octet-stream",
            None => part["mimeType"].as_str().unwrap_or("text/plain"),
        };
        part["mimeType"] = tool.mime.unwrap_or(usual).into();
        part["uri"] = uri.into();
    }
    read(part)
}

fn read<T: DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
}
