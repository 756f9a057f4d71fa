//! What a running tool can learn from the runtime, and tell it.

use std::sync::OnceLock;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::call::approval::Grounds;
use crate::call::caller::{Actor, Caller};

/// The call in progress. A tool gets it by taking `&Call`.
#[derive(Debug)]
pub struct Call {
    pub(super) caller: Caller,
    pub(super) interaction_id: String,
    pub(super) grounds: OnceLock<Grounds>,
    pub(super) cancellation: CancellationToken,
    pub(super) reports: Option<mpsc::Sender<Report>>,
}

/// A report of progress, on its way to the client.
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) done: f64,
    pub(crate) total: Option<f64>,
    pub(crate) message: Option<String>,
}

impl Call {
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

    /// Why this tool may run, if it has an approval.
    pub fn grounds(&self) -> Option<Grounds> {
        self.grounds.get().copied()
    }

    /// Tells the client how far the work has come, if it asked to be told.
    ///
    /// This never waits. Reports that come faster than the client reads them are dropped.
    pub fn progress(&self, done: impl Into<f64>, total: Option<f64>) {
        self.report(Report {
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
        self.report(Report {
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

    fn report(&self, report: Report) {
        if let Some(reports) = &self.reports {
            _ = reports.try_send(report);
        }
    }
}
