//! PostgreSQL's parameters and values.

use elicit_runtime::ToolError;
use elicit_runtime::serde_json::Value;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::postgres::{PgConnectOptions, PgConnection, PgPool, PgPoolOptions, PgRow, PgValueFormat};
use sqlx::{AssertSqlSafe, Column, Executor, Postgres, Row, TypeInfo, ValueRef};

use crate::driver::{self, CONNECTION_WAIT, Driver, Results, TIME_LIMIT};
use crate::null::Null;
use crate::statement::{Bound, Statement};

pub(crate) async fn open(options: PgConnectOptions) -> sqlx::Result<PgPool> {
    let options = options.options([("statement_timeout", TIME_LIMIT.as_millis())]);
    PgPoolOptions::new()
        .acquire_timeout(CONNECTION_WAIT)
        .connect_with(options)
        .await
}

impl Driver for Postgres {
    async fn start<'a>(
        connection: &'a mut PgConnection,
        statement: &'a Statement,
    ) -> sqlx::Result<Results<'a, PgRow>> {
        let sql = AssertSqlSafe(statement.sql.as_str());
        let results =
            if statement.params.is_empty() {
                connection.fetch_many(sqlx::raw_sql(sql))
            } else {
                // A cached statement would keep the types of its first parameters, and misread others.
                let query = sqlx::query(sql).persistent(false);
                connection.fetch_many(statement.params.iter().fold(
                    query,
                    |query, param| match param {
                        Bound::Null => query.bind(Null),
                        Bound::Bool(value) => query.bind(value),
                        Bound::Integer(value) => query.bind(value),
                        Bound::Real(value) => query.bind(value),
                        Bound::Text(text) => query.bind(text),
                    },
                ))
            };
        Ok(results
            .map_ok(|result| result.map_left(|done| done.rows_affected()))
            .boxed())
    }

    fn cell(row: &PgRow, index: usize) -> Result<Value, ToolError> {
        let raw = row.try_get_raw(index)?;
        Ok(match raw.type_info().name() {
            _ if raw.is_null() => Value::Null,
            "VOID" => Value::Null,
            "BOOL" => row.try_get::<bool, _>(index)?.into(),
            "INT2" => row.try_get::<i16, _>(index)?.into(),
            "INT4" => row.try_get::<i32, _>(index)?.into(),
            "INT8" => row.try_get::<i64, _>(index)?.into(),
            // Through text, or 0.1 would become 0.10000000149.
            "FLOAT4" => driver::real(row.try_get::<f32, _>(index)?.to_string().parse()?),
            "FLOAT8" => driver::real(row.try_get(index)?),
            "BYTEA" => driver::bytes(&row.try_get::<Vec<u8>, _>(index)?),
            _ if raw.format() == PgValueFormat::Text => raw.as_str()?.into(),
            kind => row.try_get::<String, _>(index).map(Value::from).map_err(|_| {
                let name = row.column(index).name();
                format!("Column `{name}` is a {kind}, which a query with `params` cannot give. Cast it with `::text`.")
            })?,
        })
    }
}
