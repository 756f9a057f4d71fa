//! Takes a request from its state to its response, with one event for each round.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Map, Value};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::ask::{Abilities, Ask, Delivery, Replies};
use super::caller::Caller;
use super::continuation::{Binding, Codec, Contents, Opened, Purpose};
use super::current::ProgressReport;
use super::decision::StateStatus;
use super::event::{Event, Outcome, Reason};
use super::response::{self, Asking, Response};
use super::round::{Halt, Round};
use super::runtime::Runtime;
use super::settings::ServerSettings;
use super::tool::{Output, Tool};
use crate::limits::DEPTH;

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
    pub(crate) cancellation: CancellationToken,
    pub(crate) reports: Option<mpsc::Sender<ProgressReport>>,
}

impl Request {
    /// Runs one round, or with live delivery as many as the call needs.
    pub(crate) async fn serve(self, mut state: Option<String>, mut replies: Replies) -> Response {
        let request = Arc::new(self);
        loop {
            let response = request.round(state.as_deref(), replies).await;
            let (asking, channel) = match (response, &request.delivery) {
                (Response::Ask(asking), Delivery::Live(channel)) => (asking, channel),
                (response, _) => return response,
            };
            replies = match channel.ask(&asking.asks, asking.lifetime).await {
                // A client that sends each round by itself meets the filter each time too.
                Ok(_)
                    if !request
                        .settings()
                        .allows(&request.caller, &request.tool.info) =>
                {
                    let name = request.tool.name();
                    return Response::Error(format!(
                        "There is no longer a tool named `{name}`. Nothing was run."
                    ));
                }
                Ok(replies) => replies,
                Err(cause) => {
                    let reason = Reason::NoReply;
                    request.emit(Outcome::Refused, reason, Some(&asking.interaction_id));
                    let text = request.tool.refusal_text(reason);
                    return Response::Error(
                        text.unwrap_or_else(|| response::explain(reason, cause)),
                    );
                }
            };
            state = Some(asking.state);
        }
    }

    pub(crate) fn settings(&self) -> &ServerSettings {
        &self.runtime.settings
    }

    async fn round(self: &Arc<Self>, state: Option<&str>, replies: Replies) -> Response {
        let opened = match state {
            Some(state) => self.codec().open(state, self.purpose()),
            None => Opened {
                status: StateStatus::Absent,
                interaction_id: self.codec().new_interaction_id().ok(),
                contents: Contents::default(),
            },
        };
        let opened_id = opened.interaction_id.clone();
        // Reading the arguments and building the context both run the author's code.
        let start = unwinding(Round::new(self, opened, replies));
        let (reason, response) = match DEPTH.scope(self.settings().limits.depth, start).await {
            Ok(round) => {
                let result = unwinding(Arc::clone(&round).run()).await;
                self.respond(&round, result)
            }
            Err(halt) => self.refuse(halt, &[], true),
        };
        let id = match &response {
            Response::Ask(asking) => Some(&*asking.interaction_id),
            _ => opened_id.as_deref(),
        };
        self.emit(response.outcome(reason), reason, id);
        response
    }

    fn respond(&self, round: &Round, result: Result<Output, Halt>) -> (Reason, Response) {
        let mut state = std::mem::take(&mut *round.state());
        let asks = std::mem::take(&mut state.asks);
        match (result, state.ran) {
            (Ok(output), Some(ran)) => (ran, Response::Completed(output)),
            (Err(Halt::Failed(text)), Some(ran)) => (ran, Response::Error(text)),
            (Err(Halt::Ask), _) => {
                let reason = if round.repeats(&asks) {
                    Reason::Reissued
                } else {
                    Reason::Asked
                };
                let contents = Contents {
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
        for ask in &asks {
            match ask {
                Ask::Form(form) => progress.open.push(form.name.clone()),
                Ask::Visit { .. } => progress.visit = true,
            }
        }
        let lifetime = match progress.approval {
            Some(_) => self.settings().approval_lifetime,
            None => self.settings().limits.answer_wait,
        };
        // State counts in whole seconds. A live wait is timed more finely than that.
        let seconds = lifetime.as_secs().max(1);
        let sealed = self.codec().seal(self.purpose(), contents, seconds)?;
        Ok(Asking {
            asks,
            state: sealed.state,
            lifetime,
            interaction_id: sealed.interaction_id,
        })
    }

    fn refuse(&self, halt: Halt, asks: &[Ask], first_round: bool) -> (Reason, Response) {
        let (reason, text) = match halt {
            Halt::Refuse(reason, text) => (reason, text),
            Halt::Failed(text) => (Reason::Error, Some(text)),
            Halt::Pending | Halt::Ask => (Reason::Error, None),
        };
        let text = text
            .or_else(|| self.tool.refusal_text(reason))
            .unwrap_or_else(|| response::text(reason, &self.tool, asks, &self.settings().limits));
        let response = match reason {
            Reason::InvalidState => Response::InvalidState,
            Reason::Declined if self.tool.may_ask() => Response::Declined(text),
            Reason::Cancelled if self.tool.may_ask() => Response::Cancelled(text),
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

    fn codec(&self) -> Codec<'_> {
        Codec {
            keys: &self.runtime.keys,
            binding: Binding {
                server: &self.settings().name,
                actor: self.caller.actor(),
                method: self.method,
            },
            now: self.runtime.clock.unix_seconds(),
            max_bytes: self.settings().limits.continuation_bytes,
        }
    }

    fn purpose(&self) -> Purpose<'_> {
        let approval = self.tool.approval.as_ref();
        Purpose {
            tool: self.tool.name(),
            policy: approval.map(|approval| approval.policy),
            policy_version: approval.map_or(0, |approval| approval.version),
        }
    }

    fn emit(&self, outcome: Outcome, reason: Reason, interaction_id: Option<&str>) {
        let (tool, policy) = (self.tool.name(), self.tool.approval.map(|spec| spec.policy));
        tracing::info!(target: "elicit", tool, policy, outcome = outcome.as_str(), reason = reason.as_str(), interaction_id);
        if let Some(listener) = &self.settings().listener {
            let event = Event {
                tool: tool.to_owned(),
                policy,
                outcome,
                reason,
                interaction_id: interaction_id.map(str::to_owned),
            };
            // The tool may have run already, and a broken listener must not lose its result.
            _ = std::panic::catch_unwind(AssertUnwindSafe(|| listener(&event)));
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
