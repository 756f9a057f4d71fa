//! Thirteen SQL tools. Pools and transactions are handles, and the calls recover as plain sqlx.

mod access;
mod driver;
mod emit;
mod null;
mod postgres;
mod sqlite;
mod statement;

use elicit_runtime::{Established, Fragments, Handle, Recorder, Server, ToolError, elicit};

pub use access::Sql;
use driver::{Pool, Row, Rows, Tx, Wanted};
use statement::{Params, Statement};

/// The pool is open, and has reached its database.
#[elicit(prop)]
pub struct Connected;

/// The transaction is open, and nothing in it is permanent yet.
#[elicit(prop)]
pub struct Begun;

/// All that the transaction did is permanent.
#[elicit(prop)]
pub struct Committed;

/// All that the transaction did is undone.
#[elicit(prop)]
pub struct RolledBack;

/// What a statement changed.
#[elicit]
struct Executed {
    rows_affected: u64,
}

/// The first row, if there is one.
#[elicit]
struct Found {
    row: Option<Row>,
}

impl Sql {
    /// The server: these tools, `code__*` and `std__*`.
    pub fn server(self, recorder: Recorder) -> Server {
        Server::new("sqlx")
            .plugin(self)
            .plugin(recorder)
            .plugin(Fragments)
    }
}

/// Work with a SQL database. A call that fails changes nothing.
#[elicit(plugin = "sql", emit = emit::AsSqlx)]
impl Sql {
    /// Open a pool of connections, and give its handle.
    #[elicit(tool)]
    async fn connect(
        &self,
        /// `sqlite::memory:`, a file under the working directory such as `sqlite://shop.db`, or the
        /// PostgreSQL URL that the operator allows.
        url: &str,
    ) -> Result<(Handle<Pool>, Established<Connected>), ToolError> {
        let pool = Pool::open(self.admit(url)?).await?;
        Ok((Handle::new(pool), Connected::established()))
    }

    /// Close a pool, once its transactions have ended.
    #[elicit(tool)]
    async fn disconnect(&self, #[elicit(take)] pool: Pool) {
        pool.close().await;
    }

    /// Run SQL for its effect.
    #[elicit(tool)]
    async fn execute(
        &self,
        pool: Handle<Pool>,
        sql: &str,
        params: Params,
    ) -> Result<Executed, ToolError> {
        let rows = pool
            .run(Statement::new(sql, params, Wanted::Count)?)
            .await?;
        Ok(Executed {
            rows_affected: rows.affected,
        })
    }

    /// Run a query, and give up to 1,000 of its rows.
    #[elicit(tool)]
    async fn fetch_all(
        &self,
        pool: Handle<Pool>,
        sql: &str,
        params: Params,
    ) -> Result<Rows, ToolError> {
        pool.run(Statement::new(sql, params, Wanted::All)?).await
    }

    /// Run a query, and give its first row. It is an error if there is none.
    #[elicit(tool)]
    async fn fetch_one(
        &self,
        pool: Handle<Pool>,
        sql: &str,
        params: Params,
    ) -> Result<Found, ToolError> {
        pool.run(Statement::new(sql, params, Wanted::One)?)
            .await
            .map(first)
    }

    /// Run a query, and give its first row or null.
    #[elicit(tool)]
    async fn fetch_optional(
        &self,
        pool: Handle<Pool>,
        sql: &str,
        params: Params,
    ) -> Result<Found, ToolError> {
        pool.run(Statement::new(sql, params, Wanted::Optional)?)
            .await
            .map(first)
    }

    /// Begin a transaction, and give its handle. One that is left idle is rolled back.
    #[elicit(tool)]
    async fn begin(
        &self,
        pool: Handle<Pool>,
    ) -> Result<(Handle<Tx>, Established<Begun>), ToolError> {
        Ok((Handle::new(Tx::begin(pool).await?), Begun::established()))
    }

    /// Commit a transaction. This ends its handle.
    #[elicit(tool)]
    async fn commit(&self, #[elicit(take)] tx: Tx) -> Result<Established<Committed>, ToolError> {
        tx.commit().await.map(|()| Committed::established())
    }

    /// Roll a transaction back. This ends its handle.
    #[elicit(tool)]
    async fn rollback(&self, #[elicit(take)] tx: Tx) -> Result<Established<RolledBack>, ToolError> {
        tx.rollback().await.map(|()| RolledBack::established())
    }

    /// Run SQL for its effect, in a transaction.
    #[elicit(tool)]
    async fn tx_execute(
        &self,
        #[elicit(handle)] tx: &mut Tx,
        sql: &str,
        params: Params,
    ) -> Result<Executed, ToolError> {
        let rows = tx.run(Statement::new(sql, params, Wanted::Count)?).await?;
        Ok(Executed {
            rows_affected: rows.affected,
        })
    }

    /// Run a query in a transaction, and give up to 1,000 of its rows.
    #[elicit(tool)]
    async fn tx_fetch_all(
        &self,
        #[elicit(handle)] tx: &mut Tx,
        sql: &str,
        params: Params,
    ) -> Result<Rows, ToolError> {
        tx.run(Statement::new(sql, params, Wanted::All)?).await
    }

    /// Run a query in a transaction, and give its first row. It is an error if there is none.
    #[elicit(tool)]
    async fn tx_fetch_one(
        &self,
        #[elicit(handle)] tx: &mut Tx,
        sql: &str,
        params: Params,
    ) -> Result<Found, ToolError> {
        tx.run(Statement::new(sql, params, Wanted::One)?)
            .await
            .map(first)
    }

    /// Run a query in a transaction, and give its first row or null.
    #[elicit(tool)]
    async fn tx_fetch_optional(
        &self,
        #[elicit(handle)] tx: &mut Tx,
        sql: &str,
        params: Params,
    ) -> Result<Found, ToolError> {
        tx.run(Statement::new(sql, params, Wanted::Optional)?)
            .await
            .map(first)
    }
}

fn first(rows: Rows) -> Found {
    Found {
        row: rows.rows.into_iter().next(),
    }
}
