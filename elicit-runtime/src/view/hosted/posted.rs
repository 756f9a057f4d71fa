//! Finds a request that has been put on a page, and reads how it stands.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::entries::{Entry, claims};
use super::record::{Person, Record, page_of};
use crate::call::caller::{Actor, Caller, Owner};
use crate::call::flow::{DAY, StoreDown};
use crate::call::job::{Ending, Job, Status};
use crate::call::request::Request;
use crate::call::tool::{Quorum, Tool};
use crate::server::catalog::Tools;

/// A request that has been put on a page.
pub(super) struct Posted {
    pub(super) tools: Tools,
    pub(super) tool: Arc<Tool>,
    pub(super) record: Record,
}

impl Posted {
    /// `None` if the server no longer has the record's tool.
    pub(super) fn of(tools: &Tools, record: Record) -> Option<Self> {
        Some(Self {
            tools: tools.clone(),
            tool: Arc::clone(&tools.get(&record.tool)?.tool),
            record,
        })
    }

    /// The request with this page. Who may see it is still to be checked.
    pub(super) async fn at(tools: &Tools, page: &str) -> Result<Option<Self>, StoreDown> {
        let entry = Entry::named(&tools.runtime, &json!(["record", page]), Owner::Local, DAY)?;
        Ok(entry.get().await?.and_then(|it| Self::of(tools, it)))
    }

    /// The request with this flow, if it is that caller's and for that tool.
    pub(super) async fn of_flow(
        tools: &Tools,
        request: &Request,
        flow: &str,
    ) -> Result<Option<Self>, StoreDown> {
        let Some(posted) = Self::at(tools, &page_of(flow)).await? else {
            return Ok(None);
        };
        let Record { tool, caller, .. } = &posted.record;
        let poller = caller_of(request);
        // One tenant's yes must not run the tool with another's claims.
        if tool != request.tool.name() || !poller.is(caller) || poller.tenant != caller.tenant {
            return Ok(None);
        }
        Ok(Some(posted))
    }

    /// The request that the same call has made before, until its caller has seen it end.
    pub(super) async fn of_call(
        tools: &Tools,
        request: &Request,
    ) -> Result<Option<Self>, StoreDown> {
        let name = call_name(
            &caller_of(request),
            request.tool.name(),
            request.sent.digest(),
        );
        let entry = Entry::<String>::named(&tools.runtime, &name, Owner::Local, DAY)?;
        match entry.get().await? {
            Some(flow) => Self::of_flow(tools, request, &flow).await,
            None => Ok(None),
        }
    }

    /// Who must answer the current round, unless that is the caller.
    pub(super) fn quorum(&self) -> Option<Quorum> {
        let quorum = self.tool.quorum()?;
        let is_asked = self.record.question.by.as_deref() == Some(quorum.scope);
        is_asked.then_some(quorum)
    }

    /// Whether the round was put to people who can no longer approve the tool.
    pub(super) fn has_lost_its_approvers(&self) -> bool {
        self.record.question.by.is_some() && self.quorum().is_none()
    }

    /// The flow's own entry, which says whether it has begun or ended.
    pub(super) fn job(&self) -> Result<Job, StoreDown> {
        let runtime = &self.tools.runtime;
        Job::new(runtime, &self.tool, &self.caller(), &self.record.flow).ok_or(StoreDown)
    }

    /// How the flow stands, once it has been claimed.
    pub(super) async fn status(&self) -> Result<Option<Status>, StoreDown> {
        let mut job = self.job()?;
        // The record is older than the flow's entry, and does not outlive it.
        job.is_covered = true;
        let status = job.look().await?;
        let ending = status.as_ref().and_then(|status| status.ending.as_ref());
        let needs_cover = matches!(ending, Some(Ending::Dismissed { .. } | Ending::NotRun));
        // A request that was under way when the store was emptied may have written both anew.
        if needs_cover && claims(&self.tools.runtime)?.store_id().await? != self.record.store {
            return self.job()?.look().await;
        }
        Ok(status)
    }

    /// Names the caller, and has none of its credentials.
    pub(super) fn caller(&self) -> Caller {
        Caller {
            actor: Some(self.record.caller.actor()),
            ..Caller::default()
        }
    }

    pub(super) fn now(&self) -> u64 {
        self.tools.runtime.clock.unix_seconds()
    }

    pub(super) fn has_expired(&self) -> bool {
        self.now() >= self.record.question.expires
    }

    pub(super) fn time_left(&self) -> Duration {
        let seconds = self.record.question.expires.saturating_sub(self.now());
        Duration::from_secs(seconds.max(1))
    }

    pub(super) fn entry<T: Serialize + DeserializeOwned>(
        &self,
        name: &Value,
        ttl: Duration,
    ) -> Result<Entry<T>, StoreDown> {
        let owner = Owner::Actor(self.record.caller.actor());
        Entry::named(&self.tools.runtime, name, owner, ttl)
    }
}

pub(super) fn call_name(caller: &Person, tool: &str, call: &str) -> Value {
    let mut name = vec![
        json!("call"),
        json!(caller.id),
        json!(caller.scope),
        json!(tool),
        json!(call),
    ];
    name.extend(caller.tenant.clone());
    name.into()
}

/// Only a request that has an actor gets to a hosted page.
pub(super) fn caller_of(request: &Request) -> Person {
    let nobody = Actor::new("");
    let actor = request.caller.actor().unwrap_or(&nobody);
    Person::new(actor, request.caller.claims())
}
