//! Matches a text against a regular expression, which is compiled once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use regex_lite::Regex;

use crate::lock::locked;

pub(super) fn admit(pattern: &'static str, text: &str) -> Result<(), String> {
    let matched = compiled(pattern)?.is_match(text).then_some(());
    matched.ok_or_else(|| format!("expected text that matches the pattern {pattern}"))
}

fn compiled(pattern: &'static str) -> Result<Arc<Regex>, String> {
    static COMPILED: Mutex<BTreeMap<&str, Result<Arc<Regex>, String>>> =
        Mutex::new(BTreeMap::new());
    let mut compiled = locked(&COMPILED);
    let regex = compiled.entry(pattern).or_insert_with(|| {
        Regex::new(pattern)
            .map(Arc::new)
            .map_err(|error| format!("the server's pattern {pattern} is not valid: {error}"))
    });
    regex.clone()
}
