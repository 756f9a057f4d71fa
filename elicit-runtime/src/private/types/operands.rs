//! Builds rules from the operands of schemars', validator's and garde's attributes, which may be of any type.
//!
//! An operand is `None` where its type is of no use here. That compiles only beside a `validate` function.

use std::ops::Bound;

use crate::value::constraint::pattern;
use crate::value::shape::{Number, Range, Rules};

pub use std::ops::Bound::{Excluded, Included, Unbounded};

/// The field or its type has a `validate` function.
pub struct Validated;

/// Neither the field nor its type has a `validate` function.
pub struct Unvalidated;

#[diagnostic::on_unimplemented(
    message = "elicit cannot enforce this rule, since its operand is neither a number nor a text",
    label = "a `range` needs a number, and a pattern needs `Display`",
    note = "check the rule with `#[elicit(validate = function)]` on the field or on the type"
)]
pub trait CheckedElsewhere {}

#[diagnostic::do_not_recommend]
impl CheckedElsewhere for Validated {}

/// An integer without a suffix, which would otherwise be taken for an `i32` and might overflow it.
pub fn whole(limit: i128) -> Option<Number> {
    Some(limit.into())
}

/// A length of any integer type.
pub fn length(limit: impl TryInto<usize>) -> usize {
    limit.try_into().unwrap_or(usize::MAX)
}

/// One end of a range.
pub type End = Bound<Option<Number>>;

/// The numbers that lie between each pair of ends. An end that is infinite, or no number, is open.
pub fn within(pairs: &[(End, End)]) -> Range {
    let bound = |end: End| match end {
        Included(Some(end)) if end.as_f64().is_finite() => Included(end),
        Excluded(Some(end)) if end.as_f64().is_finite() => Excluded(end),
        _ => Unbounded,
    };
    let mut range = Range::ALL;
    for &(low, high) in pairs {
        range = range.intersect(Range {
            low: bound(low),
            high: bound(high),
        });
    }
    range
}

/// The rule that a text matches a regular expression which is not a literal.
pub fn matching(regex: Option<String>) -> Rules {
    match regex {
        Some(regex) => Rules::NONE.pattern(pattern::kept(regex)),
        None => Rules::NONE,
    }
}

/// The rule that a text holds `part`, letter for letter, between two anchors that may be empty.
pub fn containing(start: &str, part: Option<String>, end: &str) -> Rules {
    matching(part.map(|part| format!("{start}{}{end}", regex_lite::escape(&part))))
}
