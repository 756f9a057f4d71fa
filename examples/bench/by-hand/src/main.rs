//! The README's confirmation on rmcp alone, tuned as its docs advise: the baseline for a call.
//!
//! It serves protocol 2026-07-28 only, and binds its state to the tool and the name.

use std::time::Duration;

use rmcp::handler::server::tool::{InputResponses, RequestState, ToolRouter};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    CallToolResponse, CallToolResult, ContentBlock, ElicitRequest, ElicitRequestParams,
    ElicitationSchema, EnumSchema, ErrorData, InputRequest, InputRequiredResult, RequestStateCodec,
    SealOptions,
};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};

const TOOL: &[u8] = b"delete_project";

#[derive(PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
struct Project {
    name: String,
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
        RequestState(state): RequestState,
        InputResponses(replies): InputResponses,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(state) = state else {
            return self.ask(&project);
        };
        let signed = self.codec.open_json_with::<Project>(&state, TOOL).ok();
        if signed.as_ref() != Some(&project) {
            return Err(ErrorData::invalid_params("invalid state", None));
        }
        let reply = replies.as_ref().and_then(|replies| replies.get("confirm"));
        let consents = reply.is_some_and(|reply| {
            reply["action"] == "accept" && reply["content"]["decision"] == "yes"
        });
        let text = if consents {
            format!("deleted {}", project.name)
        } else {
            "declined".to_owned()
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }

    fn ask(&self, project: &Project) -> Result<CallToolResponse, ErrorData> {
        let failed = |cause: String| ErrorData::internal_error(cause, None);
        let options = SealOptions::new()
            .associated_data(TOOL)
            .ttl(Duration::from_secs(120));
        let state = self
            .codec
            .seal_json_with(project, &options)
            .map_err(|error| failed(error.to_string()))?;
        let decision = EnumSchema::builder(vec!["no".into(), "yes".into()]).build();
        let schema = ElicitationSchema::builder()
            .required_enum_schema("decision", decision)
            .build();
        let form = ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: format!("Delete {} for good?", project.name),
            requested_schema: schema.map_err(|error| failed(error.to_string()))?,
        });
        let requests = [("confirm".to_owned(), InputRequest::Elicitation(form))];
        Ok(InputRequiredResult::new(Some(requests.into()), Some(state)).into())
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Projects {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let projects = Projects {
        codec: RequestStateCodec::try_new([7; 32])?,
        router: Projects::tool_router(),
    };
    projects
        .serve(rmcp::transport::io::stdio_pipes())
        .await?
        .waiting()
        .await?;
    Ok(())
}
