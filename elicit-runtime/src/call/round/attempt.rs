//! Takes one request from its state to its response, and emits its one event.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::{Map, Value};
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use super::{
    Abilities, Ask, Call, Ending, Halt, Host, Ledger, Live, Replies, Report, Round, Stopped,
    dismissal_in, ending,
};
use crate::call::approval::Grounds;
use crate::call::caller::Caller;
use crate::call::continuation::{Contents, Opened, Purpose};
use crate::call::decision::Standing;
use crate::call::event::{Outcome, Reason};
use crate::call::tool::{Output, Tool, VISIT};
use crate::error::ToolError;
use crate::limits::DEPTH;
use crate::value::digest::Digest;

/// What stays the same through the attempts of one request.
pub(crate) struct Request {
    pub(crate) host: Arc<Host>,
    pub(crate) tool: Arc<Tool>,
    pub(crate) caller: Caller,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) abilities: Abilities,
    pub(crate) cancellation: CancellationToken,
    pub(crate) reports: Option<mpsc::Sender<Report>>,
    pub(crate) live: Option<Arc<dyn Live>>,
}

pub(crate) enum Response {
    Ask {
        asks: Vec<Ask>,
        state: String,
        lifetime: Duration,
        interaction_id: String,
    },
    End(Ending),
}

pub(crate) async fn attempt(request: &Request, state: Option<&str>, replies: Replies) -> Response {
    let codec = request.host.codec(&request.caller);
    let opened = match state {
        Some(state) => codec.open(state, request.purpose()),
        None => Opened {
            standing: Standing::Absent,
            interaction_id: codec.new_interaction_id().ok(),
            contents: Contents::default(),
        },
    };
    let id = opened.interaction_id.clone();
    // Reading the arguments and building the context both run the host's code.
    let open = AssertUnwindSafe(|| request.round(opened, replies));
    let round = DEPTH.sync_scope(request.host.limits.depth, || catch_unwind(open));
    let (outcome, reason, response) = match round.unwrap_or_else(|_| Err(panicked())) {
        Ok((round, args_digest)) => request.play(round, args_digest).await,
        Err(halt) => request.refused(halt, &[], true),
    };
    let id = match &response {
        Response::Ask { interaction_id, .. } => Some(interaction_id),
        Response::End(_) => id.as_ref(),
    };
    request
        .host
        .emit(&request.tool, outcome, reason, id.map(String::as_str));
    response
}

type Conclusion = (Outcome, Reason, Response);

impl Request {
    fn purpose(&self) -> Purpose<'_> {
        let guard = self.tool.guard.as_ref();
        Purpose {
            tool: self.tool.name(),
            policy: guard.map(|guard| guard.policy),
            policy_version: guard.map_or(0, |guard| guard.version),
        }
    }

    /// Checks the state and the arguments, and gives the round with the arguments' digest.
    fn round(&self, opened: Opened, mut replies: Replies) -> Result<(Arc<Round>, String), Halt> {
        let Opened {
            standing,
            interaction_id,
            contents,
        } = opened;
        admit(standing)?;
        let resumed = standing == Standing::Current;
        let (arguments, args_digest) =
            self.read_arguments(resumed.then_some(&contents.args_digest))?;

        let mut progress = contents.progress;
        let visiting = std::mem::take(&mut progress.visit);
        let mut open = std::mem::take(&mut progress.open);
        let resumable = (open.is_empty() || self.abilities.forms.is_ok())
            && (!visiting || self.abilities.urls.is_ok());
        open.extend(visiting.then(|| VISIT.to_owned()));
        if !resumed && self.tool.guard.is_none() {
            open = self.unsigned_forms(&replies);
        }
        replies.retain(|name, _| open.contains(name));

        let signed = progress
            .approval
            .take()
            .map(|thread| (thread, contents.proposal));
        let call = Call {
            caller: self.caller.clone(),
            interaction_id: interaction_id.ok_or_else(|| {
                ToolError::new("The system gave no random bytes, so nothing was run.")
            })?,
            grounds: OnceLock::new(),
            cancellation: self.cancellation.clone(),
            reports: self.reports.clone(),
        };
        let round = Round {
            context: self.host.context_for(&self.tool, &self.caller)?,
            host: Arc::clone(&self.host),
            tool: Arc::clone(&self.tool),
            call,
            arguments,
            standing,
            abilities: self.abilities,
            resumable,
            open,
            ledger: Mutex::new(Ledger {
                progress,
                signed,
                dismissal: dismissal_in(&replies),
                ..Ledger::default()
            }),
            replies,
            live: self.live.clone(),
            lease: OnceLock::new(),
            #[cfg(feature = "code")]
            record: crate::code::record::Record::open(&self.host, &self.tool, &self.caller)?
                .map(Box::new),
            suspended: Notify::new(),
        };
        Ok((Arc::new(round), args_digest))
    }

    fn read_arguments(
        &self,
        signed_digest: Option<&String>,
    ) -> Result<(Map<String, Value>, String), Halt> {
        let read = self.tool.read_arguments(&self.arguments, &self.host.limits);
        let needed = read.as_ref().ok().filter(|_| self.tool.may_ask());
        let digest = needed.map(|arguments| Digest::default().object(arguments).finish());
        if signed_digest.is_some_and(|signed| Some(signed) != digest.as_ref()) {
            admit(Standing::OtherArguments)?;
        }
        let arguments = read.map_err(|faults| {
            let lines: Vec<_> = faults.iter().map(|fault| format!("- {fault}")).collect();
            Halt::refuse(Reason::BadArguments, lines.join("\n"))
        })?;
        Ok((arguments, digest.unwrap_or_default()))
    }

    /// The replies without state that name a form of some asked parameter.
    fn unsigned_forms(&self, replies: &Replies) -> Vec<String> {
        let is_asked = |name: &&String| {
            self.tool
                .asked()
                .any(|param| name.split('.').next() == Some(param.field.name))
        };
        replies.keys().filter(is_asked).cloned().collect()
    }

    async fn play(&self, round: Arc<Round>, args_digest: String) -> Conclusion {
        let result = AssertUnwindSafe(async {
            match Arc::clone(&round).run().await {
                Err(Halt(Stopped::Pending)) => round
                    .settle(false, round.unapproved())
                    .and(Err(Halt::PENDING)),
                result => result,
            }
        })
        .catch_unwind()
        .await
        .unwrap_or_else(|_| Err(panicked()));

        let mut ledger = std::mem::take(&mut *round.ledger());
        let ran = if round.call.grounds() == Some(Grounds::Waived) {
            Reason::Waived
        } else {
            Reason::Executed
        };
        match result {
            Ok(Output::Raw(raw)) if raw.is_error == Some(true) => (
                Outcome::Failed,
                ran,
                Response::End(Ending::Completed(Output::Raw(raw))),
            ),
            Ok(output) => (
                Outcome::Completed,
                ran,
                Response::End(Ending::Completed(output)),
            ),
            Err(Halt(Stopped::Failed(text))) if ledger.started => {
                (Outcome::Failed, ran, Response::End(Ending::Error(text)))
            }
            Err(Halt(Stopped::Ask)) => {
                let asks = std::mem::take(&mut ledger.asks);
                let reason = if round.repeats(&asks) {
                    Reason::Reissued
                } else {
                    Reason::Asked
                };
                match self.issue(asks, ledger, args_digest) {
                    Ok(response) => (Outcome::Asked, reason, response),
                    Err(halt) => self.refused(halt, &[], false),
                }
            }
            Err(halt) => self.refused(halt, &ledger.asks, round.standing == Standing::Absent),
        }
    }

    /// Signs the progress so far, to go out with the questions.
    fn issue(&self, asks: Vec<Ask>, ledger: Ledger, args_digest: String) -> Result<Response, Halt> {
        let Ledger {
            mut progress,
            proposal,
            ..
        } = ledger;
        progress.round += 1;
        for ask in &asks {
            match ask {
                Ask::Form(form) => progress.open.push(form.name.clone()),
                Ask::Visit { .. } => progress.visit = true,
            }
        }
        let lifetime = if progress.approval.is_some() {
            self.host.approval_lifetime
        } else {
            self.host.limits.answer_wait
        };
        // State counts in whole seconds. A live wait is timed more finely than that.
        let seconds = lifetime.as_secs().max(1);
        let sealed = self.host.codec(&self.caller).seal(
            self.purpose(),
            Contents {
                args_digest,
                proposal,
                progress,
            },
            seconds,
        );
        let sealed = sealed.map_err(|cause| Halt::refuse(Reason::Limit, cause))?;
        Ok(Response::Ask {
            asks,
            state: sealed.state,
            lifetime,
            interaction_id: sealed.interaction_id,
        })
    }

    fn refused(&self, halt: Halt, asks: &[Ask], first_round: bool) -> Conclusion {
        let (reason, text) = match halt.0 {
            Stopped::Refuse(reason, text) => (reason, text),
            Stopped::Failed(text) => (Reason::Error, Some(text)),
            Stopped::Pending | Stopped::Ask => (Reason::Error, None),
        };
        let policy_text = || {
            self.tool
                .guard
                .as_ref()
                .and_then(|guard| (guard.refusal)(reason))
        };
        let text = text
            .or_else(policy_text)
            .unwrap_or_else(|| ending::text(reason, &self.tool, asks, &self.host.limits));
        let ending = match reason {
            Reason::InvalidState => Ending::InvalidState,
            Reason::Declined if self.tool.may_ask() => Ending::Declined(text),
            Reason::Cancelled if self.tool.may_ask() => Ending::Cancelled(text),
            Reason::Capability if first_round && !ending::model_can_answer(&self.tool, asks) => {
                let urls = asks.iter().any(|ask| matches!(ask, Ask::Visit { .. }));
                Ending::Undeclared {
                    text,
                    forms: asks.iter().any(|ask| matches!(ask, Ask::Form(_))),
                    urls,
                }
            }
            _ => Ending::Error(text),
        };
        (Outcome::Refused, reason, Response::End(ending))
    }
}

impl Round {
    /// Runs the tool's expansion, which resolves the parameters and may reach the body.
    async fn run(self: Arc<Self>) -> Result<Output, Halt> {
        let ends_at_once = {
            let ledger = self.ledger();
            // An approval is rendered again first, since a changed question outranks its reply.
            (ledger.dismissal.is_some() || !self.resumable) && ledger.signed.is_none()
        };
        if ends_at_once {
            return Err(Halt::PENDING);
        }
        self.lease_handles().await?;
        let run = DEPTH.scope(self.host.limits.depth, (self.tool.run)(Arc::clone(&self)));
        if self.tool.blocking {
            let runtime = tokio::runtime::Handle::current();
            tokio::task::spawn_blocking(move || runtime.block_on(run))
                .await
                .unwrap_or_else(|_| Err(panicked()))
        } else if self.tool.interviews {
            tokio::select! {
                biased;
                () = self.suspended.notified() => Err(self.ledger().halt.take().unwrap_or(Halt::PENDING)),
                result = run => result,
            }
        } else {
            run.await
        }
    }

    /// Whether something that was open is being asked again, for want of a good answer.
    fn repeats(&self, asks: &[Ask]) -> bool {
        asks.iter()
            .filter(|ask| self.is_open(ask.name()))
            .any(|ask| match ask {
                Ask::Form(form) => {
                    !self.replies.contains_key(&form.name)
                        || form.fields.iter().any(|field| field.problem.is_some())
                }
                Ask::Visit { .. } => true,
            })
    }
}

fn admit(standing: Standing) -> Result<(), Halt> {
    standing
        .refusal()
        .map_or(Ok(()), |reason| Err(Halt(Stopped::Refuse(reason, None))))
}

/// The panic's own message may hold anything, so it goes to stderr alone.
fn panicked() -> Halt {
    Halt::failed(
        "The tool panicked, and may have done part of its work. This is a fault in the server: report it, and check the result before you try again.",
    )
}
