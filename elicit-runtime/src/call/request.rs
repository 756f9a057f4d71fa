//! Takes a request from its state to its response, with one event for each round.

use std::mem::take;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Map, Value};
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::ask::{Abilities, Ask, Delivery, Replies};
use super::audit::PendingEvent;
use super::caller::Caller;
use super::continuation::{Binding, Codec, Contents, Opened, Purpose};
use super::current::ProgressReport;
use super::decision::StateStatus;
use super::event::Reason;
use super::once::{Claims, Flow};
use super::response::{self, Asking, Response};
use super::round::{Halt, Round, VISIT_POLL, is_for_arguments};
use super::runtime::Runtime;
use super::settings::ServerSettings;
use super::tool::{Output, Tool};
use crate::limits::DEPTH;
use crate::value::digest::Digest;

/// What stays the same through the rounds of one request.
pub(crate) struct Request {
    pub(crate) runtime: Arc<Runtime>,
    /// The MCP method. State that was issued for one method opens under no other.
    pub(crate) method: &'static str,
    pub(crate) tool: Arc<Tool>,
    pub(crate) caller: Caller,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) abilities: Abilities,
    pub(crate) delivery: Delivery,
    /// The id for the flow that a request without state begins, if it must be known beforehand.
    pub(crate) flow: Option<String>,
    /// Whether it comes from a card that has no state, and only wants the questions.
    pub(crate) fetch: bool,
    pub(crate) cancellation: CancellationToken,
    pub(crate) reports: Option<mpsc::Sender<ProgressReport>>,
}

impl Request {
    /// Runs one round, or with live delivery as many as the call needs.
    pub(crate) fn serve(
        self,
        state: Option<String>,
        replies: Replies,
    ) -> impl Future<Output = Response> {
        let span = tracing::info_span!(target: "elicit", "call", tool = self.tool.name());
        Arc::new(self).rounds(state, replies).instrument(span)
    }

    pub(crate) fn settings(&self) -> &ServerSettings {
        &self.runtime.settings
    }

    /// The store, for a `once` tool.
    pub(super) fn claims(&self) -> Option<&Arc<Claims>> {
        self.settings()
            .claims
            .as_ref()
            .filter(|_| self.tool.is_once())
    }

    pub(super) fn sent_digest(&self) -> Option<String> {
        self.claims()
            .map(|_| Digest::default().object(&self.arguments).finish())
    }

    async fn rounds(self: Arc<Self>, mut state: Option<String>, mut replies: Replies) -> Response {
        let (mut lapsed, mut may_lapse) = (false, true);
        loop {
            let mut opened = self.open(state.as_deref());
            if take(&mut lapsed) && opened.status == StateStatus::Current {
                opened.status = StateStatus::Lapsed;
            }
            let (asking, channel) = match (self.round(opened, replies).await, &self.delivery) {
                (Response::Ask(asking), Delivery::Live(channel)) => (asking, channel),
                (response, _) => return response,
            };
            let asked = Instant::now();
            replies = match channel.ask(&asking.asks, asking.lifetime).await {
                // A client that sends each round by itself meets the filter each time too.
                _ if !self.settings().allows(&self.caller, &self.tool.info) => {
                    let (kind, name) = (self.tool.info.kind.noun(), self.tool.name());
                    return Response::Error(format!(
                        "There is no longer a {kind} named `{name}`. Nothing was run."
                    ));
                }
                Ok(replies) => replies,
                Err(_)
                    if asking.follows_answers
                        && asked.elapsed() >= asking.lifetime
                        && take(&mut may_lapse) =>
                {
                    lapsed = true;
                    Replies::new()
                }
                Err(cause) => {
                    let reason = Reason::NoReply;
                    let text = self.tool.refusal_text(reason);
                    let response =
                        Response::Error(text.unwrap_or_else(|| response::explain(reason, cause)));
                    PendingEvent::new(&self, Some(asking.interaction_id)).end(reason, &response);
                    return response;
                }
            };
            state = Some(asking.state);
        }
    }

    /// Boxed, since each future that it passes through would otherwise have room for two copies.
    fn open(&self, state: Option<&str>) -> Box<Opened> {
        Box::new(match state {
            Some(state) => self.with_codec(|codec| codec.open(state, self.purpose())),
            None => Opened {
                status: StateStatus::Absent,
                seconds_ahead: None,
                interaction_id: self.with_codec(|codec| codec.new_interaction_id().ok()),
                contents: Contents {
                    flow: self.flow.clone(),
                    ..Contents::default()
                },
            },
        })
    }

    async fn round(self: &Arc<Self>, opened: Box<Opened>, replies: Replies) -> Response {
        let mut event = PendingEvent::new(self, opened.interaction_id.clone());
        if let Err(text) = self.settings().check_scopes(&self.caller, &self.tool) {
            let response = Response::Error(text);
            event.end(Reason::Scope, &response);
            return response;
        }
        let (reason, response) = match opened
            .contents
            .flow
            .as_ref()
            .and_then(|id| Flow::new(self, id))
        {
            // Boxed, so that the future of every other call stays small.
            Some(flow) => Box::pin(self.attempt_once(flow, opened, replies, &mut event))
                .await
                .unwrap_or_else(|reason| self.refuse(Halt::Refuse(reason, None), &[], false)),
            None => self.attempt(None, opened, replies, &mut event).await,
        };
        event.end(reason, &response);
        response
    }

    /// Attempts the round unless another request has settled the flow, before it or meanwhile.
    async fn attempt_once(
        self: &Arc<Self>,
        flow: Arc<Flow>,
        opened: Box<Opened>,
        replies: Replies,
        event: &mut PendingEvent<'_>,
    ) -> Result<(Reason, Response), Reason> {
        let depth = self.settings().limits.depth;
        let holds = async {
            Ok(opened.status == StateStatus::Absent || is_for_arguments(self, &opened.contents))
        };
        if !matches!(DEPTH.scope(depth, unwinding(holds)).await, Ok(true)) {
            return Ok(self.attempt(None, opened, replies, event).await);
        }
        if let Some(earlier) = flow.earlier(&self.cancellation).await? {
            return Ok(earlier);
        }
        let (reason, response) = self
            .attempt(Some(Arc::clone(&flow)), opened, replies, event)
            .await;
        if reason == Reason::Store || flow.finish(reason, &response).await? {
            return Ok((reason, response));
        }
        Ok(flow
            .earlier(&self.cancellation)
            .await?
            .unwrap_or((reason, response)))
    }

    async fn attempt(
        self: &Arc<Self>,
        flow: Option<Arc<Flow>>,
        opened: Box<Opened>,
        replies: Replies,
        event: &mut PendingEvent<'_>,
    ) -> (Reason, Response) {
        if let Some(seconds) = opened.seconds_ahead {
            tracing::warn!(target: "elicit", seconds, "another replica's clock is ahead of this one's");
            let text = Some(response::clocks_differ(seconds));
            return self.refuse(Halt::Refuse(Reason::StateExpired, text), &[], false);
        }
        let flow_id = opened.contents.flow.clone();
        let (began, visit_wait) = (Instant::now(), self.settings().limits.visit_wait);
        let mut start = (opened, replies);
        loop {
            let again = self.tool.visits.then(|| start.clone());
            // Reading the arguments and building the context both run the author's code.
            let round = unwinding(Round::new(self, start.0, start.1, flow.clone()));
            let round = match DEPTH.scope(self.settings().limits.depth, round).await {
                Ok(round) => round,
                Err(halt) => return self.refuse(halt, &[], true),
            };
            event.round = Some(Arc::clone(&round));
            let result = unwinding(Arc::clone(&round).run()).await;
            let waits = matches!(result, Err(Halt::Ask)) && round.state().awaits_visit;
            let Some(again) = again.filter(|_| waits && began.elapsed() < visit_wait) else {
                let ended = self.respond(&round, flow_id, result);
                event.forget_round(ended.0);
                return ended;
            };
            // The round is made anew for each look, so that its handles are free in between.
            drop((round, event.round.take()));
            tokio::time::sleep(VISIT_POLL).await;
            start = again;
        }
    }

    fn respond(
        &self,
        round: &Round,
        flow: Option<String>,
        result: Result<Output, Halt>,
    ) -> (Reason, Response) {
        let mut state = take(&mut *round.state());
        let asks = take(&mut state.asks);
        match (result, state.ran) {
            (Ok(output), Some(ran)) => (ran, Response::Completed(output)),
            (Err(Halt::Failed(text)), Some(ran)) => (ran, Response::Error(text)),
            (Err(Halt::Ask), _) => {
                let reason = if round.incoming.status == StateStatus::Lapsed {
                    Reason::StateExpired
                } else if round.repeats(&asks) {
                    Reason::Reissued
                } else {
                    Reason::Asked
                };
                // A card or a page keeps what was typed, which the limit on rounds must not take away.
                if reason == Reason::Reissued && self.abilities.view.is_some() {
                    state.progress.round = state.progress.round.saturating_sub(1);
                }
                let contents = Contents {
                    flow,
                    sent_digest: self.sent_digest(),
                    args_digest: round.args_digest.clone(),
                    proposal: state.proposal,
                    progress: state.progress,
                };
                match self.issue(asks, contents) {
                    Ok(asking) => (reason, Response::Ask(asking)),
                    Err(cause) => self.refuse(Halt::refuse(Reason::Limit, cause), &[], false),
                }
            }
            (result, _) => {
                let first_round = round.incoming.status == StateStatus::Absent;
                self.refuse(result.err().unwrap_or(Halt::Pending), &asks, first_round)
            }
        }
    }

    /// Signs the progress so far, to go out with the questions.
    fn issue(&self, asks: Vec<Ask>, mut contents: Contents) -> Result<Asking, String> {
        let progress = &mut contents.progress;
        progress.round += 1;
        progress.spelling = 1;
        for ask in &asks {
            match ask {
                Ask::Form(form) => progress.open.push(form.name.clone()),
                Ask::Visit { .. } => progress.visit = true,
            }
        }
        let lifetime = match progress.approval {
            Some(_) => (self.tool.approval.and_then(|spec| spec.within))
                .unwrap_or(self.settings().approval_lifetime),
            None => self.settings().limits.answer_wait,
        };
        // State counts in whole seconds. A live wait is timed more finely than that.
        let seconds = lifetime.as_secs().max(1);
        let follows_answers = progress.outlives_approval();
        let sealed = self.with_codec(|codec| codec.seal(self.purpose(), contents, seconds))?;
        Ok(Asking {
            asks,
            state: sealed.state,
            lifetime,
            follows_answers,
            interaction_id: sealed.interaction_id,
        })
    }

    fn refuse(&self, halt: Halt, asks: &[Ask], first_round: bool) -> (Reason, Response) {
        let (reason, text) = match halt {
            Halt::Refuse(reason, text) => (reason, text),
            Halt::Failed(text) => (Reason::Error, Some(text)),
            Halt::Pending | Halt::Ask => (Reason::Error, None),
        };
        let text = text.or_else(|| self.tool.refusal_text(reason));
        let by_policy = text.is_some();
        let text = text.unwrap_or_else(|| response::text(reason, self, asks));
        let text = match reason {
            Reason::Error | Reason::Gate => text,
            _ => self.tool.info.kind.reword(text),
        };
        let response = match reason {
            Reason::BadArguments | Reason::Arguments | Reason::Tool | Reason::StateExpired => {
                Response::BadRequest(text)
            }
            Reason::InvalidState => Response::InvalidState,
            Reason::Declined | Reason::Cancelled if self.tool.may_ask() => Response::Dismissed {
                reason,
                text,
                by_policy,
            },
            Reason::Capability if first_round && !response::model_can_answer(asks) => {
                Response::Undeclared {
                    text,
                    forms: asks.iter().any(|ask| matches!(ask, Ask::Form(_))),
                    urls: asks.iter().any(|ask| matches!(ask, Ask::Visit { .. })),
                }
            }
            _ => Response::Error(text),
        };
        (reason, response)
    }

    fn with_codec<R>(&self, work: impl FnOnce(Codec<'_>) -> R) -> R {
        // State must not outlive the one store that knows whether it has been used.
        let instance = self.claims().and_then(|claims| claims.store.instance());
        let bound = instance.map(|instance| format!("{} {instance}", self.method));
        work(Codec {
            settings: self.settings(),
            keys: &self.runtime.keys,
            binding: Binding {
                server: &self.settings().name,
                actor: self.caller.actor(),
                method: bound.as_deref().unwrap_or(self.method),
            },
            now: self.runtime.clock.unix_seconds(),
        })
    }

    fn purpose(&self) -> Purpose<'_> {
        let approval = self.tool.approval.as_ref();
        Purpose {
            tool: self.tool.name(),
            policy: approval.map(|approval| approval.policy),
            policy_version: approval.map_or(0, |approval| approval.version),
        }
    }
}

/// Turns a panic into a failure. As an `async fn` this would hold `work` twice over.
fn unwinding<T>(
    work: impl Future<Output = Result<T, Halt>>,
) -> impl Future<Output = Result<T, Halt>> {
    let caught = AssertUnwindSafe(work).catch_unwind();
    caught.map(|result| result.unwrap_or_else(|_| Err(Halt::panicked())))
}
