//! Sends a value to a target type by each route: alone, nested, in a foreign type, and in a form.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::num::NonZero;
use std::time::Duration;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arguments::session::{ERAS, Session};

/// The value as `Debug` shows it, or words that the reason must hold.
pub(crate) type Row = (Value, Result<&'static str, &'static str>);

#[elicit]
#[derive(Debug)]
struct Own<T> {
    inner: T,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Foreign<T> {
    inner: T,
}

#[elicit]
#[derive(Debug)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
    #[serde(alias = "business")]
    Team,
}

#[elicit]
#[derive(Debug)]
enum Unit {
    #[serde(rename = "Mb")]
    Megabit,
    #[serde(rename = "MB")]
    Megabyte,
    #[serde(rename = "größe")]
    Other,
}

#[elicit]
#[derive(Debug)]
enum Symbol {
    A,
    M,
    #[serde(rename = "MA")]
    Megaampere,
    #[serde(rename = "MB")]
    Megabyte,
    #[serde(rename = "mW")]
    Milliwatt,
    #[serde(rename = "GiB")]
    Gibibyte,
    Ms,
    Max,
    Web,
    Pro,
}

#[elicit]
#[derive(Debug)]
struct Address {
    city: String,
}

#[elicit(len = 1..=3)]
#[derive(Debug)]
struct Short(String);

#[elicit(format = "date")]
#[derive(Debug)]
struct Day(String);

#[elicit(range = 0.0..=0.1)]
#[derive(Debug)]
struct Share(f32);

#[elicit(format = "uri")]
#[derive(Debug)]
struct Link(String);

#[elicit(format = "date-time")]
#[derive(Debug)]
struct Moment(String);

#[elicit(format = "uuid")]
#[derive(Debug)]
struct Id(String);

/// Its name has "date" in it, and its wrong values look like dates.
#[elicit(text)]
#[derive(Debug)]
struct Candidate;

impl std::str::FromStr for Candidate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.ends_with("-rc").then_some(Self).ok_or("it lacks -rc")
    }
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("1-rc")
    }
}

macro_rules! targets {
    ($($module:ident: $target:ty,)*) => {$(
        pub(crate) mod $module {
            use super::*;

            pub(crate) const TOOLS: &str = module_path!();

            #[elicit(tool)]
            fn plain(inner: $target) -> String {
                format!("{inner:?}")
            }

            #[elicit(tool)]
            fn nested(outer: Vec<Own<$target>>) -> String {
                format!("{:?}", outer[0].inner)
            }

            #[elicit(tool)]
            fn foreign(outer: Vec<Foreign<$target>>) -> String {
                format!("{:?}", outer[0].inner)
            }

            #[elicit(tool)]
            fn asked(#[elicit(ask)] outer: Own<Own<$target>>) -> String {
                format!("{:?}", outer.inner.inner)
            }
        }
    )*};
}

targets! {
    count: u32,
    large: u64,
    wide: i128,
    nonzero: NonZero<i8>,
    double: f64,
    single: f32,
    share: Share,
    boolean: bool,
    plan: Plan,
    unit: Unit,
    symbol: Symbol,
    address: Address,
    list: Vec<u8>,
    text: String,
    short: Short,
    day: Day,
    ip: IpAddr,
    duration: Duration,
    set: BTreeSet<u8>,
    map: BTreeMap<u8, bool>,
    optional: Option<u8>,
    note: Option<String>,
    anything: Value,
    tags: Vec<String>,
    grid: Vec<Vec<u16>>,
    addresses: Vec<Address>,
    number: serde_json::Number,
    candidate: Candidate,
    link: Link,
    moment: Moment,
    id: Id,
}

#[cfg(all(feature = "chrono", feature = "url"))]
targets! {
    url: ::url::Url,
    instant: chrono::DateTime<chrono::Utc>,
    local: chrono::NaiveDateTime,
}

#[track_caller]
fn compare(outcome: Result<Value, String>, (given, expected): &Row, route: &str, path: &str) {
    match (outcome, expected) {
        (Ok(output), Ok(expected)) => assert_eq!(output["result"], *expected, "{route}: {given}"),
        (Err(text), Err(words)) => {
            assert!(text.contains(words), "{route}: {given}: {text}");
            assert!(text.contains(path), "{route}: {given}: {text}");
        }
        (outcome, _) => panic!("{route}: {given}: expected {expected:?}, got {outcome:?}"),
    }
}

#[track_caller]
pub(crate) fn on_routes(tools: &'static str, routes: &[&str], rows: &[Row]) {
    for era in ERAS {
        let mut session = Session::new(tools, era);
        for (&route, row) in routes
            .iter()
            .flat_map(|r| rows.iter().map(move |row| (r, row)))
        {
            let inner = json!({"inner": row.0});
            let (outcome, path) = match route {
                "plain" => (session.call(route, inner), "`inner"),
                "asked" => {
                    let answers = vec![json!({"inner.inner": row.0}); 3];
                    (session.answer(route, json!({}), answers), "inner.inner")
                }
                _ => (
                    session.call(route, json!({"outer": [inner]})),
                    "`outer.0.inner",
                ),
            };
            compare(outcome, row, route, path);
        }
    }
}

pub(crate) const EVERY_ROUTE: &[&str] = &["plain", "nested", "foreign", "asked"];
pub(crate) const ARGUMENTS: &[&str] = &["plain", "nested", "foreign"];
/// A foreign type's schema does not tell of labels or a text's syntax.
pub(crate) const WITH_SHAPE: &[&str] = &["plain", "nested", "asked"];
