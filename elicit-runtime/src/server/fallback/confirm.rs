//! Puts an approval in front of a tool of the fallback's.
//!
//! For each such call a [`Tool`] is made whose body calls the fallback. It then goes the way of any other.

use std::sync::{Arc, Mutex};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CreateTaskResult,
    ErrorData, InputRequiredResult, InputResponses,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::question::confirmation;
use crate::call::approval::{Confirm, Unread};
use crate::call::ask::Carrier;
use crate::call::continuation::InnerRound;
use crate::call::response::Response;
use crate::call::round::{Halt, Round};
use crate::call::tool::{ApprovalSpec, Output, Tool, ToolInfo};
use crate::lock::locked;
use crate::server::builder::Server;
use crate::server::catalog::Tools;
use crate::server::protocol::handler::Context;

pub(crate) type ToolTest = Box<dyn Fn(&ToolInfo) -> bool + Send + Sync>;

impl Server {
    /// Has the person approve each call of those tools of the [`fallback`](Self::fallback) for which
    /// `needs_approval` is true. The question shows the arguments.
    ///
    /// Such a tool then runs once for an approval, and meets the gate, the events, cards and pages as
    /// this server's own tools do. A name that the fallback does not list is always confirmed.
    /// A second call adds more tools.
    ///
    /// ```
    /// use elicit_runtime::{Server, rmcp};
    ///
    /// struct Existing;
    /// impl rmcp::ServerHandler for Existing { /* its tools */ }
    ///
    /// let server = Server::new("shop").fallback(Existing).confirm_fallback(|tool| !tool.read_only);
    /// ```
    pub fn confirm_fallback(
        mut self,
        needs_approval: impl Fn(&ToolInfo) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.protocol.confirmed.push(Box::new(needs_approval));
        self
    }
}

/// What the body needs in order to call the fallback.
pub(crate) struct Forward {
    tools: Tools,
    /// The tool's input schema, or `null` if it is not listed.
    schema: Value,
    context: Context,
    /// They are for the fallback if the request's state holds a round of its own.
    responses: Option<InputResponses>,
    has_arguments: bool,
    /// The fallback's JSON-RPC error. Only its message goes into the store.
    error: Mutex<Option<ErrorData>>,
}

/// A response of the fallback's that is no result. It passes for the body's value, so that the store keeps
/// it, and a request that is sent again gets the same. So its serde names are fixed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Unfinished {
    InputRequired(InputRequiredResult),
    Task(CreateTaskResult),
}

impl Tools {
    pub(crate) fn confirms_any(&self) -> bool {
        !self.catalog.protocol.confirmed.is_empty()
    }

    /// Whether a tool that the fallback lists has an approval.
    pub(crate) fn confirms(&self, tool: &ToolInfo) -> bool {
        let mut tests = self.catalog.protocol.confirmed.iter();
        tests.any(|needs_approval| needs_approval(tool))
    }
}

impl Forward {
    pub(crate) fn new(
        tools: &Tools,
        schema: Value,
        params: &CallToolRequestParams,
        context: &Context,
    ) -> Arc<Self> {
        Arc::new(Self {
            tools: tools.clone(),
            schema,
            context: context.clone(),
            responses: params.input_responses.clone(),
            has_arguments: params.arguments.is_some(),
            error: Mutex::default(),
        })
    }

    /// The tool that stands for the fallback's in this request.
    pub(crate) fn tool(self: &Arc<Self>, info: ToolInfo) -> Arc<Tool> {
        let mut tool = Tool::new("", "the fallback", |round| Box::pin(run(round)))
            .approval(ApprovalSpec::new::<Confirm>("confirm", "confirm"))
            .unrecorded();
        tool.info = info;
        tool.forwards = true;
        tool.state = Some(Arc::clone(self) as _);
        Arc::new(tool)
    }

    /// What the fallback has answered, if that is no tool's result.
    pub(crate) fn other_response(
        &self,
        response: &Response,
    ) -> Result<Option<CallToolResponse>, ErrorData> {
        match response {
            Response::Failed(_) if let Some(error) = locked(&self.error).take() => Err(error),
            Response::Completed(Output::Json(json)) => {
                match Unfinished::deserialize(&*json.to_value()) {
                    Ok(Unfinished::InputRequired(result)) => Ok(Some(result.into())),
                    Ok(Unfinished::Task(task)) => Ok(Some(CallToolResponse::Task(task))),
                    // A replica on which the tool has been ported has run it.
                    Err(_) => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }
}

async fn run(round: Arc<Round>) -> Result<Output, Halt> {
    let forward: &Forward = round.plugin()?;
    let mut params = CallToolRequestParams::new(round.tool().info.name.clone());
    match round.resume_inner().await? {
        Some(InnerRound { state }) => {
            params.request_state = state;
            params.input_responses = forward.responses.clone();
        }
        None => {
            let confirm = confirmation(&params.name, &round.request.sent.object, &forward.schema);
            round.approve::<_, Unread>(confirm).await?;
        }
    }
    if forward.has_arguments {
        params.arguments = Some(round.request.sent.object.clone());
    }
    // A large request has been read on another thread, and rmcp keeps the request's id in its own task.
    tokio::task::yield_now().await;
    let fallback = forward.tools.fallback();
    match fallback.call_tool(params, forward.context.clone()).await {
        Ok(response) => output(&round, response).await,
        Err(error) => {
            let halt = Halt::failed(&error.message);
            *locked(&forward.error) = Some(error);
            Err(halt)
        }
    }
}

async fn output(round: &Round, response: CallToolResponse) -> Result<Output, Halt> {
    let is_for_card = round.call().carrier() == Some(Carrier::Card);
    let unfinished = match response {
        CallToolResponse::Complete(result) => return Ok(round.raw_output(result)),
        CallToolResponse::InputRequired(mut result) if !is_for_card => {
            let state = result.request_state.take();
            result.request_state = Some(round.issue_inner(InnerRound { state }).await?);
            Unfinished::InputRequired(result)
        }
        CallToolResponse::Task(task) if !is_for_card => Unfinished::Task(task),
        CallToolResponse::Task(task) => {
            let text = format!("The tool has begun the task `{}`.", task.task.task_id);
            let result = CallToolResult::success(vec![ContentBlock::text(text)]);
            return Ok(round.raw_output(result));
        }
        _ => {
            return Err(Halt::failed(
                "The tool has questions of its own, which a card cannot ask. It may have done part of its work.",
            ));
        }
    };
    round.output(&unfinished)
}
