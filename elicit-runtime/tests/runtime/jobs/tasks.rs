//! Tasks for a client without the extension, which follows them with `elicit_task`.

use std::time::Duration;

use elicit_runtime::testing::{Client, Message, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Actor, Limits, Next, Outcome, Server};
use tokio::time::{Instant, sleep};

use super::{
    NEW, Office, SECOND, accept, ann, call, carriers, connect, replicas, replying, send, text, yes,
};
use crate::approvals::once::bank::KEY;

/// Begins a backup that is still running when its call ends, and gives the arguments that follow it.
async fn begin(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let result = call(client, tool, arguments).await;
    assert_eq!(result["structuredContent"]["status"], "running", "{result}");
    json!({ "task": result["structuredContent"]["task"] })
}

fn seconds(seconds: u32) -> Value {
    json!({ "seconds": seconds })
}

fn completed(value: impl Into<Value>) -> Value {
    json!({ "status": "completed", "result": value.into() })
}

#[tokio::test(start_paused = true)]
async fn a_short_task_and_a_long_one_give_their_result_on_every_protocol() {
    for protocol in Protocol::ALL {
        for (time, waits) in [(5, 0), (70, 3)] {
            let office = Office::default();
            let mut client = connect(office.server(), protocol).await;
            let called = client.call("restore", seconds(time), &yes()).await.unwrap();
            assert_eq!(called.structured, completed(time));
            assert_eq!(office.rows(), ["began", "ended"]);
            let is_wait = |message: &&Message| matches!(message, Message::Sent(it) if it["params"]["name"] == "elicit_task");
            assert_eq!(client.transcript().iter().filter(is_wait).count(), waits);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_model_is_told_how_far_it_is_and_what_to_call() {
    let mut client = connect(Office::default().server(), NEW).await;
    let began = Instant::now();
    let result = call(&mut client, "backup", seconds(70)).await;
    assert_eq!(began.elapsed(), Limits::default().task_wait);
    let content = &result["structuredContent"];
    let next = format!(
        "call `elicit_task` with {}",
        json!({ "task": content["task"] })
    );
    assert!(text(&result).contains(&next), "{result}");
    assert!(content["message"].as_str().unwrap().ends_with(" of 70"));

    let tools = client.list_tools().await.unwrap();
    let backup = tools.iter().find(|tool| tool["name"] == "backup").unwrap();
    let properties = &backup["outputSchema"]["properties"];
    assert_eq!(properties["status"]["enum"][3], "running");
    assert!(
        content
            .as_object()
            .unwrap()
            .keys()
            .all(|key| properties.get(key).is_some())
    );
}

#[tokio::test]
async fn elicit_task_is_listed_only_for_a_caller_who_has_a_task() {
    let names = |server: Server| {
        Vec::from_iter(server.build().unwrap().list().into_iter().map(|it| it.name))
    };
    assert!(names(Office::default().server()).contains(&"elicit_task".into()));
    let filtered = Office::default()
        .server()
        .filter(|_, tool| tool.name == "invite");
    assert_eq!(names(filtered), ["invite"]);
    assert!(names(Server::new("empty")).is_empty());
}

#[tokio::test(start_paused = true)]
async fn any_replica_answers_for_a_task_and_keeps_its_result_for_a_day() {
    let office = Office::default();
    let [mut first, mut second] = replicas(&office, ann()).await;
    let task = begin(&mut first.client, "backup", seconds(50)).await;
    // The connection is lost, and the task goes on.
    drop(first);
    let running = call(&mut second.client, "elicit_task", task.clone()).await;
    assert_eq!(running["structuredContent"]["status"], "running");
    for wait in [0, 23 * 60 * 60] {
        sleep(wait * SECOND).await;
        let result = call(&mut second.client, "elicit_task", task.clone()).await;
        assert_eq!(result["structuredContent"], completed(50));
    }
    sleep(2 * 60 * 60 * SECOND).await;
    let gone = call(&mut second.client, "elicit_task", task).await;
    assert!(text(&gone).starts_with("There is no task with this id"));
    assert_eq!(office.rows(), ["began", "ended"]);
}

#[tokio::test(start_paused = true)]
async fn no_other_actor_finds_a_task_or_cancels_it() {
    let office = Office::default();
    let mut client = connect(office.server(), ann()).await;
    let mut task = begin(&mut client, "backup", seconds(30)).await;
    let mine = task.clone();
    task["cancel"] = true.into();
    let tenant = Actor::new("ann").in_scope("acme");
    for profile in [
        ann().actor(Actor::new("bob")),
        ann().actor(tenant),
        Profile::new(NEW),
    ] {
        let mut other = client.another(profile).await.unwrap();
        let result = call(&mut other, "elicit_task", task.clone()).await;
        assert!(text(&result).starts_with("There is no task with this id"));
    }
    let result = call(&mut client, "elicit_task", mine).await;
    assert_eq!(result["structuredContent"], completed(30));
}

#[tokio::test(start_paused = true)]
async fn bad_arguments_name_their_fault() {
    let mut client = connect(Office::default().server(), NEW).await;
    for (arguments, fault) in [
        (json!({}), "`task`"),
        (json!({ "task": "backup.x", "answer": "yes" }), "`answer`"),
        (
            json!({ "task": "backup.x", "cancel": "perhaps" }),
            "`cancel`",
        ),
        (json!({ "task": "backup." }), "There is no task"),
        (json!({ "task": "invite.x" }), "There is no task"),
        (json!({ "task": "x".repeat(100_000) }), "There is no task"),
    ] {
        let result = call(&mut client, "elicit_task", arguments).await;
        assert!(
            result["isError"] == true && text(&result).contains(fault),
            "{result}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancel_on_another_replica_reaches_the_body_within_two_seconds() {
    let office = Office::default();
    let [mut first, mut second] = replicas(&office, ann()).await;
    let mut task = begin(&mut first.client, "backup", seconds(500)).await;
    task["cancel"] = true.into();
    let began = Instant::now();
    let result = call(&mut second.client, "elicit_task", task).await;
    assert!(began.elapsed() <= 2 * SECOND);
    assert_eq!(result["structuredContent"]["status"], "cancelled");
    assert!(text(&result).contains("may have done part of its work"));
    assert!(text(&result).ends_with("Half of it is restored."));
    assert_eq!(office.rows(), ["began", "stopped"]);
}

#[tokio::test(start_paused = true)]
async fn a_body_that_ignores_a_cancel_keeps_its_result() {
    let mut client = connect(Office::default().server(), NEW).await;
    let mut task = begin(&mut client, "stubborn", json!({})).await;
    task["cancel"] = true.into();
    let called = client.call("elicit_task", task, &Script::new()).await;
    assert_eq!(called.unwrap().structured, completed("all of it"));
}

#[tokio::test(start_paused = true)]
async fn a_resent_approval_gives_the_same_task() {
    let office = Office::default();
    let [mut first, mut second] = replicas(&office, ann()).await;
    let request = json!({ "name": "restore", "arguments": seconds(50) });
    let asked = send(&mut first.client, &request).await;
    let approval = replying(&request, &asked, accept(json!({ "decision": "yes" })));
    let (one, other) = tokio::join!(
        send(&mut first.client, &approval),
        send(&mut second.client, &approval)
    );
    assert!(one["structuredContent"]["task"].is_string());
    assert_eq!(
        one["structuredContent"]["task"],
        other["structuredContent"]["task"]
    );

    sleep(40 * SECOND).await;
    let no = replying(&request, &asked, json!({ "action": "decline" }));
    assert_eq!(
        send(&mut second.client, &no).await["structuredContent"],
        completed(50)
    );
    assert_eq!(office.rows(), ["began", "ended"]);
}

#[tokio::test(start_paused = true)]
async fn a_task_whose_process_is_gone_fails_within_a_minute() {
    let office = Office::default();
    let [mut first, mut second] = replicas(&office, ann()).await;
    let task = begin(&mut first.client, "backup", seconds(5000)).await;
    first
        .link
        .is_down
        .store(true, std::sync::atomic::Ordering::SeqCst);
    second.client.advance(60 * SECOND);
    let result = call(&mut second.client, "elicit_task", task).await;
    assert!(result["isError"] == true && text(&result).contains("may have done part of its work"));
    assert_eq!(office.rows(), ["began"]);
}

#[tokio::test(start_paused = true)]
async fn without_its_store_a_task_does_not_begin() {
    let office = Office::default();
    let [mut replica, _] = replicas(&office, ann()).await;
    replica
        .link
        .is_down
        .store(true, std::sync::atomic::Ordering::SeqCst);
    let result = call(&mut replica.client, "backup", seconds(1)).await;
    assert!(text(&result).contains("Nothing was run"), "{result}");
    assert!(office.rows().is_empty());
}

#[test]
fn with_a_key_a_task_needs_a_store_even_under_allow_replay() {
    let error = Office::default()
        .server()
        .key(KEY)
        .allow_replay()
        .build()
        .unwrap_err();
    let text = error.to_string();
    assert!(
        text.contains("`backup` is a task") && text.contains(".store("),
        "{text}"
    );
}

#[tokio::test(start_paused = true)]
async fn tasks_count_toward_the_limit_on_calls_and_can_still_be_followed() {
    let mut limits = Limits::default();
    limits.calls = 2;
    limits.task_wait = Duration::ZERO;
    let mut client = connect(Office::default().server().limits(limits), NEW).await;
    let mut task = begin(&mut client, "backup", seconds(500)).await;
    begin(&mut client, "backup", seconds(500)).await;
    let third = json!({ "name": "backup", "arguments": seconds(1) });
    let error = client
        .request("tools/call", third.clone())
        .await
        .unwrap_err();
    assert!(error.to_string().contains("limit of 2 calls"), "{error}");

    task["cancel"] = true.into();
    call(&mut client, "elicit_task", task).await;
    sleep(2 * SECOND).await;
    assert!(client.request("tools/call", third).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn hooks_go_around_a_task_and_it_has_one_event() {
    let office = Office::default();
    let server = office.server().around(|next: Next| async {
        let limited = tokio::time::timeout(30 * SECOND, next.run()).await;
        limited.map_err(|_| "It took too long")?
    });
    let mut client = connect(server, NEW).await;
    let called = client
        .call("backup", seconds(70), &Script::new())
        .await
        .unwrap();
    assert!(called.is_error && called.text.starts_with("It took too long"));
    let events = office.events.lock().unwrap();
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| event.outcome)),
        [Outcome::Failed]
    );
}

#[tokio::test]
async fn a_task_that_panics_on_an_edited_value_has_failed() {
    let mut client = connect(Office::default().server(), ann().tasks()).await;
    let person = Script::new()
        .accept(json!({ "decision": "edit" }))
        .accept(json!({ "parts": 0 }))
        .accept(json!({ "decision": "yes" }));
    let called = client.call("split", json!({ "parts": 4 }), &person).await;
    let failure = called.unwrap_err().to_string();
    assert!(failure.contains("The tool panicked"), "{failure}");
    assert!(failure.contains(r#"{"parts":0}"#), "{failure}");
}

#[tokio::test]
async fn a_plain_function_may_be_a_task_and_its_scopes_hold_for_its_result() {
    let scoped = ann().actor(Actor::new("ann").granted(["dump"]));
    let mut client = connect(Office::default().server(), scoped.tasks()).await;
    let nobody = Script::new();
    let called = client
        .call("dump", json!({ "bytes": 2 << 20 }), &nobody)
        .await;
    assert_eq!(called.unwrap().text.len(), 2 << 20);
    let called = client.call("dump", json!({ "bytes": 0 }), &nobody).await;
    let failure = called.unwrap_err().to_string();
    assert!(failure.contains("The tool panicked"), "{failure}");

    let id = call(&mut client, "dump", json!({ "bytes": 3 })).await["taskId"].take();
    let mut narrowed = client.another(ann().tasks()).await.unwrap();
    let result = call(&mut narrowed, "elicit_task", json!({ "task": id })).await;
    assert!(text(&result).contains("needs the scope `dump`"), "{result}");
    let polled = narrowed.request("tasks/get", json!({ "taskId": id })).await;
    assert!(
        polled
            .unwrap_err()
            .to_string()
            .contains("needs the scope `dump`")
    );
}

#[tokio::test(start_paused = true)]
async fn a_task_asks_half_way_on_every_protocol_with_the_extension_and_without() {
    for protocol in Protocol::ALL {
        for profile in [Profile::from(protocol), Profile::from(protocol).tasks()] {
            let office = Office::default();
            let mut client = connect(office.server(), profile).await;
            let person = yes().accept(json!({ "value": "new" }));
            let person = person.accept(json!({ "decision": "yes" }));
            let called = client.call("migrate", json!({}), &person).await.unwrap();
            assert_eq!(called.structured, completed("new"));
            assert_eq!(office.rows(), ["copied", "switched"]);
            person.assert_finished();
        }
    }
}

#[tokio::test]
async fn a_task_that_has_outlasted_its_call_asks_on_every_carrier() {
    let mut limits = Limits::default();
    limits.task_wait = Duration::from_millis(100);
    let play = async |profile| {
        let office = Office::default();
        let server = office.server().cards().local_pages().limits(limits);
        let mut client = connect(server, profile).await;
        let person = yes().accept(json!({ "value": "new" }));
        let person = person.accept(json!({ "decision": "yes" }));
        let called = client.call("migrate", seconds(1), &person).await.unwrap();
        assert_eq!(called.structured, completed("new"));
        assert_eq!(office.rows(), ["copied", "switched"]);
    };
    futures_util::future::join_all(carriers().into_iter().map(play)).await;
}

#[tokio::test(start_paused = true)]
async fn a_call_in_process_follows_a_task_too() {
    let tools = Office::default().server().build().unwrap();
    let running = tools
        .call("backup", seconds(30))
        .await
        .structured_content
        .unwrap();
    let result = tools
        .call("elicit_task", json!({ "task": running["task"] }))
        .await;
    assert_eq!(result.structured_content.unwrap(), completed(30));
}

#[tokio::test(start_paused = true)]
async fn progress_holds_no_secret() {
    let mut client = connect(Office::default().server(), ann()).await;
    let running = call(&mut client, "upload", json!({ "password": "hunter22" })).await;
    let message = &running["structuredContent"]["message"];
    assert_eq!(message, "connecting to ftp://u:[secret]@host");
}
