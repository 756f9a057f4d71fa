//! Writes the source that Kani, Verus and Creusot are given.
//!
//! Kani runs the harness itself. The other two see only code that is written for them, so they get
//! a transcription: its body says what the real code was seen to do, and its contract what was declared.

mod contracts;
mod filter;
mod labels;
mod model;

use std::fmt::Write;

use sha2::{Digest, Sha256};

pub(crate) use filter::{Filter, IntegerRules};
pub(crate) use model::{Model, Word};

use super::any::COVERS;
use super::harness::Reach;
use super::subject::{Check, Subject};
use crate::call::proposition::Proposition;
use crate::value::shape::Shape;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verifier {
    Kani,
    Verus,
    Creusot,
}

impl Verifier {
    pub(crate) const ALL: [Self; 3] = [Self::Kani, Self::Verus, Self::Creusot];

    pub(crate) fn for_type(self, shape: &'static Shape) -> String {
        write(self, &Subject::with_parts(shape))
    }

    pub(crate) fn for_atoms(self, atoms: &[&Proposition]) -> String {
        let subjects: Vec<_> = atoms.iter().copied().map(Subject::of_atom).collect();
        write(self, &subjects)
    }
}

/// One section for each subject, with an empty line after it.
pub(crate) fn write(verifier: Verifier, subjects: &[Subject]) -> String {
    let mut source = String::new();
    for subject in subjects {
        let items = subject.checks.iter();
        let items: String = items
            .filter_map(|check| item(verifier, subject, check))
            .collect();
        let remark = match subject.trusted {
            Some(why) => format!(": trusted ({why})"),
            None if items.is_empty() => format!(": nothing of its own for {verifier:?}"),
            None => String::new(),
        };
        let _ = writeln!(source, "// {}{remark}\n{items}", subject.name);
    }
    source
}

/// The function or module for one property, if the verifier can speak of it.
pub(crate) fn item(verifier: Verifier, subject: &Subject, check: &Check) -> Option<String> {
    let name = identifier(subject, check);
    if let Some((reader, text)) = check.harness.own {
        // Not indented, since that would change a text that spans lines.
        return (reader == verifier)
            .then(|| format!("pub mod {name} {{\n{}\n}}\n", text.trim_end()));
    }
    let (items, examples) = match verifier {
        Verifier::Kani => return kani(&name, subject, check),
        _ => contracts::items(verifier, check.plan().model.as_ref()?)?,
    };
    let items = match verifier {
        Verifier::Verus => format!("use vstd::prelude::*;\nverus! {{\n{items}}}\n"),
        _ => format!("use creusot_std::prelude::*;\n{items}"),
    };
    let examples = indented(&examples);
    let test = format!("#[test]\nfn answers_as_the_real_code_did() {{\n{examples}}}\n");
    Some(format!(
        "pub mod {name} {{\n{}}}\n",
        indented(&(items + &test))
    ))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn kani(name: &str, subject: &Subject, check: &Check) -> Option<String> {
    let (position, _) = check
        .declared
        .filter(|_| check.plan().reach == Reach::Symbolic)?;
    let covers: String = (0..COVERS)
        .map(|cover| format!("    kani::cover!(run.covers({cover}));\n"))
        .collect();
    Some(format!(
        "#[kani::proof]
fn {name}() {{
    let harness = <{ty} as elicit_runtime::__private::Proven>::HARNESSES[{position}];
    let run = harness.explore(|last| kani::any_where(|number| *number <= last));
    kani::assume(run.assumed);
    assert!(run.holds);
{covers}}}
",
        ty = subject.name,
    ))
}

/// Readable words, and a digest that tells apart two types whose words are the same.
fn identifier(subject: &Subject, check: &Check) -> String {
    let (path, property) = (&subject.name, &check.plan().property);
    let own = path
        .split('<')
        .next()
        .and_then(|path| path.rsplit("::").next());
    let text = format!("proof {} {property}", own.unwrap_or_default()).to_ascii_lowercase();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let digest = Sha256::digest(format!("{path} {property}"));
    let digest: String = digest[..4]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("{}_{digest}", words.join("_"))
}
