//! Knows the secrets of some values, and takes them out of a text.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::{hides_any, strip, to_public};
use crate::value::escape::escaped;
use crate::value::json;
use crate::value::shape::{Field, Shape};

/// What stands in a text where a secret was.
pub(crate) const MASK: &str = "[secret]";

/// A secret shorter than this occurs inside other words by chance, so it counts only as a whole word.
const MIN_BYTES_IN_A_WORD: usize = 4;

/// The secrets of some values.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Every secret, in each spelling that formatting gives it.
    spellings: BTreeSet<String>,
    /// Whether a secret is missing from `spellings`, because a public field shows the same text.
    has_twin: bool,
}

impl Secrets {
    /// Those in an argument or an answer.
    pub(crate) fn of_field(field: &Field, json: &Value) -> Self {
        if field.secret {
            return Self::all_of(json);
        }
        let mut public = json.clone();
        strip::read(field.shape(), &mut public);
        Self::between(json, &public)
    }

    /// Those of a value that is secret as a whole.
    pub(crate) fn all_of(json: &Value) -> Self {
        Self::between(json, &Value::Null)
    }

    /// Those in a typed value. `shape` is that of its type, if it has one.
    pub(crate) fn of_value<T: Serialize + ?Sized>(
        value: &T,
        shape: Option<&'static Shape>,
    ) -> Self {
        if shape.and_then(Shape::find_secret).is_none() && !hides_any(value) {
            return Self::default();
        }
        let whole = json::to_value(value).unwrap_or_default();
        // If there is no JSON without the secrets, all of it counts as secret.
        Self::between(&whole, &to_public(value, shape).unwrap_or_default())
    }

    /// What the `whole` JSON of a value has, and its `public` JSON lacks.
    fn between(whole: &Value, public: &Value) -> Self {
        let mut secrets = Self::default();
        secrets.add_missing(whole, public);
        // To hide the user `postgres` would be to tell that it is the password too.
        json::for_each_text(public, &mut |text| {
            secrets.has_twin |= secrets.spellings.remove(text);
        });
        secrets
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.spellings.extend(other.spellings);
        self.has_twin |= other.has_twin;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spellings.is_empty() && !self.has_twin
    }

    /// Adds each scalar of `whole` that `public` lacks.
    fn add_missing(&mut self, whole: &Value, public: &Value) {
        match whole {
            // The bytes of a key are one secret. Alone, each is in many a text by chance.
            Value::Array(items) if public.is_null() && items.iter().all(Value::is_number) => {
                let numbers = Vec::from_iter(items.iter().map(Value::to_string));
                self.spellings
                    .extend([numbers.join(","), numbers.join(", ")]);
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add_missing(item, &public[index]);
                }
            }
            Value::Object(object) => {
                for (key, member) in object {
                    self.add_missing(member, &public[key]);
                }
            }
            Value::Null | Value::Bool(_) => {}
            _ if !public.is_null() => {}
            // A reason may show it trimmed, escaped, by `{:?}` or as JSON.
            Value::String(text) => {
                self.spellings.insert(text.clone());
                self.spellings.insert(text.trim().to_owned());
                self.spellings.insert(escaped(text));
                for quoted in [format!("{text:?}"), whole.to_string()] {
                    self.spellings
                        .insert(quoted[1..quoted.len() - 1].to_owned());
                }
            }
            scalar => _ = self.spellings.insert(scalar.to_string()),
        }
    }

    /// Each place in a text where a secret starts, with that secret.
    pub(crate) fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let secrets = self
            .spellings
            .iter()
            .filter(|secret| !secret.trim().is_empty());
        let places = secrets.flat_map(|secret| text.match_indices(secret));
        places.filter(|&(start, secret)| {
            let is_in_a_word = text[..start].ends_with(char::is_alphanumeric)
                || text[start + secret.len()..].starts_with(char::is_alphanumeric);
            secret.len() >= MIN_BYTES_IN_A_WORD || !is_in_a_word
        })
    }

    /// Puts [`MASK`] in the place of each secret.
    pub(crate) fn redact(&self, text: &mut String) {
        if self.is_empty() {
            return;
        }
        // All are found first, since two secrets may overlap, and one may be a part of the mask.
        let places = self.find_in(text);
        let mut found = Vec::from_iter(places.map(|(start, it)| (start, start + it.len())));
        found.sort_unstable();
        let mut redacted = String::new();
        let mut copied = 0;
        for (start, end) in found {
            if start >= copied {
                redacted += &text[copied..start];
                redacted += MASK;
            }
            copied = copied.max(end);
        }
        *text = redacted + &text[copied..];
    }

    /// Whether a text has one of them in it.
    pub fn are_in(&self, text: &str) -> bool {
        self.find_in(text).next().is_some()
    }

    /// Does what [`redact`](Self::redact) does, to each text in some JSON.
    pub(crate) fn redact_json(&self, json: &mut Value) {
        match json {
            Value::String(text) => self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(object) => object.values_mut().for_each(|item| self.redact_json(item)),
            Value::Number(number) if self.spellings.contains(&number.to_string()) => {
                *json = MASK.into()
            }
            _ => {}
        }
    }
}
