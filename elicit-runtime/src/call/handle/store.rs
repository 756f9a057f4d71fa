//! Keeps each owner's handles, within the limit and for as long as they are used.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, SystemTime};

use tokio::sync::RwLock;
use tokio::task::JoinHandle;

use super::{AnyHandle, Id, TooManyHandles, Wanted};
use crate::call::caller::Owner;
use crate::call::clock::Clock;
use crate::limits::Limits;
use crate::lock::locked;

/// How many lost handles are remembered.
const LATEST_LOSSES: usize = 256;

/// Empty while a call has sole use of its value, and for good once that is taken.
pub(super) type Slot = Arc<RwLock<Option<AnyHandle>>>;

pub(crate) struct HandleStore {
    clock: Arc<Clock>,
    limit: usize,
    idle: Duration,
    table: Mutex<Table>,
    pub(crate) losses: Mutex<Losses>,
}

/// The handles that were taken or have expired, so that an observer need not check all that it knows.
#[derive(Default)]
pub(crate) struct Losses {
    pub(crate) count: usize,
    /// Oldest first.
    pub(crate) latest: VecDeque<Id>,
}

#[derive(Default)]
struct Table {
    owners: HashMap<Owner, HashMap<Id, Held>>,
    /// How many calls in progress have been promised room for a handle.
    promised: HashMap<Owner, usize>,
    kept_so_far: u64,
    /// Runs for as long as there are handles.
    reaper: Option<JoinHandle<()>>,
}

struct Held {
    slot: Slot,
    value_type: TypeId,
    order: u64,
    /// How many bodies have had sole use of the value.
    revision: u64,
    last_used: SystemTime,
}

impl HandleStore {
    pub(crate) fn new(clock: Arc<Clock>, limits: &Limits) -> Arc<Self> {
        Arc::new(Self {
            clock,
            limit: limits.handles,
            idle: limits.handle_idle,
            table: Mutex::default(),
            losses: Mutex::default(),
        })
    }

    /// Sets room for one handle aside, or says why the owner cannot have one more.
    pub(crate) fn reserve(self: &Arc<Self>, owner: Owner) -> Result<Room, TooManyHandles> {
        let mut table = self.table();
        self.admit(table.used_by(&owner) + 1)?;
        *table.promised.entry(owner.clone()).or_default() += 1;
        Ok(Room {
            store: Arc::clone(self),
            owner: Some(owner),
        })
    }

    /// Keeps all of `handles` for the owner, or none. They may use the `room` that was set aside.
    pub(crate) fn keep(
        self: &Arc<Self>,
        owner: &Owner,
        handles: &[AnyHandle],
        room: Option<Room>,
    ) -> Result<(), TooManyHandles> {
        let now = self.clock.now();
        let table = &mut *self.table();
        // Under the same lock, so that the place is never counted twice, or free for another.
        if let Some(owner) = room.and_then(|mut room| room.owner.take()) {
            table.release(owner);
        }
        let held = table.owners.get(owner);
        let ids = handles.iter().map(|handle| handle.id);
        let new: HashSet<_> = ids
            .filter(|id| held.is_none_or(|held| !held.contains_key(id)))
            .collect();
        self.admit(table.used_by(owner) + new.len())?;

        let held = table.owners.entry(owner.clone()).or_default();
        for handle in handles {
            table.kept_so_far += 1;
            held.entry(handle.id).or_insert_with(|| Held {
                slot: Arc::new(RwLock::new(Some(handle.clone()))),
                value_type: handle.value_type(),
                order: table.kept_so_far,
                revision: 0,
                last_used: now,
            });
        }
        if table.reaper.as_ref().is_none_or(JoinHandle::is_finished) {
            let runtime = tokio::runtime::Handle::try_current().ok();
            table.reaper = runtime.map(|runtime| runtime.spawn(reap(Arc::downgrade(self))));
        }
        Ok(())
    }

    /// The live slots among those wanted, by their age, which is the one order of locking.
    pub(super) fn find(&self, owner: &Owner, wanted: &Wanted<'_>) -> BTreeMap<u64, (Id, Slot)> {
        let now = self.clock.now();
        let table = self.table();
        let Some(held) = table.owners.get(owner) else {
            return BTreeMap::new();
        };
        let named = wanted.named.iter().filter_map(|id| held.get_key_value(id));
        let listed = wanted
            .listed
            .iter()
            .flat_map(|listed| held.iter().filter(|(_, entry)| entry.value_type == *listed));
        named
            .chain(listed)
            .filter(|(_, entry)| !self.time_left(entry, now).is_zero())
            .map(|(id, entry)| (entry.order, (*id, Arc::clone(&entry.slot))))
            .collect()
    }

    pub(super) fn touch(&self, owner: &Owner, ids: impl Iterator<Item = Id>) {
        let now = self.clock.now();
        if let Some(held) = self.table().owners.get_mut(owner) {
            for id in ids {
                held.entry(id).and_modify(|entry| entry.last_used = now);
            }
        }
    }

    pub(crate) fn revision(&self, owner: &Owner, id: Id) -> Option<u64> {
        Some(self.table().owners.get(owner)?.get(&id)?.revision)
    }

    pub(super) fn revise(&self, owner: &Owner, id: Id) {
        if let Some(held) = self.table().owners.get_mut(owner) {
            held.entry(id).and_modify(|entry| entry.revision += 1);
        }
    }

    /// Forgets a handle whose slot has been emptied.
    pub(super) fn forget(&self, owner: &Owner, id: Id) {
        if let Some(held) = self.table().owners.get_mut(owner) {
            held.remove(&id);
        }
        self.note_loss(id);
    }

    fn note_loss(&self, id: Id) {
        let mut losses = locked(&self.losses);
        losses.count += 1;
        if losses.latest.len() == LATEST_LOSSES {
            losses.latest.pop_front();
        }
        losses.latest.push_back(id);
    }

    /// Drops the handles that have expired.
    pub(crate) fn sweep(&self) {
        let now = self.clock.now();
        let mut expired = Vec::new();
        self.table().owners.retain(|_, held| {
            expired.extend(held.extract_if(|_, entry| self.time_left(entry, now).is_zero()));
            !held.is_empty()
        });
        for (id, _) in &expired {
            self.note_loss(*id);
        }
        // A `Drop` is the author's code. So the values go outside the lock, and newest first, as in a scope.
        expired.sort_by_key(|(_, entry)| entry.order);
        for entry in expired.into_iter().rev() {
            _ = catch_unwind(AssertUnwindSafe(|| drop(entry)));
        }
    }

    /// The time until the next sweep. With no handles left it is `None`, and the reaper ends.
    fn next_sweep(&self) -> Option<Duration> {
        let now = self.clock.now();
        let mut table = self.table();
        let entries = table.owners.values().flat_map(HashMap::values);
        let soonest = entries.map(|entry| self.time_left(entry, now)).min();
        if soonest.is_none() {
            table.reaper = None;
        }
        // A sweep reads every entry, so handles that expire close together share one.
        let pause = (self.idle / 8).clamp(Duration::from_millis(1), Duration::from_secs(1));
        soonest.map(|soonest| soonest.max(pause))
    }

    fn time_left(&self, entry: &Held, now: SystemTime) -> Duration {
        // A call that holds the handle, or waits for it, has a share in its slot.
        if Arc::strong_count(&entry.slot) > 1 {
            return self.idle;
        }
        let unused = now.duration_since(entry.last_used);
        self.idle.saturating_sub(unused.unwrap_or_default())
    }

    fn admit(&self, count: usize) -> Result<(), TooManyHandles> {
        if count <= self.limit {
            return Ok(());
        }
        Err(TooManyHandles {
            limit: self.limit,
            idle: self.idle,
        })
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        locked(&self.table)
    }
}

impl Table {
    fn release(&mut self, owner: Owner) {
        if let Some(calls @ 2..) = self.promised.remove(&owner) {
            self.promised.insert(owner, calls - 1);
        }
    }

    fn used_by(&self, owner: &Owner) -> usize {
        let held = self.owners.get(owner).map(HashMap::len);
        let promised = self.promised.get(owner).copied();
        held.unwrap_or(0) + promised.unwrap_or(0)
    }
}

/// Room for one handle, so that calls which start together do not all run for the same last place.
pub(crate) struct Room {
    store: Arc<HandleStore>,
    /// Absent once the room has been used.
    owner: Option<Owner>,
}

impl Drop for Room {
    fn drop(&mut self) {
        if let Some(owner) = self.owner.take() {
            self.store.table().release(owner);
        }
    }
}

impl Drop for HandleStore {
    fn drop(&mut self) {
        if let Some(reaper) = self.table().reaper.take() {
            reaper.abort();
        }
    }
}

/// Drops expired values without waiting for another request.
async fn reap(store: Weak<HandleStore>) {
    let sweep = |store: Arc<HandleStore>| {
        store.sweep();
        store.next_sweep()
    };
    while let Some(pause) = store.upgrade().and_then(sweep) {
        tokio::time::sleep(pause).await;
    }
}
