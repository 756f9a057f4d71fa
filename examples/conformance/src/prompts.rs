//! Prompts: one for each kind of content, and one that asks.

use elicit_runtime::elicit;
use elicit_runtime::rmcp::model::{ContentBlock, PromptMessage, Role};

use crate::content::PNG;

/// A line of text.
#[elicit(prompt)]
fn test_simple_prompt() -> &'static str {
    "This is a simple prompt for testing."
}

/// Its two arguments, of which the first has completions.
#[elicit(prompt)]
fn test_prompt_with_arguments(
    #[elicit(complete = ["paris", "park", "party"])] arg1: String,
    arg2: String,
) -> String {
    format!("The arguments are {arg1} and {arg2}.")
}

/// A resource.
#[elicit(prompt, rename_all = "camelCase")]
fn test_prompt_with_embedded_resource(resource_uri: String) -> PromptMessage {
    PromptMessage::new(
        Role::User,
        ContentBlock::embedded_text(resource_uri, "A resource."),
    )
}

/// A picture, and a request about it.
#[elicit(prompt)]
fn test_prompt_with_image() -> Vec<PromptMessage> {
    vec![
        PromptMessage::new(Role::User, ContentBlock::image(PNG, "image/png")),
        PromptMessage::new_text(Role::User, "Describe this picture."),
    ]
}

/// The user's answer to a question.
#[elicit(prompt)]
fn test_input_required_result_prompt(
    #[elicit(ask, prompt = "What should the model know?")] context: String,
) -> String {
    format!("Bear in mind: {context}")
}
