//! Writes a regular expression in the syntax that JavaScript and the model providers share.

use regex_syntax::ast::{self, AssertionKind, Ast, ClassSet, ClassSetItem, LiteralKind, Span};
use regex_syntax::hir::{Class, HirKind};

/// The pattern in ECMA-262, or `None` if it needs flags, Unicode classes or set operations.
///
/// A client that cannot compile one pattern may drop every tool of the server.
pub(super) fn portable(pattern: &str) -> Option<String> {
    let tree = ast::parse::Parser::new().parse(pattern).ok()?;
    Translator(pattern).node(&tree)
}

/// Holds the source, from which the parts that need no translation are copied.
struct Translator<'a>(&'a str);

impl Translator<'_> {
    fn source(&self, span: &Span) -> &str {
        &self.0[span.start.offset..span.end.offset]
    }

    fn nodes(&self, nodes: &[Ast]) -> Option<Vec<String>> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn node(&self, node: &Ast) -> Option<String> {
        Some(match node {
            Ast::Flags(_) | Ast::ClassUnicode(_) => return None,
            Ast::Empty(_) | Ast::Dot(_) | Ast::ClassPerl(_) => self.source(node.span()).to_owned(),
            Ast::Literal(literal) => character(literal.c, r"^$\.*+?()[]{}|"),
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine | AssertionKind::StartText => "^".to_owned(),
                AssertionKind::EndLine | AssertionKind::EndText => "$".to_owned(),
                AssertionKind::WordBoundary => r"\b".to_owned(),
                AssertionKind::NotWordBoundary => r"\B".to_owned(),
                _ => return None,
            },
            Ast::ClassBracketed(class) => {
                let ClassSet::Item(item) = &class.kind else {
                    return None;
                };
                let not = if class.negated { "^" } else { "" };
                format!("[{not}{}]", self.item(item, true)?)
            }
            Ast::Repetition(repetition) => {
                let inner = self.node(&repetition.ast)?;
                let operator = self.source(&repetition.op.span).replace(' ', "");
                match *repetition.ast {
                    Ast::Assertion(_) | Ast::Repetition(_) => format!("(?:{inner}){operator}"),
                    _ => inner + &operator,
                }
            }
            Ast::Group(group) => match group.flags() {
                None => format!("({})", self.node(&group.ast)?),
                Some(flags) if flags.items.is_empty() => format!("(?:{})", self.node(&group.ast)?),
                Some(_) => return None,
            },
            Ast::Alternation(alternation) => self.nodes(&alternation.asts)?.join("|"),
            Ast::Concat(concat) => self.nodes(&concat.asts)?.concat(),
        })
    }

    /// Writes one member of a class. Only at the end of the class is a bare `-` safe.
    fn item(&self, item: &ClassSetItem, is_last: bool) -> Option<String> {
        let member = |c| character(c, r"\[]^-");
        let range = |start, end| format!("{}-{}", member(start), member(end));
        Some(match item {
            ClassSetItem::Literal(literal)
                if is_last && literal.c == '-' && literal.kind == LiteralKind::Verbatim =>
            {
                "-".to_owned()
            }
            ClassSetItem::Literal(literal) => member(literal.c),
            ClassSetItem::Range(ends) => range(ends.start.c, ends.end.c),
            ClassSetItem::Empty(_) | ClassSetItem::Perl(_) => self.source(item.span()).to_owned(),
            ClassSetItem::Ascii(class) if !class.negated => {
                let alone = regex_syntax::parse(&format!("[{}]", self.source(&class.span))).ok()?;
                let HirKind::Class(Class::Unicode(ranges)) = alone.kind() else {
                    return None;
                };
                String::from_iter(ranges.iter().map(|one| range(one.start(), one.end())))
            }
            ClassSetItem::Union(union) => {
                let items = union.items.iter().zip(1..);
                let items = items.map(|(item, nth)| self.item(item, nth == union.items.len()));
                items.collect::<Option<String>>()?
            }
            ClassSetItem::Ascii(_) | ClassSetItem::Unicode(_) | ClassSetItem::Bracketed(_) => {
                return None;
            }
        })
    }
}

/// JavaScript's Unicode mode refuses a backslash before any character that does not need one.
fn character(c: char, special: &str) -> String {
    match c {
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        _ if c.is_control() => format!(r"\x{:02X}", u32::from(c)),
        _ if special.contains(c) => format!(r"\{c}"),
        _ => c.to_string(),
    }
}
