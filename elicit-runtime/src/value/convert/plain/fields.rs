//! Reads the structs of a plain type, whose fields may have aliases.

use serde_json::{Map, Value};

use crate::value::convert::keys::Keys;
use crate::value::convert::location::{Location, Step};
use crate::value::convert::question::{ask, is_shallow};
use crate::value::convert::reader::Reader;
use crate::value::convert::record::Record;
use crate::value::convert::sample::sample;
use crate::value::json::Probe;
use crate::value::shape::{Field, KeySet, Kind, Variant, learned};
use crate::value::wording::excerpt;

impl Reader {
    pub(in crate::value::convert) fn plain_fields<'v>(
        &mut self,
        fields: &'static [Field],
        keys: &mut Keys<'v>,
        at: &Location<'_>,
    ) -> Option<Record<'v>> {
        let inside = &at.within(Step::Struct(fields, keys.object));
        if at.looks_for_aliases {
            self.learn_aliases(fields, keys, inside);
        }
        let was_drained = keys.drained;
        let mut output = self.fields(learned::with_aliases(fields).iter(), keys, inside)?;
        if keys.drained && !was_drained {
            self.check_map_keys(output.as_map(), keys, at)?;
        }
        self.check_optional_parts(fields, &mut output, at)?;
        Some(output)
    }

    /// Asks about each key that the struct does not have.
    fn learn_aliases(&mut self, fields: &'static [Field], keys: &Keys<'_>, at: &Location<'_>) {
        let owner = fields.as_ptr().addr();
        let known = KeySet::of(&Kind::Struct(fields)).known;
        for (key, sent) in keys.rest() {
            if self.fruitless.is_full() {
                return;
            }
            if known.contains(&key.as_str()) || self.fruitless.has(owner, key) {
                continue;
            }
            match field_behind(fields, key, sent, at) {
                Some(name) => learned::keep_field_alias(fields, name, key),
                None => self.fruitless.add(owner, key),
            }
        }
    }

    /// Refuses an object if serde would give a field one of the keys that were read as its
    /// flattened map's. That value has not met the field's rules.
    ///
    /// Each of those keys is given twice, which a map takes and a field does not.
    pub(in crate::value::convert) fn check_map_keys(
        &mut self,
        output: &Map<String, Value>,
        keys: &Keys<'_>,
        at: &Location<'_>,
    ) -> Option<()> {
        let claimed = keys.claimed();
        let (of_fields, of_map): (Vec<_>, Vec<_>) = output
            .iter()
            .partition(|(key, _)| claimed.contains(key.as_str()));
        if of_map.is_empty() {
            return Some(());
        }
        let verdict = ask(at, object(&[&of_map, &of_map, &of_fields]));
        // A field of another untagged variant may object too. serde then goes on to this one.
        let is_ours = |name: &&str| claimed.contains(name) || verdict.error.is_some();
        if let Some(name) = verdict.duplicates().find(is_ours) {
            return self.fatal(at, || {
                format!("has a key that is meant for its map, but would set the field `{name}`")
            });
        }
        let Some(error) = &verdict.error else {
            return Some(());
        };
        // Something else is wrong, maybe only in the question. The answer holds if serde came here.
        let control = ask(at, object(&[&of_fields, &of_fields]));
        if control.duplicates().next().is_some() {
            return Some(());
        }
        // The error may be about any part of the question, and may spell a value in its own way.
        self.wrong(at, || {
            if at.may_ask_with_secret() {
                "is not valid".to_owned()
            } else {
                excerpt(&error.to_string(), 500)
            }
        })
    }

    /// Claims the `null` that serde takes as the content of an adjacently tagged unit variant.
    /// The schema of such a variant does not have the content's key.
    pub(in crate::value::convert) fn claim_null_content(
        &mut self,
        variant: &Variant,
        keys: &mut Keys<'_>,
        at: &Location<'_>,
    ) {
        if !at.is_plain() || !matches!(variant.payload.core(), Kind::Struct([])) {
            return;
        }
        // serde skips an unknown key however often it comes, but objects to a second content.
        let mut nulls = Vec::new();
        for (key, _) in keys.rest().filter(|(_, value)| value.is_null()) {
            nulls.push((key.as_str(), Probe::NULL));
            nulls.push((key.as_str(), Probe::NULL));
        }
        if nulls.is_empty() {
            return;
        }
        if let Some(content) = ask(at, Probe::Object(nulls)).duplicates().next() {
            keys.claim(content);
        }
    }
}

/// The field for which serde takes this key of the struct.
fn field_behind(
    fields: &[Field],
    key: &str,
    sent: &Value,
    at: &Location<'_>,
) -> Option<&'static str> {
    let named = || fields.iter().filter(|field| !field.flatten);
    // serde names a field only after it has read a value for it. The one that was sent may yet
    // need converting, so a sample of each field's type is tried too.
    let mut samples = Vec::new();
    for field in named() {
        let sample = sample(&field.shape().kind);
        if !samples.contains(&sample) {
            samples.push(sample);
        }
    }
    let mut values: Vec<_> = samples.iter().collect();
    if is_shallow(sent) {
        values.push(sent);
    }
    values.into_iter().find_map(|value| {
        let twice = Probe::Object(vec![(key, value.into()), (key, Probe::NULL)]);
        let verdict = ask(at, twice);
        let mut names = verdict.duplicates();
        names.find(|&name| named().any(|field| field.name == name))
    })
}

/// An object with all of these entries, in order.
fn object<'a>(parts: &[&[(&'a String, &'a Value)]]) -> Probe<'a> {
    let entries = parts.iter().copied().flatten();
    let entries = entries.map(|&(key, value)| (key.as_str(), value.into()));
    Probe::Object(entries.collect())
}
