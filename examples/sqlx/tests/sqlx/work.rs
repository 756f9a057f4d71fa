//! A day in a shop, for either database.

use elicit_runtime::Limits;
use elicit_runtime::testing::{Value, json};

use crate::session::Session;

pub(crate) const EVERYTHING: &str = "SELECT * FROM stock ORDER BY id";
const INSERT: &str = "INSERT INTO stock VALUES ($1, $2, $3, $4)";
const HOSTILE: &str = "\"); drop(pool); // '; DROP TABLE stock; {x} \\ \u{202e}\n";

/// Uses all thirteen tools, and gives the rows that must be left.
pub(crate) async fn work(session: &mut Session, url: &str) -> Value {
    let pool = session.open(url).await;
    let create = "CREATE TABLE stock (id BIGINT PRIMARY KEY, name TEXT, price DOUBLE PRECISION, count INTEGER);
        INSERT INTO stock VALUES (1, 'nails', 0.1, 500)";
    session
        .ok("execute", json!({"pool": pool, "sql": create}))
        .await;

    let tx = session.ok("begin", json!({"pool": pool})).await;
    for params in [
        json!([2, HOSTILE, 3, null]),
        json!([i64::MIN, null, -0.5, 7]),
    ] {
        session
            .ok(
                "tx_execute",
                json!({"tx": tx, "sql": INSERT, "params": params}),
            )
            .await;
    }
    // Failures leave the transaction as it was, so the program can leave them out.
    let half = "INSERT INTO stock (id) VALUES (8); INSERT INTO stock (id) VALUES (1)";
    session
        .error("tx_execute", json!({"tx": tx, "sql": half}))
        .await;
    let twins = "INSERT INTO stock (id) VALUES (9) RETURNING id, id";
    session
        .error("tx_fetch_one", json!({"tx": tx, "sql": twins}))
        .await;
    let sold = "UPDATE stock SET count = count - $1 WHERE id = 1 RETURNING count";
    let left = session
        .ok(
            "tx_fetch_one",
            json!({"tx": tx, "sql": sold, "params": [20]}),
        )
        .await;
    assert_eq!(left["row"], json!({"count": 480}));
    session.ok("commit", json!({"tx": tx})).await;
    session
        .error("execute", json!({"pool": pool, "sql": half}))
        .await;

    let tx = session.ok("begin", json!({"pool": pool})).await;
    let deleted = session
        .ok("tx_execute", json!({"tx": tx, "sql": "DELETE FROM stock"}))
        .await;
    assert_eq!(deleted["rows_affected"], 3);
    assert_eq!(
        session
            .ok("tx_fetch_all", json!({"tx": tx, "sql": EVERYTHING}))
            .await["rows"],
        json!([])
    );
    assert_eq!(
        session
            .ok("tx_fetch_optional", json!({"tx": tx, "sql": EVERYTHING}))
            .await["row"],
        json!(null)
    );
    session.ok("rollback", json!({"tx": tx})).await;

    // Abandoned. The write after it would wait for its lock, on the server and in the program.
    let tx = session.ok("begin", json!({"pool": pool})).await;
    session
        .ok(
            "tx_execute",
            json!({"tx": tx, "sql": "UPDATE stock SET count = 0"}),
        )
        .await;
    for tool in ["fetch_one", "fetch_optional"] {
        session.client.advance(Limits::default().handle_idle / 2);
        session
            .ok(tool, json!({"pool": pool, "sql": "SELECT 1 AS one"}))
            .await;
    }
    let more = "UPDATE stock SET count = count + 1 WHERE id = 1";
    session
        .ok("execute", json!({"pool": pool, "sql": more}))
        .await;
    assert!(
        session
            .error("commit", json!({"tx": tx}))
            .await
            .contains("no such handle")
    );

    let rows = session.rows(&pool, EVERYTHING).await;
    session.ok("disconnect", json!({"pool": pool})).await;
    session
        .ok("std__concat", json!({"parts": ["not", "recorded"]}))
        .await;
    let expected = json!([
        {"id": i64::MIN, "name": null, "price": -0.5, "count": 7},
        {"id": 1, "name": "nails", "price": 0.1, "count": 481},
        {"id": 2, "name": HOSTILE, "price": 3.0, "count": null},
    ]);
    assert_eq!(rows, expected);
    rows
}
