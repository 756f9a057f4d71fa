//! An error's causes reach the event and not the model, however the error leaves the tool.

use std::error::Error;
use std::fmt;
use std::sync::mpsc;

use anyhow::Context;
use elicit_runtime::testing::json;
use elicit_runtime::{Server, ToolError, elicit};

use crate::tools::outcome;

const CAUSES: [&str; 2] = ["cannot read the port", "invalid digit found in string"];

fn port() -> anyhow::Result<u16> {
    "x".parse()
        .context("cannot read the port")
        .context("cannot start")
}

/// Shows its cause itself, as many errors do.
#[derive(Debug)]
struct Wrapping(std::num::ParseIntError);

impl fmt::Display for Wrapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad port ({})", self.0)
    }
}

impl Error for Wrapping {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

struct Failing;

#[elicit(plugin = "by")]
impl Failing {
    pub async fn returning(&self) -> anyhow::Result<u16> {
        port()
    }

    pub fn converting(&self) -> Result<u16, ToolError> {
        Ok(port()?)
    }

    pub fn boxing(&self) -> Result<u16, Box<dyn Error>> {
        Ok(port()?)
    }

    pub async fn sending(&self) -> Result<u16, Box<dyn Error + Send + Sync>> {
        Ok(port()?)
    }

    pub fn loading(&self, #[elicit(load = port()?)] _port: u16) {}

    pub fn checking(&self, #[elicit(check = port().map(drop))] _host: Option<String>) {}

    pub fn wrapping(&self) -> Result<u16, ToolError> {
        "x".parse()
            .map_err(Wrapping)
            .map_err(ToolError::with_causes)
    }

    pub fn showing(&self) -> Result<u16, ToolError> {
        port().map_err(ToolError::with_causes)
    }

    pub fn offering(&self, #[elicit(ask, choices = [port()?.to_string()])] _port: String) {}

    pub fn building(&self, #[elicit(context)] _port: &u16) {}
}

/// What the model reads, and the event's causes.
async fn failure(way: &str) -> (String, Vec<String>) {
    let (sender, events) = mpsc::channel();
    let server = Server::new("test")
        .plugin(Failing)
        .context_from(|_| Ok(port()?))
        .on_event(move |event| sender.send(event.causes.clone()).unwrap());
    let text = outcome(server, &format!("by__{way}"), json!({})).await;
    (text.unwrap_err(), events.try_recv().unwrap())
}

#[tokio::test]
async fn the_model_reads_the_message_and_the_event_has_the_causes() {
    let bodies = ["returning", "converting", "boxing", "sending"];
    for way in bodies
        .into_iter()
        .chain(["loading", "offering", "building"])
    {
        let (text, causes) = failure(way).await;
        assert_eq!(text, "cannot start", "{way}");
        assert_eq!(causes, CAUSES, "{way}");
    }
    let (text, causes) = failure("checking").await;
    assert!(text.ends_with("`host`: cannot start"), "{text}");
    assert_eq!(causes, CAUSES);
}

#[tokio::test]
async fn with_causes_shows_each_cause_once() {
    assert_eq!(
        failure("showing").await.0,
        "cannot start: cannot read the port: invalid digit found in string"
    );
    assert_eq!(
        failure("wrapping").await.0,
        "bad port (invalid digit found in string)"
    );
}
