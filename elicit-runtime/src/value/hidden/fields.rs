//! Keeps the fields of a struct, a tuple or a variant.

use std::any::TypeId;
use std::borrow::Cow;

use serde_json::Value;

use super::{Cause, Hidden, Keeper, Lost, Surroundings};
use crate::value::convert;
use crate::value::shape::{Field, Kind, scalars};
use crate::value::traits::Elicitation;

/// Each gives `None` for a value of another variant.
type Get<T, F> = fn(&T) -> Option<&F>;
type GetMut<T, F> = fn(&mut T) -> Option<&mut F>;

impl<T: Elicitation> Keeper<T> {
    /// Adds a field that the form has, under the names in the shape. A struct's `variant` is empty.
    pub fn field<F: 'static>(
        self,
        variant: &'static str,
        name: &'static str,
        get: Get<T, F>,
        get_mut: GetMut<T, F>,
        keeper: fn(&'static Field) -> Keeper<F>,
    ) -> Self {
        let content = content_of(&T::SHAPE.kind, variant);
        let mut fields = content.fields().into_iter();
        let Some(field) = fields.find(|field| field.name == name) else {
            return self;
        };
        let is_spread = field.flatten || matches!(content, Kind::Newtype(_));
        self.with(
            move |seen, mut around| {
                around.beside_map = is_spread && (around.beside_map || flattens_map(content));
                if !seen.insert((TypeId::of::<T>(), variant, name, around)) {
                    return Ok(());
                }
                let audited = keeper(field).audit(seen, around);
                audited.map_err(|lost| lost.within(name))
            },
            move |old| {
                let Some(old) = get(old) else {
                    return Hidden::none();
                };
                keeper(field).take(old).inside(move |kept, new, answers| {
                    let Some(new) = get_mut(new) else {
                        return Ok(());
                    };
                    let answers = payload_of(&T::SHAPE.kind, answers);
                    let own = match &*answers {
                        whole if is_spread => whole,
                        Value::Array(items) => item_named(items, name),
                        object => &object[name],
                    };
                    kept.restore(new, own).map_err(|lost| lost.within(name))
                })
            },
        )
    }

    /// Adds a field that the form lacks. `is_written` tells whether serde writes it all the same.
    pub fn hidden<F: 'static>(
        self,
        variant: &'static str,
        name: &'static str,
        get: Get<T, F>,
        get_mut: GetMut<T, F>,
        clone: Option<fn(&F) -> F>,
        is_written: bool,
    ) -> Self {
        // A marker such as `PhantomData` has nothing to lose.
        if size_of::<F>() == 0 {
            return self;
        }
        let content = content_of(&T::SHAPE.kind, variant);
        self.with(
            move |_, around| {
                let mut copied = can_copy(around, clone);
                if is_written && (around.beside_map || flattens_map(content)) {
                    copied = Err(Cause::BesideMap.into());
                }
                copied.map_err(|lost| lost.within(name))
            },
            move |old| {
                let Some(old) = get(old) else {
                    return Hidden::none();
                };
                let Some(clone) = clone else {
                    return Hidden::lost(Cause::NoClone);
                };
                let copy = clone(old);
                Hidden::new(move |new, _| {
                    if let Some(new) = get_mut(new) {
                        *new = copy;
                    }
                    Ok(())
                })
            },
        )
    }
}

impl<F: 'static> Keeper<F> {
    /// For a field that serde reads and never writes. Its form starts blank, and a blank keeps it.
    pub fn unwritten(field: &'static Field, clone: Option<fn(&F) -> F>) -> Self {
        let kind = field.shape().core();
        let can_be_blank = matches!(kind, scalars!() | Kind::Duration | Kind::Option(_))
            || kind.unit_variants().is_some();
        if !can_be_blank || field.is_required() || field.default.is_some() {
            return Self::refused(Cause::NotWritten);
        }
        let Some(clone) = clone else {
            return Self::refused(Cause::NoClone);
        };
        Self::none().with(
            move |_, around| can_copy(around, Some(clone)),
            move |old| {
                let copy = clone(old);
                Hidden::new(move |new, answer| {
                    if answer.is_null() {
                        *new = copy;
                    }
                    Ok(())
                })
            },
        )
    }
}

fn can_copy<F>(around: Surroundings, clone: Option<fn(&F) -> F>) -> Result<(), Lost> {
    if around.in_row {
        Err(Cause::InRow.into())
    } else if around.is_borrowed {
        Err(Cause::Borrowed.into())
    } else if clone.is_none() {
        Err(Cause::NoClone.into())
    } else {
        Ok(())
    }
}

/// What a variant holds, or the kind itself if it is no enum.
fn content_of(kind: &'static Kind, variant: &str) -> &'static Kind {
    let Kind::Enum(choice) = kind else {
        return kind;
    };
    let found = choice.variants.iter().find(|one| one.name == variant);
    match found {
        Some(variant) => &variant.payload,
        None => &Kind::Unit,
    }
}

fn payload_of<'a>(kind: &Kind, value: &'a Value) -> Cow<'a, Value> {
    let Kind::Enum(choice) = *kind else {
        return Cow::Borrowed(value);
    };
    match convert::variant(choice, value, usize::MAX) {
        Some((_, payload)) => payload.take(Cow::Borrowed(value)),
        None => Cow::Owned(Value::Null),
    }
}

fn item_named<'a>(items: &'a [Value], name: &str) -> &'a Value {
    let item = name.parse().ok().and_then(|index: usize| items.get(index));
    item.unwrap_or(&Value::Null)
}

fn flattens_map(kind: &Kind) -> bool {
    kind.fields().into_iter().any(|field| {
        let inner = field.shape().kind.innermost();
        field.flatten && (matches!(inner, Kind::Map { .. } | Kind::Any) || flattens_map(inner))
    })
}
