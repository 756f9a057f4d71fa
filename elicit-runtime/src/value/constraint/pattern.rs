//! Matches a text against a regular expression, which is compiled once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use regex_lite::{Captures, Regex};
use regex_syntax::ast::parse::Parser;

use crate::lock::locked;

/// A pattern that cannot be compiled admits every text. A server starts with one only if the
/// author's own code checks it.
pub(crate) fn admit(pattern: &'static str, text: &str) -> Result<(), String> {
    match compiled(pattern) {
        Some(regex) if !regex.is_match(text) => {
            Err(format!("expected text that matches the pattern {pattern}"))
        }
        _ => Ok(()),
    }
}

/// Keeps a pattern that was made at run time for good, and only once.
pub(crate) fn kept(pattern: String) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = locked(&KEPT);
    if let Some(&known) = kept.get(pattern.as_str()) {
        return known;
    }
    let pattern = pattern.leak();
    kept.insert(pattern);
    pattern
}

/// Gives `None` for look-around and back-references, which cannot be matched in linear time.
pub(crate) fn compiled(pattern: &'static str) -> Option<Arc<Regex>> {
    static COMPILED: Mutex<BTreeMap<&str, Option<Arc<Regex>>>> = Mutex::new(BTreeMap::new());
    let compile = || {
        let regex = Regex::new(pattern).ok();
        regex.or_else(|| Regex::new(&expanded(pattern)?).ok())
    };
    let mut compiled = locked(&COMPILED);
    let regex = compiled.entry(pattern);
    regex.or_insert_with(|| compile().map(Arc::new)).clone()
}

/// The same pattern with Unicode and nested classes, which regex-lite lacks, spelled out as ranges.
fn expanded(pattern: &str) -> Option<String> {
    // It must be valid as it was written, and not only once its escapes are replaced.
    Parser::new().parse(pattern).ok()?;
    // `\d`, `\s` and `\w` stay ASCII, as in every other pattern.
    let in_ascii = |escape: &Captures<'_>| {
        String::from(match &escape[0] {
            r"\d" => "[[:digit:]]",
            r"\D" => "[[:^digit:]]",
            r"\s" => "[[:space:]]",
            r"\S" => "[[:^space:]]",
            r"\w" => "[[:word:]]",
            r"\W" => "[[:^word:]]",
            other => other,
        })
    };
    let ascii = Regex::new(r"\\.").ok()?.replace_all(pattern, in_ascii);
    Some(regex_syntax::parse(&ascii).ok()?.to_string())
}
