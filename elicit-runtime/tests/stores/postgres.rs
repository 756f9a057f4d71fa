//! PostgreSQL, directly and behind pgbouncer in transaction mode.

use std::env;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::{Store, StoreError};
use futures_util::future::join_all;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, PgPool};

use crate::contract::{self, contract};
use crate::log::Log;
use crate::refunds::{Ledger, Replica, paid};
use crate::sql::{self, Database};

contract!(directly, connect("TEST_POSTGRES", "postgres").await);

async fn connect(variable: &str, database: &str) -> PgPool {
    let options: PgConnectOptions = env::var(variable).unwrap().parse().unwrap();
    let pool = PgPool::connect_with(options.database(database)).await;
    pool.unwrap()
}

/// Makes an empty database, and gives its name.
async fn create_database() -> String {
    let name = format!("test_{}", getrandom::u64().unwrap());
    let sql = AssertSqlSafe(format!("CREATE DATABASE {name}"));
    let pool = connect("TEST_POSTGRES", "postgres").await;
    sqlx::raw_sql(sql).execute(&pool).await.unwrap();
    name
}

async fn empty() -> PgPool {
    connect("TEST_POSTGRES", &create_database().await).await
}

impl Database for PgPool {
    async fn execute(&self, sql: &'static str) {
        sqlx::raw_sql(sql).execute(self).await.unwrap();
    }

    async fn number(&self, sql: &'static str) -> i64 {
        sqlx::query_scalar(sql).fetch_one(self).await.unwrap()
    }
}

#[tokio::test]
async fn a_dropped_table_is_made_again_as_an_emptied_store() {
    sql::a_dropped_table_is_made_again_as_an_emptied_store(empty().await).await;
}

#[tokio::test]
async fn a_write_gets_in_between_the_batches_of_a_sweep() {
    sql::a_write_gets_in_between_the_batches_of_a_sweep(empty().await).await;
}

#[tokio::test]
async fn a_claim_starts_a_sweep_that_spares_it() {
    sql::a_claim_starts_a_sweep_that_spares_it(empty().await).await;
}

#[tokio::test]
async fn flows_that_race_behind_pgbouncer_run_once_and_meet_no_error() {
    const FLOWS: u32 = 200;
    const AT_ONCE: u32 = 5;

    let log = Log::start();
    let ledger = Ledger::default();
    let failures = Arc::default();
    let database = create_database().await;
    let mut replicas = Vec::new();
    for _ in 0..2 {
        let store = Watched {
            pool: connect("TEST_PGBOUNCER", &database).await,
            failures: Arc::clone(&failures),
        };
        replicas.push(Replica::new(&ledger, store).await);
    }

    // Gives the answers that are not the flow's result.
    let lane = async |first: u32| {
        let mut connections = Vec::new();
        for replica in replicas.iter().chain(&replicas) {
            connections.push(replica.another().await);
        }
        let mut wrong = Vec::new();
        for order in (first..FLOWS).step_by(AT_ONCE as usize) {
            let approval = connections[order as usize % 2].approval(order).await;
            let copies = connections.iter_mut().map(|it| it.send(&approval));
            let answers = join_all(copies).await;
            wrong.extend(answers.into_iter().filter(|text| *text != paid(order)));
        }
        wrong
    };
    let wrong = join_all((0..AT_ONCE).map(lane)).await.concat();

    assert_eq!(*failures.lock().unwrap(), [""; 0]);
    assert_eq!(log.errors(), [""; 0]);
    assert_eq!(wrong, [""; 0]);
    assert_eq!(ledger.payments(), Vec::from_iter(0..FLOWS));
}

/// Notes every failure. The runtime tries an operation again, and logs only its last failure.
struct Watched {
    pool: PgPool,
    failures: Arc<Mutex<Vec<String>>>,
}

impl Watched {
    fn note<T>(&self, result: Result<T, StoreError>) -> Result<T, StoreError> {
        result.inspect_err(|error| self.failures.lock().unwrap().push(error.to_string()))
    }
}

impl Store for Watched {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.note(self.pool.get(key).await)
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        self.note(self.pool.insert(key, value, ttl).await)
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        self.note(self.pool.set(key, value, ttl).await)
    }

    async fn prepare(&self) -> Result<(), StoreError> {
        self.note(Store::prepare(&self.pool).await)
    }

    async fn remove_expired(&self) -> Result<(), StoreError> {
        self.note(self.pool.remove_expired().await)
    }
}
