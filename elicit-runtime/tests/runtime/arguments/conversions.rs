//! Each conversion, on every route by which a value can arrive.

use serde_json::json;

use crate::arguments::routes::*;

#[test]
fn whole_numbers_convert_only_without_loss() {
    let expected = Err("expected a whole number from 0 to 4294967295");
    let sevens = [json!(7), json!(7.0), json!("7"), json!(" 7 "), json!("+7")];
    let spelled = [json!("007"), json!("7.00"), json!("0.7e1"), json!("70E-1")];
    let wrong = [json!(7.5), json!(-1), json!(4294967296u64), json!("seven")];
    let odd = [
        json!("7.5"),
        json!("-+7"),
        json!("1e999999999"),
        json!(true),
    ];
    let mut rows: Vec<Row> = vec![
        (json!("1,500"), Err("ambiguous")),
        (json!("1.000"), Err("ambiguous")),
        (json!("1 500"), Err("no thousands separator")),
        (json!("-0"), Ok("0")),
        (json!("٤٢"), Ok("42")),
        (json!("۴۲"), Ok("42")),
        (json!("१९"), Ok("19")),
        (json!("١٬٥٠٠"), Err("ambiguous")),
        (json!("4²"), expected),
        (json!("\u{a0}１２\u{200e}"), Ok("12")),
    ];
    rows.extend(sevens.into_iter().chain(spelled).map(|v| (v, Ok("7"))));
    rows.extend(wrong.into_iter().chain(odd).map(|v| (v, expected)));
    on_routes(count::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn large_integers_are_exact() {
    let max = "18446744073709551615";
    let rows = [
        (json!(max), Ok(max)),
        (json!(u64::MAX), Ok(max)),
        (json!("9007199254740993.0"), Ok("9007199254740993")),
        (json!(9007199254740991.0), Ok("9007199254740991")),
        (json!(9007199254740992.0), Err("as a string")),
        (json!(1e19), Err("as a string")),
        (json!("18446744073709551616"), Err(max)),
    ];
    on_routes(large::TOOLS, EVERY_ROUTE, &rows);

    let min = "-170141183460469231731687303715884105728";
    let rows = [
        (json!(min), Ok(min)),
        (json!(-5), Ok("-5")),
        (json!("-170141183460469231731687303715884105729"), Err(min)),
        (json!(1e30), Err("as a string")),
    ];
    on_routes(wide::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_nonzero_integer_refuses_zero() {
    let rows = [(json!("-3"), Ok("-3")), (json!(0), Err("other than 0"))];
    on_routes(nonzero::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn floats_are_finite_and_unambiguous() {
    let rows = [
        (json!(" 1.5 "), Ok("1.5")),
        (json!(2), Ok("2.0")),
        (json!("−.5"), Ok("-0.5")),
        (json!("１．５"), Ok("1.5")),
        (json!("1,5"), Err("ambiguous")),
        (json!("50%"), Err("expected a number")),
        (json!("1e-3"), Ok("0.001")),
        (json!("1,500"), Err("ambiguous")),
        (json!("1.234,5"), Err("ambiguous")),
        (json!("NaN"), Err("finite")),
        (json!("inf"), Err("finite")),
        (json!("-Infinity"), Err("finite")),
        (json!("1e999"), Err("too large")),
        (json!("1e-999"), Err("too close to 0")),
    ];
    on_routes(double::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn an_f32_is_narrowed_before_its_range_is_checked() {
    let rows = [(json!(0.1), Ok("0.1")), (json!(1e39), Err("too large"))];
    on_routes(single::TOOLS, EVERY_ROUTE, &rows);
    let rows = [
        (json!(0.1), Ok("Share(0.1)")),
        (json!(0.11), Err("from 0 to 0.1, but got 0.11")),
    ];
    on_routes(share::TOOLS, WITH_SHAPE, &rows);
}

#[test]
fn booleans_are_read_from_plain_words() {
    let rows = [
        (json!("true"), Ok("true")),
        (json!("False"), Ok("false")),
        (json!(" YES "), Ok("true")),
        (json!("no"), Ok("false")),
        (json!("Y"), Ok("true")),
        (json!("off"), Ok("false")),
        (json!("1"), Ok("true")),
        (json!(0), Ok("false")),
        (json!("maybe"), Err("true or false")),
        (json!(2), Err("true or false")),
    ];
    on_routes(boolean::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_choice_matches_by_name_label_or_alias() {
    let rows = [
        (json!("PRO"), Ok("Pro")),
        (json!(" pro "), Ok("Pro")),
        (json!("ｐｒｏ"), Ok("Pro")),
        (json!("Pro, $25 a month"), Ok("Pro")),
        (
            json!("gold"),
            Err(r#""free", "pro" (Pro, $25 a month), "team""#),
        ),
    ];
    on_routes(plan::TOOLS, EVERY_ROUTE, &rows);
    on_routes(plan::TOOLS, WITH_SHAPE, &[(json!("business"), Ok("Team"))]);
}

#[test]
fn a_choice_that_matches_two_is_wrong() {
    let rows = [
        (json!("Mb"), Ok("Megabit")),
        (json!(" MB "), Ok("Megabyte")),
        (json!("mb"), Err(r#"one of "Mb", "MB""#)),
        (json!("GRÖSSE"), Ok("Other")),
    ];
    on_routes(unit::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn json_in_a_string_is_parsed_for_a_struct_or_a_list() {
    let rows = [
        (
            json!(r#" {"city":"Oslo"}"#),
            Ok(r#"Address { city: "Oslo" }"#),
        ),
        (json!(r#"{"city":"#), Err("not valid")),
        (json!(r#"{"city":"a","city":"b"}"#), Err("given twice")),
        (json!("Oslo"), Err("expected an object")),
    ];
    on_routes(address::TOOLS, ARGUMENTS, &rows);
    let rows = [
        (json!("[1,2]"), Ok("[1, 2]")),
        (json!(r#"["1", 2.0]"#), Ok("[1, 2]")),
        (json!("1,2"), Err("expected a list")),
        (
            json!(format!("[{}0]", "0,".repeat(1 << 17))),
            Err("limit of 262144 bytes"),
        ),
    ];
    on_routes(list::TOOLS, ARGUMENTS, &rows);
}

#[test]
fn text_stays_as_it_is() {
    let rows = [
        (json!("007"), Ok(r#""007""#)),
        (json!(r#"{"a":1}"#), Ok(r#""{\"a\":1}""#)),
        (json!(" Zoë "), Ok(r#"" Zoë ""#)),
        (json!(""), Ok(r#""""#)),
        (json!(90210), Ok(r#""90210""#)),
        (json!(1.10), Err("in quotes")),
    ];
    on_routes(text::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn length_counts_characters() {
    let rows = [
        (json!("日本語"), Ok(r#"Short("日本語")"#)),
        (json!("abcd"), Err("1 to 3 characters, but got 4")),
    ];
    on_routes(short::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_date_has_one_spelling() {
    let rows = [
        (json!("2026-03-04"), Ok(r#"Day("2026-03-04")"#)),
        (json!(" 2026-03-04\n"), Ok(r#"Day("2026-03-04")"#)),
        (json!("03/04/2026"), Err("ambiguous")),
        (json!("4.3.26"), Err("YYYY-MM-DD")),
        (json!("2026-02-30"), Err("YYYY-MM-DD")),
    ];
    on_routes(day::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_text_type_is_trimmed_and_parsed() {
    let rows = [
        (json!(" 2001:DB8:0::1 "), Ok("2001:db8::1")),
        (json!("192.0.2"), Err("an IP address")),
    ];
    on_routes(ip::TOOLS, WITH_SHAPE, &rows);
}

#[test]
fn a_duration_needs_its_units() {
    let rows = [
        (json!("90s"), Ok("90s")),
        (json!("1h 30m"), Ok("5400s")),
        (json!("1.5s"), Ok("1.5s")),
        (json!("1 Hour, 30 minutes"), Ok("5400s")),
        (json!("PT1H30M"), Ok("5400s")),
        (json!("5M"), Err("ambiguous")),
        (json!("1 30m"), Err("such as 90s")),
        (json!("-5s"), Err("cannot be negative")),
        (json!({"secs": "2", "nanos": 0}), Ok("2s")),
        (json!(90), Err("needs a unit")),
        (json!("90"), Err("such as 90s")),
        (json!("18446744073709551615s 1000ms"), Err("too long")),
    ];
    on_routes(duration::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn nothing_is_dropped_from_a_set_or_a_map() {
    let rows = [
        (json!([2, "1"]), Ok("{1, 2}")),
        (json!([1, 2, "1"]), Err("repeats item 0")),
    ];
    on_routes(set::TOOLS, ARGUMENTS, &rows);
    let rows = [
        (json!({"+2": "yes", "1": false}), Ok("{1: false, 2: true}")),
        (json!({"1": true, "01": false}), Err("an earlier key")),
        (json!(r#"{"1": true, "1": false}"#), Err("given twice")),
        (
            json!({"one": true}),
            Err("as a key, expected a whole number"),
        ),
    ];
    on_routes(map::TOOLS, ARGUMENTS, &rows);
}

#[test]
fn an_option_is_none_for_null_and_for_a_blank() {
    let rows = [(json!(null), Ok("None")), (json!("7"), Ok("Some(7)"))];
    on_routes(optional::TOOLS, EVERY_ROUTE, &rows);
    let rows = [(json!(""), Ok("None")), (json!(" "), Ok("None"))];
    on_routes(optional::TOOLS, EVERY_ROUTE, &rows);
    on_routes(optional::TOOLS, ARGUMENTS, &[(json!("null"), Ok("None"))]);
    on_routes(
        note::TOOLS,
        EVERY_ROUTE,
        &[(json!("null"), Ok(r#"Some("null")"#))],
    );
}

#[test]
fn an_answer_for_any_json_is_parsed_if_it_is_json() {
    let rows = [
        (json!("[true]"), Ok("Array [Bool(true)]")),
        (json!("[draft] plan"), Ok(r#"String("[draft] plan")"#)),
        (json!(r#"{"a": 1, "a": 2}"#), Err("given twice")),
    ];
    on_routes(anything::TOOLS, &["asked"], &rows);
}

#[test]
fn a_lone_item_is_a_list_of_one_unless_it_could_be_more() {
    let rows = [
        (json!("bug"), Ok(r#"["bug"]"#)),
        (json!(7), Ok(r#"["7"]"#)),
        (json!("bug, docs"), Err("expected a list")),
        (json!(""), Err("expected a list")),
        (json!("null"), Err("expected a list")),
    ];
    on_routes(tags::TOOLS, ARGUMENTS, &rows);
    let rows = [
        (json!({"city": "Oslo"}), Ok(r#"[Address { city: "Oslo" }]"#)),
        (json!({}), Err("expected a list")),
    ];
    on_routes(addresses::TOOLS, ARGUMENTS, &rows);
    on_routes(grid::TOOLS, ARGUMENTS, &[(json!([1, 2]), Err("a list"))]);
    on_routes(list::TOOLS, ARGUMENTS, &[(json!("12"), Err("a list"))]);
}

#[test]
fn a_json_number_keeps_its_digits() {
    let rows = [
        (json!(7), Ok("Number(7)")),
        (json!("7.5"), Ok("Number(7.5)")),
        (
            json!("18446744073709551615"),
            Ok("Number(18446744073709551615)"),
        ),
        (json!("seven"), Err("expected a number")),
    ];
    on_routes(number::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_text_type_refuses_in_its_own_words() {
    let rows = [(json!("1.2.3"), Err("it lacks -rc"))];
    on_routes(candidate::TOOLS, WITH_SHAPE, &rows);
}

#[test]
fn a_host_and_a_port_are_not_taken_for_a_url() {
    let rows = [
        (
            json!("localhost:8080"),
            Err("`localhost` would be its scheme"),
        ),
        (json!("db.internal:5432/app"), Err("`db.internal` would be")),
        (json!(r"c:\notes"), Err("`c` would be its scheme")),
    ];
    on_routes(link::TOOLS, EVERY_ROUTE, &rows);
    #[cfg(all(feature = "chrono", feature = "url"))]
    on_routes(url::TOOLS, EVERY_ROUTE, &rows);
    let rows = [
        (json!("tel:112"), Ok(r#"Link("tel:112")"#)),
        (json!("http://a:80"), Ok(r#"Link("http://a:80")"#)),
    ];
    on_routes(link::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn a_text_with_a_format_gets_its_standard_spelling() {
    let moment = Ok(r#"Moment("2026-12-25T09:30:00+01:00")"#);
    let rows = [
        (json!("2026-12-25 9:30 +0100"), moment),
        (json!("٢٠٢٦-١٢-٢٥T09:30+01"), moment),
        (json!("2026-12-25 09:30"), Err("with an offset")),
    ];
    on_routes(moment::TOOLS, EVERY_ROUTE, &rows);
    let id = Ok(r#"Id("67e55044-10b1-426f-9247-bb680e5fe0c8")"#);
    let rows = [
        (json!("67e5504410b1426f9247bb680e5fe0c8"), id),
        (json!("urn:uuid:67e55044-10b1-426f-9247-bb680e5fe0c8"), id),
        (json!("67e55044"), Err("a UUID")),
    ];
    on_routes(id::TOOLS, EVERY_ROUTE, &rows);
}

#[cfg(all(feature = "chrono", feature = "url"))]
#[test]
fn a_date_and_time_is_read_as_people_write_it_but_never_with_a_short_year() {
    let rows = [
        (json!("2026-12-25 09:30 UTC"), Ok("2026-12-25T09:30:00Z")),
        (json!("25-12-26T09:30:00Z"), Err("2026-03-04T09:30:00Z")),
    ];
    on_routes(instant::TOOLS, EVERY_ROUTE, &rows);
    let rows = [
        (json!("2026-12-25 09:30"), Ok("2026-12-25T09:30:00")),
        (
            json!("2026-12-25 09:30:15.5"),
            Ok("2026-12-25T09:30:15.500"),
        ),
        (json!("25-12-26T09:30:00"), Err("ambiguous")),
        (json!("2026-12-25"), Err("a date and time such as")),
    ];
    on_routes(local::TOOLS, EVERY_ROUTE, &rows);
}

#[test]
fn every_spelling_of_a_moment_gives_the_same_one() {
    use proptest::strategy::{Strategy, ValueTree};

    let moments = (1..=28u8, 0..24u8, 0..60u8, -12..=12i8, 0..3usize);
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let mut session = crate::arguments::session::Session::current(moment::TOOLS);
    for _ in 0..100 {
        let (day, hour, minute, zone, style) = moments.new_tree(&mut runner).unwrap().current();
        let standard = format!("2026-02-{day:02}T{hour:02}:{minute:02}:00{zone:+03}:00");
        let spellings = [
            format!(" 2026-02-{day:02}  {hour}:{minute:02} {zone:+03}"),
            format!("2026-02-{day:02}T{hour:02}:{minute:02}:00{zone:+03}00"),
            standard.replace('2', "۲").replace('0', "０"),
        ];
        let output = session.call("plain", json!({"inner": spellings[style]}));
        assert_eq!(output.unwrap()["result"], format!("Moment({standard:?})"));
    }
}
