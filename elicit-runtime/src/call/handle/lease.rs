//! One call's hold on its handles.
//!
//! A call locks all of them before any of its own code runs, and every call locks in the same
//! order. So no two calls can wait for each other, and a body never waits for a handle.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard};

use super::{AnyHandle, Handle, HandleError, HandleStore, Handles, Id};
use crate::call::caller::Owner;
use crate::lock::locked;

type WriteGuard = OwnedRwLockWriteGuard<Option<AnyHandle>>;

/// The handles that a call needs.
pub(crate) struct Wanted<'a> {
    /// Those in its arguments.
    pub(crate) named: Vec<Id>,
    /// Those among `named` that it changes or takes.
    pub(crate) sole: Vec<Id>,
    /// The types that it lists.
    pub(crate) listed: &'a [TypeId],
}

/// How a call holds one handle.
enum Hold {
    Shared(OwnedRwLockReadGuard<Option<AnyHandle>>),
    Sole(WriteGuard),
    /// A [`SoleUse`] has the lock.
    Lent,
}

/// The locks on all the handles of one call.
pub(crate) struct Lease {
    store: Arc<HandleStore>,
    owner: Owner,
    named: HashSet<Id>,
    /// Oldest first.
    order: Vec<Id>,
    holds: Mutex<HashMap<Id, Hold>>,
}

impl Lease {
    /// Waits until the wanted handles are free. An id that the owner does not hold is left out.
    pub(crate) async fn acquire(
        store: &Arc<HandleStore>,
        owner: Owner,
        wanted: Wanted<'_>,
    ) -> Self {
        let mut order = Vec::new();
        let mut holds = HashMap::new();
        for (id, slot) in store.find(&owner, &wanted).into_values() {
            let hold = if wanted.sole.contains(&id) {
                Hold::Sole(slot.write_owned().await)
            } else {
                Hold::Shared(slot.read_owned().await)
            };
            order.push(id);
            holds.insert(id, hold);
        }
        Self {
            store: Arc::clone(store),
            owner,
            named: wanted.named.into_iter().collect(),
            order,
            holds: Mutex::new(holds),
        }
    }

    /// The handle with this id, for shared use.
    pub(super) fn share(&self, id: &str) -> Result<AnyHandle, HandleError> {
        let holds = self.holds();
        match Id::parse(id).and_then(|id| holds.get(&id)) {
            Some(Hold::Shared(slot)) => Option::clone(slot).ok_or(HandleError::Unknown),
            Some(Hold::Sole(slot)) if slot.is_none() => Err(HandleError::Unknown),
            Some(Hold::Sole(_) | Hold::Lent) => Err(HandleError::GivenTwice),
            None => Err(HandleError::Unknown),
        }
    }

    /// The handles to a `T`, less any that this call changes or takes.
    pub(crate) fn list<T: Send + Sync + 'static>(&self) -> Handles<T> {
        let holds = self.holds();
        let shared = |id| match holds.get(id)? {
            Hold::Shared(slot) => slot.as_ref()?.downcast(),
            Hold::Sole(_) | Hold::Lent => None,
        };
        self.order.iter().filter_map(shared).collect()
    }

    /// Sole use of the value with this id. Nothing is consumed yet.
    pub(crate) fn lend<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        id: &str,
    ) -> Result<SoleUse<T>, HandleError> {
        let id = Id::parse(id).ok_or(HandleError::Unknown)?;
        let hold = self
            .holds()
            .get_mut(&id)
            .map(|hold| std::mem::replace(hold, Hold::Lent));
        let Hold::Sole(mut slot) = hold.ok_or(HandleError::Unknown)? else {
            return Err(HandleError::GivenTwice);
        };
        let Handle { value, .. } = slot.as_ref().ok_or(HandleError::Unknown)?.expect::<T>()?;
        // The slot gives up its share, so that `value` may be the only one.
        *slot = None;
        match Arc::try_unwrap(value) {
            Ok(value) => Ok(SoleUse {
                id,
                value: Some(value),
                slot,
                lease: Arc::clone(self),
            }),
            Err(value) => {
                *slot = Some(Handle { id, value }.into());
                Err(HandleError::StillHeld)
            }
        }
    }

    /// Each handle with its revision, which differs once another call may have changed its value.
    pub(crate) fn revisions(&self) -> impl Iterator<Item = String> {
        let revision = |&id| Some(format!("{id}@{}", self.store.revision(&self.owner, id)?));
        self.order.iter().filter_map(revision)
    }

    /// Notes that the body is about to get the values that it has sole use of, and may change them.
    pub(crate) fn revise_lent(&self) {
        for (&id, hold) in self.holds().iter() {
            if matches!(hold, Hold::Lent) {
                self.store.revise(&self.owner, id);
            }
        }
    }

    fn holds(&self) -> MutexGuard<'_, HashMap<Id, Hold>> {
        locked(&self.holds)
    }

    fn touch(&self, ids: impl Iterator<Item = Id>) {
        self.store.touch(&self.owner, ids);
    }
}

/// Idleness counts from the end of a call.
impl Drop for Lease {
    fn drop(&mut self) {
        // A handle that was only listed does not count as used.
        let held = self.order.iter().copied();
        self.touch(held.filter(|id| self.named.contains(id)));
    }
}

/// Sole use of a handle's value, which goes back unless it is taken.
pub struct SoleUse<T: Send + Sync + 'static> {
    id: Id,
    /// Present until `take` or the drop.
    value: Option<T>,
    slot: WriteGuard,
    lease: Arc<Lease>,
}

const PRESENT: &str = "the value is there until it is taken";

impl<T: Send + Sync + 'static> SoleUse<T> {
    /// Ends the handle. A call that waits for it then finds that it is gone.
    pub fn take(mut this: Self) -> T {
        this.lease.store.forget(&this.lease.owner, this.id);
        this.value.take().expect(PRESENT)
    }
}

impl<T: Send + Sync + 'static> Deref for SoleUse<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect(PRESENT)
    }
}

impl<T: Send + Sync + 'static> DerefMut for SoleUse<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect(PRESENT)
    }
}

/// For a placeholder in a message.
impl<T: fmt::Display + Send + Sync + 'static> fmt::Display for SoleUse<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Send + Sync + 'static> Drop for SoleUse<T> {
    fn drop(&mut self) {
        let id = self.id;
        *self.slot = self.value.take().map(|value| {
            let value = Arc::new(value);
            Handle { id, value }.into()
        });
        // Before the lock goes, or a long call could leave its handle expired.
        self.lease.touch(std::iter::once(id));
    }
}
