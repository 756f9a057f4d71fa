//! Sends the person to a web page, for what must not pass through the client.

use std::time::Duration;

use tokio::time::Instant;

use super::{Halt, Round};
use crate::call::ask::Ask;
use crate::call::event::Reason;
use crate::call::tool::VISIT;
use crate::value::escape::{escaped, without_bidi};
use crate::value::message::FilledText;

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
        // A round that holds handles ends at once, and is made anew for the next look.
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
    pub fn ask(self, url: impl ToString, message: Option<FilledText>) -> Result<(), Halt> {
        let message = message.unwrap_or_else(|| "Open this page to continue.".to_owned().into());
        let url = url.to_string();
        self.round
            .check_showable(message.values.iter().chain([&url]))?;
        if !is_plain_web_address(&url) {
            let cause = "The page to visit is not a plain http or https URL with a host";
            return Err(Halt::refuse(Reason::Error, cause));
        }
        self.round.state().asks.push(Ask::Visit {
            message: without_bidi(&message.text).into_owned(),
            url,
        });
        Ok(())
    }
}

/// Whether it is http or https, has a host, and has nothing in it that a person could not see.
fn is_plain_web_address(url: &str) -> bool {
    let Some(rest) = url.strip_prefix("https://").or(url.strip_prefix("http://")) else {
        return false;
    };
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let has_host = host.starts_with(|c: char| c.is_alphanumeric() || c == '[');
    has_host && escaped(url) == url && !url.contains(' ')
}
