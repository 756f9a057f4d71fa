//! Takes a request from its state to its response, with one event for each round.

mod apart;
mod attempt;
pub(crate) mod follow;
mod hosting;
mod offload;
mod span;
mod state;

use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::model::{RequestId, RequestMetaObject};
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

pub(crate) use apart::Apart;
pub(crate) use attempt::Attempt;
pub(crate) use hosting::{HOSTED, Hosting};
pub(crate) use offload::Offload;
pub(super) use offload::Readers;

use super::ask::{Abilities, Delivery, Replies};
use super::audit::PendingEvent;
use super::caller::Caller;
use super::continuation::Opened;
use super::current::ProgressReport;
use super::decision::StateStatus;
use super::event::Reason;
use super::flow::{Claims, Coverage, Flow, StoreDown};
use super::response::{Certainty, Dismissed, Refusal, Response};
use super::round::Incoming;
use super::runtime::Runtime;
use super::settings::ServerSettings;
use super::tool::{COMPLETE, Sent, Tool};

/// What stays the same through the rounds of one request.
pub(crate) struct Request {
    pub(crate) runtime: Arc<Runtime>,
    /// The MCP method. State that was issued for one method opens under no other.
    pub(crate) method: &'static str,
    /// The JSON-RPC id, unless the host calls in process.
    pub(crate) id: Option<RequestId>,
    pub(crate) tool: Arc<Tool>,
    pub(crate) caller: Caller,
    pub(crate) sent: Arc<Sent>,
    pub(crate) meta: RequestMetaObject,
    pub(crate) abilities: Abilities,
    pub(crate) delivery: Delivery,
    /// The id of its flow, if it comes from a card that has no state.
    pub(crate) card_flow: Option<String>,
    /// Whether that card only wants the questions, or the ending.
    pub(crate) fetch: bool,
    /// Whether a card has sent it, and not the model.
    pub(crate) is_from_card: bool,
    pub(crate) apart: Apart,
    pub(crate) hosting: Option<Arc<Hosting>>,
    pub(crate) cancellation: CancellationToken,
    pub(crate) reports: Option<mpsc::Sender<ProgressReport>>,
    pub(crate) offload: Offload,
    /// Counts it toward the limits and holds a shutdown up, even if a hook answers before the body has ended.
    pub(crate) _held: Option<Arc<dyn Send + Sync>>,
}

impl Request {
    /// Runs one round, or with live delivery as many as the call needs.
    pub(crate) fn serve(
        self,
        state: Option<String>,
        replies: Replies,
    ) -> impl Future<Output = Response> {
        if (self.tool.has_job() && self.is_for_body()) || self.apart.follows.is_some() {
            // Boxed, so that the future of every other call stays small.
            Box::pin(self.serve_apart(state, replies)).left_future()
        } else {
            Arc::new(self).serve_here(state, replies).right_future()
        }
    }

    fn serve_here(
        self: Arc<Self>,
        state: Option<String>,
        replies: Replies,
    ) -> impl Future<Output = Response> + use<> {
        let span = self.span();
        let rounds = Arc::clone(&self).rounds(state, replies);
        let rounds = rounds.instrument(span.clone());
        let rounds = rounds.inspect(move |response| span::note_ending(&span, response));
        self.drive(Box::pin(rounds))
    }

    /// Sends a report on to the client, if it has asked for them. This never waits.
    pub(crate) fn send_progress(&self, report: &ProgressReport) {
        if let Delivery::Live(channel) = &self.delivery {
            channel.show_progress(report);
        }
        if let Some(reports) = &self.reports {
            _ = reports.try_send(report.clone());
        }
    }

    /// Whether this card is the first to tell the model how its `flow` ended, if the store knows.
    pub(crate) async fn is_first_report(&self, flow: &str) -> Result<Option<bool>, StoreDown> {
        let mut opened = Opened::empty(StateStatus::Absent, None);
        opened.contents.flow = Some(flow.to_owned());
        match Flow::new(self, &opened) {
            Some(flow) => flow.is_first_report().await,
            None => Ok(None),
        }
    }

    pub(crate) fn settings(&self) -> &ServerSettings {
        &self.runtime.settings
    }

    /// A completion runs only the tool's expressions.
    fn is_for_body(&self) -> bool {
        self.method != COMPLETE
    }

    /// Whether hooks go around its body. An interview's body waits for a person, so they do not.
    pub(super) fn has_hooks(&self) -> bool {
        let tool = &self.tool;
        !self.settings().hooks.is_empty()
            && self.is_for_body()
            && !tool.interviews
            && !tool.forwards
    }

    /// The store, unless this tool may run twice on one answer.
    pub(super) fn claims(&self) -> Option<&Arc<Claims>> {
        let needs_store = self.tool.is_once() || self.tool.has_job() || self.hosting.is_some();
        if self.settings().allows_replay && !needs_store {
            return None;
        }
        self.settings().claims.as_ref()
    }

    async fn rounds(self: Arc<Self>, state: Option<String>, replies: Replies) -> Response {
        let state_bytes = state.as_ref().map_or(0, String::len);
        self.offload_if_large(state_bytes, &replies).await;
        let mut response = if state.is_some() || self.card_flow.is_some() {
            // Boxed, so that the future of every other call stays small.
            Box::pin(self.resumed_round(state, replies)).await
        } else {
            self.own_round(self.open(None), replies).await
        };
        let Delivery::Live(channel) = &self.delivery else {
            return response;
        };
        let mut may_lapse = true;
        while let Response::Ask(mut asking) = response {
            // An approval with `by` is signed, since it goes to other people.
            let Some(unsigned) = asking.unsigned.take() else {
                return Response::Ask(asking);
            };
            let asked = Instant::now();
            let replies = channel.ask(&asking.asks, asking.lifetime).await;
            // A client that sends each round by itself meets the filter each time too.
            if !self.settings().allows(&self.caller, &self.tool.info) {
                let kind = self.tool.info.kind.noun();
                let name = self.tool.name();
                return Response::Error(format!(
                    "There is no longer a {kind} named `{name}`. Nothing was run."
                ));
            }
            let state_bytes = unsigned.json.len();
            let mut opened = self.reopen(*unsigned);
            let has_lapsed = asking.follows_answers && asked.elapsed() >= asking.lifetime;
            let replies = match replies {
                Ok(replies) => replies,
                // An approval that times out is asked once more, so that the answers before it are kept.
                Err(_) if has_lapsed && may_lapse => {
                    may_lapse = false;
                    if opened.status == StateStatus::Current {
                        opened.status = StateStatus::Lapsed;
                    }
                    Replies::new()
                }
                Err(cause) => {
                    let event = PendingEvent::new(&self, Some(asking.interaction_id));
                    let refusal = Refusal::because(Reason::NoReply, cause);
                    return self.respond(event, refusal.into(), Certainty::NothingRan);
                }
            };
            self.offload_if_large(state_bytes, &replies).await;
            response = self.own_round(opened, replies).await;
        }
        response
    }

    /// A first round, or one whose state has never left this request. Nobody can send it twice.
    async fn own_round(self: &Arc<Self>, mut opened: Box<Opened>, replies: Replies) -> Response {
        let mut event = PendingEvent::new(self, opened.interaction_id.clone());
        let attempt = match self.check_scopes() {
            Ok(()) => {
                let incoming = Incoming::new(self, &mut opened, replies);
                self.attempt(opened, incoming, &mut event).await
            }
            Err(refusal) => refusal.into(),
        };
        self.respond(event, attempt, Certainty::NothingRan)
    }

    /// A round of a flow that an earlier request began, and that another may have ended.
    async fn resumed_round(self: &Arc<Self>, state: Option<String>, replies: Replies) -> Response {
        let mut opened = self.open(state.as_deref());
        let progress = &opened.contents.progress;
        let has_begun = progress.inner.is_some() || progress.turn.is_some();
        if progress.turn.is_some() {
            // The tool was an interview when this was asked, and is none now.
            opened.status = StateStatus::OtherFormat;
        }
        let mut event = PendingEvent::new(self, opened.interaction_id.clone());
        let resumed = match self.check_scopes() {
            Ok(()) => self.resume(opened, replies, &mut event).await,
            Err(refusal) => Ok((refusal.into(), Certainty::Unknown)),
        };
        let (attempt, mut certainty) = resumed
            .unwrap_or_else(|StoreDown| (Refusal::new(Reason::Store).into(), Certainty::Unknown));
        if has_begun && certainty == Certainty::NothingRan {
            certainty = Certainty::Begun;
        }
        self.respond(event, attempt, certainty)
    }

    /// Makes the attempt under the flow's entry in the store, and says what is known of the rest of the flow.
    async fn resume(
        self: &Arc<Self>,
        mut opened: Box<Opened>,
        replies: Replies,
        event: &mut PendingEvent<'_>,
    ) -> Result<(Attempt, Certainty), StoreDown> {
        if let Some(id) = &self.card_flow {
            self.open_card_flow(id, &mut opened).await?;
        }
        let mut incoming = Incoming::new(self, &mut opened, replies);
        let Some(flow) = Flow::new(self, &opened).map(Arc::new) else {
            let attempt = match opened.contents.store {
                // The replica that asked has promised one run, and this one has no store to keep that.
                Some(_) => Refusal::new(Reason::OtherStore).into(),
                None => self.attempt(opened, incoming, event).await,
            };
            return Ok((attempt, Certainty::Unknown));
        };
        if self.card_flow.is_none() && !self.is_for_arguments(&opened.contents) {
            let reason = opened.status.refusal().unwrap_or(Reason::Arguments);
            let is_open = !flow.has_entry().await? && flow.coverage().await? == Coverage::Whole;
            let certainty = if is_open {
                Certainty::NothingRan
            } else {
                Certainty::Unknown
            };
            return Ok((Refusal::new(reason).into(), certainty));
        }

        incoming.flow = Some(Arc::clone(&flow));
        let heard = incoming.standing_dismissal();
        let heard = heard.map(|dismissal| (dismissal, incoming.explanation(None)));
        let may_be_a_no = incoming.dismissal.is_some();
        let attempt = self.attempt(opened, incoming, event);
        let attempt = match flow.serve(heard, attempt).await {
            Err(StoreDown) if may_be_a_no => {
                let cause = "The server cannot use its store, so the user's no is not recorded. \
                    Send the same request again later, and do not ask anew";
                let refusal = Refusal::because(Reason::Store, cause);
                return Ok((refusal.into(), Certainty::Unknown));
            }
            served => served?,
        };
        if let Attempt::Ended(..) = attempt {
            return Ok((attempt, Certainty::Unknown));
        }
        // The store has no ending. That shows that nothing ran only if it would still hold one.
        let attempt = match (flow.coverage().await?, attempt) {
            (Coverage::Whole, attempt) => return Ok((attempt, Certainty::NothingRan)),
            (_, Attempt::Refused(refusal)) if refusal.reason == Reason::InvalidState => {
                refusal.into()
            }
            (Coverage::OtherStore, _) => Refusal::new(Reason::OtherStore).into(),
            (Coverage::TooOld, attempt @ Attempt::Dismissed(..)) => attempt,
            (Coverage::TooOld, _) => Refusal::new(Reason::StateExpired).into(),
        };
        Ok((attempt, Certainty::Unknown))
    }

    pub(crate) fn check_scopes(&self) -> Result<(), Refusal> {
        let checked = self.settings().check_scopes(&self.caller, &self.tool);
        checked.map_err(|cause| Refusal::because(Reason::Scope, cause))
    }

    /// Puts an attempt into words, and emits its event.
    pub(crate) fn respond(
        &self,
        mut event: PendingEvent<'_>,
        attempt: Attempt,
        certainty: Certainty,
    ) -> Response {
        let (reason, response) = match attempt {
            Attempt::Asked(reason, asking) => (reason, Response::Ask(asking)),
            Attempt::Ended(reason, response) => (reason, response),
            Attempt::Dismissed(dismissal, explanation) => {
                let dismissed = Dismissed::new(self, dismissal, explanation, certainty);
                (dismissal.reason(), Response::Dismissed(dismissed))
            }
            Attempt::Refused(refusal) => {
                if let Some(hosting) = &self.hosting {
                    _ = hosting.refused_for.set(refusal.reason);
                }
                (refusal.reason, refusal.response(self, certainty))
            }
        };
        event.end(reason, &response);
        response
    }
}
