//! Counts what the histories have met.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::checks::must_run;
use crate::history::{Event, History};
use crate::plan::Fault;
use crate::request::Action;

/// How often each kind of action, fault and answer came up. It displays as a table.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    /// The count in the row with this name.
    pub fn count(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub(crate) fn add(&mut self, history: &History) {
        let plan = &history.plan;
        self.note("histories");
        self.note(format!("history: {:?} by {:?}", plan.tool, plan.carrier));
        for (_, event) in &history.events {
            self.add_event(event);
        }
        self.add_requests(history);
        for (exchange, answered, _) in history.answers() {
            if !must_run(history, exchange, answered) {
                continue;
            }
            match plan.has(Fault::LostClaimReply) {
                true => self.note("timely yes: with a lost reply to the claim"),
                false => self.note("timely yes: without faults"),
            }
        }
    }

    fn add_requests(&mut self, history: &History) {
        for exchange in &history.exchanges {
            let earlier = &history.exchanges[..exchange.number];
            self.note("requests");
            if let Action::Reply(_, to) = exchange.action {
                if earlier.iter().any(|other| other.action == exchange.action) {
                    self.note("request: resent");
                }
                let form = &history.question(to).form;
                let mut older = history.questions().into_iter().take_while(|it| *it < to);
                if older.any(|other| history.question(other).form == *form) {
                    self.note("request: on a sibling state");
                }
            }
            let mut answers = earlier.iter().filter_map(|other| other.answer.as_ref());
            if answers.any(|(answered, _)| *answered > exchange.sent) {
                self.note("request: overlaps another");
            }
            if let Some(loaded) = exchange.loaded
                && loaded.time - exchange.sent.time > Duration::from_secs(210)
            {
                self.note("fault: a load ends after 210 s");
            }
        }
    }

    fn add_event(&mut self, event: &Event) {
        match event {
            Event::Sent { action, .. } => match action {
                Action::Reply(reply, _) => self.note(format!("request: {reply:?}")),
                action => self.note(format!("request: {action:?}")),
            },
            Event::Dropped { .. } => self.note("request: dropped"),
            Event::Answered { answer, .. } => {
                self.note(format!("answer: {:?}, {:?}", answer.kind, answer.belief));
            }
            Event::Began { .. } => self.note("runs"),
            Event::Committed {
                operation,
                ttl,
                delay,
                ..
            } => {
                self.note(format!("write: {operation:?}"));
                if delay > ttl {
                    self.note("fault: a write lands after its own lifetime");
                } else if *delay > Duration::from_secs(10) {
                    self.note("fault: a write lands after the time-out");
                }
            }
            Event::Struck { fault, .. } => self.note(format!("fault: {fault:?}")),
            Event::Loaded { version: None, .. } => self.note("fault: FailingLoad"),
            Event::Crashed { .. } => self.note("fault: Crash"),
            Event::Emptied => self.note("fault: Emptying"),
            Event::Outage(_) => self.note("fault: Outage"),
            Event::GateClosed => self.note("fault: ClosedGate"),
            Event::Changed(_) => self.note("fault: ChangingLoad"),
            Event::Started { .. }
            | Event::Loaded { .. }
            | Event::Ended { .. }
            | Event::GateOpened => {}
        }
    }

    fn note(&mut self, name: impl Into<String>) {
        *self.0.entry(name.into()).or_default() += 1;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, count) in &self.0 {
            writeln!(f, "{count:>9}  {name}")?;
        }
        Ok(())
    }
}
