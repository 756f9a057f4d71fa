//! Work on tokio, awaited and aborted.

use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Server, elicit};
use example_uom::{BlockingWork, Spawner};

use crate::Session;

const ABORTED: &str = "The work was aborted.";

impl Session {
    /// Gives the arguments that name the task.
    async fn spawn(&mut self, tool: &str, work: Value) -> Value {
        json!({ "handle": self.call(tool, json!({ "work": work })).await.unwrap() })
    }
}

#[tokio::test]
async fn blocking_work_gives_its_result_as_often_as_it_is_awaited() {
    let mut session = Session::start(example_uom::server()).await;
    let task = session
        .spawn("fall__spawn", json!({ "height_meters": 100 }))
        .await;
    let impact = session.call("fall__await", task.clone()).await.unwrap();
    // The closed form for quadratic drag.
    let (gravity, terminal) = (9.806_65_f64, 53.0);
    let seconds = terminal / gravity * (100.0 * gravity / (terminal * terminal)).exp().acosh();
    assert!(
        (impact["seconds"].as_f64().unwrap() - seconds).abs() < 0.005,
        "{impact}"
    );
    assert_eq!(
        session.call("fall__abort", task.clone()).await,
        Ok(json!(false))
    );
    assert_eq!(session.call("fall__await", task).await, Ok(impact));
}

#[tokio::test]
async fn async_work_ends_or_is_aborted_even_while_it_is_awaited() {
    let mut session = Session::start(example_uom::server()).await;
    let timer = |delay| json!({ "delay": delay, "message": "ring" });
    let task = session.spawn("timer__spawn", timer("1ms")).await;
    assert_eq!(session.call("timer__await", task).await, Ok(json!("ring")));

    let task = session.spawn("timer__spawn", timer("1h")).await;
    let wait = json!({ "name": "timer__await", "arguments": task });
    session.0.begin("tools/call", wait).await.unwrap();
    assert_eq!(
        session.call("timer__abort", task.clone()).await,
        Ok(json!(true))
    );
    assert_eq!(
        session.call("timer__await", task).await.unwrap_err(),
        ABORTED
    );
}

#[elicit]
enum Chore {
    Endless,
    Broken,
}

impl BlockingWork for Chore {
    type Output = ();

    fn run(self, aborted: impl Fn() -> bool) -> Option<()> {
        assert!(matches!(self, Self::Endless));
        while !aborted() {
            std::thread::yield_now();
        }
        None
    }
}

#[tokio::test]
async fn blocking_work_hears_of_an_abort_and_its_panic_is_an_error() {
    let server = Server::new("chores").plugin(Spawner::<Chore, _>::blocking());
    let mut session = Session::start(server).await;
    let task = session.spawn("task__spawn", json!("Endless")).await;
    assert_eq!(
        session.call("task__abort", task.clone()).await,
        Ok(json!(true))
    );
    assert_eq!(
        session.call("task__await", task).await.unwrap_err(),
        ABORTED
    );
    let task = session.spawn("task__spawn", json!("Broken")).await;
    assert_eq!(
        session.call("task__await", task).await.unwrap_err(),
        "The work panicked."
    );
}
