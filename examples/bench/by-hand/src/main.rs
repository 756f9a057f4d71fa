//! The README's confirmation and two plain tools on rmcp alone, tuned as its docs advise: the baseline for a call.
//!
//! It serves HTTP if `ADDRESS` is set, and has as many further tools as `IDLE` says. Its state is bound to the
//! project's name and to nothing else.

use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use rmcp::handler::server::tool::{InputResponses, RequestState, ToolRouter};
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{
    CallToolResponse, CallToolResult, ClientResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitationAction, ElicitationSchema, EnumSchema, ErrorData, InputRequest,
    InputRequiredResult, ProtocolVersion, RequestStateCodec, SealOptions, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};

const PURPOSE: &[u8] = b"delete_project";

#[derive(PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
struct Project {
    name: String,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Row {
    id: u32,
    name: String,
    price: f64,
    in_stock: bool,
    tags: Vec<String>,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Rows {
    rows: Vec<Row>,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Count {
    count: u32,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Wait {
    seconds: u32,
}

#[derive(Serialize, schemars::JsonSchema)]
struct Waited {
    result: u32,
}

struct Projects {
    codec: RequestStateCodec,
    router: ToolRouter<Self>,
}

#[tool_router]
impl Projects {
    /// Delete a project.
    #[tool]
    async fn delete_project(
        &self,
        Parameters(project): Parameters<Project>,
        state: RequestState,
        replies: InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let refusal = self.confirm(&project, state, replies, context).await?;
        Ok(refusal.unwrap_or_else(|| delete(&project)))
    }

    /// Delete a project, on a thread that may block.
    #[tool]
    async fn delete_blocking(
        &self,
        Parameters(project): Parameters<Project>,
        state: RequestState,
        replies: InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match self.confirm(&project, state, replies, context).await? {
            Some(refusal) => Ok(refusal),
            None => tokio::task::spawn_blocking(move || delete(&project))
                .await
                .map_err(failed),
        }
    }

    /// Count rows.
    #[tool]
    async fn take_rows(&self, Parameters(Rows { rows }): Parameters<Rows>) -> String {
        rows.len().to_string()
    }

    /// List rows.
    #[tool]
    async fn give_rows(&self, Parameters(Count { count }): Parameters<Count>) -> Json<Rows> {
        let rows = (0..count).map(row).collect();
        Json(Rows { rows })
    }

    /// Gives `None` if the person has agreed, and otherwise the answer to the call.
    async fn confirm(
        &self,
        project: &Project,
        RequestState(state): RequestState,
        InputResponses(replies): InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Result<Option<CallToolResponse>, ErrorData> {
        let consents = if context.protocol_version() != Some(ProtocolVersion::V_2026_07_28) {
            let request = ServerRequest::ElicitRequest(form(project)?);
            let reply = context.peer.send_request(request).await.map_err(failed)?;
            matches!(reply, ClientResult::ElicitResult(reply)
                if reply.action == ElicitationAction::Accept
                    && reply.content.as_ref().is_some_and(|content| content["decision"] == "yes"))
        } else if let Some(state) = state {
            let signed = self.codec.open_json_with::<Project>(&state, PURPOSE).ok();
            if signed.as_ref() != Some(project) {
                return Err(ErrorData::invalid_params("invalid state", None));
            }
            let reply = replies.as_ref().and_then(|replies| replies.get("confirm"));
            reply.is_some_and(|reply| {
                reply["action"] == "accept" && reply["content"]["decision"] == "yes"
            })
        } else {
            let options = SealOptions::new()
                .associated_data(PURPOSE)
                .ttl(Duration::from_secs(120));
            let state = self
                .codec
                .seal_json_with(project, &options)
                .map_err(failed)?;
            let requests = [(
                "confirm".to_owned(),
                InputRequest::Elicitation(form(project)?),
            )];
            return Ok(Some(
                InputRequiredResult::new(Some(requests.into()), Some(state)).into(),
            ));
        };
        Ok((!consents).then(|| text("declined".to_owned())))
    }
}

impl Projects {
    /// Do nothing.
    #[tool]
    async fn wait(&self, Parameters(Wait { seconds }): Parameters<Wait>) -> Json<Waited> {
        Json(Waited { result: seconds })
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Projects {}

fn form(project: &Project) -> Result<ElicitRequest, ErrorData> {
    let decision = EnumSchema::builder(vec!["no".into(), "yes".into()]).build();
    let schema = ElicitationSchema::builder().required_enum_schema("decision", decision);
    Ok(ElicitRequest::new(
        ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: format!("Delete {} for good?", project.name),
            requested_schema: schema.build().map_err(failed)?,
        },
    ))
}

fn row(id: u32) -> Row {
    Row {
        id,
        name: format!("item {id}"),
        price: f64::from(id) * 0.25,
        in_stock: id.is_multiple_of(2),
        tags: vec!["new".to_owned(), "sale".to_owned()],
    }
}

fn delete(project: &Project) -> CallToolResponse {
    text(format!("deleted {}", project.name))
}

fn text(text: String) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(text)]).into()
}

fn failed(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut router = Projects::tool_router();
    let idle: usize = std::env::var("IDLE").map_or(Ok(0), |count| count.parse())?;
    for index in 0..idle {
        let mut tool = Projects::wait_tool_attr();
        tool.name = format!("idle{index}__wait").into();
        router = router.with_route((tool, Projects::wait));
    }
    let projects = Projects {
        codec: RequestStateCodec::try_new([7; 32])?,
        router,
    };
    let Ok(address) = std::env::var("ADDRESS") else {
        projects
            .serve(rmcp::transport::io::stdio_pipes())
            .await?
            .waiting()
            .await?;
        return Ok(());
    };
    let projects = Arc::new(projects);
    let service = StreamableHttpService::new(
        move || Ok(Arc::clone(&projects)),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().with_json_response(true),
    );
    let listener = tokio::net::TcpListener::bind(address).await?;
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
}
