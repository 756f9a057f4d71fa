//! Reads text, and checks its length, patterns and format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex};

use regex_lite::Regex;
use serde_json::Value;

use super::fault::length;
use super::scalar::Miss;
use crate::lock::locked;
use crate::value::shape::{Bounds, Format, Syntax};

const AMBIGUOUS_DATE: &str = "the order of day, month and year is ambiguous";

/// A whole number has one spelling. A float has lost its own: `1.10` arrives as `1.1`.
pub(super) fn as_text(value: &Value, converts: bool) -> Result<Cow<'_, str>, Miss> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Number(number) if converts && !number.is_f64() => Ok(number.to_string().into()),
        Value::Number(_) => Err(Miss::Hint("put it in quotes, so that no digit is lost")),
        _ => Err(Miss::Plain),
    }
}

/// The ASCII character that a full-width one, or a true minus, stands for.
pub(super) fn half_width(character: char) -> char {
    match character {
        '−' => '-',
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ => character,
    }
}

pub(super) fn string(bounds: &Bounds, value: &Value, converts: bool) -> Result<Value, Miss> {
    let text = as_text(value, converts)?;
    // No format has room for spaces at its ends, so nothing is lost with them.
    let text = if converts && bounds.format.is_some() {
        text.trim()
    } else {
        &text
    };
    admit_text(bounds, text).map_err(Miss::Rule)?;
    Ok(text.into())
}

/// Reads a text type, and gives its canonical spelling.
pub(super) fn spelled(
    syntax: Syntax,
    bounds: &Bounds,
    value: &Value,
    converts: bool,
) -> Result<Value, Miss> {
    let text = as_text(value, converts)?;
    let parsed = (syntax.parse)(&text).or_else(|error| match text.trim() {
        trimmed if converts && trimmed.len() < text.len() => (syntax.parse)(trimmed),
        _ => Err(error),
    });
    let canonical = parsed.map_err(|error| {
        let is_date = is_dated(bounds.format) || syntax.expected.contains("date");
        if is_date && is_ambiguous_date(&text) {
            Miss::Hint(AMBIGUOUS_DATE)
        } else {
            Miss::Syntax(error)
        }
    })?;
    admit_text(bounds, &canonical).map_err(Miss::Rule)?;
    Ok(canonical.into())
}

/// Checks the length in characters, the patterns and the format. The reason never repeats the text.
pub(crate) fn admit_text(bounds: &Bounds, text: &str) -> Result<(), String> {
    if bounds.min_len > 0 || bounds.max_len.is_some() {
        let len = text.chars().count();
        if !bounds.admits_len(len) {
            let expected = length(bounds.min_len, bounds.max_len, "character");
            return Err(format!("expected {expected}, but got {len}"));
        }
    }
    for pattern in &bounds.patterns {
        if !compiled(pattern)?.is_match(text) {
            return Err(format!("expected text that matches the pattern {pattern}"));
        }
    }
    match bounds.format {
        Some(format) if !has_format(format, text) => {
            let expected = expected(format);
            if is_dated(bounds.format) && is_ambiguous_date(text) {
                Err(format!("expected {expected}; {AMBIGUOUS_DATE}"))
            } else {
                Err(format!("expected {expected}"))
            }
        }
        _ => Ok(()),
    }
}

fn compiled(pattern: &'static str) -> Result<Arc<Regex>, String> {
    static COMPILED: Mutex<BTreeMap<&str, Result<Arc<Regex>, String>>> =
        Mutex::new(BTreeMap::new());
    let mut compiled = locked(&COMPILED);
    let regex = compiled.entry(pattern).or_insert_with(|| {
        Regex::new(pattern)
            .map(Arc::new)
            .map_err(|error| format!("the server's pattern {pattern} is not valid: {error}"))
    });
    regex.clone()
}

pub(super) fn expected(format: Format) -> &'static str {
    match format {
        Format::Email => "an email address such as ada@example.com",
        Format::Uri => "a URI such as https://example.com/",
        Format::Date => "a date as YYYY-MM-DD, such as 2026-03-04",
        Format::DateTime => "a date and time with an offset, such as 2026-03-04T09:30:00Z",
        Format::Uuid => "a UUID such as 67e55044-10b1-426f-9247-bb680e5fe0c8",
        Format::Hostname => "a host name such as example.com",
        Format::Ipv4 => "an IPv4 address such as 192.0.2.1",
        Format::Ipv6 => "an IPv6 address such as 2001:db8::1",
    }
}

fn has_format(format: Format, text: &str) -> bool {
    match format {
        Format::Email => is_email(text),
        Format::Uri => is_uri(text),
        Format::Date => is_date(text),
        Format::DateTime => text
            .split_once(['T', 't'])
            .is_some_and(|(date, time)| is_date(date) && is_time(time)),
        Format::Uuid => follows(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"),
        Format::Hostname => text.is_ascii() && is_domain(text.strip_suffix('.').unwrap_or(text)),
        Format::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
        Format::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
    }
}

/// In a layout, `9` is a decimal digit and `x` a hexadecimal one.
fn follows(text: &str, layout: &str) -> bool {
    let fits = |(byte, slot): (u8, u8)| match slot {
        b'9' => byte.is_ascii_digit(),
        b'x' => byte.is_ascii_hexdigit(),
        _ => byte == slot,
    };
    text.len() == layout.len() && text.bytes().zip(layout.bytes()).all(fits)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

fn is_email(text: &str) -> bool {
    let is_atom = |atom: &str| {
        !atom.is_empty() && !atom.contains(|c| is_blank(c) || "\"(),:;<>@[\\]".contains(c))
    };
    text.split_once('@')
        .is_some_and(|(local, domain)| local.split('.').all(is_atom) && is_domain(domain))
}

fn is_domain(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_alphanumeric() || c == '-')
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

fn is_uri(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && (scheme.chars()).all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
            && !rest.contains(is_blank)
    })
}

fn is_date(text: &str) -> bool {
    follows(text, "9999-99-99") && text.parse::<jiff::civil::Date>().is_ok()
}

/// The time and the offset of RFC 3339.
fn is_time(text: &str) -> bool {
    let is_clock = |text: &str, layout| {
        let mut parts = text.split(':').zip(["23", "59", "60"]);
        follows(text, layout) && parts.all(|(part, most)| part <= most)
    };
    let time = text.strip_suffix(['Z', 'z']).or_else(|| {
        let (time, offset) = text.split_once(['+', '-'])?;
        is_clock(offset, "99:99").then_some(time)
    });
    time.is_some_and(|time| {
        let (clock, fraction) = time.split_once('.').unwrap_or((time, "0"));
        is_clock(clock, "99:99:99") && is_digits(fraction)
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_dated(format: Option<Format>) -> bool {
    matches!(format, Some(Format::Date | Format::DateTime))
}

/// Whether the text opens with three numbers of which the first is no year, as `03/04/2026` does.
fn is_ambiguous_date(text: &str) -> bool {
    let date = text.trim().split([' ', 'T']).next().unwrap_or_default();
    let parts: Vec<_> = date.splitn(4, ['/', '.', '-']).collect();
    matches!(parts[..], [first, _, _] if first.len() <= 2) && parts.into_iter().all(is_digits)
}
