//! A blocking client, so that tables and property tests read as plain loops.

use elicit_runtime::testing::{Client, Protocol, Script};
use elicit_runtime::{Communicator, Server};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

use crate::people::Careless;

/// One protocol with live forms, and one with rounds.
pub(crate) const ERAS: [Protocol; 2] = [Protocol::V2025_11_25, Protocol::V2026_07_28];

type Outcome = Result<Value, String>;

pub(crate) struct Session {
    client: Client,
    runtime: Runtime,
}

impl Session {
    pub(crate) fn new(module: &'static str, protocol: Protocol) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let server = Server::new("arguments").module(module);
        let client = runtime.block_on(Client::connect(server, protocol)).unwrap();
        Self { client, runtime }
    }

    pub(crate) fn current(module: &'static str) -> Self {
        Self::new(module, Protocol::V2026_07_28)
    }

    /// The tool's entry in `tools/list`.
    pub(crate) fn tool(&mut self, name: &str) -> Value {
        let tools = self.runtime.block_on(self.client.list_tools()).unwrap();
        tools.into_iter().find(|tool| tool["name"] == name).unwrap()
    }

    /// The structured result, or the text of an `isError` one.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        self.answer(tool, arguments, Vec::new())
    }

    /// The value of a tool that may ask, if it runs without a question.
    pub(crate) fn call_unless_asked(&mut self, tool: &str, arguments: Value) -> Option<Value> {
        let person = Script::new().decline();
        let call = self.client.call(tool, arguments, &person);
        let mut called = self.runtime.block_on(call).unwrap();
        if called.is_error || !called.forms.is_empty() {
            return None;
        }
        Some(called.structured["result"].take())
    }

    /// Calls without arguments, and sends `reply` as it is for each form. Gives the last message.
    pub(crate) fn reply(&mut self, tool: &str, reply: &Value) -> Value {
        let client = &mut self.client;
        self.runtime.block_on(async {
            let mut params = json!({"name": tool});
            client.begin("tools/call", params.clone()).await.unwrap();
            loop {
                let message = client.receive().await.unwrap();
                if message["method"] == "elicitation/create" {
                    let response = json!({"jsonrpc": "2.0", "id": message["id"], "result": reply});
                    client.send(response).await.unwrap();
                } else if let Some(forms) = message["result"]["inputRequests"].as_object() {
                    params["inputResponses"] =
                        forms.keys().map(|name| (name, reply.clone())).collect();
                    params["requestState"] = message["result"]["requestState"].clone();
                    client.begin("tools/call", params.clone()).await.unwrap();
                } else {
                    return message;
                }
            }
        })
    }

    /// Calls as [`Self::call`] does, and accepts each form with `answer`, whatever keys it has.
    pub(crate) fn insist(&mut self, tool: &str, arguments: Value, answer: Value) -> Outcome {
        self.ask(tool, arguments, &Careless::new([answer]))
    }

    /// Calls as [`Self::call`] does, and accepts each form with the next of `answers`.
    pub(crate) fn answer(
        &mut self,
        tool: &str,
        arguments: Value,
        answers: Vec<Value>,
    ) -> Result<Value, String> {
        let person = answers.into_iter().fold(Script::new(), Script::accept);
        self.ask(tool, arguments, &person)
    }

    fn ask(&mut self, tool: &str, arguments: Value, person: &impl Communicator) -> Outcome {
        let call = self.client.call(tool, arguments, person);
        let called = self.runtime.block_on(call).unwrap();
        match called.is_error {
            true => Err(called.text),
            false => Ok(called.structured),
        }
    }
}
