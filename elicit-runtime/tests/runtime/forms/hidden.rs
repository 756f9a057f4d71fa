//! `prefill` keeps what its form does not show, or says that it cannot.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use elicit_runtime::form::{Form, Reply};
use elicit_runtime::testing::{Called, Client, Profile, Script, Value, json};
use elicit_runtime::{Elicitation, Server, elicit};
use proptest::collection::hash_map;
use proptest::option;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::forms::{NEW, from_pool, profiles, with_cards};

/// Every hidden text starts with this, and no shown one does.
const MARK: &str = "HIDDEN";

struct Editor<T>(Arc<Mutex<T>>);

#[elicit(plugin = "editor")]
impl<T: Elicitation + Send + Sync> Editor<T> {
    pub async fn edit(&self, #[elicit(ask, prefill = self.0.lock().unwrap())] it: T) {
        *self.0.lock().unwrap() = it;
    }
}

fn editor<T: Elicitation + Send + Sync>(stored: &Arc<Mutex<T>>) -> Server {
    let server = Server::new("editor").readable_state();
    with_cards(server.plugin(Editor(Arc::clone(stored))))
}

async fn edited<T>(old: T, profile: impl Into<Profile>, changes: Value) -> (T, Called)
where
    T: Elicitation + Clone + Send + Sync,
{
    let stored = Arc::new(Mutex::new(old));
    let mut client = Client::connect(editor(&stored), profile).await.unwrap();
    let person = from_pool(changes);
    let called = client.call("editor__edit", json!({}), &person).await;
    assert!(!format!("{:?}", client.transcript()).contains(MARK));
    let new = stored.lock().unwrap().clone();
    (new, called.unwrap())
}

fn problem<T: Elicitation + Default + Send + Sync>() -> String {
    let error = editor::<T>(&Arc::default())
        .build()
        .unwrap_err()
        .to_string();
    assert!(error.contains("edit a smaller type"), "{error}");
    error
}

#[elicit]
#[derive(Debug, Clone, Default, PartialEq)]
struct Note {
    size: u8,
    #[elicit(skip)]
    created_by: String,
}

#[elicit]
#[derive(Debug, Clone, Default, PartialEq)]
struct Skips {
    size: u8,
    #[serde(skip)]
    by_serde: String,
    #[serde(skip_deserializing)]
    unread: String,
    #[serde(default, skip_serializing)]
    unwritten: String,
    #[serde(default)]
    #[schemars(skip)]
    by_schemars: String,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
#[serde(tag = "kind")]
enum Body {
    Text {
        size: u8,
        #[elicit(skip)]
        digest: String,
    },
    Nested(Skips),
    Empty,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
struct Wrapped(Box<Note>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Plain {
    size: u8,
    #[serde(default)]
    #[schemars(skip)]
    owner: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Sealed {
    size: u8,
    #[serde(skip)]
    owner: String,
}

/// Stands for another crate's type.
#[derive(Debug, Clone, Default, PartialEq)]
struct Config {
    size: u8,
    owner: String,
}

#[elicit(remote = Config)]
struct Skipping {
    size: u8,
    #[elicit(skip)]
    owner: String,
}

#[elicit(remote = Config, default)]
struct Partial {
    size: u8,
}

#[elicit]
struct ByHand {
    size: u8,
}

impl From<Config> for ByHand {
    fn from(config: Config) -> Self {
        Self { size: config.size }
    }
}

impl From<ByHand> for Config {
    fn from(ByHand { size }: ByHand) -> Self {
        let owner = String::new();
        Self { size, owner }
    }
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
struct Document {
    size: u8,
    #[elicit(skip)]
    id: String,
    skips: Skips,
    draft: Option<Note>,
    body: Body,
    wrapped: Wrapped,
    pair: (Arc<Note>, [Note; 1]),
    by_name: HashMap<String, Note>,
    #[elicit(from_schema)]
    plain: Plain,
    #[elicit(with = Option<Skipping>)]
    skipping: Option<Config>,
    #[elicit(with = Partial)]
    partial: Config,
}

impl Document {
    /// Each `size` with its key in a form.
    fn sizes(&mut self) -> Vec<(String, &mut u8)> {
        let mut sizes = vec![
            ("size", &mut self.size),
            ("skips.size", &mut self.skips.size),
            ("wrapped.size", &mut self.wrapped.0.size),
            ("pair.0.size", &mut Arc::make_mut(&mut self.pair.0).size),
            ("pair.1.0.size", &mut self.pair.1[0].size),
            ("plain.size", &mut self.plain.size),
            ("partial.size", &mut self.partial.size),
        ];
        sizes.extend(self.draft.as_mut().map(|it| ("draft.size", &mut it.size)));
        sizes.extend((self.skipping.as_mut()).map(|it| ("skipping.size", &mut it.size)));
        match &mut self.body {
            Body::Text { size, .. } | Body::Nested(Skips { size, .. }) => {
                sizes.push(("body.size", size));
            }
            Body::Empty => {}
        }
        let mut sizes = Vec::from_iter(sizes.into_iter().map(|(key, size)| (key.into(), size)));
        let entries = BTreeMap::from_iter(&mut self.by_name);
        for (index, note) in entries.into_values().enumerate() {
            sizes.push((format!("by_name.{index}.value.size"), &mut note.size));
        }
        sizes
    }
}

fn documents() -> impl Strategy<Value = Document> {
    let pair = || (any::<u8>(), any::<u32>().prop_map(|n| format!("{MARK}{n}")));
    let note = || pair().prop_map(|(size, created_by)| Note { size, created_by });
    let config = || pair().prop_map(|(size, owner)| Config { size, owner });
    let skips = || {
        pair().prop_map(|(size, text)| Skips {
            size,
            by_serde: format!("{text}a"),
            unread: format!("{text}b"),
            unwritten: format!("{text}c"),
            by_schemars: format!("{text}d"),
        })
    };
    let body = prop_oneof![
        pair().prop_map(|(size, digest)| Body::Text { size, digest }),
        skips().prop_map(Body::Nested),
        pair().prop_map(|_| Body::Empty),
    ];
    let notes = (note(), note(), note(), option::of(note()));
    let by_name = hash_map("[a-z]{1,3}", note(), 0..3);
    let foreign = (pair(), option::of(config()), config());
    (pair(), skips(), body, notes, by_name, foreign).prop_map(
        |((size, id), skips, body, notes, by_name, (plain, skipping, partial))| Document {
            size,
            id,
            skips,
            draft: notes.3,
            body,
            wrapped: Wrapped(Box::new(notes.0)),
            pair: (Arc::new(notes.1), [notes.2]),
            by_name,
            plain: Plain {
                size: plain.0,
                owner: plain.1,
            },
            skipping,
            partial,
        },
    )
}

#[tokio::test]
async fn whatever_the_person_did_not_change_is_the_same_afterwards() {
    let mut runner = TestRunner::deterministic();
    for profile in profiles() {
        for _ in 0..20 {
            let old = documents().new_tree(&mut runner).unwrap().current();
            let mut expected = old.clone();
            let mut changes = json!({});
            for (key, size) in expected.sizes() {
                let change = any::<Option<u8>>().new_tree(&mut runner).unwrap();
                if let Some(new) = change.current() {
                    *size = new;
                    changes[key] = new.into();
                }
            }
            let (new, called) = edited(old, profile.clone(), changes).await;
            assert_eq!(called.structured["status"], "completed", "{}", called.text);
            assert_eq!(new, expected, "{profile:?}");
        }
    }
}

fn note(size: u8, author: &str) -> Note {
    let created_by = format!("{MARK} {author}");
    Note { size, created_by }
}

#[tokio::test]
async fn an_entry_is_known_by_its_key_and_not_by_its_row() {
    let old = BTreeMap::from([(1, note(1, "ann")), (2, note(2, "bob"))]);
    let changes = json!({ "it.0.key": 2, "it.1.key": 3 });
    let (new, _) = edited::<BTreeMap<u8, Note>>(old, NEW, changes).await;
    let added = Note {
        size: 2,
        ..Note::default()
    };
    assert_eq!(new, BTreeMap::from([(2, note(1, "bob")), (3, added)]));
}

#[tokio::test]
async fn another_variant_starts_afresh_and_an_answer_replaces_an_unwritten_field() {
    let digest = MARK.to_owned();
    let (new, _) = edited(
        Body::Text { size: 1, digest },
        NEW,
        json!({ "it": "Empty" }),
    )
    .await;
    assert_eq!(new, Body::Empty);

    let old = Skips {
        unwritten: MARK.into(),
        ..Skips::default()
    };
    let (new, _) = edited(old, NEW, json!({ "unwritten": "typed" })).await;
    assert_eq!(new.unwritten, "typed");
}

#[elicit]
#[derive(Debug, Clone)]
struct Foreign {
    size: u8,
    #[elicit(from_schema)]
    sealed: Sealed,
    #[elicit(with = ByHand)]
    config: Config,
}

fn foreign(owner: &str) -> Foreign {
    let owner = owner.to_owned();
    Foreign {
        size: 1,
        sealed: Sealed {
            size: 1,
            owner: owner.clone(),
        },
        config: Config { size: 1, owner },
    }
}

#[tokio::test]
async fn a_value_whose_hidden_field_is_out_of_reach_is_kept_whole_or_refused() {
    for profile in profiles() {
        let (new, _) = edited(foreign(MARK), profile.clone(), json!({ "size": 2 })).await;
        assert_eq!(new.size, 2);
        assert_eq!([new.sealed.owner, new.config.owner], [MARK; 2]);

        for part in ["sealed", "config"] {
            let changes = json!({ format!("{part}.size"): 2 });
            let (new, called) = edited(foreign(MARK), profile.clone(), changes.clone()).await;
            assert!(called.is_error, "{}", called.text);
            assert!(called.text.contains(&format!("`it.{part}`")));
            assert!(called.text.contains("edit a smaller type"));
            assert_eq!(new.sealed.size + new.config.size, 2);

            let (new, _) = edited(foreign(""), profile.clone(), changes).await;
            assert_eq!(new.sealed.size + new.config.size, 3);
        }
    }
}

#[elicit]
#[derive(Debug, Clone)]
struct Rows {
    #[elicit(from_schema)]
    plain: Vec<Plain>,
    #[elicit(with = Vec<Partial>)]
    partial: Vec<Config>,
}

#[tokio::test]
async fn foreign_rows_that_turn_out_to_hide_something_are_refused() {
    let owner = || MARK.to_owned();
    let plain = Rows {
        plain: vec![Plain {
            size: 1,
            owner: owner(),
        }],
        partial: vec![],
    };
    let partial = Rows {
        plain: vec![],
        partial: vec![foreign(MARK).config],
    };
    for rows in [plain, partial] {
        let (_, called) = edited(rows, NEW, json!({})).await;
        assert!(called.text.contains("which old row"), "{}", called.text);
    }
}

#[elicit]
#[derive(Default)]
struct Locked {
    size: u8,
    #[elicit(skip)]
    _lock: Mutex<u8>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Mute {
    size: u8,
}

#[elicit]
#[derive(Default)]
struct HoldsMute {
    #[elicit(from_schema)]
    mute: Mute,
}

#[elicit]
#[derive(Default)]
struct Open {
    #[serde(skip_deserializing)]
    id: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, u8>,
}

#[elicit]
#[derive(Default)]
struct Unwritten {
    #[serde(default, skip_serializing)]
    _history: Vec<u8>,
}

#[elicit]
#[derive(Default)]
struct Misnamed {
    #[serde(default, rename(serialize = "written"))]
    size: u8,
}

#[test]
fn what_no_edit_could_keep_stops_the_start() {
    for (error, words) in [
        (problem::<Vec<Note>>(), "`it.created_by`, as nothing says"),
        (problem::<Option<Vec<(u8, Body)>>>(), "which old row"),
        (problem::<Locked>(), "`it._lock`, as its type lacks `Clone`"),
        (problem::<HoldsMute>(), "`it.mute`, as without `PartialEq`"),
        (problem::<Open>(), "`it.id`, as a flattened map"),
        (problem::<Unwritten>(), "`it._history`, as serde does not"),
        (problem::<Misnamed>(), "`it.size`, as serde does not"),
    ] {
        assert!(error.contains(words), "{error}");
    }
}

mod parameters {
    use super::*;

    fn config() -> Config {
        foreign(MARK).config
    }

    async fn passes(_: &Note) -> Result<(), String> {
        tokio::task::yield_now().await;
        Ok(())
    }

    #[elicit(tool)]
    async fn forms(
        #[elicit(ask, prefill = note(1, "ann"), check = passes(checked).await)] checked: &Note,
        #[elicit(ask, when = true, prefill = Some(note(1, "bob")))] wanted: Option<Note>,
        #[elicit(ask_missing, prefill = note(1, "cy"))] sent: Note,
        #[elicit(ask, with = Partial, prefill = config())] proxied: Config,
    ) -> bool {
        [checked.clone(), wanted.unwrap(), sent] == [note(2, "ann"), note(2, "bob"), note(3, "cy")]
            && (proxied.size, proxied.owner) == (2, config().owner)
    }

    #[tokio::test]
    async fn every_kind_of_asked_parameter_keeps_its_hidden_fields() {
        let person = Script::new().otherwise(|form: &Form| match &*form.fields[0].key {
            "size" => Reply::accept(json!({ "size": 2 })),
            _ => Reply::accept(json!({})),
        });
        let arguments = json!({ "sent": { "size": 3 } });
        let called = crate::forms::call(module_path!(), NEW, "forms", arguments, &person).await;
        assert_eq!(called.structured["result"], true, "{}", called.text);
    }
}

mod borrowed {
    use super::*;

    #[elicit(tool)]
    fn lend(#[elicit(ask, prefill = Some(&note(1, "ann")))] _note: Option<&Note>) {}

    #[test]
    fn an_optional_reference_with_a_hidden_field_stops_the_start() {
        let error = Server::new("s").module(module_path!()).build().unwrap_err();
        assert!(error.to_string().contains("take it by value"), "{error}");
    }
}
