//! A spelling that could mean another value is refused, and a habit of typing is still read.

use elicit_runtime::elicit;
use serde_json::json;

use crate::arguments::routes::*;
use crate::arguments::session::Session;

const OCTAL: Result<&str, &str> = Err("ambiguous, since a leading 0 may mean octal");
const CASE: &str = "ambiguous, since letter case tells milli from mega";

#[test]
fn a_whole_number_that_octal_would_read_otherwise_is_refused() {
    let rows = [
        (json!("0755"), OCTAL),
        (json!("-0755"), OCTAL),
        (json!("010"), OCTAL),
        (json!(" +０１０"), OCTAL),
        (json!("01"), Ok("1")),
        (json!("08"), Ok("8")),
        (json!("000"), Ok("0")),
        (json!("0800"), Ok("800")),
    ];
    on_routes(nonzero::TOOLS, EVERY_ROUTE, &rows[..6]);
    on_routes(large::TOOLS, EVERY_ROUTE, &rows);
    on_routes(wide::TOOLS, EVERY_ROUTE, &rows);
    on_routes(number::TOOLS, WITH_SHAPE, &rows[..4]);
    on_routes(double::TOOLS, EVERY_ROUTE, &[(json!("010"), Ok("10.0"))]);
    on_routes(map::TOOLS, ARGUMENTS, &[(json!({"010": true}), OCTAL)]);
}

#[test]
fn case_is_ignored_unless_it_could_make_another_unit() {
    let refused = ["mA", "Mb", "m", "MW", "Gib", "mS"];
    let read = [
        ("pro", "Pro"),
        ("PRO", "Pro"),
        ("pRo", "Pro"),
        ("max", "Max"),
        ("MAX", "Max"),
        ("WEB", "Web"),
        ("a", "A"),
        ("ms", "Ms"),
        ("mb", "Megabyte"),
        ("mW", "Milliwatt"),
    ];
    let mut rows = Vec::from_iter(refused.map(|text| (json!(text), Err(CASE))));
    rows.extend(read.map(|(text, variant)| (json!(text), Ok(variant))));
    on_routes(symbol::TOOLS, EVERY_ROUTE, &rows);
}

#[elicit(tool)]
fn measure(#[elicit(ask, choices = ["A", "MA"])] unit: String) -> String {
    unit
}

#[test]
fn the_same_holds_for_choices_that_are_computed() {
    let mut session = Session::current(module_path!());
    let mut typed = |text| session.answer("measure", json!({}), vec![json!({ "unit": text }); 3]);
    assert!(typed("mA").unwrap_err().contains(CASE));
    assert_eq!(typed("ma").unwrap()["result"], "MA");
}
