//! Works out who sent a request, on this crate's transports and on an author's own.

use std::sync::{Arc, Mutex, Weak};

use rmcp::model::{ErrorData, InitializeRequestParams};
use rmcp::{Peer, RoleServer};

use super::capability::Era;
use super::handler::Context;
use super::live::ReturnChannel;
use crate::call::caller::Caller;
use crate::lock::locked;
use crate::server::catalog::Tools;
use crate::server::load::Permit;

/// Numbers the connections of an author's own transport, so that each has its own handles and recording.
///
/// rmcp gives a connection no id, so the address of its `peer_info` in memory serves as one.
#[derive(Default)]
pub(crate) struct Clients(Mutex<Connections>);

#[derive(Default)]
struct Connections {
    open: Vec<(Weak<InitializeRequestParams>, u64)>,
    seen: u64,
}

impl Clients {
    /// Counts from 1, since 0 is the host, which calls in process.
    fn number(&self, peer: &Peer<RoleServer>) -> u64 {
        let Connections { open, seen } = &mut *locked(&self.0);
        // A 2026-07-28 client has no handshake, and rmcp reads what it declares from each request.
        if peer.peer_info().is_none() {
            peer.set_peer_info(InitializeRequestParams::default());
        }
        let info = match peer.peer_info() {
            Some(info) => Arc::downgrade(&info),
            None => Weak::new(),
        };
        if let Some((_, number)) = open.iter().find(|(known, _)| known.ptr_eq(&info)) {
            return *number;
        }
        open.retain(|(known, _)| known.strong_count() > 0);
        *seen += 1;
        open.push((info, *seen));
        *seen
    }
}

impl Tools {
    /// The caller of a request, and the channel on which it can be asked. Hold that until the request ends.
    pub(crate) async fn identify(
        &self,
        context: &mut Context,
    ) -> Result<(Caller, ReturnChannel), ErrorData> {
        let era = Era::of_request(context);
        let declared = context.client_capabilities();
        let client = context.client_info().map(Arc::new);
        let (mut caller, mut channel) = self.sender(context).await?;

        let protocol = &self.catalog.protocol;
        let live = self.asks_live(&caller, &channel);
        channel.client.era = era;
        channel.client.modes = declared.as_ref().and_then(|it| it.elicitation.clone());
        let has_forms = channel.client.abilities(live).forms.is_ok();
        caller.client = client;
        caller.can_ask = has_forms || protocol.carriers.reach(&caller, declared);
        channel.client.opted_out = protocol.opt_out.as_ref().is_some_and(|it| it(&caller));
        caller.can_ask &= !channel.client.opted_out;
        Ok((caller, channel))
    }

    /// Whether an older client may be asked while its request is open.
    pub(super) fn asks_live(&self, caller: &Caller, channel: &ReturnChannel) -> bool {
        if channel.sessionless {
            return false;
        }
        match self.catalog.protocol.live_forms {
            Some(enabled) => enabled,
            None => channel.is_ours() || !self.must_know_who_replies(caller),
        }
    }

    /// On an author's transport, rmcp routes a reply by its session, and nothing here sees who sent it.
    /// That is enough only for a connection that the author has identified as a whole.
    fn must_know_who_replies(&self, caller: &Caller) -> bool {
        #[cfg(feature = "http")]
        if self.catalog.protocol.http.access.authenticator.is_some() {
            return true;
        }
        self.caller.actor.is_some() && caller.remote.is_some()
    }

    async fn sender(&self, context: &mut Context) -> Result<(Caller, ReturnChannel), ErrorData> {
        let mut caller = self.caller.clone();
        if let Some(channel) = context.extensions.remove() {
            // The testing client has no HTTP transport, so its caller brings the request along.
            #[cfg(feature = "http")]
            if let Some(parts) = self.caller.http() {
                context.extensions.insert(parts.clone());
                if let Some((identified, _)) = self.identify_http(context).await? {
                    caller = identified;
                }
            }
            return Ok((caller, channel));
        }
        #[cfg(feature = "http")]
        if let Some(identified) = self.identify_http(context).await? {
            return Ok(identified);
        }
        // The author may still serve through rmcp's HTTP, which attaches a type that cannot be
        // named without the feature. So any extension but rmcp's `_meta` marks the caller as remote.
        #[cfg(not(feature = "http"))]
        {
            context
                .extensions
                .remove::<rmcp::model::RequestMetaObject>();
            caller.remote = (!context.extensions.is_empty()).then(|| Arc::new(()) as _);
        }
        caller.connection = self.catalog.clients.number(&context.peer);
        Ok((caller, ReturnChannel::default()))
    }

    /// Counts a call that came on an author's own transport. This crate's have counted theirs already.
    pub(crate) fn admit_call(
        &self,
        caller: &Caller,
        channel: &ReturnChannel,
        is_answer: bool,
    ) -> Result<Option<Permit>, ErrorData> {
        if channel.is_ours() {
            return Ok(None);
        }
        let mut permit = self.catalog.load.permit(caller.actor());
        permit.begin_call(is_answer)?;
        Ok(Some(permit))
    }
}
