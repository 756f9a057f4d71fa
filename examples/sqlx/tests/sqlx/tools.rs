//! What the tools give, and what they refuse.

use elicit_runtime::testing::{Value, json};

use crate::Session;

async fn in_memory() -> (Session, Value) {
    let mut session = Session::new().await;
    let pool = session.open("sqlite::memory:").await;
    session
        .ok(
            "execute",
            json!({"pool": pool, "sql": "CREATE TABLE t (a UNIQUE)"}),
        )
        .await;
    (session, pool)
}

#[tokio::test]
async fn there_are_thirteen_and_they_say_what_they_establish() {
    let tools = Session::new().await.client.list_tools().await.unwrap();
    let count = |prefix| {
        tools
            .iter()
            .filter(|tool| tool["name"].as_str().unwrap().starts_with(prefix))
            .count()
    };
    assert_eq!(["sql__", "code__", "std__"].map(count), [13, 2, 5]);
    let commit = tools
        .iter()
        .find(|tool| tool["name"] == "sql__commit")
        .unwrap();
    assert!(
        commit["description"]
            .as_str()
            .unwrap()
            .contains("Establishes `Committed`")
    );
}

#[tokio::test]
async fn values_keep_their_types() {
    let (mut session, pool) = in_memory().await;
    let sql = "SELECT ? AS a, ? AS b, ? AS c, ? AS d, ? AS e, x'00ff' AS f, 9e999 AS g";
    let params = json!(["007", 7, 7.5, true, null]);
    let found = session
        .ok(
            "fetch_one",
            json!({"pool": pool, "sql": sql, "params": params}),
        )
        .await;
    assert_eq!(
        found["row"],
        json!({"a": "007", "b": 7, "c": 7.5, "d": 1, "e": null, "f": "\\x00ff", "g": "inf"})
    );
}

#[tokio::test]
async fn a_result_stops_at_the_row_limit_or_the_text_limit() {
    let (mut session, pool) = in_memory().await;
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (select, count, truncated) in [
        ("SELECT i FROM n LIMIT 1000", 1000, false),
        ("SELECT i FROM n", 1000, true),
        ("SELECT hex(zeroblob(200000)) FROM n LIMIT 9", 3, true),
    ] {
        let all = session
            .ok(
                "fetch_all",
                json!({"pool": pool, "sql": format!("{endless} {select}")}),
            )
            .await;
        assert_eq!(
            (all["rows"].as_array().unwrap().len(), &all["truncated"]),
            (count, &json!(truncated))
        );
    }
}

#[tokio::test]
async fn a_mistake_is_named_and_changes_nothing() {
    let (mut session, pool) = in_memory().await;
    let insert = "INSERT INTO t VALUES ($1)";
    for (tool, sql, params, cause) in [
        ("execute", insert, json!([[1]]), "params.0"),
        ("execute", insert, json!([u64::MAX]), "send it as text"),
        ("execute", " -- nothing", json!([]), "no statement"),
        ("execute", "SELECT 1\0", json!([]), "NUL"),
        (
            "execute",
            "INSERT INTO t VALUES (1); begin",
            json!([]),
            "sql__begin",
        ),
        (
            "execute",
            "INSERT INTO t VALUES (1); INSERT INTO u VALUES (1)",
            json!([]),
            "no such table",
        ),
        (
            "execute",
            "INSERT OR FAIL INTO t VALUES (1), (1)",
            json!([]),
            "UNIQUE",
        ),
        (
            "execute",
            "INSERT OR ROLLBACK INTO t VALUES (1), (1)",
            json!([]),
            "UNIQUE",
        ),
        (
            "fetch_all",
            "INSERT INTO t VALUES (1); SELECT 1",
            json!([]),
            "one statement",
        ),
        ("fetch_one", insert, json!([1]), "no row"),
    ] {
        let text = session
            .error(tool, json!({"pool": pool, "sql": sql, "params": params}))
            .await;
        assert!(text.contains(cause), "{sql}: {text}");
        assert_eq!(
            session.rows(&pool, "SELECT * FROM t").await,
            json!([]),
            "{sql}"
        );
    }
}

#[tokio::test]
async fn a_transaction_that_the_database_has_ended_cannot_go_on() {
    let (mut session, pool) = in_memory().await;
    for _ in 0..12 {
        let tx = session.ok("begin", json!({"pool": pool})).await;
        let run = |sql| json!({"tx": tx, "sql": sql});
        session
            .ok("tx_execute", run("INSERT INTO t VALUES (1)"))
            .await;
        for sql in [
            "INSERT OR ROLLBACK INTO t VALUES (1)",
            "INSERT INTO t VALUES (2)",
        ] {
            assert!(
                session
                    .error("tx_execute", run(sql))
                    .await
                    .contains("rolled the whole")
            );
        }
        session.error("commit", json!({"tx": tx})).await;
        assert_eq!(session.rows(&pool, "SELECT * FROM t").await, json!([]));
    }
}

#[tokio::test]
async fn a_pool_outlives_its_transactions() {
    let (mut session, pool) = in_memory().await;
    let tx = session.ok("begin", json!({"pool": pool})).await;
    assert!(
        session
            .error("disconnect", json!({"pool": pool}))
            .await
            .contains("End that one first")
    );
    assert!(
        session
            .error("commit", json!({"tx": pool}))
            .await
            .contains("a handle to `Pool`")
    );
    session.ok("commit", json!({"tx": tx})).await;
    session.ok("disconnect", json!({"pool": pool})).await;
    session.error("begin", json!({"pool": pool})).await;
}
