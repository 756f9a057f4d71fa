//! Reads enums whose variants are named by a tag.

use serde_json::{Map, Value};

use super::choice::{self, one_of};
use super::keys::Keys;
use super::location::{Location, Step};
use super::payload::Payload;
use super::reader::Reader;
use super::record::entries;
use super::text::as_text;
use super::walk::NO_BOUNDS;
use crate::value::shape::{Bounds, Enum, Kind, Tagging, Variant, learned};

impl Enum {
    pub(super) fn names(self) -> String {
        if self.exact {
            return one_of(self.tagged().map(|variant| (variant.name, variant.name)));
        }
        one_of(self.tagged().map(|variant| (variant.name, variant.shown())))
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

    /// The reason for a value that names no variant.
    fn mismatch(self, expected: &str, got: &Value, at: &Location<'_>) -> String {
        let cause = choice::case_hint(self.tagged().flat_map(choice::words), got);
        at.mismatch(expected, got) + cause
    }

    fn named(self, name: &str, converts: bool) -> Option<&'static Variant> {
        choice::variant(self.tagged(), name, converts && !self.exact)
    }

    fn named_by(self, tag: &Value, converts: bool) -> Option<&'static Variant> {
        self.named(&as_text(tag, converts && !self.exact).ok()?, converts)
    }

    /// The variant of a plain type for which serde is known to take this alias.
    fn behind_alias(self, alias: &str) -> Option<&'static Variant> {
        let aliases = learned::variant_aliases(self)?;
        aliases.iter().find(|variant| variant.name == alias)
    }

    /// The variant that a name or a tag's value stands for, as far as is known without asking serde.
    fn meant_by(self, name: &Value) -> Option<&'static Variant> {
        let aliased = name.as_str().and_then(|name| self.behind_alias(name));
        aliased.or_else(|| self.named_by(name, true))
    }

    /// The first key that names a variant, with that variant.
    fn keyed<'a>(
        self,
        mut keys: impl Iterator<Item = (&'a String, &'a Value)>,
        converts: bool,
    ) -> Option<(&'a String, &'static Variant)> {
        keys.find_map(|(key, _)| Some((key, self.named(key, converts)?)))
    }

    /// The tagged variant that a value names, and where its payload is.
    pub(super) fn split(self, value: &Value) -> Option<(&'static Variant, Payload)> {
        if let Some(variant) = self.meant_by(value) {
            return Some((variant, Payload::Absent));
        }
        let value = super::unquote(value);
        let object = value.as_object()?;
        let (variant, payload) = match self.tagging {
            Tagging::Internal(tag) => {
                let variant = self.meant_by(object.get(tag)?)?;
                (variant, Payload::Beside(tag))
            }
            Tagging::Adjacent(tag, content) => {
                let variant = self.meant_by(object.get(tag)?)?;
                (variant, Payload::Under(content.to_owned()))
            }
            _ => {
                let mut keys = object.keys();
                let aliased = keys.find_map(|key| Some((key, self.behind_alias(key)?)));
                let (key, variant) =
                    aliased.or_else(|| self.keyed(object.iter(), object.len() == 1))?;
                if self.exact && variant.is_unit() {
                    return None;
                }
                (variant, Payload::Under(key.clone()))
            }
        };
        if variant.is_unit() {
            return Some((variant, Payload::Absent));
        }
        Some((variant, payload))
    }
}

impl Reader {
    /// Reads a value as one of the tagged variants.
    pub(super) fn tagged(
        &mut self,
        choice: Enum,
        value: &Value,
        at: &Location<'_>,
    ) -> Option<Value> {
        let external = choice.tagging == Tagging::External;
        if let Some(variant) = self.variant_named_by(choice, value, at)
            && (self.converts || external && variant.is_unit())
        {
            return self.bare(choice, variant, at);
        }
        let only_names = external && choice.tagged().all(Variant::is_unit);
        if only_names && (choice.exact || !value.is_object()) {
            return self.wrong(at, || choice.mismatch(&choice.names(), value, at));
        }
        let parsed = self.unquote(value, at)?;
        let value = parsed.as_deref().unwrap_or(value);
        let object = match value {
            Value::Object(object) if !external || object.len() == 1 => object,
            _ => return self.wrong(at, || choice.mismatch(&choice.expected_tag(), value, at)),
        };
        if external {
            return self.keyed_variant(choice, object, at);
        }
        let at = &self.enter(at)?;
        self.closed(object, at, |reader, keys| {
            reader.spread_tagged(choice, keys, at)
        })
    }

    /// Reads an object whose only key is a variant's name.
    fn keyed_variant(
        &mut self,
        choice: Enum,
        object: &Map<String, Value>,
        at: &Location<'_>,
    ) -> Option<Value> {
        let (key, given) = object.iter().next()?;
        let aliased = self.aliased_variant(choice, key, at);
        let Some(variant) = aliased.or_else(|| choice.named(key, self.converts)) else {
            let key = Value::from(key.as_str());
            return self.wrong(at, || choice.mismatch(&choice.expected_tag(), &key, at));
        };
        let at = &self.enter(at)?;
        let payload = self.payload(variant, Some(given), &at.name(variant.name))?;
        Some(variant.wrap(choice.tagging, payload))
    }

    /// The variant that a name or a tag's value stands for.
    fn variant_named_by(
        &mut self,
        choice: Enum,
        name: &Value,
        at: &Location<'_>,
    ) -> Option<&'static Variant> {
        let text = name.as_str();
        let aliased = text.and_then(|text| self.aliased_variant(choice, text, at));
        aliased.or_else(|| choice.named_by(name, self.converts))
    }

    /// Reads a variant that was given by its name alone.
    fn bare(&mut self, choice: Enum, variant: &Variant, at: &Location<'_>) -> Option<Value> {
        let payload = match choice.tagging {
            Tagging::Internal(_) => self.closed(&Map::new(), at, |reader, keys| {
                let payload = reader.spread(&variant.payload, &NO_BOUNDS, keys, at)?;
                Some(entries(payload).into())
            }),
            Tagging::Adjacent(_, content) => self.payload(variant, None, &at.name(content)),
            _ => self.payload(variant, None, &at.name(variant.name)),
        };
        Some(variant.wrap(choice.tagging, payload?))
    }

    fn payload(
        &mut self,
        variant: &Variant,
        given: Option<&Value>,
        at: &Location<'_>,
    ) -> Option<Value> {
        let kind = &variant.payload;
        match (given, kind) {
            (Some(given), _) => self.owned(kind, given, at),
            (None, Kind::Unit) => Some(Value::Null),
            (None, Kind::Newtype(field)) => self.absent(field, at),
            (None, Kind::Struct(_)) if self.converts => {
                self.uncached(|reader| reader.owned(kind, &Map::new().into(), at))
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
        at: &Location<'_>,
    ) -> Option<Value> {
        let (variant, payload) = match choice.tagging {
            Tagging::Internal(tag) => {
                let variant = self.tag(choice, tag, keys, at)?;
                let inside = &at.within(Step::Tag(tag, variant.name));
                self.claim_null_content(variant, keys, inside);
                let payload = self.spread(&variant.payload, &NO_BOUNDS, keys, inside)?;
                (variant, entries(payload).into())
            }
            Tagging::Adjacent(tag, content) => {
                let variant = self.tag(choice, tag, keys, at)?;
                let given = keys.claim(content);
                (variant, self.payload(variant, given, &at.name(content))?)
            }
            _ => {
                let exact = choice.keyed(keys.rest(), false);
                let found = exact.or_else(|| choice.keyed(keys.rest(), self.converts));
                let Some((key, variant)) = found else {
                    keys.claim_all(&Kind::Enum(choice));
                    return self.wrong(at, || format!("needs a key that is {}", choice.names()));
                };
                let given = keys.claim(key);
                let payload = self.payload(variant, given, &at.name(variant.name))?;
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
        at: &Location<'_>,
    ) -> Option<&'static Variant> {
        let given = keys.claim(tag);
        if let Some(variant) = given.and_then(|given| self.variant_named_by(choice, given, at)) {
            return Some(variant);
        }
        keys.claim_all(&Kind::Enum(choice));
        self.wrong(&at.name(tag), || match given {
            Some(given) => choice.mismatch(&choice.names(), given, at),
            None => format!("is required; expected {}", choice.names()),
        })
    }
}
