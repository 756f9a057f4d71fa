//! One round of a call: gathers the facts, has [`decision::decide`] weigh them, and runs the body.
//!
//! A tool's expansion drives the round, with one method call for each parameter.

mod approve;
mod arguments;
mod ask;
mod body;
mod choices;
mod dialogue;
mod edit;
mod halt;
mod handles;
mod incoming;
mod inner;
mod interview;
mod loaded;
mod resolution;
mod review;
mod secrets;
mod unquoted;
mod uri_values;
mod visit;

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde_json::{Map, Value};
use tokio::task::block_in_place;
use tracing::instrument::{Instrument, WithSubscriber};

pub use ask::Question;
pub use halt::Halt;
pub(super) use incoming::{Incoming, read_arguments};
pub use interview::Interview;
pub(super) use visit::VISIT_POLL;
pub use visit::{Visit, Visited};

use self::body::Hooked;
use self::dialogue::Dialogue;
use self::edit::Edit;
use self::handles::Success;
use crate::call::ask::Ask;
use crate::call::continuation::{Opened, Progress, QuestionState};
use crate::call::current::Call;
use crate::call::decision::{self, Action, Approval, Claim, Dismissal, Facts, StateStatus};
use crate::call::event::Reason;
use crate::call::handle::{Lease, Room};
use crate::call::hook::Observation;
use crate::call::request::Request;
use crate::call::response::Words;
use crate::call::settings::ServerSettings;
use crate::call::tool::{Arguments, Output, Shared, Tool};
use crate::lock::locked;
use crate::value::secret::Secrets;

/// What the expansion of a tool resolves its parameters against.
pub struct Round {
    pub(crate) request: Arc<Request>,
    pub(crate) incoming: Incoming,
    /// The request's arguments, converted, and with the person's edits in them.
    pub(crate) arguments: Arguments,
    pub(super) args_digest: String,
    pub(crate) observation: Option<Box<dyn Observation>>,
    call: Call,
    context: Vec<(TypeId, Shared)>,
    lease: OnceLock<Arc<Lease>>,
    /// Held by the question of an interview that is open.
    turn: tokio::sync::Mutex<()>,
    hooked: Mutex<Hooked>,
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
    pub(super) edit: Edit,
    pub(super) dialogue: Dialogue,
    /// A digest of each loaded value, by name. An approval is bound to these too.
    loaded: BTreeMap<String, String>,
    /// Why an approval that had been shown is asked anew.
    pub(super) renewed_for: Option<Reason>,
    /// How much of `Limits::fields` the questions so far have taken.
    fields_used: usize,
    /// Whether a question that was open now reads differently.
    changed: bool,
    pub(super) dismissal: Option<Dismissal>,
    /// The secrets that the round has met.
    pub(super) secrets: Secrets,
    /// The causes of the author's errors.
    pub(super) causes: Vec<String>,
    /// The parameters that have parts from a `prefill`, which their literals would lack.
    with_hidden: Vec<&'static str>,
    /// The room that is set aside for a handle in the result.
    room: Option<Room>,
    /// A success that a hook may yet undo.
    unconfirmed: Option<Success>,
}

impl Round {
    /// Checks the state and the arguments, and builds the context.
    pub(super) async fn new(
        request: &Arc<Request>,
        mut opened: Box<Opened>,
        incoming: Incoming,
    ) -> Result<Arc<Self>, Halt> {
        incoming.admit()?;
        let contents = &mut opened.contents;
        let signed = match incoming.status {
            StateStatus::Absent => None,
            _ => Some(&*contents),
        };
        let (arguments, args_digest) = read_arguments(request, signed)?;
        contents.progress.partial_digest = incoming::partial_digest(request, &arguments);
        let no_id = || Halt::refuse(Reason::Error, "The system gave no random bytes");
        let settings = request.settings();
        let interaction_id = opened.interaction_id.take().ok_or_else(no_id)?;
        let context = settings.context_for(&request.tool, &request.caller).await?;
        let mut contents = opened.contents;
        let approval = contents.progress.approval.take();
        let mut round = Self {
            call: Call::new(request, interaction_id),
            context,
            observation: match &settings.observer {
                Some(observer) => observer.observe(request)?,
                None => None,
            },
            state: Mutex::new(RoundState {
                progress: contents.progress,
                signed: approval.map(|approval| (approval, contents.proposal)),
                dismissal: incoming.dismissal,
                secrets: secrets::in_arguments(&request.tool, &arguments),
                ..RoundState::default()
            }),
            request: Arc::clone(request),
            incoming,
            arguments,
            args_digest,
            lease: OnceLock::new(),
            turn: tokio::sync::Mutex::default(),
            hooked: Mutex::default(),
        };
        round.leave_approval();
        round.apply_edit()?;
        Ok(Arc::new(round))
    }

    /// Gives the body's value, or what was decided in its place.
    pub(super) async fn run(self: Arc<Self>) -> Result<Output, Halt> {
        match self.run_expansion().await {
            Err(Halt::Pending) => {
                // A round that is not complete is never told to run, so this halts too.
                self.decide(false, self.unapproved())?;
                Err(Halt::Pending)
            }
            result => result,
        }
    }

    /// Runs the tool's expansion, which resolves the parameters and may reach the body.
    async fn run_expansion(self: &Arc<Self>) -> Result<Output, Halt> {
        let ends_at_once = {
            let state = self.state();
            // An approval is rendered again first, since a changed question outranks its reply.
            let is_over = state.dismissal.is_some() || !self.incoming.resumable;
            // The only forms so far are those of an edit, without which the arguments are not final.
            (is_over && state.signed.is_none()) || !state.asks.is_empty()
        };
        if ends_at_once {
            return Err(Halt::Pending);
        }
        self.lease_handles().await?;
        if self.request.has_hooks() {
            // Boxed, so that the future of every other call stays small.
            Box::pin(self.run_in_hooks()).await
        } else {
            Arc::clone(self).run_where_it_may().await
        }
    }

    /// Runs the expansion here, or on a thread of its own if it may block.
    async fn run_where_it_may(self: Arc<Self>) -> Result<Output, Halt> {
        let tool = self.tool();
        let run = self.settings().limits.scope((tool.run)(Arc::clone(&self)));
        // Such a round runs none of the author's code, so it needs no thread.
        let only_asks = tool.confirms_first
            && self.incoming.status == StateStatus::Absent
            && !self.settings().waived.contains(tool.name());
        if tool.blocking && !only_asks {
            let run = run.in_current_span().with_current_subscriber();
            let runtime = tokio::runtime::Handle::current();
            let own_pool = self.request.runtime.blocking_pool.get();
            let pool = own_pool.unwrap_or(&runtime).clone();
            let thread = pool.spawn_blocking(move || {
                let mut run = pin!(run);
                // Inside `block_on`, tokio would panic at the function's own `block_on` or `blocking_lock`.
                runtime.block_on(poll_fn(|context| {
                    block_in_place(|| run.as_mut().poll(context))
                }))
            });
            thread.await.unwrap_or(Err(Halt::Panicked))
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

    /// Asks `decide` whether the body of a plain `fn` without an approval may run.
    ///
    /// Its parameters need not be `Send`, so it cannot await the store or the hooks. It has a thread of
    /// its own, and blocks that.
    pub fn begin(&self) -> Result<(), Halt> {
        let may_wait = self.needs_claim() || self.request.has_hooks();
        if !may_wait || !self.tool().blocking {
            return self.decide(true, self.unapproved());
        }
        tokio::runtime::Handle::current().block_on(self.claim_and_begin())
    }

    /// The same as [`begin`](Self::begin), for an `async fn`.
    pub async fn claim_and_begin(&self) -> Result<(), Halt> {
        let facts = self.claimed_facts(self.unapproved()).await?;
        self.enter(facts).await
    }

    pub(crate) fn tool(&self) -> &Tool {
        &self.request.tool
    }

    pub(super) fn add_causes(&self, causes: Vec<String>) {
        self.state().causes.extend(causes);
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
            // An interview asks nobody before it begins, and still meets the gate.
            None if self.tool().interviews => Approval::Unneeded,
            None => Approval::Unprotected,
        }
    }

    fn decide(&self, complete: bool, approval: Approval) -> Result<(), Halt> {
        let facts = self.facts(complete, approval)?;
        body::permission(facts)?;
        self.start(facts);
        Ok(())
    }

    /// The facts of a round whose values are final, with the flow claimed if it comes to that.
    async fn claimed_facts(&self, approval: Approval) -> Result<Facts, Halt> {
        let mut facts = self.facts(true, approval)?;
        if decision::decide(facts) == Action::Claim {
            // Boxed, so that the future of every other call stays small.
            facts.claim = Box::pin(self.claim()).await;
        }
        Ok(facts)
    }

    /// Whether the request could be sent twice, or other replicas must be able to reach its body.
    fn needs_claim(&self) -> bool {
        self.incoming.flow.is_some() || self.request.runs_apart()
    }

    async fn claim(&self) -> Claim {
        match &self.incoming.flow {
            Some(flow) if !self.request.runs_apart() => flow.claim(None).await,
            flow => {
                self.request
                    .claim_job(flow.clone(), &self.args_digest)
                    .await
            }
        }
    }

    /// Gathers what the decision needs. A closed gate ends the round here, with its own text.
    fn facts(&self, complete: bool, approval: Approval) -> Result<Facts, Halt> {
        let status = if self.request.fetch {
            StateStatus::Fetch
        } else {
            self.incoming.status
        };
        let claim = if self.needs_claim() {
            Claim::Untried
        } else {
            Claim::Unneeded
        };
        let abilities = &self.request.abilities;
        let state = self.state();
        let mut facts = Facts {
            status,
            changed: state.changed,
            resumable: self.incoming.resumable,
            gate_open: true,
            dismissal: state.dismissal,
            runs_once: self.incoming.runs_once,
            complete,
            approval,
            others: self.request.others(),
            edited: state.progress.edit.is_some(),
            inability: state.asks.iter().find_map(|ask| abilities.lacking(ask)),
            rounds_left: state.progress.round < self.settings().limits.rounds,
            claim,
        };
        drop(state);
        if self.call.is_cancelled() {
            // A client that gives up on one poll must not cost the yeses that others have given.
            if !self.request.approvers().is_empty() {
                return Err(Halt::refuse(Reason::Error, "The poll was cancelled"));
            }
            facts.dismissal.get_or_insert(Dismissal::Cancelled);
        }
        self.check_gate(facts)?;
        Ok(facts)
    }

    /// The gate is the author's code, so it is consulted only if its answer would change the decision.
    fn check_gate(&self, facts: Facts) -> Result<(), Halt> {
        let Some(gate) = &self.settings().gate else {
            return Ok(());
        };
        let if_closed = decision::decide(Facts {
            gate_open: false,
            ..facts
        });
        if let Action::Refuse(reason) = if_closed
            && decision::decide(facts) != if_closed
            && let Err(text) = gate(self.call.caller(), &self.tool().info)
        {
            return Err(Halt::Refuse(reason, Words::Own(text)));
        }
        Ok(())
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
    match value.and_then(|value| value.downcast_ref()) {
        Some(value) => Ok(value),
        None => Err(Halt::failed(format!(
            "the server has no `{}` for this tool",
            type_name::<T>()
        ))),
    }
}
