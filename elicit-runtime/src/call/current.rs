//! What a running tool can learn from the runtime, and tell it.

use std::sync::OnceLock;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::call::approval::Grounds;
use crate::call::ask::Carrier;
use crate::call::caller::{Actor, Caller};
use crate::call::request::Request;

/// The call in progress. A tool gets it by taking `&Call`.
///
/// Take it to report progress, to learn who calls, or to stop long work early. A cancelled call's
/// body is never stopped from outside, since it may be halfway through a change.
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
#[derive(Debug)]
pub struct Call {
    caller: Caller,
    carrier: Option<Carrier>,
    pub(super) interaction_id: String,
    pub(super) grounds: OnceLock<Grounds>,
    cancellation: CancellationToken,
    reports: Option<mpsc::Sender<ProgressReport>>,
}

/// A report of progress, on its way to the client.
#[derive(Debug)]
pub(crate) struct ProgressReport {
    pub(crate) done: f64,
    pub(crate) total: Option<f64>,
    pub(crate) message: Option<String>,
}

impl Call {
    pub(super) fn new(request: &Request, interaction_id: String) -> Self {
        Self {
            caller: request.caller.clone(),
            carrier: request.abilities.carrier(),
            interaction_id,
            grounds: OnceLock::new(),
            cancellation: request.cancellation.clone(),
            reports: request.reports.clone(),
        }
    }

    /// The sender of the request.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The actor. Over stdio there is none.
    pub fn actor(&self) -> Option<&Actor> {
        self.caller.actor()
    }

    /// The same for every run on one continuation, and new for each run without one.
    pub fn interaction_id(&self) -> &str {
        &self.interaction_id
    }

    /// What carries its questions. `None` if the tool has none, or the caller cannot be asked.
    pub fn carrier(&self) -> Option<Carrier> {
        self.carrier
    }

    /// Why this tool may run, if it has an approval.
    pub fn grounds(&self) -> Option<Grounds> {
        self.grounds.get().copied()
    }

    /// Tells the client how far the work has come, if it asked to be told.
    ///
    /// This never waits. Reports that come faster than the client reads them are dropped.
    pub fn progress(&self, done: impl Into<f64>, total: Option<f64>) {
        self.report(ProgressReport {
            done: done.into(),
            total,
            message: None,
        });
    }

    /// The same as [`progress`](Self::progress), with words for the person.
    pub fn progress_with(
        &self,
        done: impl Into<f64>,
        total: Option<f64>,
        message: impl Into<String>,
    ) {
        self.report(ProgressReport {
            done: done.into(),
            total,
            message: Some(message.into()),
        });
    }

    /// Whether the client has given up on the call. A body is never stopped for it, so look here.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// Waits until the client gives up on the call.
    pub async fn cancelled(&self) {
        self.cancellation.cancelled().await;
    }

    fn report(&self, report: ProgressReport) {
        if let Some(reports) = &self.reports {
            _ = reports.try_send(report);
        }
    }
}
