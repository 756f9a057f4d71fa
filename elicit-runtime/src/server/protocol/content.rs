//! Answers the requests for a prompt, a resource and an argument's completions.

use std::sync::Arc;

use rmcp::model::{
    CacheScope, CompleteRequestParams, CompleteResult, CompletionInfo, ErrorCode, ErrorData,
    GetPromptRequestParams, GetPromptResponse, InputRequiredResult, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Reference, ResourceContents,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::capability::Era;
use super::handler::Context;
use super::wire;
use crate::call::ask::Replies;
use crate::call::caller::Caller;
use crate::call::response::Response;
use crate::call::tool::{COMPLETE, Output, Tool, ToolKind};
use crate::server::catalog::Tools;
use crate::value::wording::clipped;

/// The code that MCP uses elsewhere for a request that the user has rejected.
const DISMISSED: ErrorCode = ErrorCode(-1);

impl Tools {
    pub(super) async fn serve_prompt(
        &self,
        mut params: GetPromptRequestParams,
        mut context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let (caller, channel) = self.identify(&mut context).await?;
        let (kind, era) = (ToolKind::Prompt, channel.client.era);
        let _permit = self.admit_call(&caller, &channel, params.request_state.is_some())?;
        let Some(tool) = self.catalog.content.named(kind, &params.name) else {
            let fallback = self.fallback_for(kind, &params.name, &caller, &mut context);
            return fallback.await?.get_prompt(params, context).await;
        };
        self.check_filter(tool, &params.name, &caller)?;
        let request = self.request(tool, caller, params.arguments.take().unwrap_or_default());
        let resumed = (params.request_state, params.input_responses);
        let response = self.serve_rounds(request, resumed, &context, &channel);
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
        let (caller, channel) = self.identify(&mut context).await?;
        let (kind, era) = (ToolKind::Resource, channel.client.era);
        let _permit = self.admit_call(&caller, &channel, params.request_state.is_some())?;
        let cards = self.catalog.protocol.carriers.cards.as_ref();
        let mut result = if let Some(view) = cards.and_then(|cards| cards.read(&params.uri)) {
            ReadResourceResult::new(vec![view])
        } else if let Some((template, tool)) = self.catalog.content.at(&params.uri) {
            self.check_filter(tool, &params.uri, &caller)?;
            let arguments = template.values(&params.uri);
            let arguments = arguments.map_err(|text| ErrorData::invalid_params(text, None))?;
            let request = self.request(tool, caller.clone(), arguments);
            let resumed = (params.request_state, params.input_responses);
            let response = self.serve_rounds(request, resumed, &context, &channel);
            match self.outcome(response.await, era)? {
                Ok(Value::Array(parts)) if !parts.is_empty() => {
                    let parts = parts
                        .into_iter()
                        .map(|part| contents(part, tool, &params.uri));
                    ReadResourceResult::new(parts.collect::<Result<_, _>>()?)
                }
                Ok(_) => return Err(self.not_found(kind, &params.uri, &caller)),
                Err(asking) => return Ok(asking.into()),
            }
        } else {
            let fallback = self.fallback_for(kind, &params.uri, &caller, &mut context);
            match fallback.await?.read_resource(params, context).await? {
                ReadResourceResponse::Complete(result) => result,
                response => return Ok(response),
            }
        };
        // What a caller reads may depend on who they are, and on what they answered.
        (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
        self.sign(&mut result.meta, era);
        Ok(result.into())
    }

    pub(super) async fn serve_completion(
        &self,
        params: CompleteRequestParams,
        mut context: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let (caller, channel) = self.identify(&mut context).await?;
        let _permit = self.admit_call(&caller, &channel, false)?;
        let (kind, key) = match &params.r#ref {
            Reference::Prompt(prompt) => (ToolKind::Prompt, &*prompt.name),
            other => (
                ToolKind::Resource,
                other.as_resource_uri().unwrap_or_default(),
            ),
        };
        let Some(tool) = self.catalog.content.named(kind, key) else {
            let fallback = self.fallback_for(kind, key, &caller, &mut context);
            return fallback.await?.complete(params, context).await;
        };
        self.check_filter(tool, key, &caller)?;
        let scopes = self.runtime.settings.check_scopes(&caller, tool);
        scopes.map_err(|text| ErrorData::invalid_request(text, None))?;

        let (name, typed) = (&params.argument.name, params.argument.value.to_lowercase());
        let filled = params.context.and_then(|context| context.arguments);
        let filled = filled
            .into_iter()
            .flatten()
            .map(|(key, text)| (key, text.into()));
        let mut values = self
            .candidates(tool, name, filled.collect(), caller)
            .await?;
        let mut seen = std::collections::HashSet::new();
        values
            .retain(|value| value.to_lowercase().starts_with(&typed) && seen.insert(value.clone()));

        let mut completion = CompletionInfo::default();
        completion.total = values.len().try_into().ok();
        completion.has_more = Some(values.len() > CompletionInfo::MAX_VALUES);
        values.truncate(CompletionInfo::MAX_VALUES);
        completion.values = values;
        let mut result = CompleteResult::new(completion);
        self.sign(&mut result.meta, channel.client.era);
        Ok(result)
    }

    /// All that an argument may be: by its expression if it has one, or else by its type.
    async fn candidates(
        &self,
        tool: &Tool,
        argument: &str,
        filled: Map<String, Value>,
        caller: Caller,
    ) -> Result<Vec<String>, ErrorData> {
        let Some((completer, filled)) = tool.completer(argument, filled) else {
            let schema = tool.input_schema();
            let property = schema["properties"].get(argument).ok_or_else(|| {
                let (name, argument) = (tool.name(), clipped(argument));
                ErrorData::invalid_params(format!("`{name}` has no argument `{argument}`."), None)
            })?;
            return Ok(enumerated(property));
        };
        let mut request = self.request(&Arc::new(completer), caller, filled);
        request.method = COMPLETE;
        match request.serve(None, Replies::new()).await {
            Response::Completed(Output::Json(values)) => read(values),
            Response::Error(text) => Err(ErrorData::internal_error(text, None)),
            // An argument that the expression needs is not filled in yet, or wrongly.
            _ => Ok(Vec::new()),
        }
    }

    fn check_filter(&self, tool: &Tool, key: &str, caller: &Caller) -> Result<(), ErrorData> {
        let is_allowed = self.runtime.settings.allows(caller, &tool.info);
        is_allowed
            .then_some(())
            .ok_or_else(|| self.not_found(tool.info.kind, key, caller))
    }

    /// The value, or the questions that come first. These methods have no result for a refusal.
    fn outcome(
        &self,
        response: Response,
        era: Era,
    ) -> Result<Result<Value, InputRequiredResult>, ErrorData> {
        Err(match response {
            Response::Completed(Output::Json(value)) => return Ok(Ok(value)),
            Response::Completed(Output::Raw(result)) => return Ok(Ok(json!(result))),
            Response::Ask(asking) => {
                let mut result = wire::input_required(asking);
                self.sign(&mut result.meta, era);
                return Ok(Err(result));
            }
            Response::Dismissed { reason, text, .. } => {
                ErrorData::new(DISMISSED, text, Some(json!({ "status": reason.as_str() })))
            }
            Response::BadRequest(text) => ErrorData::invalid_params(text, None),
            Response::Error(text) => ErrorData::internal_error(text, None),
            Response::InvalidState => {
                ErrorData::invalid_params("Invalid requestState. Try again without it.", None)
            }
            Response::Undeclared { text, .. } if era < Era::Rounds => {
                ErrorData::invalid_request(text, None)
            }
            Response::Undeclared { text, forms, urls } => wire::undeclared(text, forms, urls),
        })
    }
}

/// One part of a resource, with what its function has left to the declaration.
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

/// The values of a schema that admits only a few.
fn enumerated(schema: &Value) -> Vec<String> {
    let list = |keyword| schema[keyword].as_array().into_iter().flatten();
    let own = list("enum")
        .chain([&schema["const"]])
        .filter_map(Value::as_str);
    let flags = ["true", "false"].into_iter();
    let flags = flags.filter(|_| {
        list("type")
            .chain([&schema["type"]])
            .any(|kind| kind == "boolean")
    });
    let branches = list("anyOf").flat_map(enumerated);
    own.chain(flags)
        .map(str::to_owned)
        .chain(branches)
        .collect()
}

fn read<T: DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
}
