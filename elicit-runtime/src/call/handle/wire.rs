//! Takes handles through serde, at any depth of an argument or a result.
//!
//! serde has no way to pass a context, so the call lends its own to the thread for the length of
//! one synchronous conversion.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;
use std::thread::LocalKey;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AnyHandle, Handle, HandleError, Lease};
use crate::value::json::Objection;
use crate::value::shape::{Kind, Shape};
use crate::value::traits::Elicitation;

const NAME: &str = "Handle";

const SHAPE: &Shape = &Shape::new::<AnyHandle>(NAME, Kind::String)
    .prompt("A handle: the id of a value that the server keeps.");

thread_local! {
    static LEASE: RefCell<Option<Arc<Lease>>> = const { RefCell::new(None) };
    static WRITTEN: RefCell<Option<Vec<AnyHandle>>> = const { RefCell::new(None) };
}

/// Gives a thread-local back its earlier value, even after a panic.
pub(crate) struct Lent<T: 'static>(&'static LocalKey<RefCell<Option<T>>>, Option<T>);

impl<T> Lent<T> {
    pub(crate) fn new(key: &'static LocalKey<RefCell<Option<T>>>, value: T) -> Self {
        Self(key, key.replace(Some(value)))
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        self.0.replace(self.1.take());
    }
}

/// Lets the handles that `read` deserializes resolve against `lease`.
pub(crate) fn reading<R>(lease: Option<&Arc<Lease>>, read: impl FnOnce() -> R) -> R {
    let _lent = lease.map(|lease| Lent::new(&LEASE, Arc::clone(lease)));
    read()
}

/// Also gives the handles that `write` serializes, once each.
pub(crate) fn collecting<R>(write: impl FnOnce() -> R) -> (R, Vec<AnyHandle>) {
    let _lent = Lent::new(&WRITTEN, Vec::new());
    let result = write();
    let mut handles = WRITTEN.take().unwrap_or_default();
    let mut seen = HashSet::new();
    handles.retain(|handle| seen.insert(handle.id));
    (result, handles)
}

/// Whether a value of this shape can have a handle in it.
pub(crate) fn holds_handle(shape: &'static Shape) -> bool {
    let is_handle = |shape: &Shape| shape.name == NAME && matches!(shape.kind, Kind::String);
    shape.reachable().into_iter().any(is_handle)
}

impl Serialize for AnyHandle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WRITTEN.with_borrow_mut(|written| {
            if let Some(handles) = written {
                handles.push(self.clone());
            }
        });
        serializer.collect_str(&self.id)
    }
}

impl<T: Send + Sync + 'static> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnyHandle::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyHandle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        let shared = LEASE.with_borrow(|lease| match lease {
            Some(lease) => lease.share(&id),
            None => {
                Objection::NeedsCall.note();
                Err(HandleError::OutsideCall)
            }
        });
        shared.map_err(D::Error::custom)
    }
}

impl<'de, T: Send + Sync + 'static> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AnyHandle::deserialize(deserializer)?
            .expect()
            .map_err(D::Error::custom)
    }
}

impl Elicitation for AnyHandle {
    const SHAPE: &'static Shape = SHAPE;
}

impl<T: Send + Sync + 'static> Elicitation for Handle<T> {
    const SHAPE: &'static Shape = SHAPE;
}

macro_rules! described {
    ($(impl$(<$param:ident>)? for $handle:ty;)*) => {$(
        impl$(<$param>)? JsonSchema for $handle {
            fn schema_name() -> Cow<'static, str> {
                NAME.into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                crate::value::schema::of_shape(SHAPE, generator)
            }
        }
    )*};
}

described! {
    impl for AnyHandle;
    impl<T> for Handle<T>;
}
