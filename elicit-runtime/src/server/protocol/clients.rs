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
/// rmcp gives a connection no id, so it is known by the address of its client's description.
#[derive(Default)]
pub(crate) struct Clients(Mutex<Connections>);

#[derive(Default)]
struct Connections {
    open: Vec<(Weak<InitializeRequestParams>, u64)>,
    seen: u64,
}

impl Clients {
    /// Counts from 0.
    fn number(&self, peer: &Peer<RoleServer>) -> u64 {
        let Connections { open, seen } = &mut *locked(&self.0);
        // A 2026-07-28 client has no handshake, and rmcp reads what it declares from each request.
        if peer.peer_info().is_none() {
            peer.set_peer_info(InitializeRequestParams::default());
        }
        let info = peer
            .peer_info()
            .as_ref()
            .map(Arc::downgrade)
            .unwrap_or_default();
        if let Some((_, number)) = open.iter().find(|(known, _)| known.ptr_eq(&info)) {
            return *number;
        }
        open.retain(|(known, _)| known.strong_count() > 0);
        open.push((info, *seen));
        *seen += 1;
        *seen - 1
    }
}

impl Tools {
    /// The caller of a request, and the channel on which it can be asked. Hold that until the request ends.
    pub(crate) async fn identify(
        &self,
        context: &mut Context,
    ) -> Result<(Caller, ReturnChannel), ErrorData> {
        let (era, declared) = (Era::of_request(context), context.client_capabilities());
        let client = context.client_info().map(Arc::new);
        let (mut caller, mut channel) = self.sender(context).await?;

        let protocol = &self.catalog.protocol;
        let live = !channel.sessionless && protocol.live_forms;
        channel.client.era = era;
        channel.client.modes = declared.as_ref().and_then(|it| it.elicitation.clone());
        let has_forms = channel.client.abilities(live).forms.is_ok();
        caller.client = client;
        caller.can_ask = has_forms || protocol.carriers.reach(&caller, declared);
        channel.client.opted_out = protocol.opt_out.as_ref().is_some_and(|it| it(&caller));
        caller.can_ask &= !channel.client.opted_out;
        Ok((caller, channel))
    }

    async fn sender(&self, context: &mut Context) -> Result<(Caller, ReturnChannel), ErrorData> {
        let mut caller = self.caller.clone();
        if let Some(channel) = context.extensions.remove() {
            // The testing client has no HTTP transport, so its caller brings the request along.
            #[cfg(feature = "http")]
            if let Some(parts) = self.caller.http() {
                context.extensions.insert(parts.clone());
                caller = self
                    .identify_http(context)
                    .await?
                    .map_or(caller, |(it, _)| it);
            }
            return Ok((caller, channel));
        }
        #[cfg(feature = "http")]
        if let Some(identified) = self.identify_http(context).await? {
            return Ok(identified);
        }
        // The author may still serve through rmcp's HTTP, which attaches a type that cannot be named here.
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
        if channel.held.is_some() {
            return Ok(None);
        }
        let mut permit = self.catalog.load.permit(caller.actor());
        permit.begin_call(is_answer)?;
        Ok(Some(permit))
    }
}
