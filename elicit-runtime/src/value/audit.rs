//! Finds, at start-up, what a type promises and no call could get from it.

use std::collections::HashSet;
use std::ptr;

use super::constraint::pattern;
use super::shape::{Field, Kind, Rules, Shape, Tagging, scalars};
use super::{convert, schema};

/// One line for each rule that is not enforced, and for each part that serde can never read.
///
/// Only what is `advertised` has its defaults checked. Its schema computes them at start-up anyway,
/// while a form's may need something that is not there until it is shown.
pub(crate) fn warnings(field: &Field, advertised: bool) -> Vec<String> {
    let mut audit = Audit {
        advertised,
        ..Audit::default()
    };
    audit.field(field, field.name, Buffer::None);
    audit.warnings
}

/// Why serde copies a value into a buffer before it reads it. The buffer loses some types.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Buffer {
    None,
    TagOrFlatten,
    Untagged,
}

#[derive(Default)]
struct Audit {
    advertised: bool,
    seen: HashSet<(*const Shape, Buffer)>,
    warnings: Vec<String>,
}

impl Audit {
    fn warn(&mut self, path: &str, problem: &str) {
        self.warnings.push(format!("`{path}` {problem}"));
    }

    fn warn_of_attributes(&mut self, path: &str, problems: Vec<String>) {
        let warning = |problem| format!("`{path}`: {problem}");
        self.warnings.extend(problems.iter().map(warning));
        // Each end of a `range` is an edit of its own.
        self.warnings.dedup();
    }

    fn unreadable(&mut self, path: &str, what: &str, remedy: &str) {
        self.warn(path, &format!("can never be read, as it {what}; {remedy}"));
    }

    fn rules(&mut self, rules: &Rules, path: &str) {
        let uncompiled = rules.pattern.filter(|own| pattern::compiled(own).is_none());
        let unenforced = (rules.unenforced.iter()).map(|keyword| format!("`{keyword}`"));
        for rule in unenforced.chain(uncompiled.map(|own| format!("the pattern `{own}`"))) {
            let problem = format!(
                "has {rule} in its schema, which elicit cannot enforce; check it in the tool"
            );
            self.warn(path, &problem);
        }
    }

    fn field(&mut self, field: &Field, path: &str, buffer: Buffer) {
        self.rules(&field.rules, path);
        self.warn_of_attributes(path, schema::field_warnings(field));
        if self.advertised
            && let Some(fault) = convert::misfit_default(field)
        {
            let problem = format!("must always be given, as its default does not fit: {fault}");
            self.warn(path, &problem);
        }
        self.shape(field.shape(), path, buffer);
    }

    fn shape(&mut self, shape: &Shape, path: &str, buffer: Buffer) {
        if self.seen.insert((ptr::from_ref(shape), buffer)) {
            self.rules(&shape.rules, path);
            self.warn_of_attributes(path, schema::type_warnings(shape));
            self.kind(&shape.kind, path, buffer);
        }
    }

    fn kind(&mut self, kind: &Kind, path: &str, buffer: Buffer) {
        const BUFFERED: &str = "under `tag`, `untagged` or `flatten`";
        match *kind {
            Kind::Integer { max, .. } if max > u64::MAX.into() && buffer != Buffer::None => {
                self.unreadable(path, &format!("has 128 bits {BUFFERED}"), "use 64");
            }
            scalars!() | Kind::Unit | Kind::Duration | Kind::Any => {}
            Kind::Option(item) | Kind::List { item, .. } | Kind::Array { item, .. } => {
                self.shape(item.get(), path, buffer);
            }
            Kind::Newtype(field) => self.field(field, path, buffer),
            Kind::Map { key, value } => {
                let key = key.get();
                let is_readable = match key.core() {
                    Kind::String | Kind::Text(_) | Kind::Enum(_) => true,
                    Kind::Any | Kind::Option(_) => true,
                    Kind::Integer { .. } => buffer != Buffer::Untagged,
                    Kind::Bool | Kind::Float { .. } => buffer == Buffer::None,
                    Kind::Unit | Kind::Duration | Kind::Newtype(_) | Kind::Struct(_) => false,
                    Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) | Kind::Map { .. } => {
                        false
                    }
                };
                if !is_readable {
                    let what = "has keys that serde cannot make from text there";
                    self.unreadable(path, what, "use `String` keys");
                }
                self.shape(key, path, Buffer::None);
                self.shape(value.get(), path, buffer);
            }
            Kind::Struct(fields) | Kind::Tuple(fields) => {
                for field in fields {
                    if field.flatten {
                        self.expect_object(field.shape().core(), &format!("{path}.{}", field.name));
                        self.field(field, path, buffer.max(Buffer::TagOrFlatten));
                    } else {
                        self.field(field, &format!("{path}.{}", field.name), buffer);
                    }
                }
            }
            Kind::Enum(choice) => {
                for variant in choice.variants {
                    let path = format!("{path}.{}", variant.name);
                    let own = match variant.tagging(choice.tagging) {
                        Tagging::Untagged => Buffer::Untagged,
                        Tagging::Internal(_) if !may_be_adjacent(&variant.payload) => {
                            self.expect_object(&variant.payload, &path);
                            Buffer::TagOrFlatten
                        }
                        _ => Buffer::None,
                    };
                    self.kind(&variant.payload, &path, buffer.max(own));
                }
            }
        }
    }

    /// What shares an object with other keys must be made of keys itself.
    fn expect_object(&mut self, kind: &Kind, path: &str) {
        let kind = kind.core();
        let is_list = matches!(
            kind,
            Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_)
        );
        if is_list || matches!(kind, scalars!()) {
            let what = "must share an object with other keys";
            self.unreadable(path, what, "give it a named field");
        }
    }
}

/// In a schema, `tag` with `content` looks like `tag` alone on variants of one field.
fn may_be_adjacent(payload: &Kind) -> bool {
    matches!(payload, Kind::Newtype(field)
        if field.link.declared().is_none() && matches!(field.shape().core(), Kind::Struct([_])))
}
