//! A refund that runs once. Usage: `example-refunds ADDRESS STORE LEDGER`, with the key in `REFUNDS_KEY`.

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;
use std::{env, process};

use elicit_runtime::{MemoryStore, Server, elicit};

/// The file that every replica appends its payments to.
struct Ledger(File);

impl Ledger {
    async fn pay(&self, order: u32, millis: u64) -> io::Result<String> {
        let line = format!("order {order} was paid by process {}\n", process::id());
        (&self.0).write_all(line.as_bytes())?;
        if millis > 0 {
            tokio::time::sleep(Duration::from_millis(millis)).await;
        }
        Ok(line)
    }
}

/// Refund an order, which takes the bank so many milliseconds.
#[elicit(tool, once, within = "1h", confirm = "Refund order {order}?")]
async fn refund(order: u32, millis: u64, #[elicit(context)] ledger: &Ledger) -> io::Result<String> {
    ledger.pay(order, millis).await
}

/// The same, but it makes no claim, and so pays each time that its approval is sent.
#[elicit(tool, confirm = "Refund order {order}?")]
async fn refund_each_time(
    order: u32,
    millis: u64,
    #[elicit(context)] ledger: &Ledger,
) -> io::Result<String> {
    ledger.pay(order, millis).await
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [address, store, ledger] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: example-refunds ADDRESS STORE LEDGER".into());
    };
    let server = Server::new("refunds")
        .module(module_path!())
        .key(env::var("REFUNDS_KEY").map_err(|error| format!("REFUNDS_KEY: {error}"))?)
        // Lets `refund_each_time` go without a claim. `refund` is marked `once`, and keeps its own.
        .allow_replay()
        .context(Ledger(
            File::options().create(true).append(true).open(ledger)?,
        ));
    let server = match store.split(':').next() {
        Some("memory") => server.store(MemoryStore::new()),
        Some("sqlite") => server.store(sqlx::SqlitePool::connect(store).await?),
        Some("postgres") => server.store(sqlx::PgPool::connect(store).await?),
        Some("redis") => server.store(
            redis::Client::open(&**store)?
                .get_connection_manager()
                .await?,
        ),
        _ => return Err("STORE is `memory`, or a sqlite:, postgres: or redis: URL".into()),
    };
    Ok(server.serve_http(address).await?)
}
