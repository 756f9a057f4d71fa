//! Transcribes a model as functions with contracts, in the dialect of Verus or of Creusot.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Filter, IntegerRules, Model, Verifier, indented, labels};

/// The functions, and statements that hold them to answers which the real code gave.
pub(super) type Transcription = (String, String);

pub(super) fn items(verifier: Verifier, model: &Model) -> Option<Transcription> {
    let dialect = Dialect {
        verus: verifier == Verifier::Verus,
    };
    match *model {
        Model::Labels(ref words) => dialect.verus.then(|| labels::lookup(words)),
        Model::LabelCount {
            declared,
            labels,
            options,
        } => (!dialect.verus).then(|| dialect.label_count(declared, labels, options)),
        Model::Range(ref filter) => Some(dialect.admit(filter)),
        Model::Limits(ref filter) => Some(dialect.narrow(filter)),
        Model::Default {
            ref declared,
            given,
        } => Some(dialect.default(declared, given)),
        Model::Lifetime {
            ref source,
            is_alive,
        } => dialect.lifetime(source, is_alive),
    }
}

#[derive(Clone, Copy)]
struct Dialect {
    verus: bool,
}

impl Dialect {
    fn function(self, head: &str, returns: &str, ensures: &str, body: &str) -> String {
        let body = indented(body);
        if self.verus {
            format!(
                "pub fn {head} -> (result: {returns})\n    ensures ({ensures}),\n{{\n{body}}}\n"
            )
        } else {
            format!("#[ensures({ensures})]\npub fn {head} -> {returns} {{\n{body}}}\n")
        }
    }

    /// A machine integer as a mathematical one.
    fn int(self, expression: &str) -> String {
        if self.verus {
            format!("({expression} as int)")
        } else {
            format!("{expression}@")
        }
    }

    fn literal(self, number: impl Display) -> String {
        format!("{number}{}", if self.verus { "int" } else { "" })
    }

    fn all(self, declared: &IntegerRules, value: &str) -> Vec<String> {
        let spell =
            |(holds, end): &(_, _)| format!("{} {holds} {}", self.int(value), self.literal(end));
        declared.conditions.iter().map(spell).collect()
    }

    fn admit(self, filter: &Filter) -> Transcription {
        let holds = self.all(&filter.declared, "value");
        self.filter(filter, ["admit", &filter.declared.ty, "value"], &holds)
    }

    fn narrow(self, filter: &Filter) -> Transcription {
        let ty = &filter.declared.ty;
        let [value, min, max] =
            ["value", &format!("{ty}::MIN"), &format!("{ty}::MAX")].map(|each| self.int(each));
        let mut holds = vec![format!("{value} >= {min}"), format!("{value} <= {max}")];
        holds.extend(self.all(&filter.declared, "value"));
        self.filter(
            filter,
            ["narrow", "i128", &format!("value as {ty}")],
            &holds,
        )
    }

    /// A function that refuses what the code does, and must give back just the values that `holds` for.
    fn filter(
        self,
        filter: &Filter,
        [name, input, output]: [&str; 3],
        holds: &[String],
    ) -> Transcription {
        let (holds, kept, value) = (holds.join(" && "), self.int("kept"), self.int("value"));
        let ensures = format!(
            "match result {{ Some(kept) => {kept} == {value} && {holds}, None => !({holds}) }}"
        );
        let at = |place| filter.domain.at(place);
        let refuse = |run: RangeInclusive<u128>| {
            let condition = match run.into_inner() {
                (0, last) if last == filter.domain.last() => "value == value".to_owned(),
                (0, last) => format!("value < {}", at(last + 1)),
                (first, last) if last == filter.domain.last() => {
                    format!("value > {}", at(first - 1))
                }
                (first, last) if first == last => format!("value == {}", at(first)),
                (first, last) => format!("value >= {} && value <= {}", at(first), at(last)),
            };
            format!("if {condition} {{ return None; }}\n")
        };
        let refusals: String = filter.refused().into_iter().map(refuse).collect();
        let (head, returns) = (
            format!("{name}(value: {input})"),
            format!("Option<{}>", filter.declared.ty),
        );
        let example = |(&place, &accepted)| {
            let is = if accepted { "is_some" } else { "is_none" };
            format!("assert!({name}({}).{is}());\n", at(place))
        };
        (
            self.function(
                &head,
                &returns,
                &ensures,
                &format!("{refusals}Some({output})"),
            ),
            filter.answers.iter().map(example).collect(),
        )
    }

    fn default(self, declared: &IntegerRules, given: i128) -> Transcription {
        let ensures = self.all(declared, "result").join(" && ");
        (
            self.function("default()", &declared.ty, &ensures, &given.to_string()),
            format!("assert!(default() == {given});\n"),
        )
    }

    /// Creusot cannot reason about string literals, so a label or an option stands as its position.
    fn label_count(self, declared: usize, labels: usize, options: usize) -> Transcription {
        let list = |head: &str, count: usize| {
            let pushes: String = (0..count)
                .map(|place| format!("all.push({place});\n"))
                .collect();
            let ensures = format!("result@.len() == {declared}");
            self.function(
                head,
                "Vec<usize>",
                &ensures,
                &format!("let mut all = Vec::new();\n{pushes}all"),
            )
        };
        let body = "labels().len() == options().len()";
        (
            list("labels()", labels)
                + &list("options()", options)
                + &self.function("label_count()", "bool", "result == true", body),
            format!("assert!(labels().len() == {labels} && options().len() == {options});\n"),
        )
    }

    /// The lifetime check needs no transcription: its own text is given.
    fn lifetime(self, source: &str, is_alive: fn(u64, u64, u64) -> bool) -> Option<Transcription> {
        let skew = source[source.find("const SKEW")?..].lines().next()?;
        let (_, function) = source.split_once("const fn is_alive")?;
        let (parameters, rest) = function.split_once(" -> bool {")?;
        let (body, _) = rest.split_once("\n}")?;
        let [iat, exp, now] = ["iat", "exp", "now"].map(|name| self.int(name));
        let ensures = format!(
            "result == ({exp} > {now} && {now} + {} >= {iat})",
            self.literal(30)
        );
        let head = format!("is_alive{parameters}");
        let function = self.function(&head, "bool", &ensures, body.trim());
        let example = |now| {
            let not = if is_alive(100, 220, now) { "" } else { "!" };
            format!("assert!({not}is_alive(100, 220, {now}));\n")
        };
        let examples = [69, 70, 219, 220, u64::MAX].map(example).concat();
        Some((format!("{skew}\n{function}"), examples))
    }
}
