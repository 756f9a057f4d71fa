//! A pattern is enforced whatever its syntax, and advertised only as JavaScript can compile it.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::session::Session;

/// Each row has a pattern, how it is advertised, a text that it admits and one that it refuses.
macro_rules! patterns {
    ($($name:ident: $pattern:literal => $advertised:expr, $good:literal, $bad:literal;)*) => {
        #[derive(Deserialize, JsonSchema)]
        struct Texts {
            $(
                #[schemars(regex(pattern = $pattern))]
                $name: Option<String>,
            )*
        }

        #[elicit(tool)]
        fn texts(texts: Texts) -> String {
            [$(texts.$name),*].into_iter().flatten().collect()
        }

        const ROWS: &[(&str, &str, Option<&str>, &str, &str)] =
            &[$((stringify!($name), $pattern, $advertised, $good, $bad)),*];
    };
}

patterns! {
    unchanged: r"^[a-z][a-z0-9-]*(\.\w{2,3}?|$)" => Some(r"^[a-z][a-z0-9-]*(\.\w{2,3}?|$)"), "a-1", "A";
    escaped: r"^[A-Z]+\-\d+\#$" => Some(r"^[A-Z]+-\d+#$"), "AB-1#", "AB-٤#";
    anchors: r"\Aa\z" => Some("^a$"), "a", "ab";
    posix: "^[[:alpha:]_]+$" => Some("^[A-Za-z_]+$"), "a_B", "a1";
    brackets: r"^[]\-a]}]$" => Some(r"^[\]\-a]\}\]$"), "-}]", "b}]";
    named: r"^(?P<year>\x{41}\x07)+*$" => Some(r"^(?:(A\x07)+)*$"), "A\u{7}", "A";
    flags: "(?i)^abc$" => None, "aBc", "abd";
    letters: r"^\p{L}+$" => None, "Größe", "123";
    mixed: r"^[\p{Greek}\d]{2,40}$" => None, "λ1", "λ٤";
    difference: "^[a-z--aeiou]+$" => None, "xyz", "abc";
}

#[test]
fn every_pattern_is_enforced() {
    let mut session = Session::current(module_path!());
    for &(name, pattern, _, good, bad) in ROWS {
        let output = session.call("texts", json!({"texts": {name: good}}));
        assert_eq!(output.unwrap()["result"], good);
        let error = session.call("texts", json!({"texts": {name: bad}}));
        assert!(error.unwrap_err().contains(pattern), "{name}");
    }
}

#[test]
fn a_pattern_is_translated_or_else_described() {
    let tool = Session::current(module_path!()).tool("texts");
    for &(name, pattern, advertised, ..) in ROWS {
        let schema = &tool["inputSchema"]["properties"]["texts"]["properties"][name];
        assert_eq!(schema["pattern"].as_str(), advertised, "{name}");
        let described = schema["description"]
            .as_str()
            .is_some_and(|words| words.contains(pattern));
        assert_eq!(described, advertised.is_none(), "{name}");
    }
}
