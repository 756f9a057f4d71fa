//! One round of a call: gathers the facts, has [`decision::decide`] weigh them, and runs the body.
//!
//! A tool's expansion drives the round, with one method call for each parameter.

mod approve;
mod arguments;
mod ask;
mod halt;
mod handles;
mod incoming;
mod interview;
mod visit;

use std::any::{TypeId, type_name};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde_json::{Map, Value};
use tracing::instrument::{Instrument, WithSubscriber};

pub use ask::Question;
pub use halt::Halt;
pub(super) use incoming::is_for_arguments;
pub use interview::Interview;
pub(super) use visit::VISIT_POLL;
pub use visit::{Visit, Visited};

use self::incoming::Incoming;
use self::interview::Dialogue;
use crate::call::ask::{Ask, Replies, dismissal_in};
use crate::call::continuation::{Opened, Progress, QuestionState};
use crate::call::current::Call;
use crate::call::decision::{self, Action, Approval, Claim, Dismissal, Facts, StateStatus};
use crate::call::event::Reason;
use crate::call::handle::{Lease, Room};
use crate::call::hook::Observation;
use crate::call::once::Flow;
use crate::call::request::Request;
use crate::call::settings::ServerSettings;
use crate::call::tool::{Output, Shared, Tool};
use crate::error::ToolError;
use crate::limits::DEPTH;
use crate::lock::locked;

/// What the expansion of a tool resolves its parameters against.
pub struct Round {
    pub(crate) request: Arc<Request>,
    pub(crate) incoming: Incoming,
    /// The request's arguments, converted.
    pub(crate) arguments: Map<String, Value>,
    pub(super) args_digest: String,
    pub(crate) observation: Option<Box<dyn Observation>>,
    call: Call,
    context: Vec<(TypeId, Shared)>,
    lease: OnceLock<Arc<Lease>>,
    dialogue: Dialogue,
    state: Mutex<RoundState>,
}

/// What the round has found so far.
#[derive(Default)]
pub(super) struct RoundState {
    pub(super) progress: Progress,
    pub(super) proposal: Value,
    pub(super) asks: Vec<Ask>,
    /// Whether the person is away on a visit, which a round that holds handles does not wait for.
    pub(super) awaits_visit: bool,
    /// Once the body has been entered, the reason that its event will give.
    pub(super) ran: Option<Reason>,
    /// The approval and the proposal that came with the request. They go on only if asked again.
    signed: Option<(QuestionState, Value)>,
    /// The values that the person has finished, to which an approval is bound.
    answered: Map<String, Value>,
    fields_used: usize,
    /// Whether a question that was open now reads differently.
    changed: bool,
    dismissal: Option<Dismissal>,
    /// Set aside for a handle in the result.
    room: Option<Room>,
}

impl Round {
    /// Checks the state and the arguments, and builds the context.
    pub(super) async fn new(
        request: &Arc<Request>,
        mut opened: Box<Opened>,
        replies: Replies,
        flow: Option<Arc<Flow>>,
    ) -> Result<Arc<Self>, Halt> {
        let (status, contents) = (opened.status, &mut opened.contents);
        incoming::admit(status)?;
        let signed = (status != StateStatus::Absent).then_some(&*contents);
        let (arguments, args_digest) = incoming::arguments(request, signed)?;
        contents.progress.partial_digest = incoming::partial_digest(request, &arguments);
        let incoming = Incoming::new(request, status, &mut contents.progress, replies, flow);
        let no_id = || ToolError::new("The system gave no random bytes, so nothing was run.");
        let settings = request.settings();
        let interaction_id = opened.interaction_id.take().ok_or_else(no_id)?;
        let context = settings.context_for(&request.tool, &request.caller).await?;
        let mut contents = opened.contents;
        let approval = contents.progress.approval.take();
        Ok(Arc::new(Self {
            call: Call::new(request, interaction_id),
            context,
            observation: match &settings.observer {
                Some(observer) => observer.observe(request)?,
                None => None,
            },
            state: Mutex::new(RoundState {
                progress: contents.progress,
                signed: approval.map(|approval| (approval, contents.proposal)),
                dismissal: dismissal_in(&incoming.replies),
                ..RoundState::default()
            }),
            request: Arc::clone(request),
            incoming,
            arguments,
            args_digest,
            lease: OnceLock::new(),
            dialogue: Dialogue::default(),
        }))
    }

    /// Gives the body's value, or what was decided in its place.
    pub(super) async fn run(self: Arc<Self>) -> Result<Output, Halt> {
        match self.run_expansion().await {
            Err(Halt::Pending) => self
                .decide(false, self.unapproved())
                .and(Err(Halt::Pending)),
            result => result,
        }
    }

    /// Runs the tool's expansion, which resolves the parameters and may reach the body.
    async fn run_expansion(self: &Arc<Self>) -> Result<Output, Halt> {
        let ends_at_once = {
            let state = self.state();
            // An approval is rendered again first, since a changed question outranks its reply.
            (state.dismissal.is_some() || !self.incoming.resumable) && state.signed.is_none()
        };
        if ends_at_once {
            return Err(Halt::Pending);
        }
        self.lease_handles().await?;
        let tool = self.tool();
        let run = DEPTH.scope(self.settings().limits.depth, (tool.run)(Arc::clone(self)));
        let only_asks = tool.confirms_first
            && self.incoming.status == StateStatus::Absent
            && !self.settings().waived.contains(tool.name());
        if tool.blocking && !only_asks {
            let run = run.in_current_span().with_current_subscriber();
            let runtime = tokio::runtime::Handle::current();
            let pool = self
                .request
                .runtime
                .blocking_pool
                .get()
                .unwrap_or(&runtime)
                .clone();
            let thread = pool.spawn_blocking(move || runtime.block_on(run));
            thread.await.unwrap_or_else(|_| Err(Halt::panicked()))
        } else if tool.interviews {
            tokio::select! {
                biased;
                halt = self.dialogue.suspended() => Err(halt),
                result = run => result,
            }
        } else {
            run.await
        }
    }

    /// A value from the server's context.
    pub fn context<T: 'static>(&self) -> Result<&T, Halt> {
        let found = self.context.iter().find(|(id, _)| *id == TypeId::of::<T>());
        downcast(found.map(|(_, value)| value))
    }

    /// The `self` of a plugin's method.
    pub fn plugin<T: 'static>(&self) -> Result<&T, Halt> {
        downcast(self.tool().state.as_ref())
    }

    /// The call that this round belongs to.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// Has it decided whether the body of a tool without an approval may run.
    pub fn begin(&self) -> Result<(), Halt> {
        self.decide(true, self.unapproved())
    }

    pub(crate) fn tool(&self) -> &Tool {
        &self.request.tool
    }

    fn settings(&self) -> &ServerSettings {
        self.request.settings()
    }

    pub(super) fn state(&self) -> MutexGuard<'_, RoundState> {
        locked(&self.state)
    }

    fn unapproved(&self) -> Approval {
        match self.tool().approval {
            Some(_) => Approval::Outstanding,
            None => Approval::Unprotected,
        }
    }

    fn decide(&self, complete: bool, approval: Approval) -> Result<(), Halt> {
        self.act(self.facts(complete, approval)?)
    }

    /// Gathers what the decision needs. A closed gate ends the round here, with its own text.
    fn facts(&self, complete: bool, approval: Approval) -> Result<Facts, Halt> {
        let state = self.state();
        let cancelled = self.call.is_cancelled().then_some(Dismissal::Cancelled);
        let facts = Facts {
            status: match self.request.fetch {
                true => StateStatus::Fetch,
                false => self.incoming.status,
            },
            changed: state.changed,
            resumable: self.incoming.resumable,
            gate_open: true,
            dismissal: state.dismissal.or(cancelled),
            complete,
            approval,
            inability: (state.asks.iter()).find_map(|ask| self.request.abilities.lacking(ask)),
            rounds_left: state.progress.round < self.settings().limits.rounds,
            claim: match self.tool().is_once() && self.incoming.status != StateStatus::Absent {
                true => Claim::Untried,
                false => Claim::Unneeded,
            },
        };
        drop(state);

        // The gate is the author's code, so it is consulted only when its answer matters.
        if let Some(gate) = &self.settings().gate
            && let Action::Refuse(reason) = decision::decide(Facts {
                gate_open: false,
                ..facts
            })
            && decision::decide(facts) != Action::Refuse(reason)
            && let Err(text) = gate(self.call.caller(), &self.tool().info)
        {
            return Err(Halt::Refuse(reason, Some(text)));
        }
        Ok(facts)
    }

    /// Does what [`decision::decide`] says. This is the only way to a tool's body.
    fn act(&self, facts: Facts) -> Result<(), Halt> {
        match decision::decide(facts) {
            Action::Run => {
                self.state().ran = Some(match facts.approval {
                    Approval::Waived => Reason::Waived,
                    _ => Reason::Executed,
                });
                if let Some(lease) = self.lease.get() {
                    lease.revise_claimed();
                }
                Ok(())
            }
            Action::Claim => Err(Halt::Refuse(Reason::Store, None)),
            Action::Ask => Err(Halt::Ask),
            Action::Refuse(reason) => Err(Halt::Refuse(reason, None)),
        }
    }

    /// Whether something that was open is being asked again, for want of a good answer.
    pub(super) fn repeats(&self, asks: &[Ask]) -> bool {
        let incoming = &self.incoming;
        let mut open = asks.iter().filter(|ask| incoming.is_open(ask.name()));
        open.any(|ask| match ask {
            Ask::Form(form) => {
                !incoming.replies.contains_key(&form.name)
                    || form.fields.iter().any(|field| field.problem.is_some())
            }
            Ask::Visit { .. } => true,
        })
    }
}

fn downcast<T: 'static>(value: Option<&Shared>) -> Result<&T, Halt> {
    let missing = || format!("the server has no `{}` for this tool", type_name::<T>());
    Ok(value
        .and_then(|value| value.downcast_ref())
        .ok_or_else(missing)?)
}
