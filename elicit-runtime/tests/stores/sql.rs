//! What holds on both SQL databases.

use std::pin::pin;
use std::time::Duration;

use elicit_runtime::Store;
use futures_util::FutureExt;
use tokio::time::{sleep, timeout};

use crate::refunds::{Ledger, Replica, paid};

/// A store whose table a test can reach.
pub trait Database: Store + Clone {
    async fn execute(&self, sql: &'static str);
    async fn number(&self, sql: &'static str) -> i64;
}

/// Several batches, and a part of one. `add_expired_rows` has the same number.
const EXPIRED: i64 = 2300;

async fn add_expired_rows(database: &impl Database) {
    database.prepare().await.unwrap();
    let sql = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2300)
        INSERT INTO elicit_once SELECT 'old ' || n, '', n FROM numbers";
    database.execute(sql).await;
    assert_eq!(expired_rows(database).await, EXPIRED);
}

async fn expired_rows(database: &impl Database) -> i64 {
    let sql = "SELECT count(*) FROM elicit_once WHERE key LIKE 'old %'";
    database.number(sql).await
}

pub async fn a_dropped_table_is_made_again_as_an_emptied_store(database: impl Database) {
    let ledger = Ledger::default();
    let mut replica = Replica::new(&ledger, database.clone()).await;
    let used = replica.refund(1).await;

    // First a resent yes finds the table missing, and then a first call does.
    database.execute("DROP TABLE elicit_once").await;
    replica.assert_has_no_record_of(&used).await;
    let used = replica.refund(2).await;

    database.execute("DROP TABLE elicit_once").await;
    replica.refund(3).await;
    replica.assert_has_no_record_of(&used).await;

    assert_eq!(ledger.payments(), [1, 2, 3]);
}

pub async fn a_write_gets_in_between_the_batches_of_a_sweep(database: impl Database) {
    let hour = Duration::from_secs(3600);
    add_expired_rows(&database).await;
    assert!(database.insert("before", "live", hour).await.unwrap());

    // The sweep moves only when it is polled, so it cannot outrun this test on a busy machine.
    let mut sweep = pin!(database.remove_expired());
    while expired_rows(&database).await == EXPIRED {
        assert!(sweep.as_mut().now_or_never().is_none());
    }
    assert!(database.insert("during", "live", hour).await.unwrap());
    assert!(expired_rows(&database).await > 0);

    sweep.await.unwrap();
    assert_eq!(expired_rows(&database).await, 0);
    for key in ["before", "during"] {
        assert_eq!(database.get(key).await.unwrap().as_deref(), Some("live"));
    }
}

pub async fn a_claim_starts_a_sweep_that_spares_it(database: impl Database) {
    add_expired_rows(&database).await;
    let ledger = Ledger::default();
    let mut replica = Replica::new(&ledger, database.clone()).await;
    let approval = replica.refund(1).await;

    let swept = async {
        while expired_rows(&database).await > 0 {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(Duration::from_secs(120), swept).await.unwrap();
    assert_eq!(replica.send(&approval).await, paid(1));
    assert_eq!(ledger.payments(), [1]);
}
