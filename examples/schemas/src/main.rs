//! Tools that echo values which a strict client could reject, for `examples/interop/schemas.mjs`.
//!
//! Each comes twice: for an `#[elicit]` type, and for a type with only serde's and schemars' derives.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroI32;

use chrono::{DateTime, Datelike, Utc};
use elicit_runtime::{Server, elicit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// Patterns that Rust's regex crates take and JavaScript does not.
#[elicit]
struct Patterns {
    #[elicit(pattern = r"^[A-Z]+\-\d+$")]
    escape: String,
    #[elicit(pattern = "(?i)^abc$")]
    flag: String,
    #[elicit(pattern = r"\Aa\z")]
    anchor: String,
    #[elicit(pattern = "^[[:alpha:]]+$")]
    class: String,
    #[elicit(pattern = r"^(?P<year>\d{4})$")]
    group: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct PlainPatterns {
    #[schemars(regex(pattern = r"^[A-Z]+\-\d+$"))]
    escape: String,
    #[schemars(regex(pattern = "(?i)^abc$"))]
    flag: String,
    #[schemars(regex(pattern = r"\Aa\z"))]
    anchor: String,
    #[schemars(regex(pattern = r"^[[:alpha:]\p{Greek}]+$"))]
    class: String,
    #[schemars(regex(pattern = r"^(?P<year>\d{4})$"))]
    group: String,
}

#[elicit]
struct Report {
    link: Url,
    at: DateTime<Utc>,
    #[elicit(format = "email")]
    contact: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    step: NonZeroI32,
    names: BTreeMap<u32, String>,
    flags: BTreeSet<String>,
    #[elicit(range = 0.0..1.0)]
    share: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct PlainReport {
    link: Url,
    at: DateTime<Utc>,
    #[schemars(email)]
    contact: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    step: NonZeroI32,
    names: BTreeMap<u32, String>,
    flags: BTreeSet<String>,
    #[schemars(range(min = 0.0, max = 1.0))]
    share: f64,
}

/// Gives the texts back.
#[elicit(tool)]
fn patterns(value: Patterns) -> Patterns {
    value
}

/// Gives the texts back.
#[elicit(tool)]
fn plain_patterns(value: PlainPatterns) -> PlainPatterns {
    value
}

/// Gives the report back, with a time, a contact and a share that its rules would refuse.
#[elicit(tool)]
fn report(mut value: Report) -> Report {
    (value.at, value.contact, value.share) = spoiled(value.at);
    value
}

/// Gives the report back, with a time, a contact and a share that its rules would refuse.
#[elicit(tool)]
fn plain_report(mut value: PlainReport) -> PlainReport {
    (value.at, value.contact, value.share) = spoiled(value.at);
    value
}

fn spoiled(at: DateTime<Utc>) -> (DateTime<Utc>, String, f64) {
    (at.with_year(10_000).unwrap_or(at), "nobody".to_owned(), 7.5)
}

#[tokio::main]
async fn main() -> Result<(), elicit_runtime::Error> {
    let server = Server::new("schemas").module(module_path!());
    server.serve_stdio().await
}
