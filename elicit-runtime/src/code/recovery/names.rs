//! Chooses the names of a program's variables.

use std::collections::{HashMap, HashSet};

/// The variable that holds a result while the handles in it are picked out.
pub(super) const RESULT: &str = "result";

/// Names that emitted code uses for itself, and `gen`, which syn does not know as a keyword.
const RESERVED: [&str; 4] = [RESULT, "drop", "value", "gen"];

#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    counts: HashMap<String, usize>,
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.taken.len()
    }

    /// A new name after a type or a plugin: `pool` for `sqlx::Pool<Sqlite>`, and then `pool_2`.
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
            let is_usable =
                !RESERVED.contains(&&*name) && syn::parse_str::<syn::Ident>(&name).is_ok();
            if is_usable && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

fn stem(hint: &str) -> String {
    let path = hint.split('<').next().unwrap_or_default();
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
