//! Takes the secrets out of JSON, by the shape of its type.
//!
//! JSON does not say which untagged variant it is. So each value is stripped once, by all the kinds
//! that it may have, which also keeps the work linear.

use std::ptr;

use serde_json::Value;

use crate::value::shape::KeySet;
use crate::value::shape::{Enum, Field, Kind, Shape, Tagging, scalars};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Read,
    Written,
}

/// Strips an argument or an answer.
pub(super) fn read(shape: &'static Shape, json: &mut Value) {
    strip(Direction::Read, vec![&shape.kind], json);
}

/// Strips what `Serialize` wrote.
pub(super) fn written(shape: &'static Shape, json: &mut Value) {
    let direction = Direction::Written;
    strip(direction, vec![direction.kind(shape)], json);
}

impl Direction {
    fn kind(self, shape: &'static Shape) -> &'static Kind {
        match (self, shape.written) {
            (Self::Written, Some(written)) => &written.kind,
            _ => &shape.kind,
        }
    }

    fn strips(self, field: &Field) -> bool {
        field.secret && (self == Self::Read || !field.hides_itself)
    }
}

fn strip(direction: Direction, kinds: Vec<&'static Kind>, json: &mut Value) {
    let mut level = Level {
        direction,
        seen: Vec::new(),
        members: Vec::new(),
        items: Vec::new(),
    };
    for kind in kinds {
        level.visit(kind, json);
    }
    if level.members.is_empty() && level.items.is_empty() {
        return;
    }
    match json {
        Value::Object(object) => {
            for (key, member) in object {
                strip(direction, level.kinds_at(key), member);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                strip(direction, level.kinds_at(&index.to_string()), item);
            }
        }
        _ => {}
    }
}

/// Strips one value's own secrets, and gathers the kinds of what it holds.
struct Level {
    direction: Direction,
    seen: Vec<&'static Kind>,
    /// By key, or by position in a tuple.
    members: Vec<(&'static str, &'static Kind)>,
    /// For every item of a list, or value of a map.
    items: Vec<&'static Kind>,
}

impl Level {
    fn kinds_at(&self, key: &str) -> Vec<&'static Kind> {
        let members = self.members.iter().filter(|(name, _)| *name == key);
        let mut kinds = self.items.clone();
        kinds.extend(members.map(|&(_, kind)| kind));
        kinds
    }

    fn visit(&mut self, kind: &'static Kind, json: &mut Value) {
        if self.seen.iter().any(|&seen| ptr::eq(seen, kind)) {
            return;
        }
        self.seen.push(kind);
        let direction = self.direction;
        match *kind {
            Kind::Newtype(field) if direction.strips(field) => *json = Value::Null,
            Kind::Newtype(field) => self.visit(direction.kind(field.shape()), json),
            Kind::Option(inner) => self.visit(direction.kind(inner.get()), json),
            Kind::List { item, .. } | Kind::Array { item, .. } => {
                self.items.push(direction.kind(item.get()));
            }
            Kind::Map { key, value } => {
                let keys = key.get().kind.fields();
                if keys.into_iter().any(|field| direction.strips(field))
                    && let Value::Object(object) = json
                {
                    object.clear();
                }
                self.items.push(direction.kind(value.get()));
            }
            Kind::Tuple(fields) | Kind::Struct(fields) => self.visit_fields(fields, json),
            Kind::Enum(choice) => self.visit_variants(choice, json),
            scalars!() | Kind::Unit | Kind::Duration | Kind::Any => {}
        }
    }

    fn visit_fields(&mut self, fields: &'static [Field], json: &mut Value) {
        for (position, field) in fields.iter().enumerate() {
            let kind = self.direction.kind(field.shape());
            if !self.direction.strips(field) {
                if field.flatten {
                    self.visit(kind, json);
                } else {
                    self.members.push((field.name, kind));
                }
                continue;
            }
            match json {
                Value::Object(object) if field.flatten => {
                    let names = KeySet::of(kind);
                    // A secret that takes any key leaves only those of the named fields.
                    let is_named = |key: &str| {
                        let mut named = fields.iter().filter(|other| !other.flatten);
                        named.any(|other| other.name == key)
                    };
                    if names.open {
                        object.retain(|key, _| is_named(key));
                    } else {
                        object.retain(|key, _| !names.known.contains(&key.as_str()));
                    }
                }
                Value::Object(object) => _ = object.shift_remove(field.name),
                Value::Array(items) if position < items.len() => items[position] = Value::Null,
                _ => {}
            }
        }
    }

    fn visit_variants(&mut self, choice: Enum, json: &mut Value) {
        for variant in choice.variants {
            let payload = &variant.payload;
            match variant.tagging(choice.tagging) {
                Tagging::External => self.members.push((variant.name, payload)),
                Tagging::Adjacent(tag, content) if json[tag] == variant.name => {
                    self.members.push((content, payload));
                }
                Tagging::Internal(tag) if json[tag] == variant.name => {
                    self.visit(payload, json);
                    // The tag stays, even where all the rest was a secret.
                    json[tag] = variant.name.into();
                }
                Tagging::Untagged => self.visit(payload, json),
                Tagging::Adjacent(..) | Tagging::Internal(_) => {}
            }
        }
    }
}
