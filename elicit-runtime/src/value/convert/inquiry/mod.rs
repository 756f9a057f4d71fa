//! Asks serde about what a shape cannot tell.
//!
//! A plain type's schema shows no `alias` and no `deserialize_with`, and no shape shows which
//! variant of an untagged enum serde will take. So the reader notes a [`Doubt`] wherever one of
//! them could matter. Each doubt is settled by giving the type's own `Deserialize` a changed copy
//! of the value, and the value is then read again with what was learned, under all of its rules.

mod alias;
mod as_sent;
mod lost;
mod probe;

use std::cell::Cell;

use serde_json::Value;

use super::fault::Place;
use super::reader::Reader;
use crate::value::shape::{Deserializes, Field, Variant};

/// The most doubts about names and types in one value. Any more are reported as faults.
const MOST_DOUBTS: usize = 64;

/// About how many bytes of JSON serde is given for one value, over all questions.
const BUDGET: usize = 4 << 20;

/// The questions about one value, and the answers so far.
pub(super) struct Inquiry {
    serde: Deserializes,
    /// How many more times serde may be asked.
    budget: Cell<usize>,
    doubts: Vec<Doubt>,
    /// The names that serde has been asked about, with the field or the enum that they might mean.
    asked: Vec<(*const (), String)>,
    field_aliases: Vec<(*const Field, String)>,
    variant_aliases: Vec<(&'static Variant, String)>,
    /// The fields that were sent as another JSON type, and whether each could be converted.
    mistyped: Vec<(*const Field, bool)>,
    /// Those of them that serde is given unconverted.
    as_sent: Vec<*const Field>,
    /// One of those, for which serde is given nonsense, to see whether it takes any value.
    spoiled: Option<*const Field>,
    shadowed: Vec<lost::Shadowed>,
}

/// A name that the shape does not have.
enum Doubt {
    Key(alias::UnknownKey),
    Variant(alias::UnknownVariant),
}

/// Reads the whole value again, and forgets the faults of the last reading.
type Reread<'a> = dyn Fn(&mut Reader) -> Option<Value> + 'a;

impl Inquiry {
    fn reads(&self, value: &Value) -> Result<(), String> {
        let left = self.budget.get().checked_sub(1).ok_or_else(String::new)?;
        self.budget.set(left);
        (self.serde.reads)(value)
    }

    /// Notes a doubt, unless it is an old one or the type is not a plain one.
    fn doubt(&mut self, about: *const (), name: &str, doubt: impl FnOnce() -> Doubt) {
        let is_new = !(self.asked.iter()).any(|(other, old)| *other == about && old == name);
        if self.serde.is_plain && is_new && self.asked.len() < MOST_DOUBTS {
            self.asked.push((about, name.to_owned()));
            self.doubts.push(doubt());
        }
    }
}

impl Reader {
    /// Reads `value` through `read`, and again for as long as serde has more to tell.
    pub(super) fn inquire(
        &mut self,
        serde: Deserializes,
        value: &Value,
        at: Place<'_>,
        read: impl Fn(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        self.inquiry = Some(Inquiry {
            serde,
            budget: Cell::new(0),
            doubts: Vec::new(),
            asked: Vec::new(),
            field_aliases: Vec::new(),
            variant_aliases: Vec::new(),
            mistyped: Vec::new(),
            as_sent: Vec::new(),
            spoiled: None,
            shadowed: Vec::new(),
        });
        let start = self.checkpoint();
        let reread = |reader: &mut Self| {
            reader.rewind(start);
            reader.cache.picks.clear();
            let inquiry = reader.inquiry.as_mut()?;
            inquiry.mistyped.clear();
            inquiry.shadowed.clear();
            read(reader)
        };
        let mut output = read(self);
        if let Some(inquiry) = &self.inquiry
            && !(inquiry.doubts.is_empty() && inquiry.mistyped.is_empty())
        {
            let size = value.to_string().len();
            inquiry.budget.set((BUDGET / size).clamp(8, 1_000));
            // What an alias holds is read only once the alias is known, and may have aliases too.
            while self.learn_aliases(value, &reread) {
                output = reread(self);
            }
            output = self.prefer_as_sent(output, &reread);
        }
        let inquiry = self.inquiry.take()?;
        self.refuse_lost_keys(&inquiry, output?, at)
    }
}
