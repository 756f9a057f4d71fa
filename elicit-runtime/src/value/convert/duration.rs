//! Reads durations, as people write them or as serde does.

use std::borrow::Cow;
use std::time::Duration;

use humantime::DurationError;
use serde_json::{Value, json};

use super::Converted;
use super::location::Location;
use super::quoted::looks_like_json;
use super::reader::Reader;
use super::scalar::Miss;
use super::spelling::ascii;
use super::walk::NO_BOUNDS;
use crate::value::shape::{Bounds, Field, Kind, Range};

const TOO_LONG: Miss = Miss::Hint("that is too long, or too finely divided, to hold");
const UNITS: Miss = Miss::Hint("each number needs a unit: ns, us, ms, s, m, h, d or w");

/// A `Duration` as serde writes it.
pub(crate) const DURATION_FIELDS: &[Field] = &[
    Field::new::<u64>("secs"),
    Field::new::<u32>("nanos").range(|| Range::new(..1_000_000_000)),
];

impl Reader {
    pub(super) fn duration<'v>(
        &mut self,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let miss = match value {
            Value::String(text) if self.converts && !looks_like_json(text) => {
                match parse_duration(&String::from_iter(text.trim().chars().map(ascii))) {
                    Ok(time) => {
                        let json = json!({"secs": time.as_secs(), "nanos": time.subsec_nanos()});
                        return Some(Cow::Owned(json));
                    }
                    Err(miss) => miss,
                }
            }
            Value::String(_) | Value::Object(_) => {
                return self.object(&Kind::Struct(DURATION_FIELDS), &NO_BOUNDS, value, at);
            }
            Value::Number(_) => Miss::Hint("a number needs a unit"),
            _ => Miss::Plain,
        };
        self.wrong(at, || {
            miss.reason(&Kind::Duration, &Bounds::NONE, value, at)
        })
    }
}

/// Adds the terms up here, since humantime's own sum panics at exactly 2^64 seconds.
fn parse_duration(text: &str) -> Result<Duration, Miss> {
    if text.starts_with('P') {
        let iso = text.parse::<jiff::SignedDuration>().ok();
        return iso.and_then(|time| time.try_into().ok()).ok_or(Miss::Plain);
    }
    let mut total = Duration::ZERO;
    let mut rest = text;
    loop {
        let unit = rest.find(char::is_alphabetic).unwrap_or(rest.len());
        let (term, after) = match rest[unit..].find(|next: char| next.is_ascii_digit()) {
            Some(next_number) => rest.split_at(unit + next_number),
            None => (rest, ""),
        };
        total = total.checked_add(parse_term(term)?).ok_or(TOO_LONG)?;
        if after.is_empty() {
            return Ok(total);
        }
        rest = after;
    }
}

fn parse_term(term: &str) -> Result<Duration, Miss> {
    let term = term.trim_end().trim_end_matches(',');
    let number = term.trim_end_matches(char::is_alphabetic);
    // humantime would read `1 30m` as 130 minutes, and `5M` as five months.
    if number.trim().contains(char::is_whitespace) {
        return Err(UNITS);
    }
    if &term[number.len()..] == "M" {
        return Err(Miss::Hint("M is ambiguous, so write min or months"));
    }
    humantime::parse_duration(&term.to_lowercase()).map_err(|error| match error {
        DurationError::NumberOverflow => TOO_LONG,
        _ if term.starts_with('-') => Miss::Hint("it cannot be negative"),
        _ => UNITS,
    })
}
