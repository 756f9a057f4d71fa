//! Tools that ask nothing: one for each kind of content, an error, and progress.

use std::time::Duration;

use elicit_runtime::rmcp::model::{CallToolResult, ContentBlock};
use elicit_runtime::{Call, elicit};

/// One red pixel, in base64.
pub const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

/// Two samples of silence, in base64.
const WAV: &str = "UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQQAAAAAAAAA";

/// Give a line of text.
#[elicit(tool, read_only)]
fn test_simple_text() -> &'static str {
    "This is a simple text response for testing."
}

/// Give a picture.
#[elicit(tool, read_only)]
fn test_image_content() -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::image(PNG, "image/png")])
}

/// Give a sound.
#[elicit(tool, read_only)]
fn test_audio_content() -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::audio(WAV, "audio/wav")])
}

/// Give a resource.
#[elicit(tool, read_only)]
fn test_embedded_resource() -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::embedded_text(
        "test://embedded-resource",
        "A resource.",
    )])
}

/// Give text, a picture and a resource together.
#[elicit(tool, read_only)]
fn test_multiple_content_types() -> CallToolResult {
    CallToolResult::success(vec![
        ContentBlock::text("A picture and a resource follow."),
        ContentBlock::image(PNG, "image/png"),
        ContentBlock::embedded_text("test://mixed-content-resource", "A resource."),
    ])
}

/// Fail.
#[elicit(tool, read_only)]
fn test_error_handling() -> Result<(), &'static str> {
    Err("This tool always fails.")
}

/// Take a moment, and report on the way.
#[elicit(tool, read_only)]
async fn test_tool_with_progress(call: &Call) -> &'static str {
    for done in [0, 50, 100] {
        call.progress(done, Some(100.0));
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    "Done."
}
