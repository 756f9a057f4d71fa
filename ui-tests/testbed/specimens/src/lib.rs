//! One of each kind of annotated type. A literal can only be proved from another crate.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use elicit_runtime::elicit;

pub use hidden::Exported;

/// A generic struct.
#[elicit]
#[derive(Debug, Clone)]
pub struct Site<T> {
    /// A keyword, which serde knows by another name.
    #[serde(rename = "kind")]
    pub r#type: Kind,
    /// A refined newtype.
    pub port: Port,
    /// Of any type.
    pub extra: T,
    /// Never written.
    #[elicit(skip)]
    pub started: Option<std::time::Instant>,
}

/// A recursive enum, with each style of variant.
#[elicit]
#[derive(Debug, Clone)]
pub enum Kind {
    /// No data.
    Static,
    /// Unnamed fields.
    Redirect(String, i64),
    /// Named fields.
    Proxy {
        /// More of the same.
        to: Vec<Self>,
        /// A map.
        weights: BTreeMap<char, f64>,
    },
}

/// A refined number.
#[elicit(range = 1024..)]
#[derive(Debug, Clone)]
pub struct Port(u16);

/// A refined text.
#[elicit(len = 1..)]
#[derive(Debug, Clone)]
pub struct Name(String);

/// A unit struct.
#[elicit]
#[derive(Debug, Clone)]
pub struct Marker;

/// A generic tuple struct.
#[elicit]
#[derive(Debug, Clone)]
pub struct Pair<A, B>(pub A, pub B);

/// A wrapper.
#[elicit(newtype)]
#[derive(Debug, Clone)]
pub struct Id(uuid::Uuid);

mod hidden {
    /// A type whose own module is private.
    #[elicit_runtime::elicit(path = crate::Exported)]
    #[derive(Debug, Clone)]
    pub struct Exported(pub u8);
}

/// A type that travels as text.
#[elicit(text)]
#[derive(Debug, Clone)]
pub struct Percent(u8);

impl FromStr for Percent {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_end_matches('%').parse().map(Self)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// Secrets of several types.
#[elicit]
#[derive(Debug, Clone)]
pub struct Login {
    /// No secret.
    pub user: String,
    /// A text.
    #[elicit(secret)]
    pub password: Option<String>,
    /// A number inside a newtype.
    #[elicit(secret)]
    pub port: Port,
    /// Another crate's type.
    #[elicit(secret)]
    pub database: url::Url,
}

/// A mirror of a type from a crate that this one inherits from its workspace.
#[elicit(remote = serde_json::error::Category)]
#[derive(Debug, Clone)]
pub enum Category {
    /// The reader failed.
    Io,
    /// Not JSON.
    Syntax,
    /// The wrong JSON.
    Data,
    /// Too little JSON.
    Eof,
}

/// A mirror of a type from a crate that this one has renamed.
#[elicit(remote = versions::Op, non_exhaustive)]
#[derive(Debug, Clone)]
pub enum Op {
    /// `=`
    Exact,
    /// `^`
    Caret,
}

/// A generic mirror of a standard type.
#[elicit(remote = std::ops::Range<T>)]
#[derive(Debug, Clone)]
pub struct Span<T> {
    /// The first.
    pub start: T,
    /// Past the last.
    pub end: T,
}

/// A coat over a type that only a function can build.
#[elicit(remote = versions::Version, build = |release| versions::Version::new(release.major, 0, 0))]
#[derive(Debug, Clone)]
pub struct Release {
    /// The first number.
    pub major: u64,
}

/// Other crates' types as fields, each through its mirror.
#[elicit]
#[derive(Debug, Clone)]
pub struct Borrowed {
    /// A list of them.
    #[elicit(with = Vec<Category>)]
    pub categories: Vec<serde_json::error::Category>,
    /// An optional one.
    #[elicit(with = Option<Op>)]
    pub op: Option<versions::Op>,
    /// A generic one.
    #[elicit(with = Span<i8>)]
    pub span: std::ops::Range<i8>,
    /// A built one.
    #[elicit(with = Release)]
    pub version: versions::Version,
}
