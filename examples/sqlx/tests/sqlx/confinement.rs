//! No URL and no SQL reaches a database that the operator has not allowed.

use std::fs;

use elicit_runtime::testing::json;

use crate::Session;

/// The names beside the working directory.
fn outside(session: &Session) -> Vec<String> {
    let entries = fs::read_dir(session.scratch()).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[tokio::test]
async fn a_url_cannot_leave_the_working_directory() {
    let mut session = Session::new().await;
    let scratch = session.scratch().to_owned();
    fs::write(scratch.join("private.db"), "").unwrap();
    fs::create_dir(scratch.join("work/data")).unwrap();
    #[cfg(unix)]
    for (link, target) in [
        ("up", ""),
        ("linked.db", "private.db"),
        ("dangling.db", "new.db"),
    ] {
        std::os::unix::fs::symlink(scratch.join(target), scratch.join("work").join(link)).unwrap();
    }
    let root = scratch.display();
    let mut paths = [
        "../new.db",
        "../private.db",
        "data/../../new.db",
        "%2e%2e%2fnew.db",
        "",
        "data",
        "..",
        "missing/new.db",
    ]
    .map(str::to_owned)
    .to_vec();
    paths.extend([
        format!("{root}/new.db"),
        format!("{root}/work.db"),
        format!("file:{root}/new.db"),
        format!("%66ile:{root}/new.db"),
    ]);
    if cfg!(unix) {
        paths.extend(
            [
                "up/new.db",
                "linked.db",
                "linked.db/",
                "dangling.db",
                "dangling.db/",
                "dangling.db/.",
            ]
            .map(str::to_owned),
        );
    }
    for path in paths {
        for url in [
            format!("sqlite:{path}"),
            format!("sqlite://{path}?mode=rwc"),
        ] {
            let text = session.error("connect", json!({"url": url})).await;
            assert!(
                text.contains("under the server's working directory"),
                "{url}: {text}"
            );
        }
    }
    let text = session
        .error("connect", json!({"url": "sqlite://a.db?vfs=unix-none"}))
        .await;
    assert!(text.contains("one parameter"), "{text}");
    assert_eq!(outside(&session), ["private.db", "work"]);

    session.open("sqlite:data/../data/a.db").await;
    session
        .open(&format!("sqlite://{root}/work/b%20c.db"))
        .await;
    assert!(scratch.join("work/data/a.db").exists() && scratch.join("work/b c.db").exists());
}

#[tokio::test]
async fn sql_cannot_open_another_file() {
    let mut session = Session::new().await;
    let root = session.scratch().display().to_string();
    for url in ["sqlite::memory:", "sqlite://shop.db"] {
        let pool = session.open(url).await;
        session
            .ok(
                "execute",
                json!({"pool": pool, "sql": "CREATE TABLE t (a)"}),
            )
            .await;
        let tx = session.ok("begin", json!({"pool": pool})).await;
        for sql in [
            format!("ATTACH '{root}/new.db' AS other"),
            format!("SELECT 1; /* */ aTTach/**/DATABASE '{root}' || '/new.db' AS other"),
            format!("ATTACH 'file:{root}/new.db?mode=rwc' AS other"),
            "ATTACH $1 AS other".to_owned(),
            format!("PRAGMA main.TEMP_STORE_DIRECTORY = '{root}'"),
            "PRAGMA temp_store = FILE".to_owned(),
        ] {
            let params = [format!("{root}/new.db")];
            let text = session
                .error(
                    "execute",
                    json!({"pool": pool, "sql": sql, "params": params}),
                )
                .await;
            assert!(text.contains("Not authorized"), "{sql}: {text}");
            let text = session
                .error(
                    "tx_execute",
                    json!({"tx": tx, "sql": sql, "params": params}),
                )
                .await;
            assert!(text.contains("Not authorized"), "{sql}: {text}");
        }
        session.ok("rollback", json!({"tx": tx})).await;

        for into in [format!("'{root}/new.db'"), format!("'{root}' || '/new.db'")] {
            let text = session
                .error(
                    "execute",
                    json!({"pool": pool, "sql": format!("VACUUM INTO {into}")}),
                )
                .await;
            assert!(text.contains("Not authorized"), "{into}: {text}");
        }
        let load = format!("SELECT load_extension('{root}/none')");
        assert!(
            session
                .error("fetch_one", json!({"pool": pool, "sql": load}))
                .await
                .contains("not authorized")
        );
        session
            .ok("execute", json!({"pool": pool, "sql": "VACUUM"}))
            .await;
    }
    assert_eq!(outside(&session), ["work"]);
}

#[tokio::test]
async fn databases_in_memory_are_never_shared() {
    let mut session = Session::new().await;
    for url in [
        "sqlite::memory:",
        "sqlite://:memory:",
        "sqlite://named?mode=memory",
    ]
    .repeat(2)
    {
        let pool = session.open(url).await;
        session
            .ok(
                "execute",
                json!({"pool": pool, "sql": "CREATE TABLE t (a)"}),
            )
            .await;
    }
    assert_eq!(
        fs::read_dir(session.scratch().join("work"))
            .unwrap()
            .count(),
        0
    );
}

#[tokio::test]
async fn only_the_operators_url_is_allowed() {
    // Each is refused before any connection is tried.
    let allowed = "postgres://ann:hunter2@127.0.0.1:1/shop";
    let mut open = Session::with(|sql| sql.allow_postgres(allowed).unwrap()).await;
    for url in [
        "postgres://ann@127.0.0.1:1/other",
        "postgres://ann:guess@127.0.0.1:1/shop",
        "postgres://ann@127.0.0.1:1/shop?port=2",
        "mysql://127.0.0.1:1/shop",
    ] {
        let text = open.error("connect", json!({"url": url})).await;
        assert!(
            text.starts_with("This URL is not allowed") && !text.contains("hunter2"),
            "{text}"
        );
    }
    let text = Session::new()
        .await
        .error("connect", json!({"url": allowed}))
        .await;
    assert!(text.starts_with("This URL is not allowed"), "{text}");
}
