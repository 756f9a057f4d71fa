//! Blocks of content are the result, however many there are.

use elicit_runtime::testing::{Protocol, Script, json};
use elicit_runtime::{Server, ToolError, elicit};
use rmcp::model::{CallToolResult, ContentBlock};

use crate::tools::{call, listed};

fn image() -> ContentBlock {
    ContentBlock::image("AAAA", "image/png")
}

struct Gallery;

#[elicit(plugin = "as")]
impl Gallery {
    pub fn list(&self) -> Vec<ContentBlock> {
        vec![image(), image()]
    }

    pub fn some(&self) -> Option<ContentBlock> {
        Some(image())
    }

    pub fn none(&self) -> Option<ContentBlock> {
        None
    }

    pub fn nested(&self) -> Result<Option<[ContentBlock; 3]>, ToolError> {
        Ok(Some([image(), image(), image()]))
    }

    pub fn whole(&self) -> Option<CallToolResult> {
        Some(CallToolResult::success(vec![image()]))
    }
}

#[tokio::test]
async fn a_collection_of_blocks_gives_the_blocks() {
    let server = || Server::new("test").plugin(Gallery);
    for (way, count) in [
        ("list", 2),
        ("some", 1),
        ("none", 0),
        ("nested", 3),
        ("whole", 1),
    ] {
        let tool = format!("as__{way}");
        let called = call(
            server(),
            Protocol::V2026_07_28,
            &tool,
            json!({}),
            &Script::new(),
        )
        .await;
        assert_eq!(called.content, vec![json!(image()); count], "{way}");
        assert!(listed(server(), &tool)["outputSchema"].is_null(), "{way}");
    }
}
