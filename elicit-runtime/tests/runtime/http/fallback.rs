//! An existing rmcp handler behind the server, under its filter, limits and actor.

use elicit_runtime::http::request::Parts;
use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Caller, Limits, Server, ToolKind, elicit};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult,
    CompletionInfo, ContentBlock, CustomRequest, CustomResult, ErrorData, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListSkillsResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceDirectoryRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, ResourceContents, Role, ServerCapabilities, ServerConfig, ServerRequest,
    SubscribeRequestParams, SubscriptionFilter,
};
use rmcp::service::SubscriptionContext;
use rmcp::{RoleServer, ServerHandler};

use crate::http::client::{Client, NEW, OLD, text};
use crate::http::shop::{Shop, Way};

type Context = rmcp::service::RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// Answers for any name and URI, so whatever reaches it shows.
struct Existing;

fn read<T: serde::de::DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    Ok(serde_json::from_value(value).unwrap())
}

impl ServerHandler for Existing {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_prompts();
        let capabilities = capabilities
            .enable_resources()
            .enable_resources_subscribe()
            .enable_tools();
        let capabilities = capabilities.enable_skills_with_directory_read();
        ServerConfig::new(capabilities.build()).with_instructions("Be kind.")
    }

    async fn list_tools(&self, page: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        let tool = |name, hints| json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": hints });
        let read_only = || json!({ "readOnlyHint": true });
        read(match page.and_then(|page| page.cursor) {
            None => {
                json!({ "tools": [tool("buy", read_only()), tool("purge", json!(null))], "nextCursor": "2" })
            }
            Some(_) => json!({ "tools": [tool("greet", read_only())] }),
        })
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let actor = context
            .extensions
            .get::<Caller>()
            .unwrap()
            .actor()
            .unwrap()
            .id();
        let path = context.extensions.get::<Parts>().unwrap().uri.path();
        let mut text = format!("theirs: {} by {actor} at {path}", call.name);
        if call.name == "ask" {
            let form = json!({ "message": "Sure?", "requestedSchema": { "type": "object", "properties": {} } });
            let request = ServerRequest::ElicitRequest(read(
                json!({ "method": "elicitation/create", "params": form }),
            )?);
            text = json!(context.peer.send_request(request).await.unwrap())["content"].to_string();
        }
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        read(
            json!({ "prompts": [{ "name": "shared" }, { "name": "open" }, { "name": "private" }] }),
        )
    }

    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, "theirs")]).into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        let resource = |uri, name| json!({ "uri": uri, "name": name });
        read(
            json!({ "resources": [resource("own://1", "open"), resource("memo://rules", "open"), resource("memo://pay", "private")] }),
        )
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let template = |uri, name| json!({ "uriTemplate": uri, "name": name });
        read(
            json!({ "resourceTemplates": [template("memo://{name}", "open"), template("staff://{name}{/part}", "private"), template("pay://{name}", "private")] }),
        )
    }

    async fn read_resource(
        &self,
        read: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text("theirs", read.uri)]).into())
    }

    async fn complete(
        &self,
        _: CompleteRequestParams,
        _: Context,
    ) -> Result<CompleteResult, ErrorData> {
        Ok(CompleteResult::new(
            CompletionInfo::new(vec!["theirs".to_owned()]).unwrap(),
        ))
    }

    async fn subscribe(&self, _: SubscribeRequestParams, _: Context) -> Result<(), ErrorData> {
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, _: SubscriptionContext) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn list_skills(&self, _: Page, _: Context) -> Result<ListSkillsResult, ErrorData> {
        let about = json!({ "name": "raise", "description": "Ask for one." });
        read(
            json!({ "skills": [{ "uri": "pay://raise/SKILL.md", "frontmatter": about, "resources": "dynamic" }] }),
        )
    }

    async fn read_resource_directory(
        &self,
        _: ReadResourceDirectoryRequestParams,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.list_resources(None, context).await
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        Ok(CustomResult(json!({ "theirs": request.method })))
    }
}

#[elicit(prompt)]
fn shared() -> &'static str {
    "ours"
}

#[elicit(resource = "own://{id}")]
fn own(id: u8) -> String {
    format!("ours {id}")
}

/// Ada sees all. Bob sees the read-only tools, and the prompts and resources that are open.
fn joined(server: Server) -> Server {
    server
        .module(module_path!())
        .fallback(Existing)
        .filter(|caller, item| {
            let is_open = !["private", "shared", "own"].contains(&&*item.name);
            caller.actor().unwrap().id() == "ada"
                || if item.kind == ToolKind::Tool {
                    item.read_only
                } else {
                    is_open
                }
        })
}

/// One field of each item, through all the pages.
async fn list(client: &Client, method: &str, items: &str, field: &str) -> Vec<String> {
    let (mut all, mut params) = (Vec::new(), json!({}));
    loop {
        let page = client.request(method, params).await["result"].take();
        all.extend(
            page[items]
                .as_array()
                .unwrap()
                .iter()
                .map(|item| item[field].as_str().unwrap().to_owned()),
        );
        if page["nextCursor"].is_null() {
            return all;
        }
        params = json!({ "cursor": page["nextCursor"] });
    }
}

#[tokio::test]
async fn the_lists_are_joined_and_filtered() {
    let shop = Shop::open(Way::Direct, joined).await;
    for protocol in [NEW, OLD] {
        let (ada, bob) = (
            shop.client("ada@acme", protocol).await,
            shop.client("bob@acme", protocol).await,
        );
        for (method, items, field, for_ada, for_bob) in [
            (
                "tools/list",
                "tools",
                "name",
                "buy whoami work purge greet",
                "whoami greet",
            ),
            (
                "prompts/list",
                "prompts",
                "name",
                "shared open private",
                "open",
            ),
            (
                "resources/list",
                "resources",
                "uri",
                "memo://rules memo://pay",
                "memo://rules",
            ),
            (
                "resources/templates/list",
                "resourceTemplates",
                "uriTemplate",
                "own://{id} memo://{name} staff://{name}{/part} pay://{name}",
                "memo://{name}",
            ),
        ] {
            assert_eq!(list(&ada, method, items, field).await.join(" "), for_ada);
            assert_eq!(list(&bob, method, items, field).await.join(" "), for_bob);
        }
    }
}

#[tokio::test]
async fn what_is_hidden_or_declared_here_never_reaches_it() {
    let shop = Shop::open(Way::Direct, joined).await;
    let complete = |of| json!({ "ref": of, "argument": { "name": "name", "value": "" } });
    for protocol in [NEW, OLD] {
        let (ada, bob) = (
            shop.client("ada@acme", protocol).await,
            shop.client("bob@acme", protocol).await,
        );
        assert_eq!(
            text(&bob.call("greet").await),
            "theirs: greet by bob at /mcp"
        );
        assert_eq!(bob.call("buy").await["error"]["code"], -32602);
        for (method, params, for_ada, bob_may) in [
            ("tools/call", json!({ "name": "purge" }), "theirs", false),
            ("tools/call", json!({ "name": "unlisted" }), "theirs", false),
            ("prompts/get", json!({ "name": "open" }), "theirs", true),
            ("prompts/get", json!({ "name": "private" }), "theirs", false),
            ("prompts/get", json!({ "name": "Private" }), "theirs", false),
            ("prompts/get", json!({ "name": "shared" }), "ours", false),
            (
                "resources/read",
                json!({ "uri": "PAY://ada" }),
                "theirs",
                false,
            ),
            (
                "resources/read",
                json!({ "uri": "memo://rules" }),
                "theirs",
                true,
            ),
            (
                "resources/read",
                json!({ "uri": "memo://lunch" }),
                "theirs",
                true,
            ),
            (
                "resources/read",
                json!({ "uri": "unlisted://x" }),
                "theirs",
                true,
            ),
            (
                "resources/read",
                json!({ "uri": "memo://pay" }),
                "theirs",
                false,
            ),
            (
                "resources/read",
                json!({ "uri": "staff://ada/pay" }),
                "theirs",
                false,
            ),
            (
                "resources/read",
                json!({ "uri": "pay://ada/?x" }),
                "theirs",
                false,
            ),
            ("resources/read", json!({ "uri": "own://1" }), "ours", false),
            (
                "completion/complete",
                complete(json!({ "type": "ref/prompt", "name": "private" })),
                "theirs",
                false,
            ),
            (
                "completion/complete",
                complete(json!({ "type": "ref/resource", "uri": "memo://{name}" })),
                "theirs",
                true,
            ),
            (
                "completion/complete",
                complete(json!({ "type": "ref/resource", "uri": "pay://{name}" })),
                "theirs",
                false,
            ),
            ("acme/ping", json!({}), "theirs", true),
        ] {
            let response = ada.request(method, params.clone()).await;
            assert!(
                response["result"].to_string().contains(for_ada),
                "{params}: {response}"
            );
            let response = bob.request(method, params.clone()).await;
            assert_eq!(response["error"].is_null(), bob_may, "{params}: {response}");
        }
    }
    let bob = shop.client("bob@acme", OLD).await;
    for (uri, may) in [
        ("memo://rules", true),
        ("memo://pay", false),
        ("own://1", false),
    ] {
        let response = bob
            .request("resources/subscribe", json!({ "uri": uri }))
            .await;
        assert_eq!(response["error"].is_null(), may, "{response}");
    }
}

#[tokio::test]
async fn another_spelling_does_not_reach_a_hidden_tool() {
    let hiding = |server: Server| {
        server
            .fallback(Existing)
            .filter(|_, tool| tool.name != "purge")
    };
    let shop = Shop::open(Way::Direct, hiding).await;
    for protocol in [NEW, OLD] {
        let ada = shop.client("ada@acme", protocol).await;
        assert_eq!(
            text(&ada.call("greet").await),
            "theirs: greet by ada at /mcp"
        );
        for name in ["purge", "Purge", "purge_v1"] {
            assert_eq!(ada.call(name).await["error"]["code"], -32602, "{name}");
        }
    }
}

#[tokio::test]
async fn the_filter_holds_for_subscriptions_skills_and_directories() {
    let shop = Shop::open(Way::Direct, joined).await;
    for (user, may) in [("ada@acme", true), ("bob@acme", false)] {
        let client = shop.client(user, NEW).await;
        let listen =
            json!({ "notifications": { "resourceSubscriptions": ["memo://rules", "memo://pay"] } });
        let ended = client
            .send("subscriptions/listen", listen)
            .await
            .outcome()
            .await;
        assert_eq!(ended["error"].is_null(), may, "{ended}");
        for (method, params, hidden) in [
            ("skills/list", json!({}), "pay://raise"),
            (
                "resources/directory/read",
                json!({ "uri": "memo://all" }),
                "memo://pay",
            ),
        ] {
            let response = client.request(method, params).await;
            assert!(response["error"].is_null(), "{response}");
            assert_eq!(response.to_string().contains(hidden), may, "{response}");
        }
    }
}

#[tokio::test]
async fn its_capabilities_show_and_nothing_may_be_cached() {
    let shop = Shop::open(Way::Mounted, |server| server.fallback(Existing)).await;
    let ada = shop.client("ada@acme", NEW).await;
    let server = ada.request("server/discover", json!({})).await["result"].take();
    assert_eq!(server["capabilities"]["resources"]["subscribe"], true);
    assert_eq!(server["instructions"], "Be kind.");
    for (method, params) in [
        ("tools/list", json!({})),
        ("prompts/list", json!({})),
        ("resources/read", json!({ "uri": "memo://pay" })),
    ] {
        let result = ada.request(method, params).await["result"].take();
        assert_eq!(
            (&result["ttlMs"], &result["cacheScope"]),
            (&json!(0), &json!("private")),
            "{result}"
        );
    }
}

#[tokio::test]
async fn the_limits_hold() {
    let mut limits = Limits::default();
    (limits.request_bytes, limits.request_values) = (4000, 100);
    let shop = Shop::open(Way::Direct, |server| joined(server).limits(limits)).await;
    for protocol in [NEW, OLD] {
        let ada = shop.client("ada@acme", protocol).await;
        for (value, limit) in [
            (json!("x".repeat(5000)), "4000"),
            (json!(vec![0; 200]), "100"),
        ] {
            let params = json!({ "name": "greet", "arguments": { "value": value } });
            let answer = ada.send("tools/call", params).await.text().await;
            assert!(
                answer.contains(limit) && !answer.contains("theirs"),
                "{answer}"
            );
        }
    }
}

#[tokio::test]
async fn only_its_actor_answers_a_live_question_or_resumes_its_stream() {
    let shop = Shop::open(Way::Direct, joined).await;
    let ada = shop.client("ada@acme", OLD).await;
    let mut nobody = ada.clone();
    nobody.headers.remove("user");
    for (tool, outcome) in [("ask", r#"{"decision":"yes"}"#), ("buy", "bought")] {
        let mut question = ada.begin(tool).await;
        for (other, status) in [(ada.with("user", "bob@acme"), 404), (nobody.clone(), 401)] {
            assert_eq!(other.reply(&question.message, "no").await, status);
            let resumed = other
                .with("last-event-id", "0/1")
                .http("GET", "/mcp", String::new())
                .await;
            assert_eq!(resumed.status, status);
        }
        assert_eq!(text(&ada.answer(&mut question, "yes").await), outcome);
    }
}
