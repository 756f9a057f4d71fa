//! Keeps a long text out of the state if the next round will have that text anyway.
//!
//! A person who edits the title of a document is shown its body too, and their client sends the
//! body back. Each round computes the `prefill` again and gets the model's argument again, so the
//! state needs only a digest of such a text.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Field, Subject};
use crate::value::digest::Digest;

/// A shorter text takes little more room than its digest would.
const MIN_BYTES: usize = 64;

/// The length of a digest, which keeps 132 bits.
const DIGEST_CHARS: usize = 22;

/// The long texts in a question's prefilled value and in its argument.
pub(crate) struct KnownTexts<'a>(HashSet<&'a str>);

/// Which texts were taken out of some values: the place of each among all their texts, and its digest.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct LeftOut(Vec<(usize, String)>);

/// A text that was left out is no longer known, so the answers are of no use.
pub(crate) struct TextChanged;

impl<'a> KnownTexts<'a> {
    /// `prefilled` has the fields that show the subject's prefilled value.
    pub(crate) fn new(subject: &Subject<'a>, prefilled: &'a [Field]) -> Self {
        let mut known = Self(HashSet::new());
        let defaults = prefilled.iter().filter_map(|field| field.default.as_ref());
        for value in defaults.chain(subject.argument) {
            known.add(value);
        }
        known
    }

    fn add(&mut self, value: &'a Value) {
        match value {
            Value::String(text) if text.len() >= MIN_BYTES => _ = self.0.insert(text),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(object) => object.values().for_each(|member| self.add(member)),
            _ => {}
        }
    }

    /// Empties each known text in these values.
    pub(super) fn take_from(&self, values: Vec<&mut Value>) -> LeftOut {
        let mut left_out = LeftOut::default();
        for (place, text) in texts_in(values).into_iter().enumerate() {
            if self.0.contains(text.as_str()) {
                left_out.0.push((place, digest(text)));
                text.clear();
            }
        }
        left_out
    }

    /// Undoes [`take_from`](Self::take_from). The values must come in the same order.
    pub(super) fn put_back(
        &self,
        left_out: LeftOut,
        values: Vec<&mut Value>,
    ) -> Result<(), TextChanged> {
        if left_out.is_empty() {
            return Ok(());
        }
        let by_digest: HashMap<_, _> = self.0.iter().map(|&text| (digest(text), text)).collect();
        let mut texts = texts_in(values);
        for (place, digest) in left_out.0 {
            let known = by_digest.get(&digest).ok_or(TextChanged)?;
            texts.get_mut(place).ok_or(TextChanged)?.push_str(known);
        }
        Ok(())
    }
}

impl LeftOut {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Every string in the values, at any depth.
fn texts_in(mut values: Vec<&mut Value>) -> Vec<&mut String> {
    let mut texts = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::String(text) => texts.push(text),
            Value::Array(items) => values.extend(items),
            Value::Object(object) => values.extend(object.values_mut()),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
    texts
}

fn digest(text: &str) -> String {
    Digest::default().text(text).finish_short(DIGEST_CHARS)
}
