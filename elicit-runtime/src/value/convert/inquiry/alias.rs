//! Finds the field or the variant of a plain type for which an unknown name is an alias.

use std::{mem, ptr};

use serde_json::{Map, Value, json};

use super::probe::{misfit, replaced, with_first};
use super::{Doubt, Inquiry, Reread};
use crate::value::convert::fault::Place;
use crate::value::convert::reader::Reader;
use crate::value::convert::record::Keys;
use crate::value::convert::untagged::Address;
use crate::value::shape::{Bounds, Enum, Field, Tagging, Variant};

pub(super) struct UnknownKey {
    key: String,
    at: Address,
    object: Map<String, Value>,
    /// The fields of the object that were not given.
    candidates: Vec<(*const Field, Field)>,
}

pub(super) struct UnknownVariant {
    name: String,
    at: Address,
    choice: Enum,
    is_bare: bool,
}

impl UnknownVariant {
    /// Values for which serde's verdict, or the wording of its error, is particular to one variant.
    fn probes(&self, name: &str) -> Vec<Value> {
        match self.choice.tagging {
            // The name may have been sent alone, for a list of one.
            _ if self.is_bare => vec![json!(name), json!([name])],
            Tagging::External => vec![json!({name: -0.5})],
            _ => vec![json!([name]), json!([name, misfit()])],
        }
    }
}

impl Inquiry {
    /// The keys of an object that are known to be aliases of a field.
    pub(in crate::value::convert) fn aliases_of<'a>(
        &self,
        field: &Field,
        keys: &Keys<'a>,
    ) -> Vec<&'a str> {
        let own = (self.field_aliases.iter()).filter(|(other, _)| ptr::eq(*other, field));
        let given = own.filter_map(|(_, alias)| keys.object.get_key_value(alias));
        given.map(|(key, _)| key.as_str()).collect()
    }

    /// Notes each key of an object that no field took.
    pub(in crate::value::convert) fn doubt_keys(&mut self, keys: &Keys<'_>) {
        // A flattened map takes any key. To ask about all of them would slow every call down.
        let mut candidates = keys.absent.clone();
        candidates.retain(|(_, field)| !keys.drained || !field.omittable);
        let Some(&(first, _)) = candidates.first() else {
            return;
        };
        for key in (keys.object.keys()).filter(|key| !keys.claimed.contains(key.as_str())) {
            self.doubt(first.cast(), key, || {
                Doubt::Key(UnknownKey {
                    key: key.clone(),
                    at: Address::Object(keys.object),
                    object: keys.object.clone(),
                    candidates: candidates.clone(),
                })
            });
        }
    }

    /// The variant that a name is known to be an alias of. Any other unknown name is noted.
    pub(in crate::value::convert) fn variant(
        &mut self,
        choice: Enum,
        name: &str,
        at: Address,
        is_bare: bool,
    ) -> Option<&'static Variant> {
        let is_own = |variant: &Variant| choice.variants.iter().any(|own| ptr::eq(own, variant));
        let mut aliases = self.variant_aliases.iter().rev();
        let known = aliases.find(|(variant, alias)| is_own(variant) && alias == name);
        let known = known.map(|&(variant, _)| variant);
        self.doubt(choice.variants.as_ptr().cast(), name, || {
            let name = name.to_owned();
            Doubt::Variant(UnknownVariant {
                name,
                at,
                choice,
                is_bare,
            })
        });
        known
    }
}

impl Reader {
    /// Settles the doubts so far, and says whether there were any.
    pub(super) fn learn_aliases(&mut self, whole: &Value, reread: &Reread<'_>) -> bool {
        let doubts = (self.inquiry.as_mut()).map(|inquiry| mem::take(&mut inquiry.doubts));
        let doubts = doubts.unwrap_or_default();
        for doubt in &doubts {
            match doubt {
                Doubt::Key(unknown) => self.learn_key(whole, unknown),
                Doubt::Variant(unknown) => self.learn_variant(whole, unknown, reread),
            };
        }
        !doubts.is_empty()
    }

    /// What serde says of the whole value with `part` at an address.
    fn ask(&self, whole: &Value, at: Address, part: &Value) -> Result<(), String> {
        let inquiry = (self.inquiry.as_ref()).filter(|inquiry| inquiry.budget.get() > 0);
        let asked =
            inquiry.and_then(|inquiry| Some((inquiry, replaced(whole, at, part, &self.cache)?)));
        asked.map_or(Err(String::new()), |(inquiry, probe)| inquiry.reads(&probe))
    }

    /// A key is a field's alias if serde refuses the two together.
    fn learn_key(&mut self, whole: &Value, unknown: &UnknownKey) -> Option<()> {
        let (key, mut others) = (&unknown.key, unknown.object.clone());
        let sent = others.shift_remove(key)?;
        let &(field, _) = unknown.candidates.iter().find(|(_, field)| {
            let converted = Self::new(self.depth)
                .unchecked()
                .run(|reader, at| reader.shape(field.shape(), Bounds::NONE, &sent, at));
            let value = converted.unwrap_or_else(|_| sent.clone());
            let under = |keys: &[&str]| {
                let first = keys.iter().map(|&key| (key.to_owned(), value.clone()));
                self.ask(whole, unknown.at, &with_first(first, &others))
            };
            // An untagged enum hides the error's words.
            under(&[field.name, key]).is_err_and(|error| {
                error == format!("duplicate field `{}`", field.name)
                    || under(&[key]).is_ok() && under(&[field.name]).is_ok()
            })
        })?;
        let aliases = &mut self.inquiry.as_mut()?.field_aliases;
        aliases.push((field, key.clone()));
        Some(())
    }

    /// A name may be an alias of each variant that serde treats alike. The best fit is taken.
    fn learn_variant(
        &mut self,
        whole: &Value,
        unknown: &UnknownVariant,
        reread: &Reread<'_>,
    ) -> Option<()> {
        let verdicts = |name: &str| {
            let probes = unknown.probes(name);
            let unnamed = |error: String| error.replace(&format!("{name:?}"), "");
            let ask = |probe| self.ask(whole, unknown.at, probe).map_err(unnamed);
            Vec::from_iter(probes.iter().map(ask))
        };
        let own = verdicts(&unknown.name);
        let is_refusal = |error: &String| error.is_empty() || error.starts_with("unknown variant");
        let mut errors = own.iter().filter_map(|verdict| verdict.as_ref().err());
        if errors.any(is_refusal) {
            return None;
        }
        let variants = unknown.choice.tagged();
        let mut alike = variants.filter(|variant| verdicts(variant.name) == own);
        let alike = match unknown.is_bare {
            true => Vec::from_iter(alike.find(|variant| variant.is_unit())),
            false => alike.collect(),
        };
        let learn = |reader: &mut Self, variant| {
            let aliases = &mut reader.inquiry.as_mut()?.variant_aliases;
            aliases.push((variant, unknown.name.clone()));
            Some(())
        };
        let best = match alike[..] {
            [only] => only,
            _ => alike.into_iter().min_by_key(|&variant| {
                learn(self, variant);
                reread(self);
                self.checkpoint().faults
            })?,
        };
        learn(self, best)
    }

    /// Reads an externally tagged variant that goes by an alias. It keeps that name, since two
    /// variants without data cannot be told apart from outside.
    pub(in crate::value::convert) fn aliased(
        &mut self,
        choice: Enum,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Option<Value>> {
        let is_external = choice.tagging == Tagging::External && self.trial.is_none();
        let inquiry = self.inquiry.as_mut().filter(|_| is_external)?;
        let (name, payload) = match value {
            Value::String(name) => (name, None),
            Value::Object(object) if object.len() == 1 => {
                (object.iter().next()).map(|(name, payload)| (name, Some(payload)))?
            }
            _ => return None,
        };
        if choice.split(value).is_some() {
            return None;
        }
        let variant = inquiry.variant(choice, name, Address::Value(value), payload.is_none())?;
        let Some(payload) = payload else {
            return Some(Some(value.clone()));
        };
        let read = self.value(&variant.payload, Bounds::NONE, payload, at.key(name));
        Some(read.map(|payload| json!({name: payload})))
    }
}
