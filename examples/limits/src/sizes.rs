//! Tools that take or ask for as much as the caller likes.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use elicit_runtime::serde_json::Value;

/// Give any JSON back.
#[elicit(tool, read_only, idempotent, title = "Echo")]
fn echo(value: Value) -> Value {
    value
}

#[elicit]
struct Row {
    name: Option<String>,
    owner: Option<String>,
    note: Option<String>,
    size: Option<u32>,
}

/// Count the items of some collections.
#[elicit(tool, read_only)]
fn count(
    numbers: Option<Vec<u32>>,
    rows: Option<Vec<Row>>,
    labels: Option<BTreeMap<String, Value>>,
) -> usize {
    numbers.map_or(0, |all| all.len())
        + rows.map_or(0, |all| all.len())
        + labels.map_or(0, |all| all.len())
}

/// Ask for a list of names, and then whether to keep it.
#[elicit(tool, confirm = "Keep these names?")]
fn names(#[elicit(ask)] names: Vec<String>) -> usize {
    names.len()
}

/// Ask for a list that may be longer than a call has fields, and add it up.
#[elicit(tool)]
fn sum(#[elicit(ask, len = ..=1_000_000_000)] terms: Vec<u16>) -> u64 {
    terms.into_iter().map(u64::from).sum()
}

/// Ask for a list of lists, and count their items.
#[elicit(tool)]
fn grid(#[elicit(ask)] rows: Vec<Vec<u8>>) -> usize {
    rows.iter().map(Vec::len).sum()
}

#[elicit]
struct Link {
    next: Option<Box<Link>>,
}

/// Ask for a chain, of which each link takes a round.
#[elicit(tool)]
fn chain(#[elicit(ask)] chain: Link) -> Link {
    chain
}
