//! Takes a request through its rounds: one at a time for a new client, all of them for an older one.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::InputResponses;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::capability::Era;
use super::handler::Context;
use super::live::{ReturnChannel, Session};
use super::{progress, wire};
use crate::call::ask::Delivery;
use crate::call::request::Request;
use crate::call::response::Response;
use crate::server::catalog::Tools;

/// How long a body has to notice its cancellation, when a shutdown will wait no longer.
const LAST_CHANCE: Duration = Duration::from_secs(1);

const OVERDUE: &str = "The server shut down before the tool had ended, so it may have done part of \
    its work. Check the result before you try again.";

impl Tools {
    pub(super) async fn serve_rounds(
        &self,
        mut request: Request,
        (state, responses): (Option<String>, Option<InputResponses>),
        context: &Context,
        channel: &ReturnChannel,
    ) -> Response {
        let (protocol, era) = (&self.catalog.protocol, channel.client.era);
        request.cancellation = context.ct.clone();

        if request.tool.may_ask() {
            // An older client is never given state, so a call that brings some is not asked anything.
            let live = !channel.sessionless && protocol.live_forms && state.is_none();
            request.abilities = channel.client.abilities(live);
            if era < Era::Rounds {
                request.delivery = Delivery::Live(Arc::new(Session::new(context, channel)));
            }
        }
        let replies = responses
            .filter(|_| era == Era::Rounds)
            .map(wire::replies)
            .unwrap_or_default();
        let mut resumed = (state, replies);

        let may_report =
            request.tool.reports || request.tool.may_ask() && protocol.carriers.pages.is_some();
        let token = may_report
            .then(|| context.meta.get_progress_token())
            .flatten();
        let reports = token.map(|token| {
            let (sender, reports) = mpsc::channel(progress::QUEUE);
            request.reports = Some(sender);
            (reports, token)
        });
        let finish = (protocol.carriers.hooks())
            .find_map(|hook| hook.adopt(&mut request, &mut resumed, context, channel));
        let rounds = Box::pin(request.serve(resumed.0, resumed.1));
        let call = until_overdue(rounds, &context.ct, channel);
        let response = match reports {
            Some((reports, token)) => {
                Box::pin(progress::reporting(call, reports, &context.peer, token)).await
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
