//! The [`Store`](crate::Store) impls of other crates' database clients.

#[cfg(feature = "redis")]
mod redis;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod sql;
