//! Makes the time-outs of a request cheap to set.
//!
//! A timer that is due before all others makes tokio wake another thread, to shorten its sleep. On a
//! server with little load, that would be so for nearly every time-out, at a cost near that of the
//! request's own work. So one timer is always due sooner than they are.

use std::convert::Infallible;
use std::time::Duration;

/// Shorter than the default limits, and than the pause between a stream's comments.
const PERIOD: Duration = Duration::from_secs(10);

pub(super) async fn keep_one_due() -> Infallible {
    loop {
        tokio::time::sleep(PERIOD).await;
    }
}
