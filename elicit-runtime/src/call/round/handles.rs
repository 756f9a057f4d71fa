//! Resolves the handles among a call's arguments, and keeps those in its result.

use std::any::type_name;
use std::sync::Arc;

use rmcp::model::CallToolResult;
use serde::Serialize;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::handle::{self, AnyHandle, Claim, Handles, Id, Lease, Wanted};
use crate::call::tool::Output;
use crate::error::ToolError;
use crate::value::json;

impl Round {
    /// Waits until the call's handles are free, and holds them until the round ends.
    pub(super) async fn lease_handles(&self) -> Result<(), Halt> {
        let (uses, store) = (&self.tool().handles, &self.request.runtime.handles);
        if uses.gives && !uses.takes && uses.lists.is_empty() {
            let room = store
                .reserve(self.request.caller.owner())
                .map_err(|cause| {
                    Halt::Refuse(Reason::Limit, Some(format!("Nothing was run: {cause}.")))
                })?;
            self.state().room = Some(room);
        }
        let owner = match (uses.reads, uses.lists.is_empty()) {
            (false, true) => return Ok(()),
            (true, true) => self.request.caller.owner(),
            (_, false) => self.request.caller.known_owner()?,
        };
        let (mut named, mut sole) = (Vec::new(), Vec::new());
        for (name, value) in &self.arguments {
            Id::find_in(value, &mut named);
            if uses.claims.contains(&name.as_str()) {
                Id::find_in(value, &mut sole);
            }
        }
        let listed = &uses.lists;
        // Boxed, so that the future of every other call stays small.
        let lease = Box::pin(Lease::acquire(
            store,
            owner,
            Wanted {
                named,
                sole,
                listed,
            },
        ));
        tokio::select! {
            biased;
            lease = lease => drop(self.lease.set(Arc::new(lease))),
            () = Box::pin(self.call.cancelled()) => return Err(Halt::Pending),
        }
        Ok(())
    }

    /// Sole use of the value behind an argument.
    pub fn claim<T: Send + Sync + 'static>(&self, name: &str) -> Result<Claim<T>, Halt> {
        let id = self.arguments.get(name).and_then(Value::as_str);
        self.leased()?
            .claim(id.unwrap_or_default())
            .map_err(|cause| self.refuse_argument(name, cause))
    }

    /// The caller's handles to a `T`.
    pub fn handles<T: Send + Sync + 'static>(&self) -> Result<Handles<T>, Halt> {
        Ok(self.leased()?.list())
    }

    /// Writes a tool's value, and keeps the handles in it.
    pub(crate) fn output<T: Serialize>(&self, value: &T) -> Result<Output, Halt> {
        let (json, handles) = handle::collecting(|| json::to_result(value));
        self.keep(json, &handles, type_name::<T>())
    }

    fn keep(
        &self,
        json: Result<Value, String>,
        handles: &[AnyHandle],
        type_name: &'static str,
    ) -> Result<Output, Halt> {
        let json = json.map_err(Halt::failed)?;
        if !handles.is_empty() {
            let room = self.state().room.take();
            let kept =
                self.request
                    .runtime
                    .handles
                    .keep(&self.request.caller.owner(), handles, room);
            kept.map_err(|cause| {
                Halt::failed(format!(
                    "The tool ran, but its result was dropped: {cause}."
                ))
            })?;
        }
        self.succeeded(&json, handles, type_name);
        Ok(Output::Json(json))
    }

    /// Passes rmcp's own result through.
    pub(crate) fn raw_output(&self, result: CallToolResult) -> Output {
        if result.is_error != Some(true) {
            self.succeeded(&Value::Null, &[], type_name::<CallToolResult>());
        }
        Output::Raw(Box::new(result))
    }

    fn succeeded(&self, json: &Value, handles: &[AnyHandle], type_name: &'static str) {
        if let Some(observation) = &self.observation {
            observation.succeeded(self, json, handles, type_name);
        }
    }

    fn leased(&self) -> Result<&Arc<Lease>, ToolError> {
        let lease = self.lease.get();
        lease.ok_or_else(|| ToolError::new("this tool has not declared its handles"))
    }
}
