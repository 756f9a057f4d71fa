//! The test client's requests for prompts, resources and completions.

use serde_json::{Value, json};

use super::{Called, Client, ClientError};
use crate::form::communicator::Communicator;

impl Client {
    /// Gets a prompt, and puts each of its forms to `person`. [`Called::structured`] has its messages.
    ///
    /// # Errors
    ///
    /// A JSON-RPC error, which a decline is too, or a form that `person` cannot answer.
    pub async fn get_prompt(
        &mut self,
        name: &str,
        arguments: Value,
        person: &impl Communicator,
    ) -> Result<Called, ClientError> {
        let params = json!({ "name": name, "arguments": arguments });
        let (mut called, mut result) = self.converse("prompts/get", params, person).await?;
        called.structured = result["messages"].take();
        let messages = called.structured.as_array().into_iter().flatten();
        let blocks = messages.map(|message| message["content"].clone()).collect();
        Ok(called.with_content(blocks))
    }

    /// Reads a resource, and puts each of its forms to `person`. [`Called::content`] has its parts.
    ///
    /// # Errors
    ///
    /// A JSON-RPC error, which a decline is too, or a form that `person` cannot answer.
    pub async fn read_resource(
        &mut self,
        uri: &str,
        person: &impl Communicator,
    ) -> Result<Called, ClientError> {
        let params = json!({ "uri": uri });
        let (called, result) = self.converse("resources/read", params, person).await?;
        Ok(called.with_content(result["contents"].as_array().cloned().unwrap_or_default()))
    }

    /// The completions of an argument. `of` is a prompt's name or a resource's template, and
    /// `typed` has the text so far of this argument and of the others, as in `{"name": "bl"}`.
    ///
    /// # Errors
    ///
    /// A JSON-RPC error.
    pub async fn complete(
        &mut self,
        of: &str,
        argument: &str,
        mut typed: Value,
    ) -> Result<Vec<String>, ClientError> {
        let value = typed.as_object_mut().and_then(|all| all.remove(argument));
        let params = json!({
            "ref": match of.contains(':') {
                true => json!({ "type": "ref/resource", "uri": of }),
                false => json!({ "type": "ref/prompt", "name": of }),
            },
            "argument": { "name": argument, "value": value.unwrap_or("".into()) },
            "context": { "arguments": typed },
        });
        let result = self.request("completion/complete", params).await?;
        let values = result["completion"]["values"].clone();
        Ok(serde_json::from_value(values).unwrap_or_default())
    }
}
