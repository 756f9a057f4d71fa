//! The constraints on a value, beyond its type.

use std::ops::Bound::Included;

use serde_json::Value;

use super::{Kind, Lengths, Range};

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
}

impl Format {
    /// The format that JSON Schema calls by this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        use Format::{Date, DateTime, Email, Hostname, Ipv4, Ipv6, Uri, Uuid};
        let all = [Email, Uri, Date, DateTime, Uuid, Hostname, Ipv4, Ipv6];
        all.into_iter().find(|format| format.as_str() == name)
    }

    /// JSON Schema's name for the format.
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
pub(crate) struct Rules {
    pub(crate) range: Option<RangeRule>,
    pub(crate) min_len: usize,
    pub(crate) max_len: Option<usize>,
    pub(crate) pattern: Option<&'static str>,
    pub(crate) format: Option<Format>,
    pub(crate) check: Option<Check>,
    /// The keywords of the type's own schema that nothing checks, for a warning at start-up.
    pub(crate) unenforced: &'static [&'static str],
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
    pub(crate) const NONE: Self = Self {
        range: None,
        min_len: 0,
        max_len: None,
        pattern: None,
        format: None,
        check: None,
        unenforced: &[],
    };

    pub(crate) fn is_none(&self) -> bool {
        let is_textual = self.pattern.is_some() || self.format.is_some();
        let is_bounded = self.range.is_some() || self.min_len > 0 || self.max_len.is_some();
        !is_textual && !is_bounded && self.check.is_none()
    }
}

/// Everything that bounds one value: the rules of its field, and of each newtype around it.
#[derive(Debug, Clone)]
pub(crate) struct Bounds {
    pub(crate) range: Range,
    pub(crate) min_len: usize,
    pub(crate) max_len: Option<usize>,
    pub(crate) patterns: Vec<&'static str>,
    pub(crate) format: Option<Format>,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::NONE
    }
}

impl Bounds {
    pub(crate) const NONE: Self = Self {
        range: Range::ALL,
        min_len: 0,
        max_len: None,
        patterns: Vec::new(),
        format: None,
    };

    pub(crate) fn and(mut self, rules: &Rules) -> Self {
        let Rules {
            range,
            min_len,
            max_len,
            pattern,
            format,
            check: _,
            unenforced: _,
        } = *rules;
        self.range = range.map_or(self.range, |range| self.range.intersect(range.get()));
        self.min_len = self.min_len.max(min_len);
        self.max_len = self.max_len.into_iter().chain(max_len).min();
        self.patterns.extend(pattern);
        self.format = self.format.or(format);
        self
    }

    /// The range, narrowed to what a number of this kind can hold.
    pub(crate) fn range_of(&self, kind: &Kind) -> Range {
        let Kind::Integer { min, max, .. } = *kind else {
            return self.range;
        };
        let (low, high) = (Included(min.into()), Included(max.into()));
        self.range.intersect(Range { low, high }).closed()
    }

    pub(crate) fn lengths(&self) -> Lengths {
        let (min, max) = (self.min_len, self.max_len);
        Lengths { min, max }
    }
}
