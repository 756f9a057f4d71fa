//! Reads numbers exactly, from JSON numbers or from text.

use std::ops::Bound;

use serde_json::Value;

use super::scalar::Miss;
use super::spelling::ascii;
use crate::value::constraint::missed_step;
use crate::value::shape::{Bounds, Digits, Kind, Number, Range};

/// From here on a float no longer tells neighbouring whole numbers apart.
const EXACT: f64 = (1u64 << 53) as f64;

const GROUPED: Miss = Miss::Hint(
    "that is ambiguous, so write no thousands separator, and a point before any decimals",
);

const OCTAL: Miss = Miss::Hint(
    "that is ambiguous, since a leading 0 may mean octal, so write it in decimal without one",
);

pub(super) fn expected(kind: &Kind, bounds: &Bounds) -> String {
    let range = bounds.range_of(kind);
    let Kind::Integer { nonzero, .. } = *kind else {
        if range == Range::ALL {
            return "a number".into();
        }
        return format!("a number {range}");
    };
    if !nonzero || !range.contains(0.into()) {
        format!("a whole number {range}")
    } else if range.low == Bound::Included(0.into()) {
        format!("a whole number {}", range.intersect(Range::new(1..)))
    } else {
        format!("a whole number {range}, other than 0")
    }
}

pub(super) fn integer(
    kind: &Kind,
    bounds: &Bounds,
    value: &Value,
    converts: bool,
) -> Result<Value, Miss> {
    let range = bounds.range_of(kind);
    let number: Number = match value {
        Value::Number(number) => match (number.as_i128(), number.as_f64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(float)) if converts && float.fract() == 0.0 && float.abs() < EXACT => {
                (float as i64).into()
            }
            (_, Some(float)) if float.abs() >= EXACT && range.contains(float.into()) => {
                return Err(Miss::Hint(
                    "a number this large may have been rounded, so send its digits as a string",
                ));
            }
            _ => return Err(Miss::Plain),
        },
        Value::String(text) if converts => match in_ascii(text) {
            text if may_be_thousands(&text) => return Err(GROUPED),
            text if may_be_octal(&text) => return Err(OCTAL),
            text => whole(&text).ok_or_else(|| unparsed(&text))?,
        },
        _ => return Err(Miss::Plain),
    };
    let forbidden = matches!(kind, Kind::Integer { nonzero: true, .. }) && number == 0.into();
    if forbidden || !range.contains(number) {
        return Err(Miss::Plain);
    }
    admit_steps(bounds, number)?;
    if let Digits::Signed(whole) = number.0
        && let Some(narrow) = serde_json::Number::from_i128(whole)
        && (narrow.is_u64() || narrow.is_i64())
    {
        return Ok(narrow.into());
    }
    // Past 64 bits, a number travels as a string of digits.
    Ok(number.to_string().into())
}

fn admit_steps(bounds: &Bounds, number: Number) -> Result<(), Miss> {
    match missed_step(bounds, number) {
        Some(step) => Err(Miss::Rule(format!("expected a multiple of {step}"))),
        None => Ok(()),
    }
}

/// Undoes what keyboards and pasting do to a number: other digits, a true minus, invisible marks.
fn in_ascii(text: &str) -> String {
    let is_blank = |c: char| {
        c.is_whitespace()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{feff}')
    };

    text.trim_matches(is_blank).chars().map(ascii).collect()
}

/// In much of the world, `1.000` is a thousand.
fn may_be_thousands(text: &str) -> bool {
    let units = text.trim_start_matches(['+', '-']).strip_suffix(".000");
    units.is_some_and(|units| matches!(units.parse(), Ok(1..=999u16)))
}

/// Whether the text is another number in octal, as `0755` is. `007` is not, and `08` is no octal.
fn may_be_octal(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-']);
    digits.starts_with('0')
        && digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
        && digits.trim_start_matches('0').len() > 1
}

/// Parses `7`, `+7`, `7.0` or `7e3` digit by digit, since a float would round.
fn whole(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
        None => (unsigned, 0),
    };
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [units, decimals].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0.into());
    }
    let shift = i64::from(exponent) + units.len() as i64 - significant.len() as i64;
    let scale = 10u128.checked_pow(shift.try_into().ok()?)?;
    let magnitude = significant.parse::<u128>().ok()?.checked_mul(scale)?;
    if text.starts_with('-') {
        0i128.checked_sub_unsigned(magnitude).map(Number::from)
    } else {
        Some(magnitude.into())
    }
}

fn unparsed(text: &str) -> Miss {
    let groups = |c: char| c.is_whitespace() || ",'’_".contains(c);
    let numeric = |c: char| c.is_ascii_digit() || "+-.".contains(c) || groups(c);
    if text.contains(groups) && text.chars().all(numeric) {
        GROUPED
    } else {
        Miss::Plain
    }
}

/// Reads a `serde_json::Number`, which keeps every digit of a whole number.
pub(super) fn any(bounds: &Bounds, value: &Value, converts: bool) -> Result<Value, Miss> {
    let double = float(false, bounds, value, converts)?;
    let written = match value.as_str() {
        Some(text) if may_be_octal(&in_ascii(text)) => return Err(OCTAL),
        Some(text) => in_ascii(text).trim_start_matches('+').parse().ok(),
        None => value.as_number().cloned(),
    };
    match written {
        Some(number) => Ok(Value::Number(number)),
        None => Ok(double),
    }
}

pub(super) fn float(
    single: bool,
    bounds: &Bounds,
    value: &Value,
    converts: bool,
) -> Result<Value, Miss> {
    let (double, is_zero) = match value {
        Value::Number(number) => {
            let double = number.as_f64().ok_or(Miss::Plain)?;
            (double, double == 0.0)
        }
        Value::String(text) if converts => {
            let text = in_ascii(text);
            let double: f64 = text.parse().map_err(|_| unparsed(&text))?;
            if !text.contains(|character: char| character.is_ascii_digit()) {
                return Err(Miss::Hint("it must be finite"));
            }
            let mut mantissa = text.bytes().take_while(|byte| !b"eE".contains(byte));
            (double, !mantissa.any(|byte| matches!(byte, b'1'..=b'9')))
        }
        _ => return Err(Miss::Plain),
    };
    let (number, range) = if single {
        (Number::from(double as f32), bounds.range.single())
    } else {
        (Number::from(double), bounds.range)
    };
    let held = number.as_f64();
    if !held.is_finite() {
        return Err(Miss::Hint("that is too large to hold"));
    } else if held == 0.0 && !is_zero {
        return Err(Miss::Hint("that is too close to 0 to hold"));
    } else if !range.contains(number) {
        return Err(Miss::Plain);
    }
    admit_steps(bounds, number)?;
    // An `f32` goes on as serde writes it: 0.1, and not 0.10000000149.
    if single
        && let Ok(short) = number.to_string().parse::<f64>()
        && short as f32 == held as f32
    {
        return Ok(short.into());
    }
    Ok(held.into())
}
