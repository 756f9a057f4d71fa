//! Questions about large values: what they read, what they keep in the state, and where they run.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};

use elicit_runtime::form::{Choice, Form, Reply};
use elicit_runtime::testing::{Called, Client, Profile, Protocol, Script, Value, json};
use elicit_runtime::{ElicitError, Elicitation, Interview, Server, elicit};

use crate::forms::{NEW, as_shown, call, profiles, with_cards, without_forms};

const MODULE: &str = module_path!();

static READINGS: AtomicUsize = AtomicUsize::new(0);

fn count_reading(_: &u8) -> Result<(), &'static str> {
    READINGS.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

#[elicit]
enum Tree {
    Leaf {
        #[elicit(validate = count_reading)]
        size: u8,
        name: String,
    },
    Optional(Option<Box<Tree>>),
    List(Vec<Tree>),
    Map(BTreeMap<String, Tree>),
    Tagged(Box<Tagged>),
    Flat {
        #[serde(flatten)]
        flat: Box<Flat>,
    },
}

#[elicit]
#[serde(tag = "type")]
enum Tagged {
    Branch { tree: Tree },
}

#[elicit]
struct Flat {
    tree: Tree,
}

#[elicit(tool)]
fn plant(#[elicit(ask_missing)] tree: Tree) -> Tree {
    tree
}

/// How often the leaf is read, in a tree that lacks the leaf's name.
async fn readings(wrap: fn(Value) -> Value, depth: usize) -> usize {
    let nested = |leaf| (0..depth).fold(json!({ "Leaf": leaf }), |tree, _| wrap(tree));
    let person = Script::new().otherwise(|form| Reply::accept(json!({ &form.fields[0].key: "a" })));
    READINGS.store(0, Ordering::Relaxed);
    let arguments = json!({ "tree": nested(json!({ "size": 1 })) });
    let called = call(MODULE, NEW, "plant", arguments, &person).await;
    assert_eq!(
        called.structured["result"],
        nested(json!({ "size": 1, "name": "a" }))
    );
    READINGS.load(Ordering::Relaxed)
}

#[tokio::test]
async fn what_lies_beside_a_gap_is_read_no_more_often_at_any_depth() {
    let wraps: [fn(Value) -> Value; 5] = [
        |tree| json!({ "Optional": tree }),
        |tree| json!({ "List": [tree] }),
        |tree| json!({ "Map": { "key": tree } }),
        |tree| json!({ "Tagged": { "type": "Branch", "tree": tree } }),
        |tree| json!({ "Flat": { "tree": tree } }),
    ];
    for wrap in wraps {
        let shallow = readings(wrap, 1).await;
        assert_eq!(readings(wrap, 12).await, shallow, "{}", wrap(json!("…")));
    }
}

#[elicit]
struct Document {
    title: String,
    paragraphs: Vec<String>,
}

fn stored() -> Document {
    let paragraph = |number| format!("{number} {}", "word ".repeat(2_000));
    Document {
        title: "Draft".to_owned(),
        paragraphs: (0..24).map(paragraph).collect(),
    }
}

fn is_titled(document: &Document) -> Result<(), &'static str> {
    match document.title.as_str() {
        "Final" => Ok(()),
        _ => Err("give it its last title"),
    }
}

#[elicit(tool, confirm = "Save it?")]
fn edit(
    #[elicit(ask, prefill = stored(), check = is_titled(document))] document: Document,
) -> bool {
    document.paragraphs == stored().paragraphs
}

#[elicit(tool, confirm = "Save it?")]
fn mend(#[elicit(ask_missing, check = is_titled(document))] document: Document) -> bool {
    document.paragraphs == stored().paragraphs
}

/// Changes only the title, and gets that wrong the first time.
fn editor(sends_defaults: bool) -> Script {
    let titles = Mutex::new(vec!["Final", "Second"]);
    Script::new().otherwise(move |form: &Form| {
        let mut answers = match as_shown(form) {
            Reply::Accept(answers) if sends_defaults => answers,
            _ => Default::default(),
        };
        for field in &form.fields {
            let answer = match field.key.as_str() {
                "title" => titles.lock().unwrap().pop().unwrap_or("Final"),
                "decision" => "yes",
                _ => continue,
            };
            answers.insert(field.key.clone(), answer.into());
        }
        Reply::Accept(answers)
    })
}

async fn call_with_cards(
    profile: Profile,
    tool: &str,
    arguments: Value,
    person: &Script,
) -> Called {
    let server = with_cards(Server::new("documents").module(MODULE));
    let mut client = Client::connect(server, profile).await.unwrap();
    client.call(tool, arguments, person).await.unwrap()
}

#[tokio::test]
async fn the_title_of_a_document_larger_than_the_state_can_be_edited() {
    for profile in profiles() {
        for sends_defaults in [false, true] {
            for (tool, arguments) in [
                ("edit", json!({})),
                ("mend", json!({ "document": stored() })),
            ] {
                let person = editor(sends_defaults);
                let called = call_with_cards(profile.clone(), tool, arguments, &person).await;
                assert_eq!(called.text, "true", "{tool} {sends_defaults} {profile:?}");
            }
        }
    }
}

#[elicit(tool)]
fn pick(#[elicit(ask_missing, choices = units())] unit: String) -> String {
    unit
}

fn units() -> [Choice; 6] {
    [
        Choice::new("MA", "Megaampere"),
        Choice::new("a", "Twin"),
        Choice::new("b", "Twin"),
        Choice::new("c", "twin"),
        Choice::new("street", "Straße"),
        Choice::new(" padded ", "Padded"),
    ]
}

#[tokio::test]
async fn a_pick_counts_only_if_it_can_mean_one_choice() {
    for (sent, meant) in [
        ("MA", Some("MA")),
        ("ma", Some("MA")),
        ("mA", None),
        (" MEGAAMPERE ", Some("MA")),
        ("Twin", None),
        ("TWIN", None),
        ("twin", Some("c")),
        ("STRASSE", Some("street")),
        ("padded", Some(" padded ")),
        ("other", None),
    ] {
        let arguments = json!({ "unit": sent });
        let called = call(MODULE, without_forms(), "pick", arguments, &Script::new()).await;
        match meant {
            Some(meant) => assert_eq!(called.text, meant),
            None => assert!(called.text.contains("expected one of"), "{}", called.text),
        }
    }
}

static READERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());

#[elicit(validate = note_thread)]
struct Text(String);

fn note_thread(_: &Text) -> Result<(), &'static str> {
    READERS.lock().unwrap().push(thread::current().id());
    Ok(())
}

#[elicit(tool, confirm = "Sure?")]
async fn sent(text: Text) -> usize {
    tokio::task::yield_now().await;
    text.0.len()
}

#[elicit(tool)]
async fn asked(#[elicit(ask)] text: Text) -> usize {
    text.0.len()
}

#[elicit(tool)]
async fn interviewed(interview: &Interview) -> Result<usize, ElicitError> {
    Ok(Text::elicit(interview).await?.0.len())
}

/// The test's thread is the one worker of its runtime.
#[tokio::test]
async fn a_large_value_is_read_off_the_worker_and_a_small_one_on_it() {
    let worker = thread::current().id();
    for protocol in Protocol::ALL {
        for (bytes, is_on_worker) in [(1_000, true), (100_000, false)] {
            let text = "x".repeat(bytes);
            for (tool, arguments, answer) in [
                ("sent", json!({ "text": text }), "yes"),
                ("asked", json!({}), &text),
                ("interviewed", json!({}), &text),
            ] {
                let answer = answer.to_owned();
                let person = Script::new()
                    .otherwise(move |form| Reply::accept(json!({ &form.fields[0].key: answer })));
                let called = call(MODULE, protocol, tool, arguments, &person).await;
                assert_eq!(called.text, bytes.to_string());

                let mut readers = std::mem::take(&mut *READERS.lock().unwrap());
                assert!(!readers.is_empty());
                readers.retain(|&reader| (reader == worker) != is_on_worker);
                assert_eq!(readers, [], "{tool} {bytes} {protocol:?}");
            }
        }
    }
}
