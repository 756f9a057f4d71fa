//! Each file under `fail/` makes one mistake, and gets the message in the `.stderr` beside it.
//!
//! `TRYBUILD=overwrite cargo test -p ui-tests` rewrites the messages.

#[test]
fn a_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("fail/*/*.rs");
}
