//! An error's causes reach the model, however the error leaves the tool.

use std::error::Error;
use std::fmt;

use anyhow::Context;
use elicit_runtime::testing::json;
use elicit_runtime::{Server, ToolError, elicit};

use crate::tools::outcome;

const CHAIN: &str = "cannot start: cannot read the port: invalid digit found in string";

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

    pub fn wrapping(&self) -> Result<u16, Wrapping> {
        "x".parse().map_err(Wrapping)
    }

    pub fn hiding(&self) -> Result<u16, ToolError> {
        port().map_err(ToolError::new)
    }
}

async fn failure(way: &str) -> String {
    outcome(
        Server::new("test").plugin(Failing),
        &format!("by__{way}"),
        json!({}),
    )
    .await
    .unwrap_err()
}

#[tokio::test]
async fn the_text_has_the_whole_chain() {
    for way in ["returning", "converting", "boxing", "sending", "loading"] {
        assert_eq!(failure(way).await, CHAIN, "{way}");
    }
    assert!(
        failure("checking")
            .await
            .ends_with(&format!("`host`: {CHAIN}"))
    );
}

#[tokio::test]
async fn a_cause_is_not_said_twice_and_can_be_left_out() {
    assert_eq!(
        failure("wrapping").await,
        "bad port (invalid digit found in string)"
    );
    assert_eq!(failure("hiding").await, "cannot start");
}
