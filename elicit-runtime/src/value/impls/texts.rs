//! The types that serde writes as a string with a syntax: addresses, identifiers and times.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use serde_json::Value;

use crate::value::json;
use crate::value::literal::paths::TypeFacts;
use crate::value::literal::{self, Code, NoLiteral, ToCodeLiteral};
use crate::value::shape::{Kind, Shape, Syntax};
use crate::value::traits::Elicitation;

/// Reads and writes through serde, whose spelling is not always that of `Display`.
fn canonical<T: Elicitation>(text: &str) -> Result<String, String> {
    let value: T = json::from_value(&text.into()).map_err(|error| error.to_string())?;
    spelling(&value)
}

fn spelling<T: Elicitation>(value: &T) -> Result<String, String> {
    match json::to_value(value).map_err(|error| error.to_string())? {
        Value::String(text) => Ok(text),
        other => Ok(other.to_string()),
    }
}

#[cfg(any(feature = "chrono", feature = "jiff"))]
fn dated<T: Elicitation>(text: &str) -> Result<String, String> {
    crate::value::constraint::format::year_first(text)?;
    canonical::<T>(text)
}

macro_rules! texts {
    ($needs:expr; $($ty:ty, $path:literal, $parse:ident, $expected:literal $(, $format:ident)?;)*) => {$(
        impl Elicitation for $ty {
            const SHAPE: &'static Shape = &Shape::new::<Self>(
                $path,
                Kind::Text(Syntax { expected: $expected, parse: $parse::<Self> }),
            )$(.format(crate::value::shape::Format::$format))?;
        }

        impl ToCodeLiteral for $ty {
            fn to_code_literal(&self) -> Result<Code, NoLiteral> {
                let text = spelling(self).map_err(|reason| NoLiteral::new($path, reason))?;
                let needs: Option<literal::Dependency> = $needs;
                Ok(needs.into_iter().fold(literal::parsed(&text, $path), Code::needing))
            }

            fn type_facts() -> Option<TypeFacts> {
                let needs: Option<literal::Dependency> = $needs;
                Some(TypeFacts {
                    name: std::any::type_name::<Self>(),
                    path: Some(Ok(needs.into_iter().fold(Code::new($path), Code::needing))),
                    has_debug: true,
                    has_display: true,
                    original: None,
                    forwards: &[],
                })
            }
        }
    )*};
}

texts! {
    None;
    IpAddr, "std::net::IpAddr", canonical, "an IP address such as 192.0.2.1 or 2001:db8::1";
    Ipv4Addr, "std::net::Ipv4Addr", canonical, "an IPv4 address such as 192.0.2.1", Ipv4;
    Ipv6Addr, "std::net::Ipv6Addr", canonical, "an IPv6 address such as 2001:db8::1", Ipv6;
    SocketAddr, "std::net::SocketAddr", canonical, "an IP address and a port such as 192.0.2.1:8080";
    SocketAddrV4, "std::net::SocketAddrV4", canonical, "an IPv4 address and a port such as 192.0.2.1:8080";
    SocketAddrV6, "std::net::SocketAddrV6", canonical, "an IPv6 address and a port such as [2001:db8::1]:8080";
}

#[cfg(feature = "uuid")]
texts! {
    Some(literal::Dependency::version("uuid", "1"));
    uuid::Uuid, "uuid::Uuid", canonical, "a UUID such as 67e55044-10b1-426f-9247-bb680e5fe0c8", Uuid;
}

#[cfg(feature = "url")]
texts! {
    Some(literal::Dependency::version("url", "2"));
    url::Url, "url::Url", canonical, "a URL such as https://example.com/", Uri;
}

#[cfg(feature = "chrono")]
texts! {
    Some(literal::Dependency::version("chrono", "0.4"));
    chrono::NaiveDate, "chrono::NaiveDate", dated, "a date such as 2026-03-04", Date;
    chrono::NaiveTime, "chrono::NaiveTime", canonical, "a time such as 09:30:00";
    chrono::NaiveDateTime, "chrono::NaiveDateTime", dated, "a date and time such as 2026-03-04T09:30:00";
    chrono::DateTime<chrono::Utc>, "chrono::DateTime<chrono::Utc>", dated, "a date and time with an offset, such as 2026-03-04T09:30:00Z", DateTime;
    chrono::DateTime<chrono::FixedOffset>, "chrono::DateTime<chrono::FixedOffset>", dated, "a date and time with an offset, such as 2026-03-04T09:30:00+01:00", DateTime;
}

#[cfg(feature = "jiff")]
texts! {
    Some(literal::Dependency::version("jiff", "1"));
    jiff::civil::Date, "jiff::civil::Date", dated, "a date such as 2026-03-04", Date;
    jiff::civil::Time, "jiff::civil::Time", canonical, "a time such as 09:30:00";
    jiff::civil::DateTime, "jiff::civil::DateTime", dated, "a date and time such as 2026-03-04T09:30:00";
    jiff::Timestamp, "jiff::Timestamp", dated, "a date and time with an offset, such as 2026-03-04T09:30:00Z", DateTime;
    jiff::ZonedDateTime, "jiff::ZonedDateTime", dated, "a date and time in a zone, such as 2026-03-04T09:30:00[Europe/Oslo]";
    jiff::SignedDuration, "jiff::SignedDuration", canonical, "a duration such as 90s or 1h 30m";
    jiff::Span, "jiff::Span", canonical, "a span of time such as 3 days or 1h 30m";
}
