//! Sends a call's reports of progress, without ever making the call wait for the client.

use std::time::Duration;

use rmcp::model::{ProgressNotification, ProgressNotificationParam, ProgressToken};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::handler::Context;
use super::live::ReturnChannel;
use crate::call::current::ProgressReport;

/// How many reports may wait for a slow client.
pub(super) const QUEUE: usize = 256;

/// How long a result waits behind reports that the client is slow to read.
const FLUSH: Duration = Duration::from_secs(5);

/// Sends the reports while `call` runs, and gives its result after the last of them.
pub(super) async fn reporting<T>(
    call: impl Future<Output = T>,
    mut reports: mpsc::Receiver<ProgressReport>,
    token: ProgressToken,
    context: &Context,
    channel: &ReturnChannel,
) -> T {
    let ended = CancellationToken::new();
    let mut sending = std::pin::pin!(async {
        let mut last = f64::NEG_INFINITY;
        loop {
            let report = tokio::select! {
                biased;
                Some(report) = reports.recv() => report,
                // `recv` may also be pending because this task has used up tokio's budget, so the
                // queue is checked once more.
                () = ended.cancelled() => match reports.try_recv() {
                    Ok(report) => report,
                    Err(_) => break,
                },
            };
            // The protocol requires each value to be above the last, and JSON has no NaN.
            if report.done.is_finite() && report.done > last {
                last = report.done;
                let mut progress = ProgressNotificationParam::new(token.clone(), report.done);
                progress.total = report.total.filter(|total| total.is_finite());
                progress.message = report.message;
                let notification = ProgressNotification::new(progress);
                channel.notify(context, notification.into()).await;
            }
        }
    });
    // Both run together, but only `call` can end this `select!`.
    let result = tokio::select! {
        result = call => result,
        never = async { (&mut sending).await; std::future::pending().await } => never,
    };
    ended.cancel();
    _ = tokio::time::timeout(FLUSH, sending).await;
    result
}
