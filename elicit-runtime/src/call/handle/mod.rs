//! Values that stay on the server, while their caller holds an id.

mod error;
mod id;
mod lease;
pub(crate) mod naming;
mod store;
pub(crate) mod wire;

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use error::{HandleError, TooManyHandles};
pub(crate) use id::Id;
pub use lease::SoleUse;
pub(crate) use lease::{Lease, Wanted};
pub(crate) use store::{HandleStore, Room};
pub(crate) use wire::{collecting, holds_handle, reading};

/// A value that stays on the server. On the wire it is a string that cannot be guessed.
///
/// A tool leaves a value behind by returning a handle, anywhere in its result. Later calls by the
/// same actor name it:
///
/// | Parameter | Gets |
/// |---|---|
/// | `Handle<T>`, also inside another type | shared use, through `Deref` |
/// | `#[elicit(handle)] name: &T` | shared use |
/// | `#[elicit(handle)] name: &mut T` | sole use, for the length of the call |
/// | `#[elicit(take)] name: T` | the value; the handle ends |
///
/// Handles live in one process. One that is not used for [`Limits::handle_idle`](crate::Limits)
/// is dropped. A clone shares the value, which cannot be changed or taken while a clone is kept.
///
/// ```
/// use elicit_runtime::{Handle, elicit};
///
/// #[elicit(tool)]
/// fn open() -> Handle<Vec<String>> { Handle::new(Vec::new()) }
///
/// #[elicit(tool)]
/// fn add(#[elicit(handle)] list: &mut Vec<String>, item: String) { list.push(item) }
///
/// #[elicit(tool)]
/// fn close(#[elicit(take)] list: Vec<String>) -> String { list.join(", ") }
/// ```
pub struct Handle<T> {
    id: Id,
    value: Arc<T>,
}

impl<T: Send + Sync + 'static> Handle<T> {
    /// Wraps a value. The server keeps it once a tool returns the handle.
    ///
    /// # Panics
    ///
    /// If the system gives no random bytes.
    pub fn new(value: T) -> Self {
        Self {
            id: Id::random(),
            value: Arc::new(value),
        }
    }

    /// The id, as the caller sees it.
    ///
    /// This is not a method, so that it hides none of `T`'s.
    pub fn id(handle: &Self) -> String {
        handle.id.to_string()
    }

    /// The value for changing, unless the server or a clone shares it.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        Arc::get_mut(&mut self.value)
    }

    /// The value itself, unless the server or a clone shares it.
    pub fn into_inner(self) -> Option<T> {
        Arc::into_inner(self.value)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self {
            id: self.id,
            value: Arc::clone(&self.value),
        }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Leaves out the id, which is enough to use the handle where callers are anonymous.
impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle<{}>", short(type_name::<T>()))
    }
}

impl<T: fmt::Display> fmt::Display for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// A handle whose type is known only at run time.
///
/// As a parameter it accepts a handle of any type. As a result it gives an id that tools accept
/// as a [`Handle`] of the value's own type.
#[derive(Clone)]
pub struct AnyHandle {
    pub(crate) id: Id,
    type_name: &'static str,
    value: Arc<dyn Any + Send + Sync>,
}

impl AnyHandle {
    /// Wraps a value, as [`Handle::new`] does.
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        Handle::new(value).into()
    }

    /// The id, as the caller sees it.
    pub fn id(&self) -> String {
        self.id.to_string()
    }

    /// The type of the value.
    pub(crate) fn value_type(&self) -> TypeId {
        (*self.value).type_id()
    }

    /// The name of the value's type, less any paths.
    pub fn type_name(&self) -> String {
        short(self.type_name)
    }

    /// The value, if it is a `T`.
    pub fn downcast_ref<T: 'static>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }

    /// The same handle with its type, if the value is a `T`.
    pub fn downcast<T: Send + Sync + 'static>(&self) -> Option<Handle<T>> {
        let value = Arc::clone(&self.value).downcast().ok()?;
        Some(Handle { id: self.id, value })
    }

    /// The value for changing, if it is a `T` and is not shared.
    pub fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        Arc::get_mut(&mut self.value)?.downcast_mut()
    }

    /// The value itself, if it is a `T` and is not shared.
    pub fn into_inner<T: Send + Sync + 'static>(self) -> Option<T> {
        Arc::into_inner(self.value.downcast().ok()?)
    }

    /// The handle at a JSON pointer into a tool's value. Recovered programs call this.
    pub fn within(value: &impl serde::Serialize, pointer: &str) -> Option<Self> {
        let (json, handles) = collecting(|| crate::value::json::to_value(value));
        let id = Id::parse(json.ok()?.pointer(pointer)?.as_str()?)?;
        handles.into_iter().find(|handle| handle.id == id)
    }

    /// The same as `downcast`, with the reason for the caller.
    fn expect<T: Send + Sync + 'static>(&self) -> Result<Handle<T>, HandleError> {
        self.downcast().ok_or_else(|| HandleError::OtherType {
            held: self.type_name(),
            needed: short(type_name::<T>()),
        })
    }
}

impl<T: Send + Sync + 'static> From<Handle<T>> for AnyHandle {
    fn from(Handle { id, value }: Handle<T>) -> Self {
        Self {
            id,
            type_name: type_name::<T>(),
            value,
        }
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyHandle<{}>", self.type_name())
    }
}

/// All of the caller's handles to a `T`, oldest first. A tool gets them by taking this parameter.
///
/// Being listed does not keep a handle from expiring. Over HTTP such a tool needs an actor.
#[derive(Debug)]
pub struct Handles<T>(Vec<Handle<T>>);

impl<T> Deref for Handles<T> {
    type Target = [Handle<T>];

    fn deref(&self) -> &[Handle<T>] {
        &self.0
    }
}

impl<T> IntoIterator for Handles<T> {
    type Item = Handle<T>;
    type IntoIter = std::vec::IntoIter<Handle<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<T> FromIterator<Handle<T>> for Handles<T> {
    fn from_iter<I: IntoIterator<Item = Handle<T>>>(handles: I) -> Self {
        Self(handles.into_iter().collect())
    }
}

/// A type's name without its paths, cut short where type-level arithmetic would fill a page.
fn short(type_name: &str) -> String {
    const MAX_CHARS: usize = 80;
    let mut name = String::new();
    for piece in type_name.split("::") {
        // The word before a `::` is a part of a path.
        let kept = name.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        name.truncate(kept.len());
        name.push_str(piece);
    }
    if let Some((end, _)) = name.char_indices().nth(MAX_CHARS) {
        name.replace_range(end.., "…");
    }
    name
}
