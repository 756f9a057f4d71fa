//! Finds the keys that serde would lose by reading a flattened `Option` as `None`.
//!
//! serde drops the error of such a part, and a schema shows the part's fields as optional fields of
//! the outer struct. A dropped error still counts as an objection. So repeating a key adds one
//! objection if its part was readable, and none if serde gives that part up anyway.

use serde_json::{Map, Value};

use crate::value::convert::location::Location;
use crate::value::convert::question::{Reception, offer};
use crate::value::convert::reader::Reader;
use crate::value::convert::record::Record;
use crate::value::json::{Objection, Probe, Verdict};
use crate::value::shape::{Field, KeySet, Kind, learned};

impl Reader {
    /// Refuses the `output` of a struct if serde would lose some of its keys.
    pub(super) fn check_optional_parts(
        &mut self,
        fields: &'static [Field],
        output: &mut Record<'_>,
        at: &Location<'_>,
    ) -> Option<()> {
        if !fields.iter().any(|field| may_be_lost(field, output)) {
            return Some(());
        }
        let output = output.as_map();
        let parts = self.optional_parts(fields, output, at);
        if parts.is_empty() {
            return Some(());
        }
        let as_sent = offer(at, Probe::Object(entries(output, |_| true)));
        let objections = &as_sent.verdict.objections;
        let has_dropped_error = objections.len() > as_sent.verdict.duplicates().count();
        // A handle cannot be read yet, which says nothing about its part.
        let needs_call = objections.contains(&Objection::NeedsCall);
        if as_sent.times_read() == 0 || !has_dropped_error || needs_call {
            return Some(());
        }
        let mut lost = Vec::new();
        for keys in parts {
            if is_lost(&keys, output, &as_sent, at) {
                lost.extend(keys);
            }
        }
        let Some(first) = lost.first() else {
            return Some(());
        };
        self.wrong(at, || {
            let keys = lost.join("`, `");
            match missing_beside(first, output, &as_sent.verdict, at) {
                Some(name) => format!("`{keys}` would be lost, since `{name}` is missing"),
                None => format!(
                    "`{keys}` would be lost, since a value that belongs with them is not valid"
                ),
            }
        })
    }

    /// The keys of `output` that may lie in a flattened `Option`. Those of one enum stay together.
    fn optional_parts(
        &self,
        fields: &'static [Field],
        output: &Map<String, Value>,
        at: &Location<'_>,
    ) -> Vec<Vec<&'static str>> {
        let mut parts = Vec::new();
        for field in fields {
            if field.flatten && matches!(field.shape().core(), Kind::Option(_)) {
                let mut keys = KeySet::of_field(field).known;
                keys.retain(|key| output.contains_key(*key));
                keys.sort_unstable();
                keys.dedup();
                if !keys.is_empty() {
                    parts.push(keys);
                }
            } else if field.omittable
                && output
                    .get(field.name)
                    .is_some_and(|value| self.says_something(field, value))
                && self.is_error_dropped(field, fields, output, at)
            {
                parts.push(vec![field.name]);
            }
        }
        parts
    }

    /// A person who wants none of a part leaves its fields as the form has started them.
    fn says_something(&self, field: &Field, value: &Value) -> bool {
        let is_untouched = match (field.shown_default, value) {
            (Some(default), _) => default == value,
            (None, Value::Array(items)) => items.is_empty(),
            (None, Value::Object(entries)) => entries.is_empty(),
            (None, _) => false,
        };
        !(value.is_null() || self.is_from_forms && is_untouched)
    }

    /// Whether serde reads the struct even with nonsense in this field. Keeps a sure answer.
    fn is_error_dropped(
        &self,
        field: &Field,
        fields: &[Field],
        output: &Map<String, Value>,
        at: &Location<'_>,
    ) -> bool {
        if let Some(known) = learned::is_error_dropped(field) {
            return known;
        }
        let is_needed = |key: &str| !fields.iter().any(|one| one.omittable && one.name == key);
        let least = offer(at, Probe::Object(entries(output, is_needed)));
        if least.times_read() == 0 {
            return false;
        }
        // A field that takes anything still objects to its key's second coming.
        let mut spoiled = vec![
            (field.name, Probe::nonsense()),
            (field.name, Probe::nonsense()),
        ];
        spoiled.extend(entries(output, is_needed));
        let spoiled = offer(at, Probe::Object(spoiled));
        if spoiled.times_read() < least.times_read() {
            learned::keep_error_dropped(field, false);
            return false;
        }
        let has_objected = !spoiled.verdict.is_like(&least.verdict)
            && spoiled.verdict.objections.len() >= least.verdict.objections.len();
        // In an untagged variant, it may be a later variant that has read the value.
        if has_objected && self.trial.is_none() {
            learned::keep_error_dropped(field, true);
        }
        has_objected
    }
}

/// Whether serde gives up the part that has these keys.
fn is_lost(
    keys: &[&'static str],
    output: &Map<String, Value>,
    as_sent: &Reception<'_>,
    at: &Location<'_>,
) -> bool {
    for key in keys {
        let repeated = offer(at, repeating(key, output));
        let has_added = repeated.verdict.objections.len() > as_sent.verdict.objections.len();
        if has_added || repeated.times_read() < as_sent.times_read() {
            return false;
        }
    }
    // An enum without a `tag` takes no notice of a repeated name. It objects if no name is there.
    let without = offer(
        at,
        Probe::Object(entries(output, |key| !keys.contains(&key))),
    );
    let refusals = |reception: &Reception<'_>| {
        let objections = reception.verdict.objections.iter();
        objections.filter(|one| one.is_by_parser()).count()
    };
    refusals(as_sent) >= refusals(&without)
}

/// The field for want of which serde gives up this key's part. If the key is repeated, serde
/// objects to that instead.
fn missing_beside(
    key: &'static str,
    output: &Map<String, Value>,
    as_sent: &Verdict,
    at: &Location<'_>,
) -> Option<&'static str> {
    let repeated = offer(at, repeating(key, output)).verdict;
    for objection in &as_sent.objections {
        if let Objection::MissingField(name) = objection
            && !repeated.objections.contains(objection)
        {
            return Some(name);
        }
    }
    None
}

/// The object with one key again at its end.
fn repeating<'a>(key: &'a str, object: &'a Map<String, Value>) -> Probe<'a> {
    let mut entries = entries(object, |_| true);
    entries.push((key, Probe::NULL));
    Probe::Object(entries)
}

fn entries(
    object: &Map<String, Value>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(&str, Probe<'_>)> {
    let wanted = object.iter().filter(|(key, _)| is_wanted(key));
    wanted
        .map(|(key, value)| (key.as_str(), value.into()))
        .collect()
}

/// Whether the field may lie in a flattened `Option`, as far as is known without asking serde.
fn may_be_lost(field: &Field, output: &Record<'_>) -> bool {
    if field.flatten {
        return true;
    }
    field.omittable
        && output.get(field.name).is_some_and(|value| !value.is_null())
        && learned::is_error_dropped(field) != Some(false)
}
