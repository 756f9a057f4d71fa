//! Finds the variant of an enum by trying each in turn, where no tag names it.

mod hidden;
mod lost;
mod misread;
mod wording;
mod work;

use std::cell::LazyCell;
use std::{mem, ptr};

use serde_json::{Map, Value};

pub(super) use hidden::hides_variant;
pub(super) use lost::Shadowed;
use misread::Fit;
use wording::shared_keys;

use super::keys::Keys;
use super::location::Location;
use super::payload::Payload;
use super::question::ask;
use super::quoted::looks_like_json;
use super::reader::{ByAddress, Excess, Reader, Trial};
use super::walk::NO_BOUNDS;
use crate::value::json::Verdict;
use crate::value::shape::{Enum, Kind, Variant};

/// One way to read a value.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// As whichever variant its tag names.
    Tagged,
    Untagged(&'static Variant),
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tagged, Self::Tagged) => true,
            (Self::Untagged(left), Self::Untagged(right)) => ptr::eq(*left, *right),
            _ => false,
        }
    }
}

impl Enum {
    /// In serde's order.
    fn readings(self) -> impl Iterator<Item = Reading> {
        let tagged = self.tagged().next().map(|_| Reading::Tagged);
        let untagged = self.untagged().map(Reading::Untagged);
        tagged.into_iter().chain(untagged)
    }
}

/// Identifies a part of the input: a value, or an object whose keys are shared out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Address {
    Value(*const Value),
    Object(*const Map<String, Value>),
}

/// What a search has come to.
#[derive(Clone)]
pub(super) enum Pick {
    Fits {
        reading: Reading,
        /// Whether the reading needed conversions.
        converts: bool,
    },
    /// A reading fits, but serde would take an earlier one and drop keys. Has the reason.
    Loses(String),
    /// A reading fits, but serde would take another, whose rules the value breaks.
    Misread,
    Nothing,
}

/// The results of earlier searches, by the part of the input, the enum, and whether conversions
/// were allowed. Without them each variant would search its parts afresh, in time exponential in
/// the depth.
pub(super) type Picks = ByAddress<(Address, *const [Variant], bool), Pick>;

/// A pick, and its value if it fits.
type Search = Result<(Pick, Option<Value>), Excess>;

/// What serde says of the value that a search has found. It is asked once at most.
type LazyVerdict<'a> = LazyCell<Verdict, &'a dyn Fn() -> Verdict>;

/// Reads the value that is searched in one way.
type Read<'a> = dyn FnMut(&mut Reader, Reading) -> Option<Value> + 'a;

impl Reader {
    pub(super) fn enumeration(
        &mut self,
        choice: Enum,
        value: &Value,
        at: &Location<'_>,
    ) -> Option<Value> {
        if choice.is_all_tagged() {
            return self.tagged(choice, value, at);
        }
        match self.search_value(choice, value, at) {
            Err(excess) => self.stop(excess, at),
            Ok((_, Some(output))) => Some(output),
            Ok((Pick::Loses(reason), _)) => self.wrong(at.asked_type(), || reason),
            Ok((Pick::Misread, _)) => self.wrong(at, || misread::REASON.to_owned()),
            Ok(_) if !self.lists_faults() => self.wrong(at, String::new),
            Ok(_) => {
                let output = self.likeliest(choice, value, at)?;
                self.affordable(choice, output, at)
            }
        }
    }

    /// Reads a value that fits no variant as the likeliest one, for its faults. This can succeed,
    /// since a trial takes no lone item for a list.
    fn likeliest(&mut self, choice: Enum, value: &Value, at: &Location<'_>) -> Option<Value> {
        if choice.split(value).is_some() {
            return self.tagged(choice, value, at);
        }
        let at = &at.hiding(choice.holds_secret());
        match choice.likeliest(value) {
            Some(variant) => self.owned(&variant.payload, value, at),
            None => self.wrong(at, || at.mismatch(&choice.expected(), value)),
        }
    }

    /// Reads a flattened enum from its parent's keys.
    pub(super) fn spread_enum(
        &mut self,
        choice: Enum,
        keys: &mut Keys<'_>,
        at: &Location<'_>,
    ) -> Option<Value> {
        if choice.is_all_tagged() {
            return self.spread_tagged(choice, keys, at);
        }
        // The keys that the first reading to fit has left.
        let mut after_fit = None;
        let mut read = |reader: &mut Self, reading| {
            let mut left = keys.clone();
            let output = match reading {
                Reading::Tagged => reader.spread_tagged(choice, &mut left, at),
                // serde never takes an object for an untagged unit.
                Reading::Untagged(variant) if variant.is_unit() => None,
                Reading::Untagged(variant) => {
                    reader.spread(&variant.payload, &NO_BOUNDS, &mut left, at)
                }
            }?;
            after_fit.get_or_insert(left);
            Some(output)
        };
        let address = Address::Object(keys.object);
        let output = match self.search(choice, Some(address), at, &mut read) {
            Err(excess) => self.stop(excess, at),
            Ok((_, Some(output))) => {
                *keys = after_fit?;
                return Some(output);
            }
            Ok((Pick::Loses(reason), _)) => self.wrong(at.asked_type(), || reason),
            Ok((Pick::Misread, _)) => self.wrong(at, || misread::REASON.to_owned()),
            Ok(_) if !self.lists_faults() => self.wrong(at, String::new),
            Ok(_) => match choice.best(|kind| shared_keys(kind, |key| keys.has(key))) {
                Some(variant) => self
                    .spread(&variant.payload, &NO_BOUNDS, keys, at)
                    .and_then(|output| self.affordable(choice, output, at)),
                None => self.wrong(at, || format!("expected {}", choice.expected())),
            },
        };
        keys.claim_all(&Kind::Enum(choice));
        output
    }

    /// The variant that a value means, and where its payload is.
    pub(super) fn intended(
        &mut self,
        choice: Enum,
        value: &Value,
        at: &Location<'_>,
    ) -> Option<(&'static Variant, Payload)> {
        if choice.is_all_tagged() {
            return choice.split(value);
        }
        if let Ok((Pick::Fits { reading, .. }, _)) = self.search_value(choice, value, at)
            && let Reading::Untagged(variant) = reading
        {
            return Some((variant, Payload::Whole));
        }
        let tagged = choice.split(value);
        tagged.or_else(|| Some((choice.likeliest(value)?, Payload::Whole)))
    }

    fn search_value(&mut self, choice: Enum, value: &Value, at: &Location<'_>) -> Search {
        // A scalar is quicker to search again than to look up.
        let address = match value {
            Value::Array(_) | Value::Object(_) => Some(Address::Value(value)),
            Value::String(text) if looks_like_json(text) => Some(Address::Value(value)),
            _ => None,
        };
        let mut read = |reader: &mut Self, reading| match reading {
            Reading::Tagged => reader.tagged(choice, value, at),
            Reading::Untagged(variant) => reader.owned(&variant.payload, value, at),
        };
        self.search(choice, address, at, &mut read)
    }

    /// Repeats the pick of an earlier search, or else makes one.
    fn search(
        &mut self,
        choice: Enum,
        address: Option<Address>,
        at: &Location<'_>,
        read: &mut Read<'_>,
    ) -> Search {
        self.searches += 1;
        let Some(address) = address else {
            return self.pick(choice, at, read);
        };
        let key = (address, ptr::from_ref(choice.variants), self.converts);
        if let Some(pick) = self.cache.picks.get(&key).cloned() {
            let output = match pick {
                Pick::Fits { reading, converts } => self.try_reading(reading, converts, read)?,
                Pick::Loses(_) | Pick::Misread | Pick::Nothing => None,
            };
            return Ok((pick, output));
        }
        let (pick, output) = self.pick(choice, at, read)?;
        // Only what lies inside another search is ever read twice.
        if self.trial.is_some() {
            self.cache.picks.insert(key, pick.clone());
        }
        Ok((pick, output))
    }

    /// Finds the reading that fits, and makes sure that serde can be given its value.
    fn pick(&mut self, choice: Enum, at: &Location<'_>, read: &mut Read<'_>) -> Search {
        let searches = self.searches;
        let outer = mem::take(&mut self.shadowed);
        let found = self.first_fit(choice, read);
        let shadowed = mem::replace(&mut self.shadowed, outer);
        let (pick, Some(output)) = found? else {
            // serde may take one of these variants, and with it the variant that holds this enum.
            if self.trial.is_some() {
                self.shadowed.extend(shadowed);
            }
            return Ok((Pick::Nothing, None));
        };
        let holds_untagged = self.searches > searches;
        if holds_untagged {
            self.spend(choice, &output)?;
        }
        // Most values raise no doubt, and serde is then not asked at all.
        let ask_serde = || ask(at, lost::whole(&output));
        let verdict: &LazyVerdict<'_> = &LazyCell::new(&ask_serde);
        if let Some(reason) = lost::reason(&shadowed, &output, verdict, at) {
            return Ok((Pick::Loses(reason), None));
        }
        if let Pick::Fits { reading, .. } = pick {
            let position = choice.readings().take_while(|&one| one != reading).count();
            let fit = Fit {
                position,
                output: &output,
                verdict,
                holds_untagged,
            };
            if self.is_misread(choice, &fit, at, read)? {
                return Ok((Pick::Misread, None));
            }
        }
        Ok((pick, Some(output)))
    }

    /// Tries each reading as serde would, and only then each with conversions.
    fn first_fit(&mut self, choice: Enum, read: &mut Read<'_>) -> Search {
        for converts in [false, true] {
            if converts && !self.converts {
                break;
            }
            for reading in choice.readings() {
                if let Some(output) = self.try_reading(reading, converts, read)? {
                    return Ok((Pick::Fits { reading, converts }, Some(output)));
                }
            }
        }
        Ok((Pick::Nothing, None))
    }

    fn try_reading(
        &mut self,
        reading: Reading,
        converts: bool,
        read: &mut Read<'_>,
    ) -> Result<Option<Value>, Excess> {
        let hints = self.hints.len();
        let outer_trial = self.trial.replace(Trial::Fits);
        let outer_converts = mem::replace(&mut self.converts, converts);
        let output = read(self, reading);
        self.converts = outer_converts;
        if let Some(Trial::Stopped(excess)) = mem::replace(&mut self.trial, outer_trial) {
            return Err(excess);
        }
        if output.is_none() {
            self.hints.truncate(hints);
        }
        Ok(output)
    }

    /// Counts the work that serde will have with a value.
    fn spend(&mut self, choice: Enum, output: &Value) -> Result<(), Excess> {
        let excess = work::excess(choice, output);
        self.excess_work = self.excess_work.saturating_add(excess);
        if excess > 0 && self.excess_work > work::MOST_EXCESS {
            return Err(Excess::Work);
        }
        Ok(())
    }

    fn affordable(&mut self, choice: Enum, output: Value, at: &Location<'_>) -> Option<Value> {
        match self.spend(choice, &output) {
            Ok(()) => Some(output),
            Err(excess) => self.stop(excess, at),
        }
    }
}
