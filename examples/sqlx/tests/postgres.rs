//! The round trip against the empty PostgreSQL database at `TEST_POSTGRES`, whose URL has a password.

#[path = "sqlx/session.rs"]
mod session;
#[path = "sqlx/work.rs"]
mod work;

use elicit_runtime::testing::json;
use session::Session;
use url::Url;

/// A session, the operator's URL, and the same without its password.
async fn start() -> (Session, Url, String) {
    let url = std::env::var("TEST_POSTGRES").expect("TEST_POSTGRES is set");
    let session = Session::with(|sql| sql.allow_postgres(&url).unwrap()).await;
    let url = Url::parse(&url).unwrap();
    let mut public = url.clone();
    public.set_password(None).unwrap();
    (session, url, public.into())
}

#[tokio::test]
async fn the_recovered_program_leaves_the_same_database() {
    let (mut session, url, _) = start().await;
    let rows = work::work(&mut session, url.as_str()).await;
    let (binary, source) = session.recover().await;
    assert!(!source.contains(url.password().unwrap()), "{source}");

    let pool = session.open(url.as_str()).await;
    session
        .ok("execute", json!({"pool": pool, "sql": "DROP TABLE stock"}))
        .await;
    let mut program = binary.command();
    testbed::stdout(
        program
            .env("DATABASE_URL", url.as_str())
            .current_dir(&session.scratch),
    );
    assert_eq!(
        session.rows(&pool, work::EVERYTHING).await,
        rows,
        "{source}"
    );
}

#[tokio::test]
async fn values_keep_their_types_or_come_as_text() {
    let (mut session, _, public) = start().await;
    let pool = session.open(&public).await;
    let all = "SELECT true AS b, 1::int2 AS i, 0.1::float4 AS f, 'NaN'::float8 AS n, '\\x00ff'::bytea AS x,
        1.50 AS d, date '2026-03-04' AS day";
    let row = json!({"b": true, "i": 1, "f": 0.1, "n": "NaN", "x": "\\x00ff", "d": "1.50", "day": "2026-03-04"});
    assert_eq!(session.rows(&pool, all).await, json!([row]));

    let cast = json!({"pool": pool, "sql": "SELECT $1::date AS day", "params": ["2026-03-04"]});
    assert!(
        session
            .error("fetch_one", cast)
            .await
            .contains("`day` is a DATE")
    );
    let many = session
        .ok(
            "fetch_all",
            json!({"pool": pool, "sql": "SELECT generate_series(1, 5000)"}),
        )
        .await;
    assert_eq!(many["truncated"], true);
    session
        .ok("execute", json!({"pool": pool, "sql": "VACUUM"}))
        .await;
}
