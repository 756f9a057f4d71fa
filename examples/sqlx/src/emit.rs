//! Writes each call as the sqlx code that a person would write, with no trace of this server.

use elicit_runtime::literal::{Code, Dependency, NoLiteral};
use elicit_runtime::{EmitCode, Handle, Invocation, ToolError, code};

use crate::Sql;
use crate::access::Target;
use crate::driver::{Pool, Tx};
use crate::statement::{self, Bound, Params};

/// sqlx's own `Debug` shows each of SQLite's integers as a boolean.
const SHOW_SQLITE: &str = r#"
fn show(row: sqlx::sqlite::SqliteRow) {
    use sqlx::{Column, Row};
    let cell = |column: &sqlx::sqlite::SqliteColumn| {
        let bytes: Option<&[u8]> = row.get_unchecked(column.ordinal());
        format!("{}={}", column.name(), String::from_utf8_lossy(bytes.unwrap_or(b"NULL")))
    };
    println!("{}", row.columns().iter().map(cell).collect::<Vec<_>>().join(", "));
}"#;

pub(crate) struct AsSqlx;

impl EmitCode for AsSqlx {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        let tool = call.tool().rsplit("__").next().unwrap_or_default();
        Ok(match tool {
            "connect" => connect(
                call.value::<Sql>("self")?
                    .admit(call.value::<String>("url")?)?,
            )?,
            "disconnect" => Code::new(format!("{}.close().await", call.variable("pool")?)),
            "begin" => Code::new(format!("{}.begin().await?", call.variable("pool")?)),
            "commit" | "rollback" if call.value::<Tx>("tx")?.has_ended() => {
                Code::new(format!("drop({})", call.variable("tx")?))
            }
            "commit" | "rollback" => Code::new(format!("{}.{tool}().await?", call.variable("tx")?)),
            _ => query(call, tool)?,
        })
    }
}

fn connect(target: Target) -> Result<Code, NoLiteral> {
    let (code, driver) = match target {
        Target::Sqlite(_, url) => (
            code!("sqlx::SqlitePool::connect({}).await?", url.as_str())?,
            "sqlite-bundled",
        ),
        Target::Postgres(_, Some(url)) => (
            code!("sqlx::PgPool::connect({}).await?", url.as_str())?,
            "postgres",
        ),
        Target::Postgres(_, None) => {
            let url = r#"&std::env::var("DATABASE_URL").map_err(|_| "set DATABASE_URL")?"#;
            (
                Code::new(url).between("sqlx::PgPool::connect(", ").await?"),
                "postgres",
            )
        }
    };
    let sqlx = Dependency::version("sqlx", "0.9.1").without_default_features();
    Ok(code.needing(sqlx.features(["runtime-tokio", driver])))
}

fn query(call: &mut Invocation<'_>, tool: &str) -> Result<Code, ToolError> {
    let (pool, executor, method) = match tool.strip_prefix("tx_") {
        Some(method) => (
            &call.value::<Tx>("tx")?.pool,
            format!("&mut *{}", call.variable("tx")?),
            method,
        ),
        None => (
            call.value::<Handle<Pool>>("pool")?,
            format!("&{}", call.variable("pool")?),
            tool,
        ),
    };
    let is_postgres = matches!(**pool, Pool::Postgres(_));
    let sql = call.value::<String>("sql")?.as_str();
    let params = statement::bound(call.value::<Params>("params")?)?;

    // Only `raw_sql` takes several statements on PostgreSQL. Uncached, for the server's reasons.
    let mut query = match params.is_empty() && method == "execute" {
        true => code!("sqlx::raw_sql({})", sql)?,
        false => code!("sqlx::query({}).persistent(false)", sql)?,
    };
    for param in params {
        let value = match param {
            Bound::Null if is_postgres => {
                let items = include_str!("null.rs")
                    .split_once("\n\n")
                    .unwrap_or_default()
                    .1;
                call.item(Code::new(items));
                Code::new("Null")
            }
            Bound::Null => Code::new("None::<i64>"),
            Bound::Bool(value) => Code::of(&value)?,
            Bound::Integer(value) => Code::of(&value)?,
            Bound::Real(value) => Code::of(&value)?,
            Bound::Text(text) => Code::of(&text.as_str())?,
        };
        query = query.between("", &format!(".bind({value})"));
    }
    let run = query.between("", &format!(".{method}({executor}).await?"));
    if method == "execute" {
        return Ok(run);
    }
    let show = if is_postgres {
        "println!(\"{row:?}\");"
    } else {
        call.item(Code::new(SHOW_SQLITE));
        "show(row);"
    };
    let (before, after) = match method {
        "fetch_all" => ("for row in ", format!(" {{ {show} }}")),
        "fetch_optional" => ("if let Some(row) = ", format!(" {{ {show} }}")),
        _ => ("let row = ", format!("; {show}")),
    };
    Ok(run.between(before, &after))
}
