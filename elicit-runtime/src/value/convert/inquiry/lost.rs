//! Refuses a value that serde would read as an earlier untagged variant, without some of its keys.

use serde_json::Value;

use super::Inquiry;
use super::probe::misfit;
use crate::value::convert::fault::{Place, path};
use crate::value::convert::reader::Reader;
use crate::value::convert::record::Keys;

/// How many objects are put to serde for each variant. The items of a list are mostly alike.
const MOST_ALIKE: usize = 16;

/// An object that an untagged variant refused for its unknown keys, which serde would ignore.
pub(super) struct Shadowed {
    path: Vec<String>,
    /// The keys that the variant has.
    known: Vec<String>,
}

impl Inquiry {
    pub(in crate::value::convert) fn note_shadowed(&mut self, keys: &Keys<'_>, at: Place<'_>) {
        let is_alike = |other: &&Shadowed| other.known.iter().eq(keys.claimed.iter());
        if !at.written_by_serde && self.shadowed.iter().filter(is_alike).count() < MOST_ALIKE {
            let known = keys.claimed.iter().map(|&key| key.to_owned()).collect();
            let path = at.keys();
            self.shadowed.push(Shadowed { path, known });
        }
    }
}

impl Reader {
    /// A key is lost if serde takes the value whatever that key holds.
    pub(super) fn refuse_lost_keys(
        &mut self,
        inquiry: &Inquiry,
        output: Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let lost = inquiry.shadowed.iter().find_map(|shadowed| {
            let inside = shadowed.path.get(at.keys().len()..)?;
            let mut probe = output.clone();
            let object = inside
                .iter()
                .try_fold(&mut probe, |value, key| match value {
                    Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
                    _ => value.get_mut(key),
                });
            let entries = object?.as_object_mut()?.iter_mut();
            let mut lost = Vec::new();
            for (key, value) in entries.filter(|(key, _)| !shadowed.known.contains(key)) {
                *value = misfit();
                lost.push(path(&[inside, std::slice::from_ref(key)].concat()));
            }
            (!lost.is_empty() && (inquiry.serde.reads)(&probe).is_ok()).then_some(lost)
        });
        let Some(lost) = lost else {
            return Some(output);
        };
        self.wrong(at, || {
            let lost = lost.join("`, `");
            format!(
                "`{lost}` would be lost: the server reads this as an earlier variant, without it"
            )
        })
    }
}
