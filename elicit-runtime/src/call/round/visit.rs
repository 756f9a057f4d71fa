//! Sends the person to a web page, for what must not pass through the client.

use std::time::Duration;

use tokio::time::Instant;

use super::{Halt, Round};
use crate::call::ask::Ask;
use crate::call::tool::VISIT;
use crate::error::ToolError;
use crate::value::escape::without_bidi;
use crate::value::message::Message;

pub(crate) const VISIT_POLL: Duration = Duration::from_millis(250);

/// Evidence that the `until` condition of a `visit` parameter holds.
#[derive(Debug)]
pub struct Visited(pub(crate) ());

/// The wait for one `until` condition.
pub struct Visit<'a> {
    round: &'a Round,
    started: Instant,
}

impl Round {
    /// Starts to wait for a visit.
    pub fn visit(&self) -> Visit<'_> {
        Visit {
            round: self,
            started: Instant::now(),
        }
    }
}

impl Visit<'_> {
    /// The condition holds.
    pub fn done(self) -> Visited {
        Visited(())
    }

    /// Pauses and gives `true` if the condition is worth another look: the person has just agreed
    /// to go, and the wait is not over.
    pub async fn wait(&self) -> bool {
        let round = self.round;
        let agreed = round
            .incoming
            .replies
            .get(VISIT)
            .is_some_and(|reply| reply.answers().is_some());
        let waits = agreed
            && !round.call.is_cancelled()
            && self.started.elapsed() < round.settings().limits.visit_wait;
        if round.lease.get().is_some() {
            round.state().awaits_visit |= waits;
            return false;
        }
        if waits {
            tokio::time::sleep(VISIT_POLL).await;
        }
        waits
    }

    /// Adds the request to open `url` to this round.
    pub fn ask(self, url: impl ToString, message: Option<Message>) -> Result<(), Halt> {
        let message =
            message.map_or_else(|| "Open this page to continue.".to_owned(), |it| it.text);
        let url = url.to_string();
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
        let authority = rest.and_then(|rest| rest.split(['/', '\\', '?', '#']).next());
        let host = authority.and_then(|authority| authority.rsplit('@').next());
        let is_web =
            host.is_some_and(|host| host.starts_with(|c: char| c.is_alphanumeric() || c == '['));
        if !is_web || crate::value::escape::escaped(&url) != url || url.contains(' ') {
            return Err(ToolError::new(
                "The page to visit is not a plain http or https URL with a host, so nothing was run.",
            )
            .into());
        }
        self.round.state().asks.push(Ask::Visit {
            message: without_bidi(&message).into_owned(),
            url,
        });
        Ok(())
    }
}
