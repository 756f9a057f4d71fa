//! Calls that want the same handles at once.

use std::time::Duration;

use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Handle, Limits, Server, Tools, elicit};
use tokio::sync::Barrier;
use tokio::task::JoinSet;

#[elicit(tool)]
async fn account() -> Handle<i64> {
    Handle::new(0)
}

/// Loses an update, unless nothing else runs on either account meanwhile.
#[elicit(tool)]
async fn transfer(#[elicit(handle)] from: &mut i64, #[elicit(handle)] to: &mut i64, amount: i64) {
    let before = (*from, *to);
    tokio::task::yield_now().await;
    (*from, *to) = (before.0 - amount, before.1 + amount);
}

#[elicit(tool)]
async fn close(#[elicit(take)] account: i64) -> i64 {
    account
}

#[elicit(tool)]
async fn meet(account: Handle<i64>, #[elicit(context)] barrier: &Barrier) -> i64 {
    barrier.wait().await;
    *account
}

async fn start() -> (Tools, Value, Value) {
    let server = Server::new("bank")
        .module(module_path!())
        .context(Barrier::new(2));
    let tools = server.build().unwrap();
    let opened = all(&tools, vec![("account", json!({})); 2]).await;
    (tools, opened[0].clone(), opened[1].clone())
}

/// The values of those among the calls that succeed.
async fn all(tools: &Tools, calls: Vec<(&'static str, Value)>) -> Vec<Value> {
    let mut running = JoinSet::new();
    for (tool, arguments) in calls {
        let tools = tools.clone();
        running.spawn(async move { tools.call(tool, arguments).await.structured_content });
    }
    let results = tokio::time::timeout(Duration::from_secs(120), running.join_all()).await;
    let values = results.expect("no deadlock").into_iter().flatten();
    values.map(|value| value["result"].clone()).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn calls_that_cross_neither_deadlock_nor_lose_an_update() {
    let (tools, a, b) = start().await;
    let there = ("transfer", json!({"from": a, "to": b, "amount": 3}));
    let back = ("transfer", json!({"from": b, "to": a, "amount": 1}));
    let calls = [there, back].into_iter().cycle().take(400).collect();
    assert_eq!(all(&tools, calls).await.len(), 400);
    assert_eq!(
        all(&tools, vec![("close", json!({"account": b}))]).await,
        [400]
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn of_concurrent_takes_one_wins() {
    for _ in 0..25 {
        let (tools, a, _) = start().await;
        assert_eq!(
            all(&tools, vec![("close", json!({"account": a})); 8]).await,
            [0]
        );
    }
}

#[tokio::test]
async fn shared_uses_run_side_by_side() {
    let (tools, a, _) = start().await;
    assert_eq!(
        all(&tools, vec![("meet", json!({"account": a})); 2]).await,
        [0, 0]
    );
}

#[elicit(tool)]
async fn slow_account() -> Handle<i64> {
    tokio::time::sleep(Duration::from_secs(1)).await;
    Handle::new(0)
}

#[tokio::test(start_paused = true)]
async fn calls_that_start_together_run_only_if_their_handles_will_be_kept() {
    let mut limits = Limits::default();
    limits.handles = 10;
    let server = Server::new("bank")
        .module(module_path!())
        .context(Barrier::new(2));
    let tools = server.limits(limits).build().unwrap();
    let calls = (0..50).map(|_| tools.call("slow_account", json!({})));
    let results = futures_util::future::join_all(calls).await;
    let texts = Vec::from_iter(
        results
            .iter()
            .map(|result| json!(result.content).to_string()),
    );
    let count = |words| texts.iter().filter(|text| text.contains(words)).count();
    assert_eq!(
        (count("\"h_"), count("Nothing was run")),
        (10, 40),
        "{texts:?}"
    );
}
