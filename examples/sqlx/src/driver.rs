//! Pools and transactions of either database, and the one way in which SQL runs on them.

use std::time::Duration;

use elicit_runtime::serde_json::{Map, Value};
use elicit_runtime::{Handle, ToolError, elicit};
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use sqlx::{Column, Connection, Database, Either, Postgres, Row as _, Sqlite, Transaction};

use crate::access::Target;
use crate::statement::Statement;

/// The longest that one call's SQL may run.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The longest wait for a connection.
pub(crate) const CONNECTION_WAIT: Duration = Duration::from_secs(5);

const ROW_LIMIT: usize = 1000;

/// A result stops at the row that takes its text past this.
const TEXT_LIMIT: usize = 1 << 20;

/// Values by their columns' names.
pub(crate) type Row = Map<String, Value>;

/// The rows of a query.
#[elicit]
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) rows: Vec<Row>,
    /// Whether there were more rows. Page through them with `LIMIT` and `OFFSET`.
    truncated: bool,
    #[serde(skip)]
    pub(crate) affected: u64,
}

/// What a tool gives of a statement's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Count,
    All,
    One,
    Optional,
}

/// Counts of affected rows, and rows.
pub(crate) type Results<'a, R> = BoxStream<'a, sqlx::Result<Either<u64, R>>>;

/// What differs between the databases.
pub(crate) trait Driver: Database {
    /// Starts a statement, which ends by itself after the time limit.
    fn start<'a>(
        connection: &'a mut Self::Connection,
        statement: &'a Statement,
    ) -> impl Future<Output = sqlx::Result<Results<'a, Self::Row>>> + Send;

    fn cell(row: &Self::Row, index: usize) -> Result<Value, ToolError>;
}

pub(crate) enum Pool {
    Sqlite(sqlx::SqlitePool),
    Postgres(sqlx::PgPool),
}

pub(crate) struct Tx {
    /// `None` once the database has ended it.
    open: Option<Open>,
    /// Closing a pool waits for its transactions. Holding this makes `disconnect` refuse instead.
    pub(crate) pool: Handle<Pool>,
}

enum Open {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

const ENDED: &str = "The database has rolled the whole transaction back. Begin a new one.";

impl Pool {
    pub(crate) async fn open(target: Target) -> sqlx::Result<Self> {
        match target {
            Target::Sqlite(options, _) => crate::sqlite::open(options).await.map(Self::Sqlite),
            Target::Postgres(options, _) => {
                crate::postgres::open(options).await.map(Self::Postgres)
            }
        }
    }

    pub(crate) async fn close(self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }

    pub(crate) async fn run(&self, statement: Statement) -> Result<Rows, ToolError> {
        match self {
            Self::Sqlite(pool) => on_pool(pool, &statement).await,
            Self::Postgres(pool) => on_pool(pool, &statement).await,
        }
    }
}

impl Tx {
    pub(crate) async fn begin(pool: Handle<Pool>) -> sqlx::Result<Self> {
        let open = Some(match &*pool {
            Pool::Sqlite(pool) => Open::Sqlite(pool.begin().await?),
            Pool::Postgres(pool) => Open::Postgres(pool.begin().await?),
        });
        Ok(Self { open, pool })
    }

    pub(crate) async fn run(&mut self, statement: Statement) -> Result<Rows, ToolError> {
        let result = match self.open.as_mut().ok_or(ENDED)? {
            Open::Sqlite(tx) => atomically::<Sqlite>(tx, &statement).await,
            Open::Postgres(tx) => atomically::<Postgres>(tx, &statement).await,
        };
        result.unwrap_or_else(|cause| {
            self.open = None;
            Err(format!("{cause}. {ENDED}").into())
        })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.open.is_none()
    }

    pub(crate) async fn commit(self) -> Result<(), ToolError> {
        Ok(match self.open.ok_or(ENDED)? {
            Open::Sqlite(tx) => tx.commit().await,
            Open::Postgres(tx) => tx.commit().await,
        }?)
    }

    pub(crate) async fn rollback(self) -> Result<(), ToolError> {
        Ok(match self.open {
            Some(Open::Sqlite(tx)) => tx.rollback().await,
            Some(Open::Postgres(tx)) => tx.rollback().await,
            None => Ok(()),
        }?)
    }
}

async fn on_pool<D: Driver>(
    pool: &sqlx::Pool<D>,
    statement: &Statement,
) -> Result<Rows, ToolError> {
    let mut connection = pool.acquire().await?;
    if statement.stands_alone {
        return collect::<D>(&mut connection, statement).await;
    }
    atomically::<D>(&mut connection, statement).await?
}

/// Runs a statement in a transaction of its own, or under a savepoint.
///
/// A failed call is left out of the recovered program, so it must leave nothing in the database
/// either. The outer error says that what was around the statement is lost too.
async fn atomically<D: Driver>(
    connection: &mut D::Connection,
    statement: &Statement,
) -> Result<Result<Rows, ToolError>, ToolError> {
    let was_inside = connection.is_in_transaction();
    let mut savepoint = connection.begin().await?;
    match collect::<D>(&mut savepoint, statement).await {
        Ok(rows) => Ok(savepoint.commit().await.map(|()| Ok(rows))?),
        Err(error) => match savepoint.rollback().await {
            Ok(()) if connection.is_in_transaction() == was_inside => Ok(Err(error)),
            _ => Err(error),
        },
    }
}

async fn collect<D: Driver>(
    connection: &mut D::Connection,
    statement: &Statement,
) -> Result<Rows, ToolError> {
    let limit = if statement.wanted == Wanted::All {
        ROW_LIMIT
    } else {
        1
    };
    let (mut rows, mut text) = (Rows::default(), 0);
    let mut results = D::start(connection, statement).await?;
    while let Some(result) = results.try_next().await? {
        match result {
            Either::Left(affected) => rows.affected += affected,
            Either::Right(_) if statement.wanted == Wanted::Count => {}
            Either::Right(_) if rows.rows.len() == limit || text > TEXT_LIMIT => {
                rows.truncated = true;
                break;
            }
            Either::Right(row) => {
                let row = decode::<D>(&row)?;
                text += row
                    .values()
                    .filter_map(Value::as_str)
                    .map(str::len)
                    .sum::<usize>();
                rows.rows.push(row);
            }
        }
    }
    if statement.wanted == Wanted::One && rows.rows.is_empty() {
        return Err(
            "The query gave no row. Where that is expected, use a `fetch_optional` tool.".into(),
        );
    }
    Ok(rows)
}

fn decode<D: Driver>(row: &D::Row) -> Result<Row, ToolError> {
    let mut values = Row::new();
    for (index, name) in row.columns().iter().map(Column::name).enumerate() {
        if values
            .insert(name.to_owned(), D::cell(row, index)?)
            .is_some()
        {
            return Err(format!("Two columns are named `{name}`. Rename one with `AS`.").into());
        }
    }
    Ok(values)
}

/// JSON has no number for infinity or NaN, so those are text.
pub(crate) fn real(value: f64) -> Value {
    if value.is_finite() {
        value.into()
    } else {
        value.to_string().into()
    }
}

/// Bytes as PostgreSQL spells them: `\x00ff`.
pub(crate) fn bytes(value: &[u8]) -> Value {
    let digits: String = value.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("\\x{digits}").into()
}
