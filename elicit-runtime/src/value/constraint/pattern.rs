//! Matches a text against a regular expression, which is compiled once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use regex_lite::Regex;
use regex_syntax::ast::{self, Ast, ClassPerl, ClassPerlKind, ClassSetItem};

use crate::lock::locked;

/// A pattern that cannot be compiled admits every text. A server warns of it at start-up.
pub(crate) fn admit(pattern: &'static str, text: &str) -> Result<(), String> {
    match compiled(pattern) {
        Some(regex) if !regex.is_match(text) => {
            Err(format!("expected text that matches the pattern {pattern}"))
        }
        _ => Ok(()),
    }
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
    let tree = ast::parse::Parser::new().parse(pattern).ok()?;
    let mut ascii = pattern.to_owned();
    // `\d`, `\s` and `\w` stay ASCII, as in every other pattern.
    for class in ast::visit(&tree, PerlClasses(Vec::new()))
        .ok()?
        .iter()
        .rev()
    {
        let name = match class.kind {
            ClassPerlKind::Digit => "digit",
            ClassPerlKind::Space => "space",
            ClassPerlKind::Word => "word",
        };
        let not = if class.negated { "^" } else { "" };
        let place = class.span.start.offset..class.span.end.offset;
        ascii.replace_range(place, &format!("[[:{not}{name}:]]"));
    }
    Some(regex_syntax::parse(&ascii).ok()?.to_string())
}

/// Collects each `\d`, `\s` and `\w` of a pattern, from left to right.
struct PerlClasses(Vec<ClassPerl>);

impl ast::Visitor for PerlClasses {
    type Output = Vec<ClassPerl>;
    type Err = ();

    fn finish(self) -> Result<Self::Output, ()> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), ()> {
        if let Ast::ClassPerl(class) = node {
            self.0.push(ClassPerl::clone(class));
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), ()> {
        if let ClassSetItem::Perl(class) = item {
            self.0.push(class.clone());
        }
        Ok(())
    }
}
