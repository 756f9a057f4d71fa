//! Builds a value that a shape admits. With every draw at 0, it is the plainest one.

use std::ops::Bound;
use std::ptr;

use super::{Integers, Sample, words};
use crate::proofs::any::Any;
use crate::value::constraint::{admit_text, missed_step};
use crate::value::shape::{Bounds, Enum, Field, Kind, Number, Rules, Shape, Tagging, Variant};

/// Stops a recursive type.
const DEEPEST: usize = 12;

pub(crate) struct Builder<'a, 'b> {
    any: &'a mut Any<'b>,
    /// A field of the outermost type, and the value that it gets whatever its rules say.
    planted: Option<(&'static Field, Sample)>,
    depth: usize,
    /// Set once the value needs a parser, a hash or the user's own code to be read.
    pub(crate) opaque: bool,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(crate) fn new(any: &'a mut Any<'b>) -> Self {
        Self {
            any,
            planted: None,
            depth: 0,
            opaque: false,
        }
    }

    /// A value of `shape` with `value` in `field`. The shape's own `validate` is not consulted.
    pub(crate) fn around(
        &mut self,
        shape: &Shape,
        field: &'static Field,
        value: Sample,
    ) -> Option<Sample> {
        self.planted = Some((field, value));
        let Kind::Enum(Enum {
            tagging, variants, ..
        }) = shape.kind
        else {
            return self.kind(&shape.kind, Bounds::NONE);
        };
        let holds = |variant: &&Variant| {
            let fields = variant.payload.fields();
            fields.into_iter().any(|own| ptr::eq(own, field))
        };
        // Another variant might take an untagged value that this one refuses.
        let tagged = tagging != Tagging::Untagged && variants.iter().all(|each| !each.untagged);
        self.variant(tagging, variants.iter().find(holds).filter(|_| tagged)?)
    }

    pub(crate) fn shape(&mut self, shape: &Shape, bounds: Bounds) -> Option<Sample> {
        if self.depth == DEEPEST {
            self.any.partial = true;
            return None;
        }
        self.depth += 1;
        let sample = self.kind(&shape.kind, bounds.and(&shape.rules));
        self.depth -= 1;
        self.checked(sample?, &shape.rules)
    }

    fn checked(&mut self, sample: Sample, rules: &Rules) -> Option<Sample> {
        self.opaque |= rules.check.is_some();
        let valid = rules
            .check
            .is_none_or(|check| check(&sample.json()).is_ok());
        valid.then_some(sample)
    }

    fn field(&mut self, field: &Field, bounds: Bounds) -> Option<Sample> {
        let is_planted =
            |(planted, _): &mut (&Field, _)| self.depth == 0 && ptr::eq(*planted, field);
        if let Some((_, value)) = self.planted.take_if(is_planted) {
            return Some(value);
        }
        let sample = self.shape(field.shape(), bounds.and(&field.rules))?;
        self.checked(sample, &field.rules)
    }

    fn kind(&mut self, kind: &Kind, bounds: Bounds) -> Option<Sample> {
        Some(match *kind {
            Kind::Unit => Sample::Null,
            Kind::Bool => Sample::Bool(self.any.bool()),
            Kind::Integer { nonzero, .. } => {
                let number = Integers::within(bounds.range_of(kind))?.any(self.any, &Vec::new);
                let forbidden = nonzero && number == 0.into();
                let number = if forbidden { 1.into() } else { number };
                if missed_step(&bounds, number).is_some() {
                    self.any.partial = true;
                    return None;
                }
                Sample::Number(number)
            }
            Kind::Float { single, .. } => self.float(single, &bounds)?,
            Kind::String
                if bounds.patterns.is_empty()
                    && bounds.format.is_none()
                    && bounds.extras.is_empty() =>
            {
                let lengths = self.lengths(&bounds, 3);
                Sample::Text("a".repeat(lengths))
            }
            Kind::String => self.text(&bounds, |text| Some(text.to_owned()))?,
            Kind::Text(syntax) => self.text(&bounds, |text| (syntax.parse)(text).ok())?,
            Kind::Duration => {
                let nanos = self.any.example(vec![0, 1, 999_999_999])?;
                let secs = self.any.up_to(u32::MAX.into());
                Sample::Map(vec![
                    (Sample::Name("secs"), Sample::Number(secs.into())),
                    (Sample::Name("nanos"), Sample::Number(nanos.into())),
                ])
            }
            Kind::Any => self
                .any
                .example(vec![Sample::Bool(true), Sample::Name("a")])?,
            Kind::Option(inner) if self.any.bool() => self.shape(inner.get(), bounds)?,
            Kind::Option(_) => Sample::Null,
            Kind::Newtype(field) => self.field(field, bounds)?,
            Kind::List { item, unique } => {
                let count = self.count(&bounds, unique)?;
                self.items(item.get(), count, &bounds)?
            }
            Kind::Array { item, len } => self.items(item.get(), len, &bounds)?,
            Kind::Tuple(fields) => {
                let items = fields.iter().map(|field| self.field(field, Bounds::NONE));
                Sample::List(items.collect::<Option<_>>()?)
            }
            Kind::Map { key, value } => {
                let entries = (0..self.count(&bounds, true)?).map(|_| {
                    let key = self.shape(key.get(), Bounds::NONE)?;
                    Some((key, self.shape(value.get(), Bounds::NONE)?))
                });
                Sample::Map(entries.collect::<Option<_>>()?)
            }
            Kind::Struct(fields) => self.structure(fields)?,
            Kind::Enum(Enum { variants: [], .. }) => return None,
            Kind::Enum(Enum {
                tagging, variants, ..
            }) => {
                let variant = &variants[self.any.index(variants.len())];
                self.variant(tagging, variant)?
            }
        })
    }

    /// The least length, or up to `more` above it.
    fn lengths(&mut self, bounds: &Bounds, more: usize) -> usize {
        self.any.partial = true;
        let room = bounds
            .max_len
            .map_or(more, |max| max.saturating_sub(bounds.min_len));
        bounds.min_len + self.any.index(room.min(more) + 1)
    }

    /// A set or a map gets one entry at most, so that neither order nor repetition matters.
    fn count(&mut self, bounds: &Bounds, unique: bool) -> Option<usize> {
        self.opaque |= unique;
        match unique {
            true => Some(self.lengths(bounds, 1usize.checked_sub(bounds.min_len)?)),
            // Ever fewer further in, or a tree would grow without end.
            false => Some(self.lengths(bounds, 2usize.saturating_sub(self.depth / 3))),
        }
    }

    fn items(&mut self, item: &Shape, count: usize, list: &Bounds) -> Option<Sample> {
        let items = (0..count).map(|_| self.shape(item, list.of_items()));
        items.collect::<Option<_>>().map(Sample::List)
    }

    fn float(&mut self, single: bool, bounds: &Bounds) -> Option<Sample> {
        let end = |bound, otherwise| match bound {
            Bound::Included(end) | Bound::Excluded(end) => Number::as_f64(end),
            Bound::Unbounded => otherwise,
        };
        let (low, high) = (end(bounds.range.low, -1e6), end(bounds.range.high, 1e6));
        let floats = [low, high, low.midpoint(high), low + 0.1, high - 0.1];
        let number = |float| match single {
            true => Number::from(float as f32),
            false => Number::from(float),
        };
        let numbers = floats.into_iter().map(number);
        let admitted = numbers.filter(|&number| {
            bounds.range.contains(number) && missed_step(bounds, number).is_none()
        });
        self.any.example(admitted.map(Sample::Number).collect())
    }

    fn text(&mut self, bounds: &Bounds, spell: impl Fn(&str) -> Option<String>) -> Option<Sample> {
        self.opaque = true;
        let texts = words(bounds.min_len)
            .into_iter()
            .filter_map(|text| spell(&text));
        let admitted = texts.filter(|text| admit_text(bounds, text).is_ok());
        self.any.example(admitted.map(Sample::Text).collect())
    }

    fn structure(&mut self, fields: &[Field]) -> Option<Sample> {
        let mut entries = Vec::with_capacity(fields.len());
        for field in fields {
            match self.field(field, Bounds::NONE) {
                Some(Sample::Map(inner)) if field.flatten => entries.extend(inner),
                Some(Sample::Null) if field.flatten => {}
                Some(value) if !field.flatten => entries.push((Sample::Name(field.name), value)),
                None if field.default.is_some() => {}
                _ => return None,
            }
        }
        Some(Sample::Map(entries))
    }

    fn variant(&mut self, tagging: Tagging, variant: &Variant) -> Option<Sample> {
        let name = Sample::Name(variant.name);
        let payload = self.kind(&variant.payload, Bounds::NONE)?;
        let tagging = if variant.untagged {
            Tagging::Untagged
        } else {
            tagging
        };
        // An earlier variant may take the value of an untagged one.
        self.any.partial |= tagging == Tagging::Untagged;
        self.opaque |= tagging != Tagging::External;
        Some(match (tagging, payload) {
            (Tagging::Untagged, payload) => payload,
            (Tagging::External, _) if variant.is_unit() => name,
            (Tagging::External, payload) => Sample::Map(vec![(name, payload)]),
            (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), _) if variant.is_unit() => {
                Sample::Map(vec![(Sample::Name(tag), name)])
            }
            (Tagging::Internal(tag), Sample::Map(mut entries)) => {
                entries.push((Sample::Name(tag), name));
                Sample::Map(entries)
            }
            (Tagging::Internal(_), _) => return None,
            (Tagging::Adjacent(tag, content), payload) => Sample::Map(vec![
                (Sample::Name(tag), name),
                (Sample::Name(content), payload),
            ]),
        })
    }
}
