//! Runs the rounds of a call.
//!
//! A 2026-07-28 client sends one request for each round. An older client sends a single request,
//! and is asked while that stays open.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::InputResponses;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::capability::Era;
use super::handler::Context;
use super::live::{ReturnChannel, Session};
use super::{progress, wire};
use crate::call::ask::{Delivery, Replies};
use crate::call::request::Request;
use crate::call::response::Response;
use crate::server::catalog::Tools;

/// How long a tool's body may still run after a shutdown has cancelled it.
const LAST_CHANCE: Duration = Duration::from_secs(1);

pub(crate) const OVERDUE: &str = "The server shut down before the tool had ended, so it may have done part of \
    its work. Check the result before you try again.";

impl Tools {
    pub(super) async fn serve_rounds(
        &self,
        mut request: Request,
        (state, responses): (Option<String>, Option<InputResponses>),
        context: &Context,
        channel: &ReturnChannel,
    ) -> Response {
        let protocol = &self.catalog.protocol;
        let era = channel.client.era;
        request.cancellation = context.ct.clone();

        if request.tool.may_ask() {
            // An older client is never given state, so a call that brings some is not asked anything.
            let live = self.asks_live(&request.caller, channel) && state.is_none();
            request.abilities = channel.client.abilities(live);
            if era < Era::Rounds {
                request.delivery = Delivery::Live(Arc::new(Session::new(context, channel)));
            }
        }
        let replies = match responses {
            Some(responses) if era == Era::Rounds => wire::replies(responses),
            _ => Replies::new(),
        };
        let mut resumed = (state, replies);

        // A call that waits for a local page reports progress too.
        let may_use_page = request.tool.may_ask() && protocol.carriers.pages.is_some();
        let mut reports = None;
        if (request.tool.reports || may_use_page)
            && let Some(token) = context.meta.get_progress_token()
        {
            let (sender, receiver) = mpsc::channel(progress::QUEUE);
            request.reports = Some(sender);
            reports = Some((receiver, token));
        }

        // The first carrier that adopts the request asks its questions, and rewrites its response.
        let mut finish = None;
        for hook in protocol.carriers.hooks() {
            finish = hook.adopt(&mut request, &mut resumed, context, channel);
            if finish.is_some() {
                break;
            }
        }
        let (state, replies) = resumed;
        let rounds = Box::pin(request.serve(state, replies));
        let call = until_overdue(rounds, &context.ct, channel);
        let response = match reports {
            Some((reports, token)) => {
                Box::pin(progress::reporting(call, reports, token, context, channel)).await
            }
            None => call.await,
        };
        match finish {
            Some(finish) => finish(response),
            None => response,
        }
    }
}

/// Ends a call that outlasts a shutdown, so that its client is not left without an answer.
async fn until_overdue(
    mut call: impl Future<Output = Response> + Unpin,
    cancellation: &CancellationToken,
    channel: &ReturnChannel,
) -> Response {
    tokio::select! {
        biased;
        response = &mut call => return response,
        () = channel.overdue.cancelled() => cancellation.cancel(),
    }
    let response = tokio::time::timeout(LAST_CHANCE, call).await;
    response.unwrap_or_else(|_| Response::Error(OVERDUE.to_owned()))
}
