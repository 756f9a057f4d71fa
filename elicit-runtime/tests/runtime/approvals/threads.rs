//! What may block in a plain `fn` with a confirmation stays off the runtime's thread.

use std::thread::{self, ThreadId};

use elicit_runtime::testing::{Client, Protocol, json};
use elicit_runtime::{Server, elicit};

use crate::approvals::shop::says;

/// The thread of the test's own runtime.
struct Worker(ThreadId);

impl Worker {
    fn is_free(&self) -> bool {
        self.0 != thread::current().id()
    }

    fn check(&self) -> Result<(), &'static str> {
        self.is_free().then_some(()).ok_or("on the worker")
    }
}

#[elicit(tool, confirm = "Sure?")]
fn always(#[elicit(context)] worker: &Worker) -> bool {
    worker.is_free()
}

#[elicit(tool, confirm(message = "Sure?", when = !worker.is_free()))]
fn never(#[elicit(context)] worker: &Worker) -> bool {
    worker.is_free()
}

#[elicit(tool, confirm = "Sure?")]
fn checked(#[elicit(context)] worker: &Worker, #[elicit(check = worker.check())] n: u8) -> bool {
    n == 1 && worker.is_free()
}

#[tokio::test]
async fn the_body_and_each_expression_run_on_another_thread() {
    for protocol in [Protocol::V2025_11_25, Protocol::V2026_07_28] {
        for (tool, arguments, waived, forms) in [
            ("always", json!({}), "never", 1),
            ("always", json!({}), "always", 0),
            ("never", json!({}), "always", 0),
            ("checked", json!({ "n": 1 }), "always", 1),
        ] {
            let server = Server::new("shop").module(module_path!()).waive(waived);
            let server = server.context(Worker(thread::current().id()));
            let mut client = Client::connect(server, protocol).await.unwrap();
            let person = says("yes");
            let called = client.call(tool, arguments, &person).await.unwrap();
            assert_eq!(
                (&*called.text, person.shown().len()),
                ("true", forms),
                "{tool}"
            );
        }
    }
}
