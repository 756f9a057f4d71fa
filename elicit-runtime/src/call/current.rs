//! What a running tool can learn from the runtime, and tell it.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use rmcp::model::RequestMetaObject;
use serde::{Deserialize, Serialize};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::call::amount::Amount;
use crate::call::approval::{Approver, Grounds};
use crate::call::ask::Carrier;
use crate::call::caller::{Actor, Caller};
use crate::call::request::Request;
use crate::lock::locked;
use crate::value::secret::Secrets;

/// The call in progress. A tool gets it by taking `&Call`.
///
/// Take it to report progress, to learn who calls, or to stop long work early. A client's cancel
/// never stops a body, since that may be halfway through a change.
///
/// ```
/// use elicit_runtime::{Call, elicit};
///
/// /// Rebuild the index.
/// #[elicit(tool)]
/// fn reindex(pages: u32, call: &Call) -> u32 {
///     let mut done = 0;
///     while done < pages && !call.is_cancelled() {
///         done += 1;
///         call.progress(done, Some(pages.into()));
///     }
///     done
/// }
/// ```
pub struct Call {
    request: Arc<Request>,
    pub(super) interaction_id: String,
    pub(super) grounds: OnceLock<Grounds>,
    /// What its progress must not say.
    pub(super) secrets: Mutex<Secrets>,
    cancellation: CancellationToken,
}

/// A report of progress, on its way to the client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProgressReport {
    pub(crate) done: f64,
    pub(crate) total: Option<f64>,
    pub(crate) message: Option<String>,
}

impl Call {
    pub(super) fn new(request: &Arc<Request>, interaction_id: String) -> Self {
        // A hook can cancel the body, and the client must still get a response.
        let cancellation = if request.has_hooks() {
            request.cancellation.child_token()
        } else {
            request.cancellation.clone()
        };
        Self {
            request: Arc::clone(request),
            interaction_id,
            grounds: OnceLock::new(),
            secrets: Mutex::default(),
            cancellation,
        }
    }

    /// The sender of the request.
    pub fn caller(&self) -> &Caller {
        &self.request.caller
    }

    /// The actor. Over stdio there is none.
    pub fn actor(&self) -> Option<&Actor> {
        self.request.caller.actor()
    }

    /// The `_meta` of the request, such as its `traceparent`. The client wrote it, so it proves nothing.
    /// On 2026-07-28 each round is a request of its own, and this is the current one's.
    ///
    /// ```
    /// use elicit_runtime::{Call, elicit};
    ///
    /// /// Greet the user.
    /// #[elicit(tool)]
    /// fn greet(call: &Call) -> &'static str {
    ///     match call.meta().get("example.com/locale").and_then(|locale| locale.as_str()) {
    ///         Some("de") => "Hallo",
    ///         _ => "Hello",
    ///     }
    /// }
    /// ```
    pub fn meta(&self) -> &RequestMetaObject {
        &self.request.meta
    }

    /// The same for every run on one continuation, and new for each run without one.
    pub fn interaction_id(&self) -> &str {
        &self.interaction_id
    }

    /// What carries its questions. `None` if the tool has none, or the caller cannot be asked.
    pub fn carrier(&self) -> Option<Carrier> {
        self.request.abilities.carrier()
    }

    /// Why this tool may run, if it has an approval.
    pub fn grounds(&self) -> Option<Grounds> {
        self.grounds.get().copied()
    }

    /// The people who have approved this call, in the order of their answers, if its tool has `by`.
    pub fn approvers(&self) -> &[Approver] {
        self.request.approvers()
    }

    /// Tells the client how far the work has come, if it asked to be told. A task keeps the last report as its status.
    ///
    /// This never waits. Reports that come faster than the client reads them are dropped.
    ///
    /// `done` is a float or an integer of up to 64 bits. The total has the same type if that is a
    /// `usize`, an `isize`, a `u64` or an `i64`, and else is an `f64`.
    pub fn progress<T>(&self, done: impl Amount<T>, total: Option<T>) {
        let (done, total) = done.out_of(total);
        self.report(ProgressReport {
            done,
            total,
            message: None,
        });
    }

    /// The same as [`progress`](Self::progress), with words for the person.
    pub fn progress_with<T>(
        &self,
        done: impl Amount<T>,
        total: Option<T>,
        message: impl Into<String>,
    ) {
        let (done, total) = done.out_of(total);
        let mut message = message.into();
        locked(&self.secrets).redact(&mut message);
        self.report(ProgressReport {
            done,
            total,
            message: Some(message),
        });
    }

    /// Whether the client or a hook has given up on the call. A client never stops a body, so look here.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// Waits until the client or a hook gives up on the call.
    pub async fn cancelled(&self) {
        self.cancellation.cancelled().await;
    }

    pub(super) fn cancel(&self) {
        self.cancellation.cancel();
    }

    pub(super) fn cancel_on_drop(&self) -> DropGuard {
        self.cancellation.clone().drop_guard()
    }

    fn report(&self, report: ProgressReport) {
        match self.request.job() {
            Some(job) => job.report(report),
            None => self.request.send_progress(&report),
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("caller", self.caller())
            .field("interaction_id", &self.interaction_id)
            .finish_non_exhaustive()
    }
}
