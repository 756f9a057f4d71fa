//! The values of `range` and `len`, and what can be known of them at expansion.

use std::ops::{Bound, RangeBounds};

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Lit, RangeLimits, UnOp};

use super::values::bare;

/// A number that is written out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub(super) fn of(expr: &Expr) -> Option<Self> {
        match bare(expr) {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(whole) => whole.base10_parse().ok().map(Self::Whole),
                Lit::Float(real) => real.base10_parse().ok().map(Self::Real),
                _ => None,
            },
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                match Self::of(&unary.expr)? {
                    Self::Whole(whole) => Some(Self::Whole(-whole)),
                    Self::Real(real) => Some(Self::Real(-real)),
                }
            }
            _ => None,
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (*self, *other) {
            (Self::Whole(left), Self::Whole(right)) => left.partial_cmp(&right),
            (Self::Real(left), Self::Real(right)) => left.partial_cmp(&right),
            (Self::Whole(left), Self::Real(right)) => (left as f64).partial_cmp(&right),
            (Self::Real(left), Self::Whole(right)) => left.partial_cmp(&(right as f64)),
        }
    }
}

/// The ends of a range. One that is not a literal counts as absent.
fn known_ends(expr: &Expr) -> (Bound<Number>, Bound<Number>) {
    let known = |end: Option<&Expr>| end.and_then(Number::of);
    let included = |end: Option<Number>| match end {
        Some(end) => Bound::Included(end),
        None => Bound::Unbounded,
    };
    let Expr::Range(range) = bare(expr) else {
        return (included(Number::of(expr)), included(Number::of(expr)));
    };
    let high = match (known(range.end.as_deref()), &range.limits) {
        (Some(end), RangeLimits::HalfOpen(_)) => Bound::Excluded(end),
        (end, _) => included(end),
    };
    (included(known(range.start.as_deref())), high)
}

pub(super) fn may_hold(range: &Expr, number: Number) -> bool {
    known_ends(range).contains(&number)
}

pub(super) fn is_empty(range: &Expr) -> bool {
    matches!(known_ends(range).0, Bound::Included(low) if !may_hold(range, low))
}

/// A range, or a constant that holds one.
pub(crate) struct Range(pub(crate) Expr);

impl Parse for Range {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let range = input.parse()?;
        match bare(&range) {
            Expr::Range(_) | Expr::Path(_) => Ok(Self(range)),
            _ => Err(input.error("not a range")),
        }
    }
}

/// A range of lengths, or one length.
pub(crate) struct Len {
    pub(super) written: Expr,
    pub(super) min: Option<TokenStream>,
    pub(super) max: Option<TokenStream>,
}

impl Len {
    pub(super) fn is_empty(&self) -> bool {
        is_empty(&self.written) || known_ends(&self.written).1 == Bound::Excluded(Number::Whole(0))
    }
}

impl Parse for Len {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let written: Expr = input.parse()?;
        let count = |end: &Expr| match (Number::of(end), bare(end)) {
            (Some(Number::Whole(0..)), _) => Ok(end.to_token_stream()),
            (Some(_), _) | (_, Expr::Lit(_)) => Err(input.error("not a length")),
            _ => Ok(end.to_token_stream()),
        };
        let Expr::Range(range) = bare(&written) else {
            let exact = Some(count(&written)?);
            let min = exact.clone();
            let max = exact;
            return Ok(Self { written, min, max });
        };
        let min = range.start.as_deref().map(count).transpose()?;
        let mut max = range.end.as_deref().map(count).transpose()?;
        if let (Some(end), RangeLimits::HalfOpen(_)) = (&range.end, &range.limits) {
            max = Some(match Number::of(end) {
                Some(Number::Whole(end)) => {
                    Literal::i128_unsuffixed((end - 1).max(0)).into_token_stream()
                }
                _ => quote!((#end) - 1),
            });
        }
        Ok(Self { written, min, max })
    }
}
