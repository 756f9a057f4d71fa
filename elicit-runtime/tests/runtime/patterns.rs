//! Random texts for property tests.

use proptest::strategy::{BoxedStrategy, Strategy};
use proptest::string::string_regex;

/// Texts that match a pattern. A bare `&str` is a strategy too, but is parsed again for each text.
pub(crate) fn matching(pattern: &str) -> BoxedStrategy<String> {
    string_regex(pattern).unwrap().boxed()
}
