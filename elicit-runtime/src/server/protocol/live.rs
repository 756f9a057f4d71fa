//! Asks an older client on its session, and repeats the call with its answers as a newer client would.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use rmcp::model::{
    ClientResult, ElicitationAction, ServerJsonRpcMessage, ServerNotification, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleServer, ServiceError};
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::capability::{ClientFacts, Era};
use super::handler::Context;
use super::wire;
use super::wire::structured::{Envelope, Outgoing};
use crate::call::ask::{Ask, Channel, NoReply, Replies};
use crate::form::Reply;

/// The channel on which the client of one request can be reached while the request is open.
#[derive(Clone, Default)]
pub(crate) struct ReturnChannel {
    pub(crate) replies: ReplyPath,
    /// The response's own stream, for a request whose `Peer` leads nowhere.
    pub(crate) stream: Option<mpsc::Sender<Box<Outgoing>>>,
    /// Present if the transport writes the response itself. It is set to have that add `structuredContent`.
    pub(crate) envelope: Option<Arc<OnceLock<Envelope>>>,
    /// Cancelled when the server stops, or a session's stream is lost. That withdraws a
    /// question, but leaves a running body alone.
    pub(crate) lost: CancellationToken,
    /// Cancelled when a shutdown will wait no longer for the call.
    pub(crate) overdue: CancellationToken,
    /// Keeps the request's place in the transport and under the limits, until its body has ended.
    pub(crate) held: Option<Arc<dyn Send + Sync>>,
    /// The part of that which counts toward the limits.
    pub(crate) permit: Option<Arc<dyn Send + Sync>>,
    pub(crate) client: ClientFacts,
}

/// How the reply to a live question would come back.
#[derive(Clone, Copy, Default)]
pub(crate) enum ReplyPath {
    /// It could not: over HTTP, that needs a session.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    None,
    /// On one of this crate's transports, which takes it only from the caller.
    Checked,
    /// On an author's transport, where nothing here sees who sends it.
    #[default]
    Unchecked,
}

impl ReturnChannel {
    /// Sends a notification about the request, unless its client has gone or has cancelled it.
    pub(super) async fn notify(&self, context: &Context, notification: ServerNotification) {
        if context.ct.is_cancelled() {
            return;
        }
        match &self.stream {
            Some(stream) => {
                let message = ServerJsonRpcMessage::notification(notification);
                _ = stream.send(Outgoing::whole(message)).await;
            }
            None => _ = context.peer.send_notification(notification).await,
        }
    }
}

pub(crate) struct Session {
    peer: Peer<RoleServer>,
    era: Era,
    cancellation: CancellationToken,
    lost: CancellationToken,
}

impl Session {
    pub(crate) fn new(context: &Context, channel: &ReturnChannel) -> Self {
        Self {
            peer: context.peer.clone(),
            era: channel.client.era,
            cancellation: context.ct.clone(),
            lost: channel.lost.clone(),
        }
    }

    /// Gives `None` for a result that is not a reply to a form.
    async fn exchange(
        &self,
        ask: &Ask,
        wait: Duration,
        time_left: Duration,
    ) -> Result<Option<Reply>, NoReply> {
        let id = match ask {
            Ask::Visit { .. } => crate::call::continuation::random_id().map_err(NoReply::new)?,
            Ask::Form(_) => String::new(),
        };
        let request =
            ServerRequest::ElicitRequest(wire::elicit_request(ask.clone(), self.era, &id));
        let mut pending = self
            .peer
            .send_cancellable_request(request, PeerRequestOptions::no_options())
            .await
            .map_err(cause)?;
        let withdrawn = tokio::select! {
            biased;
            why = withdrawal(&self.cancellation, &self.lost, wait, time_left) => why,
            result = &mut pending.rx => {
                return match result {
                    Ok(Ok(result)) => Ok(reply(result)),
                    Ok(Err(error)) => Err(cause(error)),
                    Err(_) => Err(cause(ServiceError::TransportClosed)),
                };
            }
        };
        // A client that has stopped reading must not hold the call up any longer.
        _ = tokio::time::timeout(
            Duration::from_secs(1),
            pending.cancel(Some(withdrawn.clone())),
        )
        .await;
        Err(NoReply::new(withdrawn))
    }
}

/// Waits until an open question must be withdrawn, and says why.
///
/// `wait` is the whole time that is allowed for an answer, and `time_left` is what remains of it.
pub(crate) async fn withdrawal(
    cancellation: &CancellationToken,
    lost: &CancellationToken,
    wait: Duration,
    time_left: Duration,
) -> String {
    tokio::select! {
        biased;
        () = cancellation.cancelled() => "the call was cancelled".to_owned(),
        () = lost.cancelled() => "the connection was lost, or the server is shutting down".to_owned(),
        () = tokio::time::sleep(time_left) => NoReply::timed_out(wait).to_string(),
    }
}

impl Channel for Session {
    fn ask<'a>(
        &'a self,
        asks: &'a [Ask],
        wait: Duration,
    ) -> BoxFuture<'a, Result<Replies, NoReply>> {
        Box::pin(async move {
            let started = Instant::now();
            let mut replies = Replies::new();
            for ask in asks {
                let time_left = wait.saturating_sub(started.elapsed());
                let Some(reply) = self.exchange(ask, wait, time_left).await? else {
                    continue;
                };
                let is_optional = matches!(ask, Ask::Form(form) if form.optional);
                let dismissed = reply == Reply::Cancel || (reply == Reply::Decline && !is_optional);
                replies.insert(ask.name().to_owned(), reply);
                if dismissed {
                    break;
                }
            }
            Ok(replies)
        })
    }
}

fn reply(result: ClientResult) -> Option<Reply> {
    let ClientResult::ElicitResult(result) = result else {
        return None;
    };
    match result.action {
        ElicitationAction::Accept => wire::accepted(result.content),
        ElicitationAction::Decline => Some(Reply::Decline),
        _ => Some(Reply::Cancel),
    }
}

fn cause(error: ServiceError) -> NoReply {
    NoReply::new(match error {
        ServiceError::McpError(error) => {
            let message: String = error.message.chars().take(200).collect();
            format!(
                "the client answered with the error \"{}\"",
                crate::value::escape::escaped(message)
            )
        }
        _ => "the connection was closed".to_owned(),
    })
}
