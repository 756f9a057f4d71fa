//! A server whose replicas keep nothing about a flow: all of it travels with the client, signed.
//!
//! So an approval that is sent twice runs twice, and the tool must make that harmless.

use std::collections::HashMap;
use std::env;

use elicit_runtime::{
    Actor, Approved, Consent, Decision, Event, Policy, Prepared, Server, ToolError, elicit,
};
use sqlx::SqlitePool;
use sqlx::sqlite::SqlitePoolOptions;

/// Create a project. The user is asked for its settings, and to approve its price.
#[elicit(tool)]
async fn create_project(
    #[elicit(context)] pool: &SqlitePool,
    #[elicit(context)] customer: &Customer,
    name: String,
    #[elicit(ask)] settings: Settings,
    #[elicit(policy = Cost(settings))] quote: Approved<Quote>,
) -> Result<Receipt, ToolError> {
    // Every run on one approval has the same Interaction ID, so only the first inserts a receipt.
    let reference = quote.interaction_id();
    let mut transaction = pool.begin().await?;
    let charge = sqlx::query("INSERT INTO receipts VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
        .bind(reference)
        .bind(&customer.0)
        .bind(&name)
        .bind(quote.cents);
    if charge.execute(&mut *transaction).await?.rows_affected() == 1 {
        let create = sqlx::query("INSERT INTO projects VALUES (?, ?, ?)")
            .bind(&customer.0)
            .bind(&name)
            .bind(&settings.host);
        create.execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    Ok(Receipt {
        project: name,
        reference: reference.to_owned(),
    })
}

/// List the projects' names.
#[elicit(tool, read_only)]
async fn list_projects(
    #[elicit(context)] pool: &SqlitePool,
    #[elicit(context)] customer: &Customer,
) -> sqlx::Result<Vec<String>> {
    let names = sqlx::query_scalar("SELECT name FROM projects WHERE customer = ?");
    names.bind(&customer.0).fetch_all(pool).await
}

/// List the receipts.
#[elicit(tool, read_only)]
async fn list_receipts(
    #[elicit(context)] pool: &SqlitePool,
    #[elicit(context)] customer: &Customer,
) -> sqlx::Result<Vec<Receipt>> {
    let query = sqlx::query_as("SELECT project, reference FROM receipts WHERE customer = ?");
    let rows = query.bind(&customer.0).fetch_all(pool).await?;
    let receipt = |(project, reference)| Receipt { project, reference };
    Ok(rows.into_iter().map(receipt).collect())
}

const TABLES: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS receipts (reference TEXT PRIMARY KEY, customer, project, cents);
    CREATE TABLE IF NOT EXISTS projects (customer, name, host);";

struct Customer(String);

/// How should the project run?
#[elicit]
struct Settings {
    /// Its name under example.com.
    host: String,
    /// Back it up every night?
    backup: Option<Backup>,
}

#[elicit]
struct Backup {
    /// The hour at which it starts, in UTC.
    #[elicit(range = 0..=23)]
    hour: u8,
}

#[elicit]
struct Receipt {
    project: String,
    /// The Interaction ID of the approval.
    reference: String,
}

/// The client can read this in the state, but cannot change it.
#[elicit]
struct Quote {
    cents: u32,
}

struct Cost<'a>(&'a Settings);

impl Policy for Cost<'_> {
    const ID: &'static str = "project-cost";
    const VERSION: u32 = 1;
    type Proposal = Quote;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<Quote>, ToolError> {
        let cents = match self.0.backup {
            Some(_) => 2800,
            None => 2500,
        };
        Ok(Prepared::Ask(Quote { cents }))
    }

    fn question(&self, quote: &Quote) -> String {
        format!("Pay {} cents a month?", quote.cents)
    }

    fn decide(&self, _: &Quote, answer: Consent) -> Decision {
        answer.into()
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = env::args().nth(1).ok_or("usage: example-stateless ADDR")?;
    // SQLite takes one writer at a time and keeps no queue, so calls wait in the pool's.
    let pool = SqlitePoolOptions::new()
        .max_connections(1)
        .connect(&variable("DATABASE_URL")?)
        .await?;
    sqlx::raw_sql(TABLES).execute(&pool).await?;
    let mut actors = HashMap::new();
    for entry in variable("TOKENS")?.split(',') {
        let (token, customer) = entry.rsplit_once('=').ok_or("write TOKEN=CUSTOMER")?;
        actors.insert(format!("Bearer {token}").into_bytes(), Actor::new(customer));
    }

    let mut server = Server::new("stateless").allow_replay().readable_state();
    // The first key signs and all of them verify, so a new one can be rolled out under load.
    for key in variable("KEYS")?.split(',') {
        server = server.key(key);
    }
    let server = server
        .module(module_path!())
        .actor(move |request| {
            let header = request.headers.get("authorization");
            let actor = header.and_then(|header| actors.get(header.as_bytes()));
            actor.cloned().ok_or("The token is missing or unknown.")
        })
        .context(pool)
        .context_from(|caller| {
            let actor = caller.actor().ok_or("Sign in first.")?;
            Ok(Customer(actor.id().to_owned()))
        })
        .on_event(log);
    Ok(server.serve_http(&address).await?)
}

fn variable(name: &str) -> Result<String, String> {
    env::var(name).map_err(|error| format!("{name}: {error}"))
}

fn log(event: &Event) {
    let id = event.interaction_id.as_deref().unwrap_or("-");
    eprintln!("{} {} {} {id}", event.tool, event.outcome, event.reason);
}
