//! Tools whose types are hard to read: plain ones, and untagged enums that hold themselves.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Post {
    #[serde(alias = "body")]
    text: String,
    title: Option<String>,
    likes: Option<u32>,
}

/// Measure a post.
#[elicit(tool, read_only)]
fn post(post: Post) -> usize {
    post.text.len()
}

#[derive(Deserialize, JsonSchema)]
struct Scores {
    #[serde(alias = "max")]
    #[schemars(range(max = 50))]
    limit: Option<u32>,
    #[serde(flatten)]
    by_name: BTreeMap<String, u32>,
}

/// Count some scores, up to a limit.
#[elicit(tool, read_only)]
fn scores(scores: Scores) -> usize {
    let limit = scores.limit.map_or(usize::MAX, |limit| limit as usize);
    scores.by_name.len().min(limit)
}

#[elicit]
struct Entry {
    #[elicit(from_schema)]
    post: Post,
}

/// Count the entries of a feed.
#[elicit(tool, read_only)]
fn feed(entries: Vec<Entry>) -> usize {
    entries.len()
}

/// serde reads all of `next` before it finds that a `Right` is no `Left`.
#[elicit]
#[serde(untagged)]
enum Turn {
    Left { next: Box<Turn>, left: u8 },
    Right { next: Box<Turn>, right: u8 },
    End(u8),
}

/// Count some routes.
#[elicit(tool, read_only)]
fn routes(routes: Vec<Turn>) -> usize {
    routes.len()
}
