//! The constraints on a value, beyond its type.

use serde_json::Value;

use super::{Lengths, Number, Range};

/// A check of a value as serde writes it. The error is the reason that a person or a model reads.
pub type Check = fn(&Value) -> Result<(), String>;

/// A well-known spelling of a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `ada@example.com`
    Email,
    /// `https://example.com/`
    Uri,
    /// `2026-03-04`
    Date,
    /// `2026-03-04T09:30:00Z`
    DateTime,
    /// `67e55044-10b1-426f-9247-bb680e5fe0c8`
    Uuid,
    /// `example.com`
    Hostname,
    /// `192.0.2.1`
    Ipv4,
    /// `2001:db8::1`
    Ipv6,
    /// `192.0.2.1` or `2001:db8::1`
    Ip,
}

impl Format {
    /// The format that a schema calls by this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        use Format::{Date, DateTime, Email, Hostname, Ip, Ipv4, Ipv6, Uri, Uuid};
        let all = [Email, Uri, Date, DateTime, Uuid, Hostname, Ipv4, Ipv6, Ip];
        all.into_iter().find(|format| format.as_str() == name)
    }

    /// The format's name in a schema.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Uri => "uri",
            Self::Date => "date",
            Self::DateTime => "date-time",
            Self::Uuid => "uuid",
            Self::Hostname => "hostname",
            Self::Ipv4 => "ipv4",
            Self::Ipv6 => "ipv6",
            Self::Ip => "ip",
        }
    }
}

/// The kind of Rust code that a `code` field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fragment {
    /// One expression.
    Expr,
    /// One type.
    Type,
    /// Any number of statements.
    Statements,
}

/// The constraints that one field or type declares.
///
/// All but `check` reach through `Option` and newtypes, to the number, text or collection inside.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub(crate) range: Option<RangeRule>,
    pub(crate) min_len: usize,
    pub(crate) max_len: Option<usize>,
    pub(crate) pattern: Option<&'static str>,
    pub(crate) format: Option<Format>,
    pub(crate) extra: Option<Extra>,
    /// The rules from schemars', validator's and garde's attributes, or from a schema.
    /// They hold beside the others, but the type's `Deserialize` does not check them.
    pub(crate) also: RuleList,
    pub(crate) check: Option<Check>,
    /// The check calls the author's `validate`, which answers for the rules that are not enforced.
    pub(crate) is_validated: bool,
    /// The keywords of the type's own schema that nothing checks, for an error at start-up.
    pub(crate) unenforced: &'static [&'static str],
}

/// A rule that other libraries have, and that `#[elicit]` has no option for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Extra {
    MultipleOf(&'static Number),
    /// garde counts the length of a text in bytes.
    MaxBytes(usize),
    /// A second format of one text.
    Format(Format),
    /// The text is a duration.
    Duration,
    /// The rules for each item of a list.
    Items(RuleList),
}

/// Rules from attributes, whose operands need not be constants, or from a schema.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RuleList {
    Declared(&'static [fn() -> Rules]),
    Inferred(&'static [Rules]),
}

impl RuleList {
    fn len(self) -> usize {
        match self {
            Self::Declared(list) => list.len(),
            Self::Inferred(list) => list.len(),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Rules> {
        (0..self.len()).map(move |index| match self {
            Self::Declared(list) => list[index](),
            Self::Inferred(list) => list[index],
        })
    }
}

/// A range from an attribute, which a `const` cannot compute, or from a schema.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RangeRule {
    Declared(fn() -> Range),
    Inferred(&'static Range),
}

impl RangeRule {
    pub(crate) fn get(self) -> Range {
        match self {
            Self::Declared(range) => range(),
            Self::Inferred(range) => *range,
        }
    }
}

impl Rules {
    /// No rule at all, which the setters start from.
    pub const NONE: Self = Self {
        range: None,
        min_len: 0,
        max_len: None,
        pattern: None,
        format: None,
        extra: None,
        also: RuleList::Inferred(&[]),
        check: None,
        is_validated: false,
        unenforced: &[],
    };

    pub(crate) fn is_none(&self) -> bool {
        let is_textual = self.pattern.is_some() || self.format.is_some();
        let is_bounded = self.range.is_some() || self.lengths() != Lengths::ANY;
        let has_others = self.extra.is_some() || !self.also.is_empty();
        !is_textual && !is_bounded && !has_others && self.check.is_none()
    }

    pub(crate) fn has_format(&self) -> bool {
        self.format.is_some() || self.also.iter().any(|more| more.has_format())
    }

    pub(crate) fn lengths(&self) -> Lengths {
        Lengths {
            min: self.min_len,
            max: self.max_len,
        }
    }
}
