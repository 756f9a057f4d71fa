//! Resolves the handles among a call's arguments, and keeps those in its result.

use std::any::type_name;
use std::sync::Arc;

use rmcp::model::CallToolResult;
use serde::Serialize;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::handle::{self, AnyHandle, Handles, Id, Lease, SoleUse, Wanted};
use crate::call::tool::Output;
use crate::error::ToolError;
use crate::value::json::{self, LazyJson};

/// What an observer is told of a body's value, beside its JSON.
pub(super) struct Success {
    handles: Vec<AnyHandle>,
    type_name: &'static str,
}

impl Round {
    /// Waits until the call's handles are free, and holds them until the round ends.
    pub(super) async fn lease_handles(&self) -> Result<(), Halt> {
        let uses = &self.tool().handles;
        let store = &self.request.runtime.handles;
        let caller = &self.request.caller;
        let lists = !uses.lists.is_empty();
        // A tool that takes or lists handles may need no new place for the one that it gives.
        if uses.gives && !uses.takes && !lists {
            let room = store.reserve(caller.owner());
            let room = room.map_err(|full| Halt::refuse(Reason::Limit, full))?;
            self.state().room = Some(room);
        }
        let owner = if lists {
            caller.known_owner()?
        } else if uses.reads {
            caller.owner()
        } else {
            return Ok(());
        };
        let mut wanted = Wanted {
            named: Vec::new(),
            sole: Vec::new(),
            listed: &uses.lists,
        };
        for (name, value) in self.arguments.iter() {
            Id::find_in(value, &mut wanted.named);
            if uses.sole.contains(&name.as_str()) {
                Id::find_in(value, &mut wanted.sole);
            }
        }
        // Boxed, so that the future of every other call stays small.
        let lease = Box::pin(Lease::acquire(store, owner, wanted));
        tokio::select! {
            biased;
            lease = lease => drop(self.lease.set(Arc::new(lease))),
            () = Box::pin(self.call.cancelled()) => return Err(Halt::Pending),
        }
        Ok(())
    }

    /// Sole use of the value behind an argument.
    pub fn sole_use<T: Send + Sync + 'static>(&self, name: &str) -> Result<SoleUse<T>, Halt> {
        let id = self.arguments.get(name).and_then(Value::as_str);
        self.leased()?
            .lend(id.unwrap_or_default())
            .map_err(|error| self.refuse_argument(name, ToolError::new(error)))
    }

    /// The caller's handles to a `T`.
    pub fn handles<T: Send + Sync + 'static>(&self) -> Result<Handles<T>, Halt> {
        Ok(self.leased()?.list())
    }

    /// Writes a tool's value, and keeps the handles in it.
    pub(crate) fn output<T: Serialize>(&self, value: &T) -> Result<Output, Halt> {
        let (json, handles) =
            handle::collecting(|| json::to_result(value, self.tool().returns.with_secret));
        self.keep(json.map_err(Halt::failed)?, &handles, type_name::<T>())
    }

    pub(crate) fn text_output(&self, text: String) -> Result<Output, Halt> {
        self.keep(LazyJson::Tree(text.into()), &[], type_name::<String>())
    }

    fn keep(
        &self,
        json: LazyJson,
        handles: &[AnyHandle],
        type_name: &'static str,
    ) -> Result<Output, Halt> {
        if !handles.is_empty() {
            let room = self.state().room.take();
            let store = &self.request.runtime.handles;
            if let Err(full) = store.keep(&self.request.caller.owner(), handles, room) {
                let text = format!("The tool ran, but its result was dropped: {full}.");
                return Err(Halt::failed(text));
            }
        }
        self.succeeded(&json, handles, type_name);
        Ok(Output::Json(json))
    }

    /// Passes rmcp's own result through.
    pub(crate) fn raw_output(&self, result: CallToolResult) -> Output {
        if result.is_error != Some(true) {
            let json = LazyJson::Tree(Value::Null);
            self.succeeded(&json, &[], type_name::<CallToolResult>());
        }
        Output::Raw(Box::new(result))
    }

    fn succeeded(&self, json: &LazyJson, handles: &[AnyHandle], type_name: &'static str) {
        let Some(observation) = &self.observation else {
            return;
        };
        if self.tool().lent.is_empty() {
            observation.succeeded(self, &json.to_value(), handles, type_name);
        } else {
            // What the body did to a lent transaction is not done until the hook commits it.
            let handles = handles.to_vec();
            self.state().unconfirmed = Some(Success { handles, type_name });
        }
    }

    /// Tells the observer of a success that the hooks have let stand.
    pub(super) fn confirm_success(&self, output: &Output) {
        let success = self.state().unconfirmed.take();
        if let Some(Success { handles, type_name }) = success
            && let Some(observation) = &self.observation
        {
            let json = output.value().unwrap_or_default();
            observation.succeeded(self, &json, &handles, type_name);
        }
    }

    fn leased(&self) -> Result<&Arc<Lease>, ToolError> {
        let lease = self.lease.get();
        lease.ok_or_else(|| ToolError::new("this tool has not declared its handles"))
    }
}
