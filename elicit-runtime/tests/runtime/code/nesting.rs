//! No fragment overflows the stack, whichever way it nests, and long flat ones are welcome.

use elicit_runtime::elicit;
use elicit_runtime::literal::{Code, Program};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[elicit(code = statements)]
struct Step(String);

fn arrives(text: &str) -> Result<(), String> {
    let step = Step::new(text.to_owned());
    step.map(drop).map_err(|error| error.to_string())
}

fn assembles(text: &str) -> Result<(), String> {
    let project = Program::new("deep").step(Code::new(text)).assemble();
    project.map(drop).map_err(|error| error.to_string())
}

/// What comes first, what is repeated on the way in, the middle, and what is repeated on the way out.
const NESTS: &[[&str; 4]] = &[
    ["", "(", "a", ")"],
    ["", "[", "a", "]"],
    ["", "{", "a", "}"],
    ["", "f(a, ", "a", ")"],
    ["", "S { a: ", "a", "}"],
    ["", "vec![", "a", "]"],
    ["", "other![", "a", "]"],
    ["", "fn f() {", "", "}"],
    ["", "mod m {", "", "}"],
    ["", "match a { _ => ", "a", "}"],
    ["", "!", "a", ""],
    ["", "- ", "a", ""],
    ["", "*&", "a", ""],
    ["", "&mut ", "a", ""],
    ["", "a + ", "a", ""],
    ["", "a = ", "a", ""],
    ["", "a && ", "a", ""],
    ["", "", "a", ".b()"],
    ["", "", "a", ".b::<A, B>(c, d)"],
    ["", "", "a", "?"],
    ["", "", "a", "()"],
    ["", "", "a", "[0]"],
    ["", "", "a", ".0"],
    ["", "", "a", " as u8"],
    ["let a = ", "{ a } + ", "a", ""],
    ["let a = ", "", "S {}", " as S"],
    ["", "(", "a", ").b.b.b.b.b.b.b.b"],
    ["", "|| ", "a", ""],
    ["", "|a, b| ", "a", ""],
    ["", "a | move |a: A<B>, b| ", "a", ""],
    ["", "return ", "a", ""],
    ["", ".. ", "a", ""],
    ["", "#[a] - ", "a", ""],
    ["", "if ", "a", " {}"],
    ["", "match ", "a", " {}"],
    ["", "if a {} else ", "{}", ""],
    ["", "for S {} in ", "a", " {}"],
    ["", "while let S {} = ", "a", " {}"],
    ["let a: ", "A<", "B", ">"],
    ["let a: ", "A<B, ", "B", ", B>"],
    ["let a: ", "A<fn() -> B, ", "B", ">"],
    ["let a: ", "A<{ 1 }, ", "B", ">"],
    ["let a: ", "<", "A", " as B>::C"],
    ["let a: ", "fn(A, B) -> ", "B", ""],
    ["let a: ", "impl Fn() -> ", "B", ""],
    ["let a: ", "*const ", "B", ""],
    ["let a: ", "&'a ", "B", ""],
    ["let ", "a @ ", "b", ""],
    ["let ", "& ", "b", ""],
    ["use ", "a::", "b", ""],
];

fn nest([first, inward, middle, outward]: [&str; 4], times: usize) -> String {
    format!(
        "{first}{}{middle}{};",
        inward.repeat(times),
        outward.repeat(times)
    )
}

/// The greatest nesting that `accept` takes, which runs the parser at the very limit.
fn deepest(form: [&str; 4], accept: fn(&str) -> Result<(), String>) -> usize {
    let times: Vec<_> = (1..8192).collect();
    times.partition_point(|&times| match accept(&nest(form, times)) {
        Ok(()) => true,
        Err(reason) => {
            assert!(
                reason.contains("nested at most") || reason.contains("limit of 65536 bytes"),
                "{form:?} {times}: {reason}"
            );
            false
        }
    })
}

#[test]
fn every_way_to_nest_is_parsed_up_to_a_limit_and_refused_past_it() {
    for &form in NESTS {
        let (arrived, assembled) = (deepest(form, arrives), deepest(form, assembles));
        assert!((32..=1024).contains(&arrived), "{form:?}: {arrived}");
        assert!(
            (arrived..=4096).contains(&assembled),
            "{form:?}: {assembled}"
        );
    }
}

#[test]
fn brackets_generics_and_prefix_operators_nest_64_deep() {
    for form in [
        ["", "(", "a", ")"],
        ["", "!", "a", ""],
        ["let a: ", "A<", "B", ">"],
    ] {
        assert_eq!(deepest(form, arrives), 64, "{form:?}");
    }
}

#[test]
fn length_alone_is_not_nesting() {
    for [before, repeated, after] in [
        ["", "let a = -1 + b.c();", ""],
        ["", "if a < b { c }", ""],
        ["", "#[inline] fn f() {}", ""],
        ["macro_rules! m {", "($a:expr) => { $a };", "() => () }"],
        ["[", "-1, Vec::<u8>::new(),", "]"],
        ["match a {", "A | B => |c| c,", "}"],
    ] {
        let text = format!("{before}{}{after}", repeated.repeat(2000));
        assert_eq!(arrives(&text), Ok(()), "{repeated}");
    }
}

const TOKENS: &str = "a A 1 'a \"s\" _ () [] {} (a) {a} S{} m!() #[a] , ; : :: . .. ..= = => -> < > << >> \
    + - * & && | || ! ? @ # $ as async await become box break const dyn else fn for if impl in let \
    loop macro_rules! match move mut pub raw ref return static struct try type unsafe use where while yield";

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    /// An overflow would abort the test.
    #[test]
    fn whatever_arrives_assembles(
        parts in prop::array::uniform4(prop::collection::vec(
            prop::sample::select(TOKENS.split(' ').collect::<Vec<_>>()),
            0..4,
        )),
        times in prop::sample::select(vec![0, 1, 2, 200, 5000]),
    ) {
        let parts = parts.map(|tokens| tokens.join(" ") + " ");
        let text = nest(parts.each_ref().map(String::as_str), times);
        if arrives(&text).is_ok() {
            prop_assert_eq!(assembles(&text), Ok(()));
        }
    }
}
