//! Reads lists, sets, arrays, tuples and maps.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::{mem, slice};

use serde_json::{Map, Value};

use super::blank::is_blank;
use super::location::{Location, Step};
use super::quoted::looks_like_json;
use super::reader::Reader;
use super::walk::NO_BOUNDS;
use super::{Converted, is_as_sent};
use crate::value::json::Hint;
use crate::value::shape::{Bounds, Field, Kind, Lengths, Link, Shape};

/// Reads the item of a list that has this index.
type ReadItem<'f> =
    &'f dyn for<'v> Fn(&mut Reader, usize, &'v Value, &Location<'_>) -> Option<Converted<'v>>;

impl Reader {
    /// Reads each item of a list that has one of these lengths. One value of the `lone` shape counts as a list.
    fn items<'v>(
        &mut self,
        lengths: Lengths,
        lone: Option<&Shape>,
        value: &'v Value,
        at: &Location<'_>,
        read: ReadItem<'_>,
    ) -> Option<Vec<Converted<'v>>> {
        if let Some(parsed) = self.unquote(value, at)? {
            let items = self.items(lengths, lone, &parsed, at, read)?;
            let owned = items.into_iter().map(|item| Cow::Owned(item.into_owned()));
            return Some(owned.collect());
        }
        let items = match value {
            Value::Array(items) => items,
            _ if lone.is_some_and(|item| is_lone_item(item, value)) => slice::from_ref(value),
            _ => return self.wrong(at, || at.mismatch("a list", value)),
        };
        let at = &self.enter(at)?;
        self.sized(items.len(), lengths, "item", at)?;
        let mut output = Some(Vec::with_capacity(items.len()));
        for (index, item) in items.iter().enumerate() {
            match (read(self, index, item, &at.index(index)), &mut output) {
                (Some(item), Some(output)) => output.push(item),
                _ if self.trial.is_some() => return None,
                _ => output = None,
            }
        }
        output
    }

    fn sized(&mut self, len: usize, lengths: Lengths, unit: &str, at: &Location<'_>) -> Option<()> {
        match lengths.admit(len, unit) {
            Ok(()) => Some(()),
            Err(reason) => self.wrong(at, || reason),
        }
    }

    pub(super) fn list<'v>(
        &mut self,
        item: Link,
        unique: bool,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        // Inside a list, `[1, 2]` could be one row or two.
        let wraps = self.converts && self.trial.is_none() && !at.is_item;
        let lone = if wraps { Some(item.get()) } else { None };
        let mut items = self.items(bounds.lengths(), lone, value, at, &each(item, bounds))?;
        if unique {
            let order = self.distinct(&items, at)?;
            // A foreign set may keep its items in order.
            if item.declared().is_some() {
                let sorted = order.into_iter().map(|index| mem::take(&mut items[index]));
                items = sorted.collect();
            }
        }
        Some(gathered(items, value))
    }

    /// The items' indices in sorted order, if no two items are equal.
    fn distinct(&mut self, items: &[Converted<'_>], at: &Location<'_>) -> Option<Vec<usize>> {
        let ordered = items.iter().map(|item| Ordered::of(item));
        let mut order: Vec<_> = ordered.zip(0..).collect();
        // JSON has no NaN, so the order is total.
        order.sort_by(|left, right| left.partial_cmp(right).unwrap_or(Ordering::Equal));
        let mut outcome = Some(order.iter().map(|&(_, index)| index).collect());
        for equals in order.chunk_by(|left, right| left.0 == right.0) {
            for &(_, again) in &equals[1..] {
                outcome = self.wrong(&at.index(again), || {
                    format!("repeats item {}; give each item only once", equals[0].1)
                });
            }
        }
        outcome
    }

    pub(super) fn array<'v>(
        &mut self,
        item: Link,
        len: usize,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let lengths = Lengths::new(len..=len);
        let items = self.items(lengths, None, value, at, &each(item, bounds));
        Some(gathered(items?, value))
    }

    pub(super) fn tuple<'v>(
        &mut self,
        fields: &'static [Field],
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let at = &at.within(Step::Tuple(fields, value));
        let from_the_end = fields.iter().rev();
        let optional = from_the_end.take_while(|field| field.default.is_some());
        let lengths = Lengths::new(fields.len() - optional.count()..=fields.len());
        let mut items = self.items(lengths, None, value, at, &|reader, index, value, at| {
            reader.field(fields.get(index)?, &NO_BOUNDS, value, at)
        })?;
        for (index, field) in fields.iter().enumerate().skip(items.len()) {
            items.push(Cow::Owned(self.absent(field, &at.index(index))?));
        }
        Some(gathered(items, value))
    }

    pub(super) fn map(
        &mut self,
        key: Link,
        value: Link,
        bounds: &Bounds,
        entries: &[(&String, &Value)],
        at: &Location<'_>,
    ) -> Option<Map<String, Value>> {
        self.sized(entries.len(), bounds.lengths(), "key", at)?;
        let mut output = Map::new();
        let mut fits = true;
        for (name, given) in entries {
            let at = &at.key(name);
            let name = self.map_key(key, name, at);
            let given = self.shape(value.get(), &NO_BOUNDS, given, at);
            fits &= name.is_some() && given.is_some();
            if let Some(name) = name
                && output
                    .insert(name, given.unwrap_or_default().into_owned())
                    .is_some()
            {
                self.wrong::<()>(at, || {
                    "means the same as an earlier key; give each key only once".into()
                });
                fits = false;
            }
            if !fits && self.trial.is_some() {
                break;
            }
        }
        fits.then_some(output)
    }

    fn map_key(&mut self, key: Link, name: &str, at: &Location<'_>) -> Option<String> {
        let mut at = *at;
        at.preface = "as a key, ";
        // A question to serde could only put a value here, and not a key.
        at.serde = None;
        at.is_key = true;
        let at = &at;
        let sent = Value::from(name);
        let read = self.uncached(|reader| reader.shape(key.get(), &NO_BOUNDS, &sent, at))?;
        match read.into_owned() {
            Value::String(name) => Some(name),
            Value::Number(number) => {
                self.hint(Hint::number_key(name));
                Some(number.to_string())
            }
            Value::Bool(value) => Some(value.to_string()),
            _ => self.wrong(at, || "JSON allows only text, a number or a choice".into()),
        }
    }
}

/// The list of these items, which is the one that was sent if they are its very own.
fn gathered<'v>(items: Vec<Converted<'v>>, sent: &'v Value) -> Converted<'v> {
    if let Value::Array(own) = sent
        && own.len() == items.len()
        && items
            .iter()
            .zip(own)
            .all(|(read, own)| is_as_sent(read, own))
    {
        return Cow::Borrowed(sent);
    }
    Cow::Owned(items.into_iter().map(Cow::into_owned).collect())
}

/// Reads every item of a list as one type.
fn each(
    item: Link,
    list: &Bounds,
) -> impl for<'v> Fn(&mut Reader, usize, &'v Value, &Location<'_>) -> Option<Converted<'v>> {
    let bounds = list.of_items();
    move |reader, _, value, at| reader.shape(item.get(), &bounds, value, at)
}

/// Whether a value that is sent for a list can only be its one item.
pub(crate) fn is_lone_item(item: &Shape, value: &Value) -> bool {
    // Text for bytes could be their encoding.
    let is_bytes = matches!(item.core(), Kind::Integer { max: 255, .. });
    match value {
        Value::Null | Value::Array(_) => false,
        Value::String(_) if is_bytes => false,
        // A blank could mean no items, `"a, b"` two, and `"[a"` a list that is broken.
        Value::String(text) => {
            !is_blank(value) && !text.trim().contains([',', '\n']) && !looks_like_json(text)
        }
        Value::Object(object) => !object.is_empty(),
        Value::Bool(_) | Value::Number(_) => true,
    }
}

/// A value, in an order that ignores the order of its keys.
#[derive(PartialEq, PartialOrd)]
enum Ordered<'a> {
    Null,
    Bool(bool),
    /// A float alone would not tell large whole numbers apart.
    Number(Option<f64>, Option<i128>),
    Text(&'a str),
    List(Vec<Self>),
    Object(BTreeMap<&'a String, Self>),
}

impl<'a> Ordered<'a> {
    fn of(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.as_f64(), number.as_i128()),
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Object(map) => {
                Self::Object(map.keys().zip(map.values().map(Self::of)).collect())
            }
        }
    }
}
