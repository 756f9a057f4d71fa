//! Claims in the table `elicit_once` of an SQL database, which expire by the database's clock.

use std::time::Duration;

use crate::call::once::{Store, StoreError};

/// `$now` is the time in milliseconds since 1970, and `$create` makes the table if it is missing.
macro_rules! store {
    ($pool:ty, now = $now:literal, create = $create:literal) => {
        /// Keeps its entries in the table `elicit_once`, which it makes.
        impl Store for $pool {
            async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
                let sql = concat!(
                    "SELECT value FROM elicit_once WHERE key = $1 AND expires > ",
                    $now
                );
                Ok(sqlx::query_scalar(sql)
                    .bind(key)
                    .fetch_optional(self)
                    .await?)
            }

            async fn insert(
                &self,
                key: &str,
                value: &str,
                ttl: Duration,
            ) -> Result<bool, StoreError> {
                let sql = concat!(upsert!($now), " WHERE elicit_once.expires <= ", $now);
                let query = sqlx::query(sql)
                    .bind(key)
                    .bind(value)
                    .bind(i64::try_from(ttl.as_millis())?);
                Ok(query.execute(self).await?.rows_affected() == 1)
            }

            async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
                let query = sqlx::query(upsert!($now)).bind(key).bind(value);
                query
                    .bind(i64::try_from(ttl.as_millis())?)
                    .execute(self)
                    .await?;
                Ok(())
            }

            async fn prepare(&self) -> Result<(), StoreError> {
                sqlx::raw_sql($create).execute(self).await?;
                Ok(())
            }

            async fn remove_expired(&self) -> Result<(), StoreError> {
                let sql = concat!("DELETE FROM elicit_once WHERE expires <= ", $now);
                sqlx::query(sql).execute(self).await?;
                Ok(())
            }
        }
    };
}

macro_rules! upsert {
    ($now:literal) => {
        concat!(
            "INSERT INTO elicit_once (key, value, expires) VALUES ($1, $2, $3 + ",
            $now,
            ") ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires"
        )
    };
}

#[cfg(feature = "sqlite")]
store!(
    sqlx::SqlitePool,
    now = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)",
    create = "CREATE TABLE IF NOT EXISTS elicit_once
            (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires BIGINT NOT NULL);
        CREATE INDEX IF NOT EXISTS elicit_once_expires ON elicit_once (expires)"
);

// `IF NOT EXISTS` alone fails for replicas that start together, and for a role that may not create.
#[cfg(feature = "postgres")]
store!(
    sqlx::PgPool,
    now = "CAST(extract(epoch FROM now()) * 1000 AS BIGINT)",
    create = "DO $$ BEGIN
        IF to_regclass('elicit_once') IS NULL THEN
            PERFORM pg_advisory_xact_lock(hashtext('elicit_once'));
            CREATE TABLE IF NOT EXISTS elicit_once
                (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires BIGINT NOT NULL);
            CREATE INDEX IF NOT EXISTS elicit_once_expires ON elicit_once (expires);
        END IF;
    END $$"
);
