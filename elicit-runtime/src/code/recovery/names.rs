//! Chooses the names of a program's variables.

use std::collections::{HashMap, HashSet};

use crate::value::literal::paths::without_arguments;

/// The variable that holds a result while the handles in it are picked out.
pub(super) const RESULT: &str = "result";

/// Names that no variable may have. The emitted code already uses the first three. `gen` is a
/// keyword, but syn accepts it as an identifier.
const RESERVED: [&str; 4] = [RESULT, "drop", "value", "gen"];

#[derive(Default)]
pub(super) struct VariableNames {
    taken: HashSet<String>,
    /// How many names have been tried for each stem.
    counts: HashMap<String, usize>,
}

impl VariableNames {
    pub(super) fn len(&self) -> usize {
        self.taken.len()
    }

    /// Makes an unused name from that of a type or a plugin: `pool` for `sqlx::Pool<Sqlite>`, and then `pool_2`.
    pub(super) fn fresh(&mut self, hint: &str) -> String {
        let stem = stem(hint);
        let count = self.counts.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 {
                stem.clone()
            } else {
                format!("{stem}_{count}")
            };
            let is_reserved = RESERVED.contains(&name.as_str());
            let is_usable = !is_reserved && syn::parse_str::<syn::Ident>(&name).is_ok();
            if is_usable && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// The last segment of a path in snake case, or `handle` if that would not start with a letter.
fn stem(hint: &str) -> String {
    let path = without_arguments(hint);
    let last = path.rsplit("::").next().unwrap_or_default();
    let mut stem = String::new();
    let mut after_lowercase = false;
    for c in last.chars() {
        if c.is_ascii_uppercase() && after_lowercase {
            stem.push('_');
        }
        after_lowercase = c.is_ascii_lowercase();
        stem.push(if c.is_ascii_alphanumeric() {
            c.to_ascii_lowercase()
        } else {
            '_'
        });
    }
    let words: Vec<_> = stem.split('_').filter(|word| !word.is_empty()).collect();
    match words.first() {
        Some(first) if first.starts_with(|c: char| c.is_ascii_lowercase()) => words.join("_"),
        _ => "handle".to_owned(),
    }
}
