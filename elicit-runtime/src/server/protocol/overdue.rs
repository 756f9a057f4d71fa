//! Ends a call that outlasts a shutdown, so that its client is not left without an answer.

use std::time::Duration;

use futures_util::future::BoxFuture;
use rmcp::model::ErrorData;
use tokio_util::sync::CancellationToken;

use super::handler::Context;
use super::live::ReturnChannel;

/// How long a call may still run after a shutdown has cancelled it.
const LAST_CHANCE: Duration = Duration::from_secs(1);

pub(crate) const OVERDUE: &str = "The server shut down before the tool had ended, so it may have \
    done part of its work. Check the result before you try again.";

impl ReturnChannel {
    /// Gives `None` if the call has not ended even after its cancellation.
    pub(super) async fn until_overdue<T>(
        &self,
        cancellation: &CancellationToken,
        mut call: impl Future<Output = T> + Unpin,
    ) -> Option<T> {
        tokio::select! {
            biased;
            output = &mut call => return Some(output),
            () = self.overdue.cancelled() => cancellation.cancel(),
        }
        tokio::time::timeout(LAST_CHANCE, call).await.ok()
    }

    /// Makes a call of the fallback's, under the same rule.
    pub(crate) async fn pass_on<'a, T>(
        &self,
        context: Context,
        call: impl FnOnce(Context) -> BoxFuture<'a, Result<T, ErrorData>>,
    ) -> Result<T, ErrorData> {
        let cancellation = context.ct.clone();
        let result = self.until_overdue(&cancellation, call(context)).await;
        result.unwrap_or_else(|| Err(ErrorData::internal_error(OVERDUE, None)))
    }
}
