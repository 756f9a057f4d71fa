//! A tool, a prompt or a resource for each feature. Their bodies do next to nothing.
//!
//! They are in a library because code recovery can call only a library's functions.

use std::sync::LazyLock;

use elicit_runtime::{changes, elicit};

/// What completions and choices are drawn from.
pub static NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..10_000).map(|id| format!("Item {id}")).collect());

/// An item on sale.
#[elicit]
pub struct Row {
    /// Its number.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its price, in euros.
    pub price: f64,
    /// Whether it can be sent today.
    pub in_stock: bool,
    /// Where it is kept.
    pub shelf: String,
}

/// Count rows.
#[elicit(tool)]
pub async fn count_rows(rows: Vec<Row>) -> String {
    rows.len().to_string()
}

/// Ask for rows, and count them.
#[elicit(tool)]
async fn ask_rows(#[elicit(ask)] rows: Vec<Row>) -> String {
    rows.len().to_string()
}

/// Ask for one of the first `count` names.
#[elicit(tool)]
async fn pick(count: usize, #[elicit(ask, choices = &NAMES[..*count])] name: String) -> String {
    format!("{name} of {count}")
}

/// Count rows, once the person has seen them.
#[elicit(tool, confirm(message = "Count these?", show = rows))]
async fn show_rows(rows: Vec<Row>) -> String {
    rows.len().to_string()
}

/// Replace a text, once the person has seen what differs.
#[elicit(tool, confirm(message = "Replace it?", show = changes(before, after)))]
async fn replace(before: String, after: String) -> String {
    format!("{} to {}", before.len(), after.len())
}

/// Measure a text, which the person may correct first.
#[elicit(tool, confirm(message = "Measure this?", show = text))]
async fn correct(#[elicit(editable)] text: String) -> String {
    text.len().to_string()
}

/// Write a text, as a task.
#[elicit(tool, task)]
async fn write(bytes: usize) -> String {
    "x".repeat(bytes)
}

/// Quote a text.
#[elicit(prompt)]
async fn quote(text: String) -> String {
    text
}

/// Name one of the first `count` names.
#[elicit(prompt)]
async fn mention(count: usize, #[elicit(complete = &NAMES[..*count])] name: String) -> String {
    format!("{name} of {count}")
}

/// A text of any length.
#[elicit(resource = "text://any/{bytes}")]
async fn any_text(bytes: usize) -> String {
    "x".repeat(bytes)
}

/// A short text.
#[elicit(resource = "text://fixed/1000")]
async fn short_text() -> String {
    "x".repeat(1_000)
}

/// A longer text.
#[elicit(resource = "text://fixed/10000")]
async fn longer_text() -> String {
    "x".repeat(10_000)
}

/// A long text.
#[elicit(resource = "text://fixed/100000")]
async fn long_text() -> String {
    "x".repeat(100_000)
}
