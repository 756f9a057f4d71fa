//! Generated values, typed into their own forms, come back the same.
//!
//! `Typed` is the table in docs/guides/forms.md, written out by hand. It knows nothing of shapes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::SocketAddrV4;
use std::num::NonZero;
use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{ElicitComplete, elicit};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::option;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::forms::echo;
use crate::forms::settings::{Auth, Backup, Plan, Route, Settings};

/// What a person would answer under each key, to give this value at the key `at`.
trait Typed {
    fn type_in(&self, at: &str, answers: &mut Value);
}

macro_rules! scalars {
    ($($type:ty => |$value:ident| $answer:expr;)*) => {$(
        impl Typed for $type {
            fn type_in(&self, at: &str, answers: &mut Value) {
                let $value = self;
                answers[at] = json!($answer);
            }
        }
    )*};
}

scalars! {
    bool => |value| value;
    u8 => |value| value;
    u16 => |value| value;
    i64 => |value| value;
    NonZero<u64> => |value| value;
    i128 => |value| value.to_string();
    f32 => |value| value;
    f64 => |value| value;
    char => |value| value;
    String => |value| value;
    Option<String> => |value| value;
    SocketAddrV4 => |value| value;
    Duration => |value| format!("{}s {}ns", value.as_secs(), value.subsec_nanos());
    Plan => |value| value;
}

macro_rules! structs {
    ($($type:ty { $($field:tt)* })*) => {$(
        impl Typed for $type {
            fn type_in(&self, at: &str, answers: &mut Value) {
                $(self.$field.type_in(&format!("{at}.{}", stringify!($field)), answers);)*
            }
        }
    )*};
}

#[elicit]
#[derive(Debug, PartialEq)]
struct Scalars {
    flag: bool,
    count: NonZero<u64>,
    wide: i128,
    point: (f32, f64),
    letter: char,
    text: String,
    address: SocketAddrV4,
    wait: Duration,
}

#[elicit]
#[derive(Debug, PartialEq)]
struct Collections {
    plans: BTreeSet<Plan>,
    logins: BTreeMap<i64, Auth>,
    grid: Vec<Vec<u8>>,
    fallback: Option<Auth>,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
#[serde(tag = "kind")]
enum Tree {
    Leaf { weight: f64 },
    Branch { children: Vec<Tree> },
}

structs! {
    Settings { replicas host plan backup routes }
    Backup { hour }
    Route { path port }
    Scalars { flag count wide point letter text address wait }
    Collections { plans logins grid fallback }
    (f32, f64) { 0 1 }
}

impl<T: Typed> Typed for Vec<T> {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = self.len().into();
        for (index, item) in self.iter().enumerate() {
            item.type_in(&format!("{at}.{index}"), answers);
        }
    }
}

impl<K: Typed, V: Typed> Typed for BTreeMap<K, V> {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = self.len().into();
        for (index, (key, value)) in self.iter().enumerate() {
            key.type_in(&format!("{at}.{index}.key"), answers);
            value.type_in(&format!("{at}.{index}.value"), answers);
        }
    }
}

impl Typed for BTreeSet<Plan> {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = json!(self);
        answers[format!("{at}.free")] = self.contains(&Plan::Free).into();
        answers[format!("{at}.pro")] = self.contains(&Plan::Pro).into();
    }
}

impl Typed for Option<Backup> {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = self.is_some().into();
        self.iter().for_each(|backup| backup.type_in(at, answers));
    }
}

impl Typed for Option<Auth> {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = self.is_some().into();
        self.iter()
            .for_each(|auth| auth.type_in(&format!("{at}.value"), answers));
    }
}

impl Typed for Auth {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = match self {
            Self::Open => "open".into(),
            Self::Token(token) => {
                token.type_in(&format!("{at}.0"), answers);
                "token".into()
            }
            Self::Basic { user, realm } => {
                user.type_in(&format!("{at}.user"), answers);
                realm.type_in(&format!("{at}.realm"), answers);
                "basic".into()
            }
        };
    }
}

impl Typed for Tree {
    fn type_in(&self, at: &str, answers: &mut Value) {
        answers[at] = json!(self)["kind"].take();
        match self {
            Self::Leaf { weight } => weight.type_in(&format!("{at}.weight"), answers),
            Self::Branch { children } => children.type_in(&format!("{at}.children"), answers),
        }
    }
}

/// Returns its value as `Debug` prints it, which holds what JSON cannot, such as an `i128`.
struct Printer<T>(std::marker::PhantomData<T>);

#[elicit(plugin = "printer")]
impl<T: ElicitComplete + Debug> Printer<T> {
    pub async fn ask(&self, #[elicit(ask)] it: T) -> String {
        format!("{it:?}")
    }
}

/// `root` is `it`, or empty for a struct, whose keys start at its fields.
async fn round_trip<T: ElicitComplete + Typed + Debug>(
    root: &str,
    values: impl Strategy<Value = T>,
) {
    for protocol in Protocol::ALL {
        let server = echo::<T>().plugin(Printer::<T>(std::marker::PhantomData));
        let mut client = Client::connect(server, protocol).await.unwrap();
        let mut runner = TestRunner::deterministic();
        for _ in 0..60 {
            let value = values.new_tree(&mut runner).unwrap().current();
            let mut answers = json!({});
            value.type_in(root, &mut answers);
            let dot = if root.is_empty() { "." } else { "" };
            let person = Script::new().otherwise(move |form| {
                let answer = |key: &str| answers.get(format!("{dot}{key}")).cloned().expect(key);
                let fields = form.fields.iter();
                Reply::Accept(
                    fields
                        .map(|field| (field.key.clone(), answer(&field.key)))
                        .collect(),
                )
            });
            let called = client
                .call("printer__ask", json!({}), &person)
                .await
                .unwrap();
            assert_eq!(called.text, format!("{value:?}"), "{protocol:?}");
        }
    }
}

fn plans() -> impl Strategy<Value = Plan> {
    prop_oneof![Just(Plan::Free), Just(Plan::Pro)]
}

fn auths() -> impl Strategy<Value = Auth> {
    // An empty answer to an optional field is `None`, so `Some("")` cannot be typed.
    let basic = (".*", option::of(".+")).prop_map(|(user, realm)| Auth::Basic { user, realm });
    prop_oneof![Just(Auth::Open), ".*".prop_map(Auth::Token), basic]
}

fn finite() -> impl Strategy<Value = f64> {
    any::<f64>().prop_filter("finite", |value| value.is_finite())
}

#[tokio::test]
async fn settings_come_back() {
    let backups = option::of((0..24u8).prop_map(|hour| Backup { hour }));
    let routes = vec(
        any::<(String, u16)>().prop_map(|(path, port)| Route { path, port }),
        0..30,
    );
    let parts = (1..=16u8, "[a-z][a-z0-9-]{0,39}", plans(), backups, routes);
    let build = |(replicas, host, plan, backup, routes)| Settings {
        replicas,
        host,
        plan,
        backup,
        routes,
    };
    round_trip("", parts.prop_map(build)).await;
}

#[tokio::test]
async fn scalars_come_back() {
    let waits = any::<u64>().prop_map(Duration::from_nanos);
    let parts = (
        any::<(bool, NonZero<u64>, i128, char, SocketAddrV4, f32)>(),
        finite(),
        "(?s).*",
        waits,
    );
    let build = |((flag, count, wide, letter, address, x), y, text, wait)| Scalars {
        flag,
        count,
        wide,
        point: (x, y),
        letter,
        text,
        address,
        wait,
    };
    round_trip("", parts.prop_map(build)).await;
}

#[tokio::test]
async fn collections_come_back() {
    let parts = (
        btree_set(plans(), 0..=2),
        btree_map(any::<i64>(), auths(), 0..5),
        vec(vec(any::<u8>(), 0..8), 0..6),
        option::of(auths()),
    );
    let build = |(plans, logins, grid, fallback)| Collections {
        plans,
        logins,
        grid,
        fallback,
    };
    round_trip("", parts.prop_map(build)).await;
}

#[tokio::test]
async fn trees_come_back() {
    let leaves = finite().prop_map(|weight| Tree::Leaf { weight });
    let branches = |trees| vec(trees, 0..4).prop_map(|children| Tree::Branch { children });
    round_trip("it", leaves.prop_recursive(3, 20, 3, branches)).await;
}
