//! A recovered program leaves the same database as the calls did.

use elicit_runtime::Limits;
use elicit_runtime::testing::json;
use example_sqlx::Sql;

use crate::work::{EVERYTHING, work};
use crate::{Session, connect};

#[tokio::test]
async fn the_recovered_program_leaves_the_same_sqlite_database() {
    const SCHEMA: &str = "SELECT * FROM sqlite_schema";
    let mut session = Session::new().await;
    let rows = work(&mut session, "sqlite://shop.db").await;
    let (binary, source) = session.recover().await;
    let printed = binary.run();
    assert!(
        printed.contains("\nid=1, name=nails, price=0.1, count=481\n"),
        "{printed}"
    );
    let pool = session.open("sqlite://shop.db?mode=ro").await;
    let schema = session.rows(&pool, SCHEMA).await;

    session.client = connect(Sql::within(binary.directory()).unwrap()).await;
    let pool = session.open("sqlite://shop.db?mode=ro").await;
    assert_eq!(session.rows(&pool, EVERYTHING).await, rows, "{source}");
    assert_eq!(session.rows(&pool, SCHEMA).await, schema);
}

#[tokio::test]
async fn an_abandoned_transaction_is_rolled_back_when_its_handle_expires() {
    let mut session = Session::new().await;
    let pool = session.open("sqlite://shop.db").await;
    session
        .ok(
            "execute",
            json!({"pool": pool, "sql": "CREATE TABLE stock (id)"}),
        )
        .await;
    let tx = session.ok("begin", json!({"pool": pool})).await;
    session
        .ok(
            "tx_execute",
            json!({"tx": tx, "sql": "INSERT INTO stock VALUES (1)"}),
        )
        .await;
    let journal = session.scratch().join("work/shop.db-journal");
    assert!(journal.exists(), "the transaction is writing");

    // No request follows. Another program gets the write lock, and finds the table empty.
    session.client.advance(Limits::default().handle_idle);
    let url = format!(
        "sqlite://{}",
        session.scratch().join("work/shop.db").display()
    );
    let other = sqlx::SqlitePool::connect(&url).await.unwrap();
    let inserted = sqlx::query_scalar("INSERT INTO stock SELECT count(*) FROM stock RETURNING id");
    assert_eq!(inserted.fetch_all(&other).await.ok(), Some(vec![0_i64]));
}
