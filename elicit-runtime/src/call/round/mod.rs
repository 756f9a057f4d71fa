//! One attempt at a tool call: gathers the facts, lets the flow decide, and runs the body.
//!
//! Nothing here knows a transport or a protocol version. An older client's live session is a
//! series of these same attempts, with the server holding the continuation in between.

mod approve;
mod ask;
mod attempt;
mod call;
mod ending;
mod handles;
mod host;
mod interview;
mod visit;

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::sync::Notify;

pub use ask::Question;
pub(crate) use attempt::{Request, Response, attempt};
pub use call::Call;
pub(crate) use call::Report;
pub(crate) use ending::{Ending, no_reply};
pub(crate) use host::{Gate, Host, Listener, Provider};
pub use interview::Interview;
pub use visit::{Visit, Visited};

use crate::call::continuation::{Progress, Thread};
use crate::call::decision::{self, Approval, Dismissal, Facts, Inability, Standing, Step};
use crate::call::event::Reason;
use crate::call::handle::{self, Lease};
use crate::call::tool::{Shared, Tool, VISIT};
use crate::error::ToolError;
use crate::form::{Form, Reply};
use crate::lock::locked;
use crate::value::json;

/// Something to put to the person.
#[derive(Debug, Clone)]
pub(crate) enum Ask {
    Form(Form),
    Visit { message: String, url: String },
}

impl Ask {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Form(form) => &form.name,
            Self::Visit { .. } => VISIT,
        }
    }
}

/// Replies, by the name of what was asked.
pub(crate) type Replies = BTreeMap<String, Reply>;

/// A session on which the person can be asked without ending the request.
pub(crate) trait Live: Send + Sync {
    /// Gives the replies, or why none will come.
    fn ask<'a>(&'a self, asks: &'a [Ask], wait: Duration)
    -> BoxFuture<'a, Result<Replies, String>>;
}

/// What the client can show, and for what it cannot, why.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Abilities {
    pub(crate) forms: Result<(), Inability>,
    pub(crate) urls: Result<(), Inability>,
    pub(crate) multi_select: bool,
}

impl Abilities {
    pub(crate) const fn none(why: Inability) -> Self {
        Self {
            forms: Err(why),
            urls: Err(why),
            multi_select: false,
        }
    }

    fn lacking(&self, ask: &Ask) -> Option<Inability> {
        match ask {
            Ask::Form(_) => self.forms.err(),
            Ask::Visit { .. } => self.urls.err(),
        }
    }
}

/// Why a round stopped short of a value.
#[derive(Debug)]
pub struct Halt(pub(crate) Stopped);

#[derive(Debug)]
pub(crate) enum Stopped {
    /// Something is open, and the flow has yet to say whether it can be asked.
    Pending,
    Ask,
    /// With the text, where there is a better one than the reason's own.
    Refuse(Reason, Option<String>),
    /// The body ran and failed.
    Failed(String),
}

impl Halt {
    /// Some parameter has no value yet.
    pub const PENDING: Self = Self(Stopped::Pending);

    pub(crate) fn refuse(reason: Reason, cause: impl Display) -> Self {
        Self(Stopped::Refuse(
            reason,
            Some(ending::explain(reason, cause)),
        ))
    }

    pub(crate) fn failed(error: impl Display) -> Self {
        Self(Stopped::Failed(error.to_string()))
    }
}

/// Lets `?` work in the expressions of options such as `choices`.
impl<E> From<E> for Halt
where
    ToolError: From<E>,
{
    fn from(error: E) -> Self {
        Self(Stopped::Refuse(
            Reason::Error,
            Some(ToolError::from(error).to_string()),
        ))
    }
}

/// What the expansion of a tool resolves its parameters against.
pub struct Round {
    pub(crate) host: Arc<Host>,
    pub(crate) tool: Arc<Tool>,
    pub(crate) call: Call,
    pub(crate) arguments: Map<String, Value>,
    /// The context that was built for this request.
    context: Vec<(TypeId, Shared)>,
    standing: Standing,
    abilities: Abilities,
    resumable: bool,
    /// The names of the forms whose replies count.
    open: Vec<String>,
    replies: Replies,
    live: Option<Arc<dyn Live>>,
    ledger: Mutex<Ledger>,
    lease: OnceLock<Arc<Lease>>,
    #[cfg(feature = "code")]
    pub(crate) record: Option<Box<crate::code::record::Record>>,
    /// Wakes the attempt when an interview can go no further.
    suspended: Notify,
}

/// What the round has found so far.
#[derive(Default)]
struct Ledger {
    progress: Progress,
    /// The approval and the proposal that came with the request. They go on only if asked again.
    signed: Option<(Thread, Value)>,
    proposal: Value,
    asks: Vec<Ask>,
    /// The values that the person has settled, to which an approval is bound.
    settled: Map<String, Value>,
    fields_used: usize,
    changed: bool,
    dismissal: Option<Dismissal>,
    /// The number of interview rounds replayed.
    turn: usize,
    /// Whether the body has been entered.
    started: bool,
    /// Why an interview stopped.
    halt: Option<Halt>,
}

impl Round {
    /// The value of an argument. A flattened one, which is then the only one, is made of them all.
    pub(crate) fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<T, Halt> {
        let spread = matches!(&*self.tool.params, [only] if only.field.flatten);
        let whole = spread.then(|| Value::Object(self.arguments.clone()));
        let given = whole
            .as_ref()
            .or(self.arguments.get(name))
            .unwrap_or(&Value::Null);
        let value = handle::reading(self.lease.get(), || json::from_value(given));
        value.map_err(|error| {
            Halt::refuse(Reason::BadArguments, format_args!("- `{name}`: {error}"))
        })
    }

    /// A value from the host.
    pub fn context<T: 'static>(&self) -> Result<&T, Halt> {
        let id = TypeId::of::<T>();
        let built = self
            .context
            .iter()
            .find(|(built, _)| *built == id)
            .map(|(_, value)| value);
        let value = built.or_else(|| self.host.shared(id));
        value
            .and_then(|value| value.downcast_ref())
            .ok_or_else(missing::<T>)
    }

    /// The `self` of a plugin's method.
    pub fn state<T: 'static>(&self) -> Result<&T, Halt> {
        self.tool
            .state
            .as_ref()
            .and_then(|state| state.downcast_ref())
            .ok_or_else(missing::<T>)
    }

    /// The call that this round belongs to.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// Asks the flow for leave to run the body of a tool that has no approval.
    pub fn begin(&self) -> Result<(), Halt> {
        self.settle(true, self.unapproved())
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        locked(&self.ledger)
    }

    fn unapproved(&self) -> Approval {
        if self.tool.guard.is_some() {
            Approval::Outstanding
        } else {
            Approval::Unprotected
        }
    }

    /// Puts the facts to the flow. This is the only way to a tool's body.
    fn settle(&self, complete: bool, approval: Approval) -> Result<(), Halt> {
        let ledger = self.ledger();
        let facts = Facts {
            standing: self.standing,
            changed: ledger.changed,
            resumable: self.resumable,
            gate_open: true,
            dismissal: ledger
                .dismissal
                .or(self.call.is_cancelled().then_some(Dismissal::Cancelled)),
            complete,
            approval,
            inability: ledger
                .asks
                .iter()
                .find_map(|ask| self.abilities.lacking(ask)),
            rounds_left: ledger.progress.round < self.host.limits.rounds,
        };
        drop(ledger);

        let step = decision::decide(facts);
        // The gate is the host's code, so it is consulted only when its word matters.
        if let Step::Refuse(reason) = decision::decide(Facts {
            gate_open: false,
            ..facts
        }) && step != Step::Refuse(reason)
            && let Err(text) = self.host.consult_gate(self.call.caller(), &self.tool.info)
        {
            return Err(Halt(Stopped::Refuse(reason, Some(text))));
        }
        match step {
            Step::Run => {
                self.ledger().started = true;
                if let Some(lease) = self.lease.get() {
                    lease.revise_claimed();
                }
                Ok(())
            }
            Step::Ask => Err(Halt(Stopped::Ask)),
            Step::Refuse(reason) => Err(Halt(Stopped::Refuse(reason, None))),
        }
    }
}

fn missing<T>() -> Halt {
    ToolError::new(format_args!(
        "the server has no `{}` for this tool",
        type_name::<T>()
    ))
    .into()
}

/// The first refusal among some replies.
fn dismissal_in(replies: &Replies) -> Option<Dismissal> {
    replies.values().find_map(|reply| match reply {
        Reply::Accept(_) => None,
        Reply::Decline => Some(Dismissal::Declined),
        Reply::Cancel => Some(Dismissal::Cancelled),
    })
}
