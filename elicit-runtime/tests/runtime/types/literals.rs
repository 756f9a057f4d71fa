//! The literals of annotated types.

use elicit_runtime::literal::Dependency;
use elicit_runtime::{ToCodeLiteral, elicit};

use crate::types::spells_itself;

#[elicit]
pub struct Site<T> {
    pub r#type: Kind,
    pub port: Port,
    pub extra: T,
    #[elicit(skip)]
    pub started: Option<std::time::Instant>,
}

#[elicit]
pub enum Kind {
    Static,
    Redirect(String, u16),
    Proxy { to: Option<Box<Self>> },
}

#[elicit(range = 1024..)]
pub struct Port(u16);

#[elicit]
pub struct Marker;

mod inner {
    #[elicit_runtime::elicit(path = crate::types::literals::Exported)]
    pub struct Exported(pub u8);
}
pub use inner::Exported;

#[test]
fn a_literal_is_the_expression_that_a_person_would_write() {
    spells_itself! {
        Site<Marker> = runtime::types::literals::Site {
            r#type: runtime::types::literals::Kind::Static,
            port: runtime::types::literals::Port::new(8080u16).expect("a valid value"),
            extra: runtime::types::literals::Marker,
            started: Default::default()
        };
        Kind = runtime::types::literals::Kind::Redirect(String::from("/"), 301u16);
        Kind = runtime::types::literals::Kind::Proxy { to: Some(Box::new(runtime::types::literals::Kind::Static)) };
        Exported = runtime::types::literals::Exported(1u8);
        serde_json::Value = "{\"a\":[1]}".parse::<serde_json::Value>().expect("a valid value");
    }
}

#[cfg(all(feature = "chrono", feature = "jiff"))]
#[test]
fn another_crates_value_is_parsed_and_needs_that_crate() {
    spells_itself! {
        chrono::NaiveDateTime = "2026-03-04T09:30:00".parse::<chrono::NaiveDateTime>().expect("a valid value");
        jiff::SignedDuration = "PT1M30S".parse::<jiff::SignedDuration>().expect("a valid value");
    }
    let code = jiff::Timestamp::UNIX_EPOCH.to_code_literal().unwrap();
    assert_eq!(code.dependencies(), [Dependency::version("jiff", "1")]);
}

#[test]
fn a_literal_needs_its_own_crate_once() {
    let code = (Marker, vec![Kind::Static]).to_code_literal().unwrap();
    let own = Dependency::path(env!("CARGO_PKG_NAME"), env!("CARGO_MANIFEST_DIR"));
    assert_eq!(code.dependencies(), [own]);
}

#[elicit]
pub struct DatabaseLogin {
    #[elicit(secret)]
    pub password: Option<String>,
    #[elicit(secret)]
    pub port: Port,
    #[elicit(secret)]
    pub spares: Option<Vec<String>>,
}

#[test]
fn a_secret_is_read_from_the_environment() {
    let mut login = DatabaseLogin {
        password: Some("hunter2".into()),
        port: Port::new(4321).unwrap(),
        spares: None,
    };
    let expected = concat!(
        r#"runtime::types::literals::DatabaseLogin { "#,
        r#"password: Some(std::env::var("DATABASE_LOGIN_PASSWORD").expect("DATABASE_LOGIN_PASSWORD is set")), "#,
        r#"port: runtime::types::literals::Port::new(std::env::var("DATABASE_LOGIN_PORT").expect("DATABASE_LOGIN_PORT is set")"#,
        r#".parse().expect("DATABASE_LOGIN_PORT is well formed")).expect("a valid value"), spares: None }"#,
    );
    assert_eq!(login.to_code_literal().unwrap().source(), expected);

    login.spares = Some(vec!["hunter3".into()]);
    let error = login.to_code_literal().unwrap_err().to_string();
    assert!(
        error.contains("DATABASE_LOGIN_SPARES") && !error.contains("hunter"),
        "{error}"
    );
}

#[elicit]
struct Private;

#[elicit]
pub struct Sealed {
    id: u8,
}

#[elicit]
#[non_exhaustive]
pub struct Growing;

#[elicit]
pub struct Seeded {
    #[elicit(skip, default = 7)]
    pub seed: u8,
}

#[test]
fn a_value_that_another_crate_cannot_build_says_why() {
    let cases: [(&dyn ToCodeLiteral, &str); 4] = [
        (
            &vec![Private],
            "`Private` cannot be written as code: the type is not `pub`",
        ),
        (&Sealed { id: 1 }, "its field `id` is not `pub`"),
        (&Growing, "the type is `#[non_exhaustive]`"),
        (&Seeded { seed: 7 }, "its skipped field `seed`"),
    ];
    for (value, expected) in cases {
        let error = value.to_code_literal().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
