//! Mirrors, wrappers, text types and proxies, over types that serde does not know.

use std::collections::HashSet;
use std::fmt;
use std::io::ErrorKind;
use std::str::FromStr;
use std::sync::Arc;

use elicit_runtime::literal::{Code, Source};
use elicit_runtime::{Select, ToCodeLiteral, elicit};
use serde_json::json;

use crate::types::{refusal, schema, spells_itself, travels_as};

/// Stands for another crate.
pub mod theirs {
    #[derive(Debug, Clone, PartialEq)]
    pub enum Fill {
        Solid(u8),
        Striped { width: u8 },
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Retry {
        pub attempts: u8,
        pub jitter: bool,
    }

    #[derive(Debug, Clone, PartialEq)]
    pub struct Flag(String);

    impl Flag {
        pub fn named(name: &str) -> Self {
            Self(name.to_owned())
        }

        pub fn name(&self) -> &str {
            &self.0
        }
    }
}

#[elicit(remote = std::cmp::Ordering)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ordering {
    Less,
    Equal,
    Greater,
}

#[elicit(remote = std::io::ErrorKind, non_exhaustive)]
#[derive(Debug, PartialEq)]
pub enum Failure {
    NotFound,
    TimedOut,
}

#[elicit(remote = theirs::Fill)]
#[derive(Debug, PartialEq)]
pub enum Fill {
    Solid(u8),
    Striped {
        #[elicit(range = 1..)]
        width: u8,
    },
}

#[elicit(remote = std::ops::Range<T>)]
#[derive(Debug, PartialEq)]
pub struct Span<T> {
    start: T,
    end: T,
}

#[elicit(remote = theirs::Retry, default)]
pub struct Retry {
    attempts: u8,
}

#[elicit(remote = theirs::Flag, build = |flag| theirs::Flag::named(&flag.name))]
pub struct Flag {
    #[elicit(len = 1.., get = |flag| flag.name().to_owned())]
    pub name: String,
}

fn source(value: &impl ToCodeLiteral) -> String {
    value.to_code_literal().unwrap().to_string()
}

#[test]
fn a_mirrored_enum_converts_both_ways() {
    let originals: Vec<std::cmp::Ordering> =
        Ordering::options().into_iter().map(Into::into).collect();
    assert_eq!(originals, [1.cmp(&2), 2.cmp(&2), 3.cmp(&2)]);
    assert_eq!(Ordering::from(1.cmp(&2)), Ordering::Less);
    assert_eq!(theirs::Fill::from(Fill::Solid(3)), theirs::Fill::Solid(3));
    travels_as(
        Fill::from(theirs::Fill::Striped { width: 2 }),
        json!({"Striped": {"width": 2}}),
    );
    assert_eq!(schema::<Ordering>()["title"], "std::cmp::Ordering");
}

#[test]
fn the_way_back_from_a_non_exhaustive_original_can_fail() {
    assert_eq!(ErrorKind::from(Failure::TimedOut), ErrorKind::TimedOut);
    assert_eq!(
        Failure::try_from(ErrorKind::NotFound),
        Ok(Failure::NotFound)
    );
    let error = Failure::try_from(ErrorKind::Other).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the mirror of `std::io::ErrorKind` has no such variant"
    );
}

#[test]
fn a_mirrored_struct_is_built_by_fields_by_default_or_by_a_function() {
    assert_eq!(std::ops::Range::from(Span::from(1u8..4)), 1..4);
    assert_eq!(
        theirs::Retry::from(Retry { attempts: 3 }),
        theirs::Retry {
            attempts: 3,
            jitter: false
        }
    );
    let flag = theirs::Flag::named("verbose");
    assert_eq!(theirs::Flag::from(Flag::from(flag.clone())), flag);
}

#[test]
fn a_mirrors_literal_is_the_originals_expression() {
    assert_eq!(source(&Ordering::Less), "std::cmp::Ordering::Less");
    assert_eq!(Ordering::Less.to_code_literal().unwrap().dependencies(), []);
    assert_eq!(
        source(&Span::from(1u8..4)),
        "std::ops::Range { start: 1u8, end: 4u8 }"
    );
    assert_eq!(
        source(&Fill::Solid(1)),
        "runtime::types::foreign::theirs::Fill::Solid(1u8)"
    );
    assert_eq!(
        source(&Retry { attempts: 3 }),
        "{ let mut value = runtime::types::foreign::theirs::Retry::default(); value.attempts = 3u8; value }"
    );
    spells_itself! {
        Option<Ordering> = Some(runtime::types::foreign::Ordering::Less);
    }
}

#[test]
fn a_mirrors_literal_needs_the_crate_that_its_path_names() {
    #[elicit(remote = serde_json::error::Category)]
    enum Category {
        Io,
        Syntax,
        Data,
        Eof,
    }

    #[elicit(remote = ErrorKind, non_exhaustive)]
    enum Imported {
        NotFound,
    }

    let code = Category::Eof.to_code_literal().unwrap();
    assert_eq!(code.source(), "serde_json::error::Category::Eof");
    assert_eq!(code.dependencies()[0].name, "serde_json");
    assert_eq!(
        code.dependencies()[0].source,
        Source::DeclaredBy(env!("CARGO_MANIFEST_DIR").into())
    );
    let error = Imported::NotFound.to_code_literal().unwrap_err();
    assert!(
        error.to_string().contains("the name of its crate"),
        "{error}"
    );
}

#[elicit]
#[derive(Debug, PartialEq)]
pub struct Command {
    #[elicit(with = Ordering, default = std::cmp::Ordering::Equal)]
    pub order: std::cmp::Ordering,
    #[elicit(with = Vec<Flag>, len = ..=1)]
    pub flags: Vec<theirs::Flag>,
    #[elicit(with = Option<Failure>)]
    pub retry_on: Option<ErrorKind>,
    #[elicit(with = u32, range = 97..)]
    pub short: char,
}

#[test]
fn a_field_travels_as_its_proxy() {
    let command = |retry_on| Command {
        order: std::cmp::Ordering::Equal,
        flags: vec![theirs::Flag::named("all")],
        retry_on,
        short: 'a',
    };
    let json =
        json!({"order": "Equal", "flags": [{"name": "all"}], "retry_on": "NotFound", "short": 97});
    travels_as(command(Some(ErrorKind::NotFound)), json);
    let least = json!({"flags": [{"name": "all"}], "short": 97});
    assert_eq!(
        serde_json::from_value::<Command>(least).unwrap(),
        command(None)
    );
    assert!(serde_json::to_value(command(Some(ErrorKind::Other))).is_err());
    for (json, expected) in [
        (
            json!({"flags": [{"name": ""}], "short": 97}),
            "name: expected at least 1 character",
        ),
        (
            json!({"flags": [{"name": "a"}, {"name": "b"}], "short": 97}),
            "flags: expected at most 1 item",
        ),
        (
            json!({"flags": [], "short": 96}),
            "short: expected a number of at least 97",
        ),
        (json!({"flags": [], "short": 0xD800}), "out of range"),
    ] {
        assert!(refusal::<Command>(json).contains(expected), "{expected}");
    }
    spells_itself! {
        Command = runtime::types::foreign::Command {
            order: std::cmp::Ordering::Less,
            flags: vec![runtime::types::foreign::theirs::Flag::from(runtime::types::foreign::Flag { name: String::from("all") })],
            retry_on: Some(std::io::ErrorKind::NotFound),
            short: TryInto::try_into(97u32).expect("a valid value")
        };
    }
}

#[elicit(text = "a version such as 1.2", len = ..=5)]
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(u8, u8);

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (major, minor) = text.split_once('.').ok_or("has no dot")?;
        let part = |part: &str| {
            part.parse()
                .map_err(|_| format!("{part:?} is not a number"))
        };
        Ok(Self(part(major)?, part(minor)?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[test]
fn a_text_type_travels_as_its_display() {
    travels_as(Version(1, 2), json!("1.2"));
    assert_eq!(refusal::<Version>(json!("12")), "has no dot");
    assert_eq!(
        refusal::<Version>(json!("100.100")),
        "expected at most 5 characters"
    );
    spells_itself! {
        Version = "1.2".parse::<runtime::types::foreign::Version>().expect("a valid value");
    }
}

#[elicit(newtype, forward(eq, hash, ord, debug, display, from_str))]
pub struct Release(Version);

#[elicit(newtype, forward(eq, debug, display, from_str))]
pub struct Count(u8);

#[elicit(newtype, with = Flag)]
#[derive(Debug, Clone, PartialEq)]
pub struct SharedFlag(Arc<theirs::Flag>);

#[test]
fn a_wrapper_forwards_traits_and_travels_as_the_text_that_it_forwards() {
    let mut release: Release = "1.2".parse().unwrap();
    release.0.1 += 1;
    *release = Version(release.as_ref().0, 10);
    assert_eq!(format!("{release} {release:?}"), "1.10 Version(1, 10)");
    assert!(release > Version(1, 9).into());
    assert!(HashSet::from([Release::from(Version(1, 10))]).contains(&release));
    assert_eq!(Version::from(release), Version(1, 10));
    travels_as(Release::from(Version(1, 2)), json!("1.2"));
    travels_as("7".parse::<Count>().unwrap(), json!(7));
    spells_itself! {
        Count = runtime::types::foreign::Count::from(7u8);
    }
}

#[test]
fn a_wrapper_over_an_arc_travels_as_a_mirror() {
    let flag = SharedFlag::from(theirs::Flag::named("all"));
    assert_eq!(flag.name(), "all");
    assert!(Arc::ptr_eq(&flag.clone().into_inner(), &flag.0));
    assert!(
        Code::of(&flag)
            .unwrap()
            .source()
            .starts_with("runtime::types::foreign::SharedFlag::from(std::sync::Arc::new(")
    );
    travels_as(flag, json!({"name": "all"}));
}

#[test]
fn a_refined_wrapper_parses_through_its_constraints() {
    #[elicit(newtype, forward(debug, from_str), range = 1..=5)]
    struct Stars(u8);

    assert_eq!(*"5".parse::<Stars>().unwrap(), 5);
    assert_eq!(
        "6".parse::<Stars>().unwrap_err().to_string(),
        "expected a number from 1 to 5"
    );
    assert!("many".parse::<Stars>().is_err());
}

#[elicit(remote = std::num::NonZero<u8>, try_build = |count| std::num::NonZero::try_from(count.0))]
#[derive(Debug, PartialEq)]
pub struct Positive(#[elicit(get = |count| count.get())] pub u8);

#[test]
fn a_build_that_may_fail_gives_try_from_and_its_reason() {
    use std::num::NonZero;

    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Pool {
        #[elicit(with = Positive)]
        size: NonZero<u8>,
    }

    let reason = NonZero::try_from(0u8).unwrap_err().to_string();
    assert_eq!(
        NonZero::try_from(Positive(0)).unwrap_err().to_string(),
        reason
    );
    assert_eq!(refusal::<Pool>(json!({"size": 0})), reason);
    travels_as(
        Pool {
            size: NonZero::<u8>::MAX,
        },
        json!({"size": 255}),
    );
}

#[test]
fn a_field_whose_proxy_is_a_wrapper_is_written_without_it() {
    #[elicit(newtype, forward(display, from_str))]
    struct Address(std::net::Ipv4Addr);

    #[elicit(newtype, with = Ordering)]
    struct Order(std::cmp::Ordering);

    #[elicit(remote = std::ops::Range<std::net::Ipv4Addr>, input_only)]
    struct Addresses {
        #[elicit(with = Address)]
        start: std::net::Ipv4Addr,
        end: std::net::Ipv4Addr,
    }

    #[elicit(remote = std::cmp::Reverse<std::cmp::Ordering>)]
    struct Reversed(#[elicit(with = Order)] std::cmp::Ordering);

    let (start, end) = (std::net::Ipv4Addr::LOCALHOST, std::net::Ipv4Addr::BROADCAST);
    assert_eq!(source(&Addresses { start, end }), source(&(start..end)));
    assert_eq!(
        source(&Reversed(std::cmp::Ordering::Less)),
        "std::cmp::Reverse(std::cmp::Ordering::Less)"
    );
}
