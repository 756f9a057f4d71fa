//! Undoes the ways in which people's typing differs from the standard spelling of a value.

use std::sync::LazyLock;

use regex_lite::Regex;
use regex_syntax::hir::{Class, HirKind};

use crate::value::shape::Format;

/// The ASCII character for a full-width one, a true minus, or another script's digit or point.
pub(super) fn ascii(character: char) -> char {
    match character {
        '−' => '-',
        '٫' => '.',
        '٬' => ',',
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ if !character.is_ascii() && character.is_numeric() => {
            digit(character).unwrap_or(character)
        }
        _ => character,
    }
}

/// Unicode keeps the decimal digits of each script in one run, from zero to nine.
fn digit(character: char) -> Option<char> {
    static DIGITS: LazyLock<Option<HirKind>> =
        LazyLock::new(|| Some(regex_syntax::parse(r"\p{Nd}").ok()?.into_kind()));
    let Some(HirKind::Class(Class::Unicode(runs))) = &*DIGITS else {
        return None;
    };
    let run = (runs.iter()).find(|run| (run.start()..=run.end()).contains(&character))?;
    char::from_digit((u32::from(character) - u32::from(run.start())) % 10, 10)
}

/// The standard spelling of a text that has a format, such as the hyphens of a UUID.
pub(super) fn standard(format: Format, text: &str) -> String {
    let text = text.trim();
    match format {
        Format::Date => text.chars().map(ascii).collect(),
        Format::DateTime => date_time(text),
        Format::Uuid => uuid(text),
        Format::Email
        | Format::Uri
        | Format::Hostname
        | Format::Ipv4
        | Format::Ipv6
        | Format::Ip => text.into(),
    }
}

/// Writes `2026-12-25 9:30 +0100` as `2026-12-25T09:30:00+01:00`. The offset may be missing.
pub(crate) fn date_time(text: &str) -> String {
    static PARTS: LazyLock<Result<Regex, regex_lite::Error>> = LazyLock::new(|| {
        Regex::new(
            r"^(\d{4}-\d\d-\d\d)(?:([Tt])| +)(\d\d?)(:\d\d)(:\d\d(?:\.\d+)?)? ?(?:([Zz])|(UTC)|([+-]\d\d):?(\d\d)?)?$",
        )
    });
    let plain: String = text.chars().map(ascii).collect();
    let Some(parts) = PARTS.as_ref().ok().and_then(|parts| parts.captures(&plain)) else {
        let is_date = plain.len() == 10 && plain.parse::<jiff::civil::Date>().is_ok();
        return if is_date { plain } else { text.into() };
    };
    let part = |index, missing| parts.get(index).map_or(missing, |part| part.as_str());
    let offset = match (parts.get(7), parts.get(8)) {
        (Some(_), _) => "Z".to_owned(),
        (_, Some(hours)) => format!("{}:{}", hours.as_str(), part(9, "00")),
        _ => part(6, "").to_owned(),
    };
    let (date, separator, hour) = (part(1, ""), part(2, "T"), part(3, ""));
    let (minutes, seconds) = (part(4, ""), part(5, ":00"));
    format!("{date}{separator}{hour:0>2}{minutes}{seconds}{offset}")
}

fn uuid(text: &str) -> String {
    let braced = text
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let mut bare = (braced.or(text.strip_prefix("urn:uuid:")).unwrap_or(text)).to_owned();
    if bare.len() == 32 && bare.is_ascii() {
        for place in [20, 16, 12, 8] {
            bare.insert(place, '-');
        }
    }
    bare
}

/// Refuses `localhost:8080` and `C:\notes`, which are URLs only by accident.
pub(super) fn meant_as_url(text: &str) -> Result<(), String> {
    let Some((scheme, rest)) = text.split_once(':') else {
        return Ok(());
    };
    let is_port = rest.split(['/', '?', '#']).next().is_some_and(|port| {
        port.starts_with(|c: char| c.is_ascii_digit()) && port.parse::<u16>().is_ok()
    });
    let takes_number = ["tel", "sms", "fax"].contains(&&*scheme.to_ascii_lowercase());
    let is_drive = scheme.len() == 1 && rest.starts_with(['/', '\\']) && !rest.starts_with("//");
    if is_port && !takes_number || is_drive {
        return Err(format!(
            "`{scheme}` would be its scheme; start with one, such as https://"
        ));
    }
    Ok(())
}
