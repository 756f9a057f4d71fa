//! The confirmation of `by-hand` on tower-mcp. It serves HTTP if `ADDRESS` is set.

use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use serde::{Deserialize, Serialize};
use tower_mcp::{
    BidirectionalStdioTransport, BoxError, CallToolResult, ElicitAction, ElicitFieldValue,
    ElicitFormParams, ElicitFormSchema, ElicitRequestParams, ElicitResult, Error, HttpTransport,
    InputRequest, InputRequiredResult, InputResponse, McpRouter, RequestContext, RequestOutcome,
    RequestStateCodec, StdioPipes, ToolBuilder,
};

#[derive(PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
struct Project {
    name: String,
}

async fn delete_project(
    codec: Arc<RequestStateCodec>,
    context: RequestContext,
    project: Project,
) -> Result<RequestOutcome<CallToolResult>, Error> {
    let consents = if context.can_elicit() {
        is_yes(&context.elicit_form(form(&project)).await?)
    } else if let Some(state) = context.request_state() {
        if codec.decode::<Project>(state).ok().as_ref() != Some(&project) {
            return Err(Error::invalid_params("invalid state"));
        }
        let replies = context.input_responses();
        match replies.and_then(|replies| replies.get("confirm")) {
            Some(InputResponse::Elicit(reply)) => is_yes(reply),
            _ => false,
        }
    } else {
        let state = codec
            .encode(&project)
            .map_err(|cause| Error::internal(cause.to_string()))?;
        let request = InputRequest::Elicit(ElicitRequestParams::Form(form(&project)));
        let question = InputRequiredResult::with_requests([("confirm".to_owned(), request)].into());
        return Ok(RequestOutcome::input_required(
            question.with_request_state(state),
        ));
    };
    let text = if consents {
        format!("deleted {}", project.name)
    } else {
        "declined".to_owned()
    };
    Ok(RequestOutcome::Complete(CallToolResult::text(text)))
}

fn form(project: &Project) -> ElicitFormParams {
    let choices = vec!["no".to_owned(), "yes".to_owned()];
    ElicitFormParams {
        mode: None,
        message: format!("Delete {} for good?", project.name),
        requested_schema: ElicitFormSchema::new().enum_field("decision", None, choices, true),
        meta: None,
    }
}

fn is_yes(reply: &ElicitResult) -> bool {
    let decision = reply.content.as_ref().and_then(|it| it.get("decision"));
    reply.action == ElicitAction::Accept
        && matches!(decision, Some(ElicitFieldValue::String(word)) if word == "yes")
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let codec = Arc::new(RequestStateCodec::new([7; 32], Duration::from_secs(120))?);
    let tool = ToolBuilder::new("delete_project")
        .description("Delete a project.")
        .mrtr_handler(move |context, project| delete_project(Arc::clone(&codec), context, project))
        .build();
    let router = McpRouter::new().server_info("projects", "1").tool(tool);
    let Ok(address) = std::env::var("ADDRESS") else {
        // With `Shared`, socket pairs too are read without a second thread.
        let mut stdio = BidirectionalStdioTransport::new(router).pipes(StdioPipes::Shared);
        return Ok(stdio.run().await?);
    };
    // `with_sampling` turns on every request to the client, a live question included.
    let service = HttpTransport::new(router).with_sampling();
    let listener = tokio::net::TcpListener::bind(address).await?;
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    Ok(axum::serve(listener, service.into_router_at("/mcp")).await?)
}
