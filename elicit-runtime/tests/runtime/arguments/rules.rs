//! Each rule of schemars, validator and garde that elicit enforces.
//!
//! The rules that it cannot enforce are in the macros' `types/rules/tests.rs` and in `unenforced.rs`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use elicit_runtime::elicit;
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::{ERAS, Session};

const TWO: u64 = 2;
const DOT: &str = ".";
static LOWER: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[a-z]+$").unwrap());
static LATE: LazyLock<usize> = LazyLock::new(|| 2);

#[elicit]
struct Nested {
    #[validate(range(max = 2))]
    size: u8,
}

#[derive(Serialize, Deserialize)]
struct Opaque(String);

struct Row {
    tool: &'static str,
    admitted: Value,
    refused: Value,
}

/// Each row has a rule on a field of some type, values that it admits, and values that it refuses.
macro_rules! table {
    ($module:ident, $item:meta, $($tool:ident: $(#[$rule:meta])* $ty:ty => $admitted:tt, $refused:tt;)*) => {
        mod $module {
            use super::*;

            pub(super) const MODULE: &str = module_path!();

            $(mod $tool {
                use super::*;

                #[$item]
                struct Holder {
                    $(#[$rule])*
                    field: $ty,
                }

                #[elicit(tool)]
                fn $tool(_value: Holder) {}
            })*

            pub(super) fn rows() -> Vec<Row> {
                vec![$(Row { tool: stringify!($tool), admitted: json!($admitted), refused: json!($refused) }),*]
            }
        }
    };
}

table! {
    annotated, elicit,

    schemars_range: #[schemars(range(min = 1, max = TWO))] u8 => [1, 2], [0, 3];
    schemars_range_of_f32: #[schemars(range(max = 0.1))] f32 => [0.1], [0.11];
    schemars_length: #[schemars(length(equal = 2))] String => ["éé"], ["a", "abc"];
    schemars_pattern: #[schemars(pattern("^a"))] String => ["ab"], ["ba"];
    schemars_regex: #[schemars(regex(pattern = *LOWER))] String => ["ab"], ["A"];
    schemars_contains: #[schemars(contains(pattern = "a.b"))] String => ["xa.bx"], ["axb"];
    schemars_email: #[schemars(email)] String => ["a@b.no"], ["a"];
    schemars_url: #[schemars(url)] String => ["https://b.no/"], ["b"];
    schemars_ip: #[schemars(ip)] String => ["192.0.2.1", "::1"], ["localhost"];
    schemars_ipv4: #[schemars(ipv4)] String => ["192.0.2.1"], ["::1"];
    schemars_ipv6: #[schemars(ipv6)] String => ["::1"], ["192.0.2.1"];
    schemars_required: #[schemars(required)] Option<u8> => [1], [null];
    schemars_inner: #[schemars(inner(range(max = 2)))] Option<Vec<u8>> => [[2], null], [[1, 3]];
    schemars_inner_of_array: #[schemars(inner(range(max = 2)))] [u8; 2] => [[1, 2]], [[1, 3]];
    schemars_with: #[schemars(with = "String", length(max = 2))] Opaque => ["ab"], ["abc"];
    schemars_multiple: #[schemars(extend("multipleOf" = 5))] u8 => [0, 10], [7];
    schemars_exclusive: #[schemars(extend("exclusiveMaximum" = 1))] f64 => [0.9], [1];

    validator_range: #[validate(range(min = 1, max = "TWO", message = "no"))] u8 => [1, 2], [0, 3];
    validator_exclusive: #[validate(range(exclusive_min = 0.0, exclusive_max = 1.0))] f64 => [0.5], [0, 1];
    validator_exclusive_whole: #[validate(range(min = 1, exclusive_max = 3))] u8 => [1, 2], [0, 3];
    validator_length: #[validate(length(min = 1, max = TWO, code = "c"))] Vec<u8> => [[1, 2]], [[], [1, 2, 3]];
    validator_length_of_map: #[validate(length(equal = 1))] BTreeMap<String, u8> => [{"a": 1}], [{}];
    validator_regex: #[validate(regex(path = *LOWER))] String => ["ab"], ["A"];
    validator_contains: #[validate(contains(pattern = "."))] String => ["a.b"], ["ab"];
    validator_email: #[validate(email(message = "no"))] String => ["a@b.no"], ["a"];
    validator_url: #[validate(url)] String => ["https://b.no/"], ["b"];
    validator_ip: #[validate(ip)] String => ["192.0.2.1", "::1"], ["localhost"];
    validator_ipv4: #[validate(ip(v4))] String => ["192.0.2.1"], ["::1"];
    validator_ipv6: #[validate(ip(v6 = true))] String => ["::1"], ["192.0.2.1"];
    validator_control: #[validate(non_control_character)] String => ["é b"], ["a\n", "\u{85}"];
    validator_required: #[serde(default)] #[validate(required)] Option<u8> => [1], [null];
    validator_nested: #[validate(nested)] Nested => [{"size": 2}], [{"size": 3}];
    validator_skip: #[validate(skip)] u8 => [255], [256];

    garde_range: #[garde(range(equal = 2))] u8 => [2], [1, 3];
    garde_length: #[garde(length(max = *LATE))] String => ["ab", "é"], ["abc", "éé"];
    garde_bytes: #[garde(length(bytes, max = 2))] String => ["é"], ["éé"];
    garde_chars: #[garde(length(chars, max = 2))] String => ["éé"], ["abc"];
    garde_pattern: #[garde(pattern(LOWER))] String => ["ab"], ["A"];
    garde_contains: #[garde(contains(DOT))] String => ["a.b"], ["ab"];
    garde_prefix: #[garde(prefix("a."))] String => ["a.b"], ["ab", "ba."];
    garde_suffix: #[garde(suffix(DOT))] String => ["a."], ["ab", ".a", ".\n"];
    garde_ascii: #[garde(ascii)] String => ["a\n~"], ["é"];
    garde_alphanumeric: #[garde(alphanumeric)] String => ["é1٤"], ["a b", "a_"];
    garde_email: #[garde(email)] String => ["a@b.no"], ["a"];
    garde_url: #[garde(url)] String => ["https://b.no/"], ["b"];
    garde_ip: #[garde(ip)] String => ["192.0.2.1", "::1"], ["localhost"];
    garde_ipv4: #[garde(ipv4)] String => ["192.0.2.1"], ["::1"];
    garde_ipv6: #[garde(ipv6)] String => ["::1"], ["192.0.2.1"];
    garde_required: #[garde(required)] Option<Option<u8>> => [1], [null];
    garde_inner: #[garde(inner(ascii))] Vec<String> => [["a"]], [["a", "é"]];
    garde_inner_of_option: #[garde(inner(length(max = 1), inner(ascii)))] Option<Vec<String>> => [["ab"]], [["a", "b"], ["é"]];
    garde_dive: #[garde(dive, rename("other"), code("c"))] Vec<Nested> => [[{"size": 2}]], [[{"size": 3}]];
    garde_skip: #[garde(skip)] u8 => [255], [256];

    two_patterns: #[garde(prefix("a"), suffix("z"), contains("m"))] String => ["amz"], ["am", "mz", "az"];
    two_ranges: #[schemars(range(min = 1, max = 9))] #[validate(range(max = 5))] u8 => [1, 5], [0, 6];
    two_lengths: #[garde(length(min = 2))] #[garde(length(max = 3))] String => ["ab"], ["a", "abcd"];
    two_formats: #[schemars(ip)] #[garde(ipv6)] String => ["::1"], ["192.0.2.1"];
}

table! {
    plain, derive(Serialize, Deserialize, JsonSchema),

    range: #[schemars(range(min = 1, max = 2))] u8 => [1, 2], [0, 3];
    ip: #[schemars(ip)] Option<String> => ["192.0.2.1", "::1", null], ["localhost"];
    exclusive: #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))] f32 => [0.5], [0, 1];
    multiple: #[schemars(extend("multipleOf" = 50))] i64 => [0, (-100), 9_007_199_254_740_950u64], [5, 510, 9_007_199_254_740_951u64];
    decimal_multiple: #[schemars(extend("multipleOf" = 0.1))] f64 => [0.3, 7, 1e300], [0.35, 1e-300];
    single_multiple: #[schemars(extend("multipleOf" = 0.01))] f32 => [19.99], [19.995];
    all_of: #[schemars(pattern("^a"), extend("allOf" = [{"pattern": "z$"}]))] String => ["az"], ["a", "z"];
    duration: #[schemars(extend("format" = "duration"))] String => ["PT1H"], ["soon"];
}

#[test]
fn each_rule_holds() {
    let tables = [
        (annotated::MODULE, annotated::rows()),
        (plain::MODULE, plain::rows()),
    ];
    for (module, rows) in tables {
        let mut session = Session::current(module);
        for row in rows {
            let mut call =
                |value: &Value| session.call(row.tool, json!({"value": {"field": value}}));
            for value in row.admitted.as_array().unwrap() {
                let outcome = call(value);
                assert!(outcome.is_ok(), "{}: {value}: {outcome:?}", row.tool);
            }
            for value in row.refused.as_array().unwrap() {
                let refusal = call(value).expect_err(&format!("{}: {value}", row.tool));
                assert!(refusal.contains("`value.field"), "{}: {refusal}", row.tool);
            }
        }
    }
}

#[elicit]
struct Sizes {
    #[schemars(inner(range(max = 2)))]
    list: Vec<u8>,
    #[garde(inner(range(max = 2)))]
    array: [u8; 1],
}

#[elicit(tool)]
fn sizes(#[elicit(ask_missing)] sizes: Sizes) -> Sizes {
    sizes
}

#[test]
fn the_rules_of_items_hold_in_a_form() {
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        let answers = [3, 2].map(|size| json!({"list.0": size, "array.0": size}));
        let sent = json!({"sizes": {"list": [4], "array": [4]}});
        let result = session.answer("sizes", sent, answers.into()).unwrap();
        assert_eq!(result["result"], json!({"list": [2], "array": [2]}));
    }
}
