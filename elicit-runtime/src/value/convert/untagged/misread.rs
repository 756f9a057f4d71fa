//! Finds out whether serde would take another variant than the one whose rules a value meets.
//!
//! serde knows no rules, so it takes the first variant that has the right JSON types. And it knows
//! parsers that no shape shows, for which it passes a variant over. It raises one objection for
//! each variant that it gives up, so their number tells which variant it took.

use serde_json::Value;

use super::{LazyVerdict, Read, Reading, work};
use crate::value::convert::location::Location;
use crate::value::convert::question::ask;
use crate::value::convert::reader::{Excess, Reader};
use crate::value::json::Probe;
use crate::value::shape::Enum;

pub(super) const REASON: &str = "would be read as a variant whose rules it breaks";

/// The first reading that fits a value.
pub(super) struct Fit<'a> {
    /// Its place among the enum's readings.
    pub(super) position: usize,
    pub(super) output: &'a Value,
    pub(super) verdict: &'a LazyVerdict<'a>,
    /// Another untagged enum lies inside the value.
    pub(super) holds_untagged: bool,
}

impl Reader {
    pub(super) fn is_misread(
        &mut self,
        choice: Enum,
        fit: &Fit<'_>,
        at: &Location<'_>,
        read: &mut Read<'_>,
    ) -> Result<bool, Excess> {
        let Fit {
            position,
            output,
            verdict,
            holds_untagged,
        } = *fit;
        let may_fit = |reading: &Reading| match reading {
            Reading::Tagged => false,
            Reading::Untagged(variant) => work::may_fit(&variant.payload, output),
        };
        let has_earlier = choice.readings().take(position).any(|one| may_fit(&one));
        // Only a plain type has hidden parsers, and an enum inside adds objections of its own.
        let mut later = Vec::new();
        if at.is_plain() && !holds_untagged {
            later.extend(choice.readings().skip(position + 1).filter(may_fit));
        }
        if at.serde.is_none() || !has_earlier && later.is_empty() {
            return Ok(false);
        }
        let given_up = verdict.objections.len();
        if verdict.error.is_some() || given_up == position {
            return Ok(false);
        }
        if at.is_plain() && !counts_variants(choice, at) {
            return Ok(false);
        }
        if given_up < position {
            return Ok(true);
        }
        for &reading in &later {
            if self.try_reading(reading, false, read)?.is_some() {
                return Ok(false);
            }
        }
        Ok(!later.is_empty())
    }
}

/// Whether serde tries the alternatives of a schema one by one, as its own derive does. It then
/// objects to nonsense once for each, and once more for the whole.
fn counts_variants(choice: Enum, at: &Location<'_>) -> bool {
    ask(at, Probe::nonsense()).objections.len() == choice.readings().count() + 1
}
