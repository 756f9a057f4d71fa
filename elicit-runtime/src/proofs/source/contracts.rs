//! Transcribes a model as functions with contracts, in the dialect of Verus or of Creusot.

use std::fmt::Display;

use super::model::Condition;
use super::{Bounded, Model, Verifier, labels};

/// The runtime's lifetime check needs no transcription: its own text is given.
const FLOW: &str = include_str!("../../call/decision.rs");

pub(super) fn items(verifier: Verifier, model: &Model) -> Option<String> {
    let dialect = Dialect {
        verus: verifier == Verifier::Verus,
    };
    match model {
        Model::Labels(labels) => dialect.verus.then(|| labels::round_trip(labels)),
        Model::UnknownLabel(labels) => dialect.verus.then(|| labels::lookup(labels)),
        Model::Range(bounded) => dialect.admit(bounded),
        Model::Default(bounded, default) => dialect.default(bounded, *default),
        Model::Limits(bounded) => dialect.limits(bounded),
        Model::Mirror(variants) => Some(dialect.mirror(*variants)),
        Model::Newtype(ty) => Some(dialect.newtype(ty)),
        Model::ZeroSized => Some(dialect.zero_sized()),
        Model::Lifetime => dialect.lifetime(),
    }
}

#[derive(Clone, Copy)]
struct Dialect {
    verus: bool,
}

impl Dialect {
    fn function(self, head: &str, returns: &str, ensures: &str, body: &str) -> String {
        let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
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

    fn all(self, conditions: &[Condition], value: &str) -> Vec<String> {
        let spell = |Condition { holds, number, .. }: &Condition| {
            format!("{} {holds} {}", self.int(value), self.literal(number))
        };
        conditions.iter().map(spell).collect()
    }

    /// A function that gives `value` back if it satisfies `holds`, and nothing otherwise.
    fn filter(self, head: &str, ty: &str, holds: &[String], body: &str) -> String {
        let (holds, kept, value) = (holds.join(" && "), self.int("kept"), self.int("value"));
        let ensures = format!(
            "match result {{ Some(kept) => {kept} == {value} && {holds}, None => !({holds}) }}"
        );
        self.function(head, &format!("Option<{ty}>"), &ensures, body)
    }

    fn admit(self, Bounded { ty, conditions, .. }: &Bounded) -> Option<String> {
        let body = format!("{}Some(value)", refusals(conditions));
        let holds = self.all(conditions, "value");
        (!holds.is_empty()).then(|| self.filter(&format!("admit(value: {ty})"), ty, &holds, &body))
    }

    fn default(self, bounded: &Bounded, default: i128) -> Option<String> {
        let (returns, body) = (
            format!("Option<{}>", bounded.ty),
            format!("admit({default})"),
        );
        let ensures = "match result { Some(_) => true, None => false }";
        Some(self.admit(bounded)? + &self.function("default()", &returns, ensures, &body))
    }

    /// The body has the shape's numbers, and the contract has the type's.
    fn limits(
        self,
        Bounded {
            ty,
            ends,
            conditions,
        }: &Bounded,
    ) -> Option<String> {
        let [least, most] = ends;
        let body = format!(
            "if value < {least} {{ return None; }}\nif value > {most} {{ return None; }}\n{}Some(value as {ty})",
            refusals(conditions),
        );
        let [value, min, max] =
            ["value", &format!("{ty}::MIN"), &format!("{ty}::MAX")].map(|each| self.int(each));
        let mut holds = vec![format!("{value} >= {min}"), format!("{value} <= {max}")];
        holds.extend(self.all(conditions, "value"));
        (!ty.ends_with("128")).then(|| self.filter("narrow(value: i128)", ty, &holds, &body))
    }

    fn mirror(self, variants: usize) -> String {
        let each = |spell: &dyn Fn(usize) -> String| {
            (0..variants).map(spell).collect::<Vec<_>>().join(", ")
        };
        let conversion = |name: &str, from: &str, to: &str| {
            let pairs = each(&|n| format!("{from}::V{n} => result == {to}::V{n}"));
            let arms = each(&|n| format!("{from}::V{n} => {to}::V{n}"));
            let (ensures, body) = (
                format!("match value {{ {pairs} }}"),
                format!("match value {{ {arms} }}"),
            );
            self.function(&format!("{name}(value: {from})"), to, &ensures, &body)
        };
        let names = each(&|n| format!("V{n}"));
        [
            format!("pub enum Mirror {{ {names} }}\npub enum Original {{ {names} }}\n"),
            conversion("there", "Mirror", "Original"),
            conversion("back", "Original", "Mirror"),
            self.round_trips("Mirror", "Original"),
        ]
        .concat()
    }

    fn newtype(self, ty: &str) -> String {
        [
            format!("pub struct Newtype(pub {ty});\n"),
            self.function("there(value: Newtype)", ty, "result == value.0", "value.0"),
            self.function(
                &format!("back(value: {ty})"),
                "Newtype",
                "result.0 == value",
                "Newtype(value)",
            ),
            self.round_trips("Newtype", ty),
        ]
        .concat()
    }

    fn round_trips(self, own: &str, other: &str) -> String {
        let trip = |name: &str, ty: &str, body| {
            self.function(&format!("{name}(value: {ty})"), ty, "result == value", body)
        };
        trip("there_and_back", own, "back(there(value))")
            + &trip("back_and_there", other, "there(back(value))")
    }

    fn zero_sized(self) -> String {
        // Verus knows no layout but one that is declared, and has the compiler check it.
        let layout = if self.verus {
            "global layout Evidence is size == 0, align == 1;\n"
        } else {
            ""
        };
        let ensures = format!("{} == {}", self.int("result"), self.literal(0));
        let size = self.function(
            "size()",
            "usize",
            &ensures,
            "core::mem::size_of::<Evidence>()",
        );
        format!("pub struct Evidence(pub core::marker::PhantomData<()>);\n{layout}{size}")
    }

    fn lifetime(self) -> Option<String> {
        let skew = FLOW.lines().find(|line| line.starts_with("const SKEW"))?;
        let (_, function) = FLOW.split_once("const fn is_alive")?;
        let (parameters, rest) = function.split_once(" -> bool {")?;
        let (body, _) = rest.split_once("\n}")?;
        let [iat, exp, now] = ["iat", "exp", "now"].map(|name| self.int(name));
        let ensures = format!(
            "result == ({exp} > {now} && {now} + {} >= {iat})",
            self.literal(30)
        );
        let function = self.function(
            &format!("is_alive{parameters}"),
            "bool",
            &ensures,
            body.trim(),
        );
        Some(format!("{skew}\n{function}"))
    }
}

fn refusals(conditions: &[Condition]) -> String {
    let refuse = |Condition { fails, number, .. }: &Condition| {
        format!("if value {fails} {number} {{ return None; }}\n")
    };
    conditions.iter().map(refuse).collect()
}
