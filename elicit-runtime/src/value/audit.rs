//! Finds, at start-up, what a type promises and no call could get from it.

use std::collections::HashSet;
use std::ptr;

use super::constraint::pattern;
use super::shape::{Enum, Extra, Field, Kind, Lengths, Rules, Shape, Tagging, scalars};
use super::{convert, schema};

/// How a tool uses one of its parameters.
pub(crate) struct Use<'a> {
    /// The tool's name, for the fix that an error gives.
    pub(crate) tool: &'a str,
    /// The server says that the tool itself checks the rules that elicit cannot enforce.
    pub(crate) is_checked_by_tool: bool,
    /// The parameter is in the input schema, which computes its defaults at start-up anyway.
    /// A form's default may need something that is not there until the form is shown.
    pub(crate) is_advertised: bool,
}

/// One line for each rule that is not enforced, and for each part that serde can never read.
pub(crate) fn problems(field: &Field, usage: &Use<'_>) -> Vec<String> {
    let mut audit = Audit {
        usage,
        seen: HashSet::new(),
        problems: Vec::new(),
    };
    let within = Within {
        buffer: Buffer::None,
        is_checked: usage.is_checked_by_tool,
    };
    audit.field(field, field.name, within);
    audit.problems
}

/// Why serde copies a value into a buffer before it reads it. The buffer loses some types.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Buffer {
    None,
    TagOrFlatten,
    Untagged,
}

/// What a part of a type takes over from the parts around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Within {
    buffer: Buffer,
    /// The author's own code sees this value, in a `validate` function or in the tool.
    is_checked: bool,
}

impl Within {
    fn buffered(mut self, buffer: Buffer) -> Self {
        self.buffer = self.buffer.max(buffer);
        self
    }
}

struct Audit<'a> {
    usage: &'a Use<'a>,
    seen: HashSet<(*const Shape, Within)>,
    problems: Vec<String>,
}

impl Audit<'_> {
    fn report(&mut self, path: &str, problem: &str) {
        let line = format!("`{path}` {problem}");
        if !self.problems.contains(&line) {
            self.problems.push(line);
        }
    }

    fn unreadable(&mut self, path: &str, what: &str, fix: &str) {
        self.report(path, &format!("can never be read, as it {what}; {fix}"));
    }

    fn unenforced(&mut self, path: &str, rule: &str) {
        let tool = self.usage.tool;
        let problem = format!(
            "has {rule}, which elicit cannot enforce; check it with `#[elicit(validate = function)]` on \
             the field or the parameter, or check it in the tool and call `.checked_by_tool({tool:?})`"
        );
        self.report(path, &problem);
    }

    /// Reports those of the rules that would not hold for a value of this kind.
    fn rules(&mut self, rules: &Rules, kind: &Kind, path: &str) {
        let kind = kind.innermost();
        for keyword in rules.unenforced {
            self.unenforced(path, &format!("`{keyword}` in its schema"));
        }
        if let Some(rule) = unsuited_rule(rules, kind) {
            self.unenforced(path, rule);
        } else if let Some(written) = rules.pattern
            && pattern::compiled(written).is_none()
        {
            self.unenforced(path, &format!("the pattern `{written}`"));
        }
        if let Some(Extra::Items(list)) = rules.extra
            && let Kind::List { item, .. } | Kind::Array { item, .. } = kind
        {
            for rules in list.iter() {
                self.rules(&rules, &item.get().kind, path);
            }
        }
        for more in rules.also.iter() {
            self.rules(&more, kind, path);
        }
    }

    fn field(&mut self, field: &Field, path: &str, mut within: Within) {
        let shape = field.shape();
        within.is_checked |= field.rules.is_validated;
        // The compiler has checked the options of `#[elicit]` against the type.
        for rules in field.rules.also.iter() {
            if !within.is_checked {
                self.rules(&rules, &shape.kind, path);
            }
        }
        if self.usage.is_advertised
            && let Some(fault) = convert::misfit_default(field)
        {
            let problem =
                format!("has a default that does not fit: {fault}; change the default or the rule");
            self.report(path, &problem);
        }
        self.shape(shape, path, within);
    }

    fn shape(&mut self, shape: &'static Shape, path: &str, mut within: Within) {
        within.is_checked |= shape.rules.is_validated;
        if !self.seen.insert((ptr::from_ref(shape), within)) {
            return;
        }
        if let Some(missing) = schema::missing_from_own_schema(shape) {
            let name = shape.name;
            let what = format!(
                "is a `{name}`, whose fields need {missing} and whose `JsonSchema` does not have it"
            );
            let fix = "remove `derive(Elicit)` from a type that is not read field by field, and ask for it with `from_schema`";
            return self.unreadable(path, &what, fix);
        }
        if !within.is_checked {
            self.rules(&shape.rules, &shape.kind, path);
            for field in schema::fields_with_own_rules(shape) {
                let rule = format!("a rule for `{field}` that only its `JsonSchema` states");
                self.unenforced(path, &rule);
            }
            for keyword in schema::added_to_type(shape) {
                self.unenforced(path, &format!("`{keyword}` in its schema"));
            }
        }
        self.kind(&shape.kind, path, within);
    }

    fn kind(&mut self, kind: &Kind, path: &str, within: Within) {
        match *kind {
            Kind::Integer { max, .. } if max > u64::MAX.into() && within.buffer != Buffer::None => {
                let what = "has 128 bits under `tag`, `untagged` or `flatten`";
                self.unreadable(path, what, "use 64");
            }
            scalars!() | Kind::Unit | Kind::Duration | Kind::Any => {}
            Kind::Option(item) | Kind::List { item, .. } | Kind::Array { item, .. } => {
                self.shape(item.get(), path, within);
            }
            Kind::Newtype(field) => self.field(field, path, within),
            Kind::Map { key, value } => {
                if !is_readable_key(key.get().core(), within.buffer) {
                    let what = "has keys that serde cannot make from text there";
                    self.unreadable(path, what, "use `String` keys");
                }
                let unbuffered = Within {
                    buffer: Buffer::None,
                    ..within
                };
                self.shape(key.get(), path, unbuffered);
                self.shape(value.get(), path, within);
            }
            Kind::Struct(fields) | Kind::Tuple(fields) => {
                for field in fields {
                    let own_path = format!("{path}.{}", field.name);
                    if field.flatten {
                        self.expect_object(field.shape().core(), &own_path);
                        self.field(field, path, within.buffered(Buffer::TagOrFlatten));
                    } else {
                        self.field(field, &own_path, within);
                    }
                }
            }
            Kind::Enum(choice) => self.variants(choice, path, within),
        }
    }

    fn variants(&mut self, choice: Enum, path: &str, within: Within) {
        for variant in choice.variants {
            let path = format!("{path}.{}", variant.name);
            let buffer = match variant.tagging(choice.tagging) {
                Tagging::Untagged => Buffer::Untagged,
                Tagging::Internal(_) if !may_be_adjacent(&variant.payload) => {
                    self.expect_object(&variant.payload, &path);
                    Buffer::TagOrFlatten
                }
                _ => Buffer::None,
            };
            self.kind(&variant.payload, &path, within.buffered(buffer));
        }
    }

    /// What shares an object with other keys must be made of keys itself.
    fn expect_object(&mut self, kind: &Kind, path: &str) {
        if let scalars!() | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) = kind.core() {
            let what = "must share an object with other keys";
            self.unreadable(path, what, "give it a named field");
        }
    }
}

/// A rule that means nothing for a value of this kind, in words.
fn unsuited_rule(rules: &Rules, kind: &Kind) -> Option<&'static str> {
    let is_number = matches!(kind, Kind::Integer { .. } | Kind::Float { .. });
    let is_text = matches!(kind, Kind::String | Kind::Text(_));
    let is_list = matches!(kind, Kind::List { .. } | Kind::Array { .. });
    let lengths = rules.lengths();
    let keeps_lengths = match *kind {
        Kind::Array { len, .. } => lengths.contains(len),
        Kind::Tuple(fields) => lengths.contains(fields.len()),
        _ => lengths == Lengths::ANY || kind.length_keywords().is_some(),
    };
    match rules.extra {
        Some(Extra::MultipleOf(_)) if !is_number => Some("`multipleOf` on what is not a number"),
        Some(Extra::Items(_)) if !is_list => Some("`inner` on what is not a list"),
        _ if rules.range.is_some() && !is_number => Some("a range on what is not a number"),
        _ if rules.pattern.is_some() && !is_text => Some("a pattern on what is not a text"),
        _ if rules.format.is_some() && !is_text => Some("a format on what is not a text"),
        _ if !keeps_lengths => Some("a length on what is not a text, a list or a map"),
        _ => None,
    }
}

/// Whether serde can make a key of this kind from the text of a JSON key.
fn is_readable_key(key: &Kind, buffer: Buffer) -> bool {
    match key {
        Kind::String | Kind::Text(_) | Kind::Enum(_) | Kind::Any | Kind::Option(_) => true,
        Kind::Integer { .. } => buffer != Buffer::Untagged,
        Kind::Bool | Kind::Float { .. } => buffer == Buffer::None,
        Kind::Unit | Kind::Duration | Kind::Newtype(_) | Kind::Struct(_) => false,
        Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) | Kind::Map { .. } => false,
    }
}

/// In a schema, `tag` with `content` looks like `tag` alone on variants of one field.
fn may_be_adjacent(payload: &Kind) -> bool {
    let Kind::Newtype(field) = payload else {
        return false;
    };
    let is_inferred = field.link.declared().is_none();
    is_inferred && matches!(field.shape().core(), Kind::Struct([_]))
}
