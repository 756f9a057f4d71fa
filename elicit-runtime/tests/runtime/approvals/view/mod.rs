//! Cards and pages, for hosts that have no forms.

mod cards;
mod pages;
mod questions;
mod reloads;

use std::sync::{Arc, Mutex};

use elicit_runtime::testing::{Profile, Protocol, Script, json};
use elicit_runtime::{Call, Event, Server, elicit};

/// The bodies that have run, and the events.
#[derive(Clone, Default)]
struct Log {
    runs: Arc<Mutex<Vec<String>>>,
    events: Arc<Mutex<Vec<Event>>>,
}

impl Log {
    fn server(&self) -> Server {
        let events = Arc::clone(&self.events);
        Server::new("shop")
            .module(concat!(module_path!(), "::shop"))
            .context(self.clone())
            .on_event(move |event| events.lock().unwrap().push(event.clone()))
    }

    fn ran(&self, what: String, call: &Call) -> String {
        self.runs.lock().unwrap().push(what.clone());
        format!("{what} by {:?}", call.carrier())
    }

    fn runs(&self) -> Vec<String> {
        self.runs.lock().unwrap().clone()
    }
}

mod shop {
    use super::{Call, Log, elicit};

    /// Delete something.
    #[elicit(tool, confirm(message = "Delete {name}?", when = name != "draft"))]
    fn delete(name: String, #[elicit(context)] log: &Log, call: &Call) -> String {
        log.ran(format!("deleted {name}"), call)
    }

    /// Refund something.
    #[elicit(tool, confirm = "Refund {name}?")]
    fn refund(name: String, #[elicit(context)] log: &Log, call: &Call) -> String {
        log.ran(format!("refunded {name}"), call)
    }

    /// Count the stock.
    #[elicit(tool)]
    fn count(#[elicit(context)] log: &Log, call: &Call) -> String {
        log.ran("counted".to_owned(), call)
    }
}

fn yes() -> Script {
    Script::new().accept(json!({ "decision": "yes" }))
}

fn with_cards(protocol: Protocol) -> Profile {
    Profile::new(protocol).cards()
}

fn with_nothing(protocol: Protocol) -> Profile {
    Profile::new(protocol).capabilities(json!({}))
}
