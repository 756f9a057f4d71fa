//! A constrained field: the values to offer it, and the oracle that says which of them it must take.

use std::ops::Bound;

use crate::proofs::any::{Any, Domain, Seeded};
use crate::proofs::sample::{
    Builder, Integers, Rank, Sample, any_float, example_of, near_miss, words,
};
use crate::value::constraint::pattern;
use crate::value::shape::{Bounds, Field, Kind, Link, Number, Range, Rules, Shape};

/// The longest text or list that is offered.
const LONGEST: usize = 2048;

/// Stops a type that holds itself with nothing in between.
const MOST_LAYERS: usize = 64;

pub(super) struct Site {
    pub(super) field: &'static Field,
    /// The number, text or list under any options and newtypes.
    pub(super) core: &'static Shape,
    /// The rules of each layer. The oracle applies them one by one, where the runtime merges them.
    layers: Vec<&'static Rules>,
}

impl Site {
    pub(super) fn of(field: &'static Field) -> Self {
        let (mut core, mut layers) = (field.shape(), Vec::with_capacity(4));
        layers.push(&field.rules);
        loop {
            layers.push(&core.rules);
            core = match core.kind {
                _ if layers.len() > MOST_LAYERS => break,
                Kind::Option(inner) => inner.get(),
                Kind::Newtype(inner) => {
                    layers.push(&inner.rules);
                    inner.shape()
                }
                _ => break,
            };
        }
        Self {
            field,
            core,
            layers,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.core.kind, Kind::Integer { .. } | Kind::Float { .. })
    }

    /// Whether the user's own code has a say.
    pub(super) fn is_validated(&self) -> bool {
        self.layers.iter().any(|rules| rules.check.is_some())
    }

    /// Whether it has rules from schemars', validator's or garde's attributes, or from a schema.
    pub(super) fn has_foreign_rules(&self) -> bool {
        let is_foreign = |rules: &&Rules| rules.extra.is_some() || !rules.also.is_empty();
        self.layers.iter().any(is_foreign)
    }

    /// Whether reading it takes only constants: no `validate`, no reader of serde's, and no schema.
    pub(super) fn is_constant(&self) -> bool {
        let of_field = |field: &Field| field.reader.is_none().then_some(field.link);
        let mut link = of_field(self.field);
        for _ in 0..MOST_LAYERS {
            let Some(Link::Declared(shape)) = link else {
                break;
            };
            link = match shape().kind {
                _ if shape().deserializes.is_some() => None,
                Kind::Option(inner) => Some(inner),
                Kind::Newtype(inner) => of_field(inner),
                _ => return !self.is_validated() && !self.has_foreign_rules(),
            };
        }
        false
    }

    pub(super) fn ranges(&self) -> impl Iterator<Item = Range> {
        self.layers
            .iter()
            .filter_map(|rules| Some(rules.range?.get()))
    }

    pub(super) fn ends(&self) -> Vec<Number> {
        let bounds = self.ranges().flat_map(|range| [range.low, range.high]);
        let end = |bound| match bound {
            Bound::Included(end) | Bound::Excluded(end) => Some(end),
            Bound::Unbounded => None,
        };
        bounds.filter_map(end).collect()
    }

    pub(super) fn domain(&self) -> String {
        match self.core.kind {
            Kind::Integer { .. } => format!("every {}", self.core.name),
            Kind::Float { .. } => format!("every {}, NaN included", self.core.name),
            _ => self.core.name.to_owned(),
        }
    }

    /// A value of the field's type, within its rules or not. Some types have none to offer.
    pub(super) fn offer(&self, any: &mut Any<'_>) -> Option<Sample> {
        Some(match self.core.kind {
            Kind::Integer { min, max, .. } => {
                Sample::Number(Integers::between(min, max).any(any, &|| self.ends()))
            }
            Kind::Float { single, .. } => Sample::Number(any_float(any, single, &|| self.ends())),
            Kind::String => Sample::Text(self.text(any)?),
            Kind::List {
                item,
                unique: false,
            } => {
                let count = any.example(self.lengths())?;
                Sample::List(vec![some_value(item.get())?; count])
            }
            _ => return None,
        })
    }

    /// The lengths on both sides of each bound.
    fn lengths(&self) -> Vec<usize> {
        let bounds = (self.layers.iter()).flat_map(|rules| [Some(rules.min_len), rules.max_len]);
        let mut lengths: Vec<_> = (bounds.flatten().filter(|&bound| bound < LONGEST))
            .flat_map(|bound| bound.saturating_sub(1)..=bound + 1)
            .collect();
        lengths.sort_unstable();
        lengths.dedup();
        lengths
    }

    fn text(&self, any: &mut Any<'_>) -> Option<String> {
        // No second parser says what a format is, so only texts with a known answer are offered.
        if let Some(format) = self.layers.iter().find_map(|rules| rules.format) {
            let example = example_of(format);
            return any.example(vec![
                example.to_owned(),
                format!("? {example}"),
                "?".to_owned(),
            ]);
        }
        let length = any.example(self.lengths())?;
        if any.bool() {
            // A character of two bytes tells a count of characters from a count of bytes.
            return Some(any.one_of(&["a", "é"]).repeat(length));
        }
        let default = self.field.default.map(|default| default());
        let default = default.and_then(|default| Some(default.as_str()?.to_owned()));
        let word = any.example(words(length.min(40)).into_iter().chain(default).collect())?;
        Some(if any.bool() {
            near_miss(any, &word)
        } else {
            word
        })
    }

    /// The oracle.
    pub(super) fn admits(&self, value: &Sample) -> bool {
        let mut admitted = match (value, self.core.kind) {
            (Sample::Number(number), Kind::Integer { nonzero: true, .. }) => *number != 0.into(),
            _ => true,
        };
        for rules in &self.layers {
            admitted &= self.layer_admits(rules, value);
        }
        let validates =
            |rules: &&Rules| rules.check.is_none_or(|check| check(&value.json()).is_ok());
        admitted && self.layers.iter().all(validates)
    }

    /// The oracle for a number that may lie outside the field's integer type.
    pub(super) fn admits_integer(&self, number: Number) -> bool {
        let kind = &self.core.kind;
        let Kind::Integer { min, max, .. } = *kind else {
            return false;
        };
        let held = Range::new(Number::from(min)..=Number::from(max));
        Rank::of(number, kind).is_within(held, kind) & self.admits(&Sample::Number(number))
    }

    fn layer_admits(&self, rules: &Rules, value: &Sample) -> bool {
        let fits =
            |length| rules.min_len <= length && length <= rules.max_len.unwrap_or(usize::MAX);
        let kind = &self.core.kind;
        match (value, rules.range) {
            (Sample::Number(number), Some(range)) => {
                Rank::of(*number, kind).is_within(range.get(), kind)
            }
            (Sample::List(items), _) => fits(items.len()),
            (Sample::Text(text), _) => {
                let matches = |pattern| pattern::admit(pattern, text).is_ok();
                fits(text.char_indices().count())
                    && rules.pattern.is_none_or(matches)
                    && rules.format.is_none_or(|format| text == example_of(format))
            }
            _ => true,
        }
    }

    /// Whether some offer is sure to be refused. `range = 0..` on a `u8` refuses nothing.
    pub(super) fn excludes_any(&self) -> bool {
        match self.core.kind {
            Kind::Integer { min, max, .. } => {
                let [least, most] = Integers::between(min, max).ends();
                !(self.admits(&Sample::Number(least)) && self.admits(&Sample::Number(most)))
            }
            Kind::Float { .. } => self.ranges().any(|range| range != Range::ALL),
            _ => self.layers.iter().any(|rules| {
                let short = rules.max_len.is_some_and(|max| max < LONGEST);
                rules.min_len > 0 || short || rules.format.is_some()
            }),
        }
    }
}

/// The plainest value of a list's item, else the first of a few others that its rules admit.
fn some_value(item: &Shape) -> Option<Sample> {
    let mut seeded = Seeded::default();
    (0..8).find_map(|attempt| {
        let mut draw = |domain: Domain<'_>| if attempt == 0 { 0 } else { seeded.draw(domain) };
        Builder::new(&mut Any::new(&mut draw, false)).shape(item, Bounds::NONE)
    })
}
