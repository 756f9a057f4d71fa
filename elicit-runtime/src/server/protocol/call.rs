//! Answers the call of a tool.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorData,
};

use super::admission::Admission;
use super::capability::Era;
use super::carriers::leave_to_report;
use super::handler::Context;
use super::live::ReturnChannel;
use super::target::{CallParams, Target};
use super::wire;
use super::wire::structured::Envelope;
use crate::call::caller::Caller;
use crate::call::request::Request;
use crate::call::response::Response;
use crate::call::tool::{Output, Tool, ToolKind};
use crate::server::catalog::Tools;
use crate::server::fallback::confirm::Forward;
use crate::value::json::LazyJson;

impl Tools {
    pub(super) async fn serve_call(
        &self,
        mut params: CallToolRequestParams,
        mut context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = CallParams::Tool(&mut params);
        let admission = self.admission(Some(call), &mut context).await?;
        let era = admission.channel.client.era;
        let mut response = self.call_target(params, context, admission).await?;
        match &mut response {
            CallToolResponse::Complete(result) => self.sign(&mut result.meta, era),
            CallToolResponse::InputRequired(result) => self.sign(&mut result.meta, era),
            _ => {}
        }
        Ok(response)
    }

    async fn call_target(
        &self,
        mut params: CallToolRequestParams,
        mut context: Context,
        admission: Admission,
    ) -> Result<CallToolResponse, ErrorData> {
        let Admission {
            caller,
            channel,
            target,
        } = admission;
        let era = channel.client.era;
        let mut task = None;
        let served = match target {
            Target::Tool(served) => served,
            Target::Task(served, call) => {
                task = Some(call);
                served
            }
            Target::Answered(result) => return Ok((*result).into()),
            Target::Lazy(routed) => {
                if era < Era::Rounds && self.opened.open(&params.name) {
                    // A client that misses this can still reach every tool through the meta-tool.
                    _ = Box::pin(context.peer.notify_tool_list_changed()).await;
                }
                match routed {
                    Ok(served) => served,
                    Err(answer) => return Ok((*answer).into()),
                }
            }
            _ => return Box::pin(self.call_fallback(params, context, caller, &channel)).await,
        };
        let arguments = params.arguments.take().unwrap_or_default();
        let mut request = self.request(&served.tool, caller, arguments);
        #[cfg(feature = "http")]
        if era == Era::Rounds && task.is_none() {
            self.check_own_headers(&served, &request.sent, &request.caller, &context)?;
        }
        let is_polled = channel.client.polls_tasks && served.tool.is_task && task.is_none();
        if let Some(task) = task {
            request.follow_task(task.flow, task.cancels);
        }
        let response = self.call_function(request, params, &mut context, &channel);
        match (response.await, self.catalog.protocol.tasks) {
            (Response::Running(running), Some(tasks)) if is_polled => Ok(tasks.created(&running)),
            (response, _) => call_response(response, &served.tool, served.wrapped, &channel),
        }
    }

    async fn call_function(
        &self,
        request: Request,
        params: CallToolRequestParams,
        context: &mut Context,
        channel: &ReturnChannel,
    ) -> Response {
        if let Some(cards) = &self.catalog.protocol.carriers.cards
            && let Some(flow) = cards.flow_to_report(context)
        {
            let result = Box::pin(leave_to_report(request, flow)).await;
            return Response::Completed(Output::Raw(Box::new(result)));
        }
        let resumed = (params.request_state, params.input_responses);
        self.serve_rounds(request, resumed, context, channel).await
    }

    async fn call_fallback(
        &self,
        mut params: CallToolRequestParams,
        mut context: Context,
        caller: Caller,
        channel: &ReturnChannel,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut confirmed = None;
        if self.confirms_any() {
            confirmed = self.confirmed(&params.name, &caller, &context).await?;
        } else {
            self.fallback_for(ToolKind::Tool, &params.name, &caller, &context)
                .await?;
        }
        let is_from_card = self.catalog.protocol.carriers.is_from_card(&context);
        // On an author's transport, rmcp has checked these headers. A card repeats only its own arguments.
        #[cfg(feature = "http")]
        if channel.client.era == Era::Rounds && channel.stream.is_some() && !is_from_card {
            self.check_fallback_headers(&params, &caller)?;
        }
        let Some((info, schema)) = confirmed else {
            // Such a tool has no card. A host that lets a card call only its own tool must not be got around.
            if is_from_card {
                return Err(self.not_found(ToolKind::Tool, &params.name, &caller));
            }
            let call = |context| self.fallback().call_tool(params, context);
            return channel.pass_on(context, call).await;
        };
        let forward = Forward::new(self, schema, &params, &context);
        let tool = forward.tool(info);
        let request = self.request(&tool, caller, params.arguments.take().unwrap_or_default());
        let response = self.call_function(request, params, &mut context, channel);
        let response = response.await;
        match forward.other_response(&response)? {
            Some(response) => Ok(response),
            None => call_response(response, &tool, true, channel),
        }
    }
}

fn call_response(
    response: Response,
    tool: &Tool,
    is_wrapped: bool,
    channel: &ReturnChannel,
) -> Result<CallToolResponse, ErrorData> {
    let era = channel.client.era;
    let envelope = Envelope::of(tool, is_wrapped);
    match response {
        Response::Completed(Output::Json(LazyJson::Text(text)))
            if let Some(to_add) = &channel.envelope
                && envelope.makes_object(&text) =>
        {
            _ = to_add.set(envelope);
            Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
        }
        Response::Ask(asking) if !asking.is_for_approvers => {
            Ok(wire::input_required(asking).into())
        }
        Response::Undeclared { text, .. } if era < Era::Rounds => Ok(wire::error(text).into()),
        response => wire::result(response, tool, is_wrapped).map(Into::into),
    }
}
