//! SQLite, kept to the one file that it was opened on.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::time::Instant;

use elicit_runtime::ToolError;
use elicit_runtime::serde_json::Value;
use futures_util::{StreamExt, TryStreamExt};
use libsqlite3_sys::{
    SQLITE_ATTACH, SQLITE_DENY, SQLITE_OK, SQLITE_PRAGMA, sqlite3_set_authorizer,
};
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteConnection, SqlitePool, SqlitePoolOptions, SqliteRow,
};
use sqlx::{AssertSqlSafe, Executor, Row, Sqlite, TypeInfo, ValueRef};

use crate::driver::{self, CONNECTION_WAIT, Driver, Results, TIME_LIMIT};
use crate::statement::{Bound, Statement};

pub(crate) async fn open(options: SqliteConnectOptions) -> sqlx::Result<SqlitePool> {
    SqlitePoolOptions::new()
        .acquire_timeout(CONNECTION_WAIT)
        // A database in memory lasts as long as its last connection.
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|connection, _| Box::pin(guard(connection)))
        .connect_with(options.pragma("temp_store", "MEMORY"))
        .await
}

async fn guard(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let mut locked = connection.lock_handle().await?;
    let database = locked.as_raw_handle().as_ptr();
    // SAFETY: the connection is open and locked, and the callback reads no user data.
    match unsafe { sqlite3_set_authorizer(database, Some(authorize), std::ptr::null_mut()) } {
        SQLITE_OK => Ok(()),
        _ => Err(sqlx::Error::Protocol(
            "SQLite refused the authorizer".to_owned(),
        )),
    }
}

/// Refuses whatever could open another file. SQLite asks after parsing, so no spelling gets past.
unsafe extern "C" fn authorize(
    _: *mut c_void,
    action: c_int,
    subject: *const c_char,
    _: *const c_char,
    _: *const c_char,
    _: *const c_char,
) -> c_int {
    // SAFETY: SQLite passes null, or a C string that outlives this call.
    let subject = (!subject.is_null()).then(|| unsafe { CStr::from_ptr(subject) }.to_bytes());
    let is_refused = match action {
        // `VACUUM INTO` attaches its target, and plain `VACUUM` a nameless scratch database.
        SQLITE_ATTACH => subject.is_none_or(|file| !file.is_empty()),
        SQLITE_PRAGMA => subject.is_none_or(|pragma| {
            let refused = [
                "data_store_directory",
                "hard_heap_limit",
                "soft_heap_limit",
                "temp_store",
                "temp_store_directory",
            ];
            refused
                .iter()
                .any(|name| pragma.eq_ignore_ascii_case(name.as_bytes()))
        }),
        _ => false,
    };
    if is_refused { SQLITE_DENY } else { SQLITE_OK }
}

impl Driver for Sqlite {
    async fn start<'a>(
        connection: &'a mut SqliteConnection,
        statement: &'a Statement,
    ) -> sqlx::Result<Results<'a, SqliteRow>> {
        let deadline = Instant::now() + TIME_LIMIT;
        connection
            .lock_handle()
            .await?
            .set_progress_handler(100_000, move || Instant::now() < deadline);

        // A cached statement would keep its columns through a change of the schema.
        let query = sqlx::query(AssertSqlSafe(statement.sql.as_str())).persistent(false);
        let query = statement
            .params
            .iter()
            .fold(query, |query, param| match param {
                Bound::Null => query.bind(None::<i64>),
                Bound::Bool(value) => query.bind(value),
                Bound::Integer(value) => query.bind(value),
                Bound::Real(value) => query.bind(value),
                Bound::Text(text) => query.bind(text),
            });
        let results = connection.fetch_many(query).map_err(explained);
        Ok(results
            .map_ok(|result| result.map_left(|done| done.rows_affected()))
            .boxed())
    }

    fn cell(row: &SqliteRow, index: usize) -> Result<Value, ToolError> {
        let raw = row.try_get_raw(index)?;
        Ok(match raw.type_info().name() {
            _ if raw.is_null() => Value::Null,
            "INTEGER" => row.try_get::<i64, _>(index)?.into(),
            "REAL" => driver::real(row.try_get(index)?),
            "BLOB" => driver::bytes(row.try_get(index)?),
            _ => row.try_get::<String, _>(index)?.into(),
        })
    }
}

/// SQLite's own words for this server's two rules name neither.
fn explained(error: sqlx::Error) -> sqlx::Error {
    let code = error
        .as_database_error()
        .and_then(|error| error.code()?.parse().ok());
    sqlx::Error::InvalidArgument(match code {
        Some(libsqlite3_sys::SQLITE_AUTH) => {
            "Not authorized: `ATTACH`, `VACUUM INTO` and pragmas about \
            directories or the process could reach beyond this database"
                .to_owned()
        }
        Some(libsqlite3_sys::SQLITE_INTERRUPT) => {
            format!("The statement was stopped after {TIME_LIMIT:?}")
        }
        _ => return error,
    })
}
