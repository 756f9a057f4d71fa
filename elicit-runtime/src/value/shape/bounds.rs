//! The sum of all the rules that apply to one value.

use std::borrow::Cow;
use std::ops::Bound::Included;

use super::{Extra, Format, Kind, Lengths, MOST_WRAPPERS, Range, Rules, Shape};

/// Everything that bounds one value: the rules of its field, and of each newtype around it.
#[derive(Debug, Clone)]
pub(crate) struct Bounds {
    pub(crate) range: Range,
    pub(crate) min_len: usize,
    pub(crate) max_len: Option<usize>,
    pub(crate) patterns: Vec<&'static str>,
    /// The first format, which decides how the text is shown and respelled.
    pub(crate) format: Option<Format>,
    pub(crate) extras: Vec<Extra>,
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
        extras: Vec::new(),
    };

    /// Adds rules to those that hold already. No rule replaces another.
    pub(crate) fn and(mut self, rules: &Rules) -> Self {
        let Rules {
            range,
            min_len,
            max_len,
            pattern,
            format,
            extra,
            also,
            check: _,
            is_validated: _,
            unenforced: _,
        } = *rules;
        if let Some(range) = range {
            self.range = self.range.intersect(range.get());
        }
        self.min_len = self.min_len.max(min_len);
        if let Some(max) = max_len {
            self.max_len = Some(max.min(self.max_len.unwrap_or(max)));
        }
        self.patterns.extend(pattern);
        match (self.format, format) {
            (None, _) => self.format = format,
            (Some(first), Some(other)) if first != other => self.extras.push(Extra::Format(other)),
            (Some(_), _) => {}
        }
        self.extras.extend(extra);
        for more in also.iter() {
            self = self.and(&more);
        }
        self
    }

    /// The same as [`and`](Self::and), without a copy if there is no rule.
    pub(crate) fn with(&self, rules: &Rules) -> Cow<'_, Self> {
        if rules.is_none() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.clone().and(rules))
        }
    }

    /// Adds the rules of a shape and of the options and newtypes in it, and gives the kind that they bound.
    pub(crate) fn through(mut self, mut shape: &Shape) -> (&Kind, Self) {
        for _ in 0..MOST_WRAPPERS {
            self = self.and(&shape.rules);
            match shape.kind {
                Kind::Option(inner) => shape = inner.get(),
                Kind::Newtype(field) => {
                    self = self.and(&field.rules);
                    shape = field.shape();
                }
                _ => break,
            }
        }
        (&shape.kind, self)
    }

    /// The bounds of each item of a list that has these bounds.
    pub(crate) fn of_items(&self) -> Self {
        let mut bounds = Self::NONE;
        for extra in &self.extras {
            if let Extra::Items(list) = extra {
                for rules in list.iter() {
                    bounds = bounds.and(&rules);
                }
            }
        }
        bounds
    }

    /// The range, narrowed to what a number of this kind can hold.
    pub(crate) fn range_of(&self, kind: &Kind) -> Range {
        match *kind {
            Kind::Integer { min, max, .. } => {
                let width = Range {
                    low: Included(min.into()),
                    high: Included(max.into()),
                };
                self.range.intersect(width).closed()
            }
            Kind::Float { single: true, .. } => self.range.single(),
            _ => self.range,
        }
    }

    pub(crate) fn lengths(&self) -> Lengths {
        Lengths {
            min: self.min_len,
            max: self.max_len,
        }
    }
}
