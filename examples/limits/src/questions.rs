//! Tools whose questions are about a large value.

use elicit_runtime::elicit;

#[elicit]
struct Tree {
    name: String,
    #[serde(default)]
    numbers: Vec<u32>,
    child: Option<Box<Tree>>,
}

/// Ask for what a tree lacks, and give its deepest name and the count of its numbers.
#[elicit(tool)]
fn deepest(#[elicit(ask_missing)] tree: Tree) -> String {
    let mut node = &tree;
    while let Some(child) = &node.child {
        node = child;
    }
    format!("{} {}", node.name, node.numbers.len())
}

/// Pick among `item-0`, `item-1` and so on, and count the picks that came out as they were offered.
#[elicit(tool)]
fn pick(
    among: u32,
    #[elicit(ask_missing, choices = (0..*among).map(|number| format!("item-{number}")))] picks: Vec<
        String,
    >,
) -> String {
    let exact = picks.iter().filter(|pick| pick.starts_with("item-"));
    format!("{} of {among}", exact.count())
}

#[elicit]
struct Document {
    title: String,
    body: String,
}

fn draft(bytes: u32) -> Document {
    Document {
        title: "Draft".to_owned(),
        body: "x".repeat(bytes.min(4 << 20) as usize),
    }
}

/// Edit a document whose body has this many bytes, and give its title and the length of its body.
#[elicit(tool, confirm = "Save {document.title}, of {bytes} bytes?")]
fn retitle(bytes: u32, #[elicit(ask, prefill = draft(*bytes))] document: Document) -> String {
    format!("{} {}", document.title, document.body.len())
}

#[elicit]
struct Guest {
    name: String,
}

/// Ask for what some guests lack, and give their names.
#[elicit(tool)]
fn guests(#[elicit(ask_missing)] guests: Vec<Guest>) -> Vec<String> {
    guests.into_iter().map(|guest| guest.name).collect()
}

/// Give the length of a text that has an address somewhere in it.
#[elicit(tool, read_only)]
async fn scan(#[elicit(pattern = "[a-z]{1,64}@")] text: String) -> usize {
    text.len()
}
