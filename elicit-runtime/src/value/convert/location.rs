//! Where the reader is in its input.

use std::cell::Cell;

use serde_json::{Map, Value};

use super::fault::quote;
use crate::value::shape::{Deserializes, Field, Shape};

/// A position in the input. It lives on the stack, and becomes a path only for a fault.
#[derive(Clone, Copy, Default)]
pub(super) struct Location<'a> {
    parent: Option<(&'a Location<'a>, Step<'a>)>,
    /// The levels of nesting still allowed.
    pub(super) depth: usize,
    /// How many options, newtypes and variants have been opened at this one position.
    pub(super) hops: usize,
    pub(super) is_item: bool,
    /// The value is a map's key.
    pub(super) is_key: bool,
    pub(super) secret: bool,
    /// No caller sent the value: it is part of a default.
    pub(super) written_by_serde: bool,
    /// Starts each reason while a map's key or a default is read, and not the value at the path.
    pub(super) preface: &'static str,
    /// The `Deserialize` of the nearest enclosing type that can be asked.
    pub(super) serde: Option<&'a Deserializes>,
    /// The objections that this reading's questions have raised, beyond the usual few for each.
    pub(super) excess_objections: Option<&'a Cell<usize>>,
    /// serde is asked whether each unknown key is an alias.
    pub(super) looks_for_aliases: bool,
}

/// The way from a position to one inside it. Only keys and indices show in a path. The other
/// steps say what serde needs around a value in order to read it.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    /// A key that the caller chose inside a secret, which is a secret too.
    SecretKey(&'a str),
    Index(usize),
    /// Into the type whose `Deserialize` can be asked.
    Root(&'a Shape),
    /// Into a shape whose schema is a union.
    Union(&'a Shape),
    /// Into a variant whose name is under this key.
    Tag(&'static str, &'static str),
    /// Into a struct, with what was sent for it.
    Struct(&'static [Field], &'a Map<String, Value>),
    /// Into a tuple, with what was sent for it.
    Tuple(&'static [Field], &'a Value),
}

impl<'a> Location<'a> {
    pub(super) fn root(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    /// Takes a step that stays at the same value.
    pub(super) fn within(&'a self, step: Step<'a>) -> Self {
        Self {
            parent: Some((self, step)),
            ..*self
        }
    }

    /// Takes a step to a part of the value.
    fn part(&'a self, step: Step<'a>) -> Self {
        Self {
            hops: 0,
            is_item: matches!(step, Step::Index(_)),
            ..self.within(step)
        }
    }

    /// Steps to a key that the shape declares.
    pub(super) fn name(&'a self, name: &'a str) -> Self {
        self.part(Step::Key(name))
    }

    /// Steps to a key that the caller chose.
    pub(super) fn key(&'a self, key: &'a str) -> Self {
        if self.secret {
            self.part(Step::SecretKey(key))
        } else {
            self.name(key)
        }
    }

    pub(super) fn index(&'a self, index: usize) -> Self {
        self.part(Step::Index(index))
    }

    /// Steps into a type whose `Deserialize` can be asked.
    pub(super) fn asking(&'a self, shape: &'a Shape) -> Self {
        Self {
            serde: shape.deserializes.as_ref(),
            ..self.within(Step::Root(shape))
        }
    }

    pub(super) fn hiding(&self, secret: bool) -> Self {
        Self {
            secret: self.secret || secret,
            ..*self
        }
    }

    /// Whether the questions so far have taken serde too long. The whole reading then fails.
    pub(super) fn has_asked_too_much(&self) -> bool {
        const MOST_EXCESS: usize = 400_000;
        let excess = self.excess_objections;
        excess.is_some_and(|excess| excess.get() > MOST_EXCESS)
    }

    /// The name of the struct's field that this is the position of, if it is one.
    pub(super) fn field_name(&self) -> Option<&'a str> {
        let mut steps = self.steps_back();
        match (steps.next()?, steps.next()?) {
            (Step::Key(name), Step::Struct(..)) => Some(name),
            _ => None,
        }
    }

    /// Whether this lies in a type that has only a schema.
    pub(super) fn is_plain(&self) -> bool {
        self.serde.is_some_and(|serde| serde.is_plain)
    }

    /// The position of the type whose `Deserialize` can be asked.
    pub(super) fn asked_type(&self) -> &Self {
        match self.parent {
            Some((_, Step::Root(_))) | None => self,
            Some((parent, _)) => parent.asked_type(),
        }
    }

    /// Whether a question from here may hold a secret, which serde's answer could then repeat.
    pub(super) fn may_ask_with_secret(&self) -> bool {
        let Some((_, Step::Root(shape))) = self.asked_type().parent else {
            return self.secret;
        };
        self.secret || shape.kind.fields().into_iter().any(Field::holds_secret)
    }

    /// The steps that lead here, the last one first, each with the position that it starts from.
    pub(super) fn way_back(&self) -> impl Iterator<Item = (&'a Location<'a>, Step<'a>)> {
        std::iter::successors(self.parent, |(parent, _)| parent.parent)
    }

    /// The steps that lead here, the last one first.
    pub(super) fn steps_back(&self) -> impl Iterator<Item = Step<'a>> {
        self.way_back().map(|(_, step)| step)
    }

    /// The keys and indices that lead here, as a fault shows them.
    pub(super) fn keys(&self) -> Vec<String> {
        self.keys_with(|_| "*")
    }

    /// The same with the keys inside secrets, for finding a part and never for a message.
    pub(super) fn true_keys(&self) -> Vec<String> {
        self.keys_with(|key| key)
    }

    fn keys_with(&self, secret_key: fn(&str) -> &str) -> Vec<String> {
        let mut keys = Vec::new();
        for step in self.steps_back() {
            match step {
                Step::Key(key) => keys.push(key.to_owned()),
                Step::SecretKey(key) => keys.push(secret_key(key).to_owned()),
                Step::Index(index) => keys.push(index.to_string()),
                Step::Root(_) | Step::Union(_) => {}
                Step::Tag(..) | Step::Struct(..) | Step::Tuple(..) => {}
            }
        }
        keys.reverse();
        keys
    }

    /// Says what was expected and, unless it is a secret, what came.
    pub(super) fn mismatch(&self, expected: &str, value: &Value) -> String {
        if self.secret {
            format!("expected {expected}")
        } else {
            format!("expected {expected}, but got {}", quote(value))
        }
    }
}
