//! Where the claims of `once` tools are kept.

use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::OnceCell;

/// How long a store may take over one operation before it counts as down.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Why a [`Store`] failed. It goes to `tracing`, and never to a client.
pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// A map from text to text whose entries expire, shared by all replicas of a server.
///
/// It is implemented for [`MemoryStore`](crate::MemoryStore), and behind features for sqlx's
/// `SqlitePool` and `PgPool` and for redis' `ConnectionManager`. An implementation must make a write
/// durable before it reports success, and must never drop an entry before its time: when it is full,
/// it fails.
pub trait Store: Send + Sync + 'static {
    /// The value under `key`, unless it has expired.
    fn get(&self, key: &str) -> impl Future<Output = Result<Option<String>, StoreError>> + Send;

    /// Writes the entry unless `key` has a live one, in one atomic step, and says whether it did.
    fn insert(
        &self,
        key: &str,
        value: &str,
        ttl: Duration,
    ) -> impl Future<Output = Result<bool, StoreError>> + Send;

    /// Writes the entry, whether or not `key` has one.
    fn set(
        &self,
        key: &str,
        value: &str,
        ttl: Duration,
    ) -> impl Future<Output = Result<(), StoreError>> + Send;

    /// Runs before the first of the other methods, and again until it succeeds. Make a table here.
    fn prepare(&self) -> impl Future<Output = Result<(), StoreError>> + Send {
        async { Ok(()) }
    }

    /// Frees the room of expired entries. It runs at most once a minute, while claims are made.
    fn remove_expired(&self) -> impl Future<Output = Result<(), StoreError>> + Send {
        async { Ok(()) }
    }

    /// For a store that ends with its process: an id that no other has. State then opens only where
    /// the store has the id under which it was issued.
    fn instance(&self) -> Option<&str> {
        None
    }
}

/// The answer of a store, or `None` if it is down.
type Answer<'a, T> = BoxFuture<'a, Option<T>>;

/// A [`Store`] without its type, which is prepared first and never keeps a call waiting.
pub(crate) trait AnyStore: Send + Sync {
    fn get<'a>(&'a self, key: &'a str) -> Answer<'a, Option<String>>;
    fn insert<'a>(&'a self, key: &'a str, value: &'a str, ttl: Duration) -> Answer<'a, bool>;
    fn set<'a>(&'a self, key: &'a str, value: &'a str, ttl: Duration) -> Answer<'a, ()>;
    fn remove_expired(&self) -> Answer<'_, ()>;
    fn instance(&self) -> Option<&str>;
}

pub(super) struct Guarded<S> {
    pub(super) store: S,
    pub(super) prepared: OnceCell<()>,
}

impl<S: Store> Guarded<S> {
    fn run<'a, T, F>(&'a self, operation: impl FnOnce() -> F + Send + 'a) -> Answer<'a, T>
    where
        F: Future<Output = Result<T, StoreError>> + Send,
    {
        Box::pin(async move {
            let prepared = async {
                self.prepared
                    .get_or_try_init(|| self.store.prepare())
                    .await?;
                operation().await
            };
            let result = tokio::time::timeout(TIMEOUT, prepared).await;
            let result = result.unwrap_or_else(|late| Err(late.into()));
            result
                .map_err(|error| tracing::error!(target: "elicit", %error, "the store failed"))
                .ok()
        })
    }
}

impl<S: Store> AnyStore for Guarded<S> {
    fn get<'a>(&'a self, key: &'a str) -> Answer<'a, Option<String>> {
        self.run(move || self.store.get(key))
    }

    fn insert<'a>(&'a self, key: &'a str, value: &'a str, ttl: Duration) -> Answer<'a, bool> {
        self.run(move || self.store.insert(key, value, ttl))
    }

    fn set<'a>(&'a self, key: &'a str, value: &'a str, ttl: Duration) -> Answer<'a, ()> {
        self.run(move || self.store.set(key, value, ttl))
    }

    fn remove_expired(&self) -> Answer<'_, ()> {
        self.run(|| self.store.remove_expired())
    }

    fn instance(&self) -> Option<&str> {
        self.store.instance()
    }
}
