//! Reads and writes a server's store. A failed operation is tried again, and none waits without end.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, timeout};

use super::deferred::{Deferred, Starter};
use super::memory::MemoryStore;
use super::store::{STORE_ID_KEY, Store, StoreError};
use crate::call::caller::{Actor, Caller, Owner};
use crate::call::continuation::random_id;
use crate::call::settings::ServerSettings;
use crate::call::tool::Tool;
use crate::value::digest::Digest;

/// How long a store may take over one operation, with all its attempts, before it counts as down.
const TIMEOUT: Duration = Duration::from_secs(10);

/// The pause before each further attempt. The first is for a connection that was closed while idle.
const PAUSES: [Duration; 2] = [Duration::ZERO, Duration::from_millis(100)];

const SWEEP_EVERY: Duration = Duration::from_secs(60);

const STORE_ID_TTL: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

/// The store is down or full. The cause has gone to `tracing`.
#[derive(Debug)]
pub(crate) struct StoreDown;

/// A server's store.
pub(crate) struct Claims {
    store: Box<dyn AnyStore>,
    /// Each task that has something left to write holds a receiver.
    writers: watch::Sender<()>,
    starter: Starter,
}

impl Claims {
    pub(crate) fn new(store: impl Store) -> Arc<Self> {
        let store: Box<dyn AnyStore> = match (&store as &dyn Any).downcast_ref::<MemoryStore>() {
            Some(memory) => Box::new(memory.clone()),
            None => Box::new(Arc::new(Database {
                store,
                is_prepared: Mutex::new(false),
                created: Instant::now(),
                next_sweep: AtomicU64::new(0),
            })),
        };
        Arc::new(Self {
            store,
            writers: watch::Sender::new(()),
            starter: Starter::default(),
        })
    }

    /// The id that the store has now. It changes when the store is emptied.
    pub(crate) async fn store_id(&self) -> Result<String, StoreDown> {
        self.store.id().await
    }

    /// The texts of the entries whose keys begin with `prefix`.
    #[cfg(feature = "hosted-pages")]
    pub(crate) async fn list(&self, prefix: &str) -> Result<Vec<String>, StoreDown> {
        self.store.list(prefix).await
    }

    /// Waits until every run's ending is in the store.
    pub(crate) async fn saved(&self) {
        self.writers.closed().await;
    }
}

/// The place of one entry.
#[derive(Clone)]
pub(crate) struct Slot {
    pub(crate) claims: Arc<Claims>,
    pub(crate) key: String,
    pub(crate) ttl: Duration,
    pub(crate) owner: Owner,
}

impl Slot {
    /// The place of a flow's entry. Stores hold these keys, so their making must never change.
    pub(in crate::call) fn new(
        claims: &Arc<Claims>,
        settings: &ServerSettings,
        tool: &Tool,
        caller: &Caller,
        flow: &str,
        ttl: Duration,
    ) -> Self {
        let actor = caller.actor();
        let parts = serde_json::json!([
            settings.name,
            tool.name(),
            actor.map(Actor::id),
            actor.and_then(Actor::scope),
            flow
        ]);
        Self {
            claims: Arc::clone(claims),
            key: Digest::default().value(&parts).finish(),
            ttl,
            owner: caller.owner(),
        }
    }

    /// The place of another kind of entry, which no flow's id can name.
    pub(in crate::call) fn beside(&self, kind: &str, ttl: Duration) -> Self {
        Self {
            key: Digest::default().text(kind).text(&self.key).finish(),
            ttl,
            ..self.clone()
        }
    }

    /// The place of the entry by which a process is woken, in the same store.
    pub(in crate::call) fn bell_of(&self, process: &str, ttl: Duration) -> Self {
        Self {
            claims: Arc::clone(&self.claims),
            key: Digest::default().text("bell").text(process).finish(),
            ttl,
            owner: Owner::Local,
        }
    }

    pub(super) async fn store_id(&self) -> Result<String, StoreDown> {
        self.claims.store_id().await
    }

    pub(crate) async fn get(&self) -> Result<Option<String>, StoreDown> {
        self.claims.store.get(self).await
    }

    /// Gives `false` if there is an entry, which an earlier attempt of this call may have written.
    pub(crate) async fn insert(&self, text: &str) -> Result<bool, StoreDown> {
        self.claims.store.insert(self, text).await
    }

    /// Inserts a text that nobody else would write, and so can tell whether the entry is this one.
    pub(super) async fn insert_unique(&self, text: &str) -> Result<bool, StoreDown> {
        if let Ok(true) = self.insert(text).await {
            return Ok(true);
        }
        let found = patiently(|| self.get()).await?;
        Ok(found.ok_or(StoreDown)? == text)
    }

    pub(crate) async fn set(&self, text: &str) -> Result<(), StoreDown> {
        self.claims.store.set(self, text).await
    }

    /// Makes a task that writes to the store, and that a shutdown waits for.
    pub(super) fn defer(&self, task: impl Future<Output = ()> + Send + 'static) -> Arc<Deferred> {
        let writer = self.claims.writers.subscribe();
        self.claims
            .starter
            .defer(task.map(|()| drop(writer)).boxed())
    }
}

/// Repeats a read even while it fails at once, for when giving up would use an approval up.
pub(super) async fn patiently<T, F>(read: impl Fn() -> F) -> Result<T, StoreDown>
where
    F: Future<Output = Result<T, StoreDown>>,
{
    let began = Instant::now();
    loop {
        match read().await {
            Err(StoreDown) if began.elapsed() < TIMEOUT => sleep(Duration::from_millis(250)).await,
            result => return result,
        }
    }
}

type Answer<'a, T> = BoxFuture<'a, Result<T, StoreDown>>;

/// A store without its type.
trait AnyStore: Send + Sync {
    fn id(&self) -> Answer<'_, String>;
    fn get<'a>(&'a self, slot: &'a Slot) -> Answer<'a, Option<String>>;
    fn insert<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, bool>;
    fn set<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, ()>;
    #[cfg(feature = "hosted-pages")]
    fn list<'a>(&'a self, prefix: &'a str) -> Answer<'a, Vec<String>>;
}

fn logged<T>(result: Result<T, StoreError>) -> Result<T, StoreDown> {
    result.map_err(|error| {
        tracing::error!(target: "elicit", %error, "the store failed");
        StoreDown
    })
}

/// Memory needs no second attempt, and is told whose entry it holds.
impl AnyStore for MemoryStore {
    fn id(&self) -> Answer<'_, String> {
        ready(Ok(self.id.clone())).boxed()
    }

    fn get<'a>(&'a self, slot: &'a Slot) -> Answer<'a, Option<String>> {
        ready(Ok(self.read(&slot.key))).boxed()
    }

    fn insert<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, bool> {
        let inserted = self.insert_for(&slot.owner, &slot.key, text, slot.ttl);
        ready(logged(inserted)).boxed()
    }

    fn set<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, ()> {
        ready(logged(self.set_for(&slot.owner, &slot.key, text, slot.ttl))).boxed()
    }

    #[cfg(feature = "hosted-pages")]
    fn list<'a>(&'a self, prefix: &'a str) -> Answer<'a, Vec<String>> {
        ready(Ok(self.read_all(prefix))).boxed()
    }
}

/// Any other store, which may be slow, be down, or have lost its table.
struct Database<S> {
    store: S,
    is_prepared: Mutex<bool>,
    created: Instant,
    /// In seconds since `created`.
    next_sweep: AtomicU64,
}

impl<S: Store> Database<S> {
    fn run<'a, T, F>(&'a self, operation: impl Fn() -> F + Send + Sync + 'a) -> Answer<'a, T>
    where
        T: Send,
        F: Future<Output = Result<T, StoreError>> + Send,
    {
        let attempts = async move {
            let mut result = self.attempt(&operation).await;
            for pause in PAUSES {
                let Err(error) = &result else { break };
                tracing::warn!(target: "elicit", %error, "the store failed, and is tried again");
                sleep(pause).await;
                result = self.attempt(&operation).await;
            }
            result
        };
        Box::pin(async move {
            let result = timeout(TIMEOUT, attempts).await;
            logged(result.unwrap_or_else(|late| Err(late.into())))
        })
    }

    async fn attempt<T, F>(&self, operation: &impl Fn() -> F) -> Result<T, StoreError>
    where
        F: Future<Output = Result<T, StoreError>>,
    {
        let mut is_prepared = self.is_prepared.lock().await;
        if !*is_prepared {
            self.store.prepare().await?;
            *is_prepared = true;
        }
        drop(is_prepared);
        let result = operation().await;
        if result.is_err() {
            // The table may have been dropped.
            *self.is_prepared.lock().await = false;
        }
        result
    }

    async fn id(&self) -> Result<String, StoreError> {
        if let Some(id) = self.store.instance() {
            return Ok(id.to_owned());
        }
        if let Some(id) = self.store.get(STORE_ID_KEY).await? {
            return Ok(id);
        }
        let new_id = random_id()?;
        self.store
            .insert(STORE_ID_KEY, &new_id, STORE_ID_TTL)
            .await?;
        // Another replica may have come first.
        let id = self.store.get(STORE_ID_KEY).await?;
        Ok(id.ok_or("it does not keep the entry that holds its id")?)
    }

    fn sweep_if_due(self: &Arc<Self>) {
        let now = self.created.elapsed().as_secs();
        let order = Ordering::Relaxed;
        let due = self.next_sweep.load(order);
        let next = now + SWEEP_EVERY.as_secs();
        // Of several calls that find it due, only the one that moves the time on sweeps.
        if due <= now
            && self
                .next_sweep
                .compare_exchange(due, next, order, order)
                .is_ok()
        {
            let database = Arc::clone(self);
            tokio::spawn(async move {
                let swept = timeout(SWEEP_EVERY, database.store.remove_expired()).await;
                // What is left for want of time is removed by the next sweep.
                _ = swept.map(logged);
            });
        }
    }
}

impl<S: Store> AnyStore for Arc<Database<S>> {
    fn id(&self) -> Answer<'_, String> {
        self.run(|| Database::id(self))
    }

    fn get<'a>(&'a self, slot: &'a Slot) -> Answer<'a, Option<String>> {
        self.run(move || self.store.get(&slot.key))
    }

    fn insert<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, bool> {
        self.sweep_if_due();
        self.run(move || self.store.insert(&slot.key, text, slot.ttl))
    }

    fn set<'a>(&'a self, slot: &'a Slot, text: &'a str) -> Answer<'a, ()> {
        self.run(move || self.store.set(&slot.key, text, slot.ttl))
    }

    #[cfg(feature = "hosted-pages")]
    fn list<'a>(&'a self, prefix: &'a str) -> Answer<'a, Vec<String>> {
        self.run(move || self.store.list(prefix))
    }
}
