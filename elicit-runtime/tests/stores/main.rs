//! The contract of `once`, on the servers at `TEST_POSTGRES` and `TEST_REDIS`. `.ci/run stores` starts them.

#[path = "../runtime/approvals/once/bank.rs"]
mod bank;
#[path = "../runtime/approvals/once/contract.rs"]
mod contract;

use std::env;

use ::redis::aio::ConnectionManager;
use sqlx::PgPool;

use self::contract::contract;

contract!(
    postgres,
    PgPool::connect(&env::var("TEST_POSTGRES").unwrap())
        .await
        .unwrap()
);
contract!(redis, connection_manager().await);

async fn connection_manager() -> ConnectionManager {
    let client = ::redis::Client::open(env::var("TEST_REDIS").unwrap()).unwrap();
    client.get_connection_manager().await.unwrap()
}
