//! Checks the well-known spellings of a text.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::value::shape::Format;

pub(super) fn admit(format: Format, text: &str) -> Result<(), String> {
    if has_format(format, text) {
        return Ok(());
    }
    let is_dated = matches!(format, Format::Date | Format::DateTime);
    Err(match year_first(text) {
        Err(hint) if is_dated => format!("expected {}; {hint}", expected(format)),
        _ => format!("expected {}", expected(format)),
    })
}

/// Takes all that jiff's types do, since schemars gives them the format `duration`.
pub(super) fn admit_duration(text: &str) -> Result<(), String> {
    if text.parse::<jiff::Span>().is_ok() || text.parse::<jiff::SignedDuration>().is_ok() {
        return Ok(());
    }
    Err("expected a duration such as PT1H30M".to_owned())
}

/// Refuses a date such as `03-04-26`, which chrono would read as a day in the year 3.
pub(crate) fn year_first(text: &str) -> Result<(), &'static str> {
    let leading = text.trim_start().bytes().take_while(u8::is_ascii_digit);
    match leading.count() {
        1..4 => Err("the order of day, month and year is ambiguous; write a date as 2026-03-04"),
        _ => Ok(()),
    }
}

/// Completes "expected …".
pub(crate) fn expected(format: Format) -> &'static str {
    match format {
        Format::Email => "an email address such as ada@example.com",
        Format::Uri => "a URI such as https://example.com/",
        Format::Date => "a date as YYYY-MM-DD, such as 2026-03-04",
        Format::DateTime => "a date and time with an offset, such as 2026-03-04T09:30:00Z",
        Format::Uuid => "a UUID such as 67e55044-10b1-426f-9247-bb680e5fe0c8",
        Format::Hostname => "a host name such as example.com",
        Format::Ipv4 => "an IPv4 address such as 192.0.2.1",
        Format::Ipv6 => "an IPv6 address such as 2001:db8::1",
        Format::Ip => "an IP address such as 192.0.2.1 or 2001:db8::1",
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
        Format::Ip => text.parse::<IpAddr>().is_ok(),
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
    let Some((scheme, rest)) = text.split_once(':') else {
        return false;
    };
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(is_in_scheme)
        && !rest.contains(is_blank)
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
    let time = match (text.strip_suffix(['Z', 'z']), text.split_once(['+', '-'])) {
        (Some(time), _) => time,
        (None, Some((time, offset))) if is_clock(offset, "99:99") => time,
        (None, _) => return false,
    };
    let (clock, fraction) = time.split_once('.').unwrap_or((time, "0"));
    is_clock(clock, "99:99:99") && is_digits(fraction)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
