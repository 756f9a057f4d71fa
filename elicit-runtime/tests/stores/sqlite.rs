//! SQLite, in files. The runtime's own tests hold it to the contract.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use elicit_runtime::testing::Value;
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteConnectOptions;

use crate::bank::saying;
use crate::directory;
use crate::refunds::{Ledger, Replica, paid};
use crate::sql::{self, Database};

async fn open(file: &Path) -> SqlitePool {
    let options = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(true);
    SqlitePool::connect_with(options).await.unwrap()
}

async fn empty(name: &str) -> SqlitePool {
    open(&directory(name).join("store.db")).await
}

impl Database for SqlitePool {
    async fn execute(&self, sql: &'static str) {
        sqlx::raw_sql(sql).execute(self).await.unwrap();
    }

    async fn number(&self, sql: &'static str) -> i64 {
        sqlx::query_scalar(sql).fetch_one(self).await.unwrap()
    }
}

#[tokio::test]
async fn a_dropped_table_is_made_again_as_an_emptied_store() {
    sql::a_dropped_table_is_made_again_as_an_emptied_store(empty("dropped").await).await;
}

#[tokio::test]
async fn a_write_gets_in_between_the_batches_of_a_sweep() {
    sql::a_write_gets_in_between_the_batches_of_a_sweep(empty("batches").await).await;
}

#[tokio::test]
async fn a_claim_starts_a_sweep_that_spares_it() {
    sql::a_claim_starts_a_sweep_that_spares_it(empty("sweep").await).await;
}

#[tokio::test]
async fn with_a_file_for_each_replica_only_the_one_that_asked_runs() {
    let ledger = Ledger::default();
    let mut asker = Replica::new(&ledger, empty("asker").await).await;
    let mut other = Replica::new(&ledger, empty("other").await).await;

    let used = asker.refund(1).await;
    other.assert_has_no_record_of(&used).await;

    let unused = asker.approval(2).await;
    other.assert_has_no_record_of(&unused).await;
    assert_eq!(ledger.payments(), [1]);
    assert_eq!(asker.send(&unused).await, paid(2));
    assert_eq!(ledger.payments(), [1, 2]);
}

/// The release that stored entries of version 1 wrote the sample, with examples/refunds. Its clock
/// stood in the year 2126, so that the rows do not expire. Never edit or remake these files.
#[tokio::test]
async fn a_file_of_version_1_gives_each_result_again() {
    let file = directory("golden").join("store.db");
    fs::write(&file, include_bytes!("golden/store.db")).unwrap();
    let samples = include_str!("golden/store-requests.json");
    let samples: [Value; 2] = serde_json::from_str(samples).unwrap();
    let ledger = Ledger::default();
    let mut replica = Replica::new(&ledger, open(&file).await).await;

    // The state is alive at the first of these times, and has expired at the second.
    let issued = UNIX_EPOCH + Duration::from_secs(4_922_899_201);
    for time in [issued, issued + Duration::from_secs(7200)] {
        replica.client.set_time(time);
        for sample in &samples {
            let request = &sample["request"];
            for request in [request, &saying("yes", request), &saying("no", request)] {
                let result = replica.result(request).await;
                assert_eq!(result["structuredContent"], sample["result"], "{result}");
            }
        }
    }
    assert_eq!(ledger.payments(), [0; 0]);
    replica.refund(3).await;
}
