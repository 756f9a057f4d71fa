//! A client of the SQL server, and the build of its recovered program.

use elicit_runtime::Recorder;
use elicit_runtime::testing::{Called, Client, Protocol, Script, Value, json};
use example_sqlx::Sql;
use tempfile::TempDir;
use testbed::Binary;

/// A server with a working directory of its own, inside a scratch directory.
pub(crate) struct Session {
    pub(crate) client: Client,
    pub(crate) scratch: TempDir,
}

impl Session {
    pub(crate) async fn with(allow: impl FnOnce(Sql) -> Sql) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let work = scratch.path().join("work");
        std::fs::create_dir(&work).unwrap();
        Self {
            client: connect(allow(Sql::within(work).unwrap())).await,
            scratch,
        }
    }

    pub(crate) async fn call(&mut self, tool: &str, arguments: Value) -> Called {
        let tool = if tool.contains("__") {
            tool.to_owned()
        } else {
            format!("sql__{tool}")
        };
        self.client
            .call(&tool, arguments, &Script::new())
            .await
            .unwrap()
    }

    pub(crate) async fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let called = self.call(tool, arguments.clone()).await;
        assert!(!called.is_error, "{tool} {arguments}: {}", called.text);
        called
            .structured
            .get("result")
            .unwrap_or(&called.structured)
            .clone()
    }

    pub(crate) async fn error(&mut self, tool: &str, arguments: Value) -> String {
        let called = self.call(tool, arguments.clone()).await;
        assert!(called.is_error, "{tool} {arguments} gave {}", called.text);
        called.text
    }

    pub(crate) async fn open(&mut self, url: &str) -> Value {
        self.ok("connect", json!({"url": url})).await
    }

    pub(crate) async fn rows(&mut self, pool: &Value, sql: &str) -> Value {
        self.ok("fetch_all", json!({"pool": pool, "sql": sql}))
            .await["rows"]
            .take()
    }

    /// Builds the recovered program, and also gives its source.
    pub(crate) async fn recover(&mut self) -> (Binary, String) {
        let project = self.ok("code__recover", json!({})).await;
        let [main_rs, cargo_toml] =
            ["main_rs", "cargo_toml"].map(|file| project[file].as_str().unwrap());
        let crates: Vec<_> = cargo_toml
            .lines()
            .filter(|line| line.contains("dependencies"))
            .collect();
        assert_eq!(
            crates,
            ["[dependencies.sqlx]", "[dependencies.tokio]"],
            "{cargo_toml}"
        );
        let binary = testbed::project!(main_rs, cargo_toml).build();
        assert_eq!(binary.warnings(), "", "{main_rs}");
        (binary, main_rs.to_owned())
    }
}

pub(crate) async fn connect(sql: Sql) -> Client {
    Client::connect(sql.server(Recorder::new()), Protocol::V2026_07_28)
        .await
        .unwrap()
}
