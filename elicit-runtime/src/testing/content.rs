//! The test client's requests for prompts, resources and completions.

use serde_json::{Value, json};

use super::{Called, Client, ClientError};
use crate::form::communicator::Communicator;

impl Client {
    /// Gets a prompt, and puts each of its forms to `person`. [`Called::structured`] has its messages.
    ///
    /// # Errors
    ///
    /// A JSON-RPC error, or a form that `person` cannot answer. A decline gives a JSON-RPC error.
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
    /// A JSON-RPC error, or a form that `person` cannot answer. A decline gives a JSON-RPC error.
    pub async fn read_resource(
        &mut self,
        uri: &str,
        person: &impl Communicator,
    ) -> Result<Called, ClientError> {
        let params = json!({ "uri": uri });
        let (called, result) = self.converse("resources/read", params, person).await?;
        let parts = result["contents"].as_array().cloned().unwrap_or_default();
        Ok(called.with_content(parts))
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
        // A resource's template has a scheme, and a prompt's name has none.
        let reference = if of.contains(':') {
            json!({ "type": "ref/resource", "uri": of })
        } else {
            json!({ "type": "ref/prompt", "name": of })
        };
        let params = json!({
            "ref": reference,
            "argument": { "name": argument, "value": value.unwrap_or("".into()) },
            "context": { "arguments": typed },
        });
        let result = self.request("completion/complete", params).await?;
        let values = result["completion"]["values"].clone();
        Ok(serde_json::from_value(values).unwrap_or_default())
    }
}
