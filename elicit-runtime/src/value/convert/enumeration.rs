//! Reads enums whose variants are named by a tag.

use serde_json::{Map, Value};

use super::choice::{self, one_of};
use super::fault::Place;
use super::reader::Reader;
use super::record::{Keys, entries};
use super::text::as_text;
use super::untagged::Address;
use crate::value::shape::{Bounds, Enum, Kind, Tagging, Variant};

impl Enum {
    pub(super) fn names(self) -> String {
        let label = |variant: &Variant| match self.exact {
            true => variant.name,
            false => variant.shown(),
        };
        one_of(self.tagged().map(|variant| (variant.name, label(variant))))
    }

    /// Completes "expected …" for the tagged variants.
    pub(super) fn expected_tag(self) -> String {
        match self.tagging {
            Tagging::Internal(tag) | Tagging::Adjacent(tag, _) => {
                format!("an object whose `{tag}` is {}", self.names())
            }
            _ if self.tagged().all(Variant::is_unit) => self.names(),
            _ => format!("{}, as an object's only key if it has data", self.names()),
        }
    }

    fn named(self, name: &str, converts: bool) -> Option<&'static Variant> {
        choice::variant(self.tagged(), name, converts && !self.exact)
    }

    fn named_by(self, tag: &Value, converts: bool) -> Option<&'static Variant> {
        self.named(&as_text(tag, converts && !self.exact).ok()?, converts)
    }

    /// The first key that names a variant, with that variant.
    fn keyed<'a>(
        self,
        mut keys: impl Iterator<Item = (&'a String, &'a Value)>,
        converts: bool,
    ) -> Option<(&'a String, &'static Variant)> {
        keys.find_map(|(key, _)| Some((key, self.named(key, converts)?)))
    }

    /// The tagged variant that a value names, and its raw payload.
    pub(super) fn split(self, value: &Value) -> Option<(&'static Variant, Value)> {
        if let Some(variant) = self.named_by(value, true) {
            return Some((variant, Value::Null));
        }
        let value = super::unquote(value);
        let object = value.as_object()?;
        let (variant, payload) = match self.tagging {
            Tagging::Internal(tag) => {
                let variant = self.named_by(object.get(tag)?, true)?;
                let mut rest = object.clone();
                rest.shift_remove(tag);
                (variant, Some(rest.into()))
            }
            Tagging::Adjacent(tag, content) => {
                let variant = self.named_by(object.get(tag)?, true)?;
                (variant, object.get(content).cloned())
            }
            _ => {
                let (key, variant) = self.keyed(object.iter(), object.len() == 1)?;
                if self.exact && variant.is_unit() {
                    return None;
                }
                (variant, object.get(key).cloned())
            }
        };
        let payload = payload.filter(|_| !variant.is_unit());
        Some((variant, payload.unwrap_or_default()))
    }
}

impl Reader {
    /// Reads a value as one of the tagged variants.
    pub(super) fn tagged(&mut self, choice: Enum, value: &Value, at: Place<'_>) -> Option<Value> {
        let external = choice.tagging == Tagging::External;
        if let Some(variant) = choice.named_by(value, self.converts)
            && (self.converts || external && variant.is_unit())
        {
            return self.bare(choice, variant, at);
        }
        let only_names = external && choice.tagged().all(Variant::is_unit);
        if only_names && (choice.exact || !value.is_object()) {
            return self.wrong(at, || at.mismatch(&choice.names(), value));
        }
        let parsed = self.unquote(value, at)?;
        let value = parsed.as_deref().unwrap_or(value);
        let object = match value {
            Value::Object(object) if !external || object.len() == 1 => object,
            _ => return self.wrong(at, || at.mismatch(&choice.expected_tag(), value)),
        };
        if external && choice.keyed(object.iter(), self.converts).is_none() {
            let key = Value::from(object.keys().next().cloned());
            return self.wrong(at, || at.mismatch(&choice.expected_tag(), &key));
        }
        let at = self.enter(at)?;
        self.closed(object, at, |reader, keys| {
            reader.spread_tagged(choice, keys, at)
        })
    }

    /// Reads a variant that was given by its name alone.
    fn bare(&mut self, choice: Enum, variant: &Variant, at: Place<'_>) -> Option<Value> {
        let payload = match choice.tagging {
            Tagging::Internal(_) => self.closed(&Map::new(), at, |reader, keys| {
                let payload = reader.spread(&variant.payload, Bounds::NONE, keys, at)?;
                Some(entries(payload).into())
            }),
            Tagging::Adjacent(_, content) => self.payload(variant, None, at.name(content)),
            _ => self.payload(variant, None, at.name(variant.name)),
        };
        Some(variant.wrap(choice.tagging, payload?))
    }

    fn payload(
        &mut self,
        variant: &Variant,
        given: Option<&Value>,
        at: Place<'_>,
    ) -> Option<Value> {
        let kind = &variant.payload;
        match (given, kind) {
            (Some(given), _) => self.value(kind, Bounds::NONE, given, at),
            (None, Kind::Unit) => Some(Value::Null),
            (None, Kind::Newtype(field)) => self.absent(field, at),
            (None, Kind::Struct(_)) if self.converts => {
                self.uncached(|reader| reader.value(kind, Bounds::NONE, &Map::new().into(), at))
            }
            // A tuple, or a struct that serde must take as it is.
            (None, _) => self.wrong(at, || {
                let expected = super::scalar::expected(kind, &Bounds::NONE);
                format!("is required; expected {expected}")
            }),
        }
    }

    /// Reads a tagged variant from the keys that it claims.
    pub(super) fn spread_tagged(
        &mut self,
        choice: Enum,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Value> {
        let (variant, payload) = match choice.tagging {
            Tagging::Internal(tag) => {
                let variant = self.tag(choice, tag, keys, at)?;
                let payload = self.spread(&variant.payload, Bounds::NONE, keys, at)?;
                let mut output = variant.wrap(choice.tagging, entries(payload).into());
                // An alias that only serde knows stays as it came.
                let given = keys.object.get(tag);
                if let Some(alias) = given.filter(|given| choice.named_by(given, true).is_none()) {
                    output[tag] = alias.clone();
                }
                return Some(output);
            }
            Tagging::Adjacent(tag, content) => {
                let variant = self.tag(choice, tag, keys, at)?;
                let given = keys.claim(content);
                (variant, self.payload(variant, given, at.name(content))?)
            }
            _ => {
                let found = (choice.keyed(keys.rest(), false))
                    .or_else(|| choice.keyed(keys.rest(), self.converts));
                let Some((key, variant)) = found else {
                    keys.claim_all(&Kind::Enum(choice));
                    return self.wrong(at, || format!("needs a key that is {}", choice.names()));
                };
                let given = keys.claim(key);
                let payload = self.payload(variant, given, at.name(variant.name))?;
                (variant, payload)
            }
        };
        Some(variant.wrap(choice.tagging, payload))
    }

    fn tag(
        &mut self,
        choice: Enum,
        tag: &'static str,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<&'static Variant> {
        let given = keys.claim(tag);
        let variant = given.and_then(|given| choice.named_by(given, self.converts));
        let variant = variant.or_else(|| {
            let inquiry = self.inquiry.as_mut().filter(|_| self.trial.is_none())?;
            let (name, object) = (given?.as_str()?, Address::Object(keys.object));
            inquiry.variant(choice, name, object, false)
        });
        variant.or_else(|| {
            keys.claim_all(&Kind::Enum(choice));
            self.wrong(at.name(tag), || match given {
                Some(given) => at.mismatch(&choice.names(), given),
                None => format!("is required; expected {}", choice.names()),
            })
        })
    }
}
