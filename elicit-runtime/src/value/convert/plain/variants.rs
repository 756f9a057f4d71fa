//! Finds the aliases of the variants of a plain enum.
//!
//! When serde refuses a variant's name, it lists every name that it takes: variant by variant, and
//! the names of each in sorted order. So an alias belongs to the variant before it in that list or
//! to the one after it.

use serde_json::{Map, Value, json};

use crate::value::convert::location::Location;
use crate::value::convert::question::ask;
use crate::value::convert::reader::Reader;
use crate::value::convert::sample::sample;
use crate::value::json::{Objection, Probe, Verdict};
use crate::value::shape::{Enum, KeySet, Tagging, Variant, learned};

/// No enum has a variant of this name.
const NO_VARIANT: &str = "\0";

impl Reader {
    /// The variant that has this alias. It keeps the alias as its name, so serde has the last word.
    pub(in crate::value::convert) fn aliased_variant(
        &mut self,
        choice: Enum,
        name: &str,
        at: &Location<'_>,
    ) -> Option<&'static Variant> {
        if at.is_key || choice.tagged().any(|variant| variant.name == name) {
            return None;
        }
        let aliases = match learned::variant_aliases(choice) {
            Some(aliases) => aliases,
            None if at.is_plain() => self.learn_variant_aliases(choice, at)?,
            None => return None,
        };
        aliases.iter().find(|variant| variant.name == name)
    }

    fn learn_variant_aliases(
        &mut self,
        choice: Enum,
        at: &Location<'_>,
    ) -> Option<&'static [Variant]> {
        let owner = choice.variants.as_ptr().addr();
        if self.fruitless.is_full() || self.fruitless.has(owner, NO_VARIANT) {
            return None;
        }
        let Some(names) = all_names(choice, at) else {
            self.fruitless.add(owner, NO_VARIANT);
            return None;
        };
        let mut aliases = Vec::new();
        // The name of a variant that the schema leaves out would look like an alias.
        if names.len() > choice.variants.len() && !has_more_variants(choice, at) {
            for (position, &name) in names.iter().enumerate() {
                if let Some(&variant) = variant_behind(choice, names, position, at) {
                    aliases.push(Variant { name, ..variant });
                }
            }
        }
        let aliases = aliases.leak();
        learned::keep_variant_aliases(choice, aliases);
        Some(aliases)
    }
}

/// A value that names a variant, with the entries of `payload` if the enum has a tag.
fn naming<'a>(choice: Enum, name: &'a str, payload: &'a Value) -> Probe<'a> {
    let Tagging::Internal(tag) = choice.tagging else {
        return Probe::entry(name, payload);
    };
    let mut object = vec![(tag, Value::from(name).into())];
    for (key, value) in payload.as_object().into_iter().flatten() {
        object.push((key.as_str(), value.into()));
    }
    Probe::Object(object)
}

/// serde's list of names for this enum.
fn all_names(choice: Enum, at: &Location<'_>) -> Option<&'static [&'static str]> {
    let probe = match choice.tagging {
        Tagging::Internal(_) => naming(choice, NO_VARIANT, &Value::Null),
        _ => Value::from(NO_VARIANT).into(),
    };
    for objection in ask(at, probe).objections {
        if let Objection::UnknownVariant(names) = objection
            && choice.variants.iter().all(|one| names.contains(&one.name))
        {
            return Some(names);
        }
    }
    None
}

/// serde also takes a variant's number for its name, and refuses a number past the last.
fn has_more_variants(choice: Enum, at: &Location<'_>) -> bool {
    let next = choice.variants.len();
    let as_key = next.to_string();
    let numbered = || Probe::entry(&as_key, Probe::NULL);
    let probes = match choice.tagging {
        // A schema shows an adjacent tag just as it shows an internal one.
        Tagging::Internal(tag) => vec![
            Probe::entry(tag, Value::from(next)),
            Probe::entry(tag, numbered()),
        ],
        _ => vec![numbered()],
    };
    let is_refused = |probe| ask(at, probe).objections.contains(&Objection::WrongValue);
    !probes.into_iter().any(is_refused)
}

/// The variant for which the name at this position is an alias, if that can be known.
fn variant_behind(
    choice: Enum,
    names: &[&str],
    position: usize,
    at: &Location<'_>,
) -> Option<&'static Variant> {
    let variant_at = |index: usize| choice.variants.iter().find(|one| one.name == names[index]);
    if variant_at(position).is_some() {
        return None;
    }
    let before = (0..position)
        .rev()
        .take_while(|&index| names[index] < names[index + 1])
        .find_map(variant_at);
    let after = (position + 1..names.len())
        .take_while(|&index| names[index - 1] < names[index])
        .find_map(variant_at);
    let (Some(before), Some(after)) = (before, after) else {
        return before.or(after);
    };
    if before.payload_schema == after.payload_schema {
        return Some(before);
    }
    // serde treats an alias as it does its variant, whichever of the two the payload suits.
    let mut payloads = vec![Map::new().into()];
    for candidate in [before, after] {
        payloads.push(sample(&candidate.payload));
        for key in KeySet::of(&candidate.payload).known {
            payloads.push(json!({key: [[-0.5]]}));
        }
    }
    let verdicts = |name| -> Vec<Verdict> {
        let ask = |payload| ask(at, naming(choice, name, payload));
        payloads.iter().map(ask).collect()
    };
    let of_alias = verdicts(names[position]);
    let is_alike = |variant: &Variant| {
        let mut pairs = verdicts(variant.name).into_iter().zip(&of_alias);
        pairs.all(|(of_variant, of_alias)| of_variant.is_like(of_alias))
    };
    match (is_alike(before), is_alike(after)) {
        (true, false) => Some(before),
        (false, true) => Some(after),
        _ => None,
    }
}
