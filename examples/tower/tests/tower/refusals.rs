//! What would make the emitted program panic, or fail to build, is refused when it arrives.

use elicit_runtime::testing::{Value, json};

use crate::Agent;

async fn all_refused(
    agent: &mut Agent,
    cases: Value,
    complete: impl Fn(&Value) -> (String, Value),
) {
    for case in cases.as_array().unwrap() {
        let (tool, arguments) = complete(case);
        let called = agent.attempt(&tool, arguments).await;
        assert!(
            called.is_error && called.text.contains(case[2].as_str().unwrap()),
            "{case}: {}",
            called.text
        );
    }
}

#[tokio::test]
async fn a_value_that_tower_would_refuse() {
    let cases = json!([
        ["concurrency_limit", {"max": 0}, "`max`"],
        ["buffer", {"bound": u64::MAX}, "`bound`"],
        ["rate_limit", {"num": 0, "per_millis": 1}, "`num`"],
        ["rate_limit", {"num": 1, "per_millis": 0}, "`per_millis`"],
        ["exponential_backoff", {"min_millis": 2, "max_millis": 1}, "must not be above"],
        ["exponential_backoff", {"min_millis": 1, "max_millis": 1, "jitter": -1}, "`jitter`"],
        ["budget", {"ttl_millis": 999, "min_per_sec": 1, "retry_percent": 0.2}, "`ttl_millis`"],
        ["set_status", {"status": 99}, "`status`"],
        ["propagate_header", {"name": "two words"}, "`name`"],
        ["set_response_header", {"name": "a", "value": "b\r\nc: d"}, "`value`"],
        ["set_request_header", {"name": "a", "value": "Zoë"}, "`value`"],
        ["sensitive_request_headers", {"names": []}, "`names`"],
        ["compression", {"encodings": []}, "`encodings`"],
        ["cors", {"allow_origins": ["https://a.example/"]}, "`allow_origins.0`"],
        ["cors", {"allow_origins": ["*"], "allow_credentials": true}, "cannot go with `*`"],
        ["cors", {"allow_origins": ["http://a"], "expose_headers": ["*"], "allow_credentials": true}, "cannot go with `*`"],
        ["map_err", {"mapper_fn": "f); exit(1"}, "`mapper_fn`"],
        ["box_service", {"req_type": "u8, u8", "resp_type": "u8", "err_type": "u8"}, "`req_type`"],
        ["steer", {"services": [], "picker_fn": "f"}, "`services`"],
        ["builder", {"layers": [{"kind": "timeout", "timeout_millis": 0}]}, "`layers.0.timeout_millis`"],
    ]);
    let complete = |case: &Value| {
        (
            format!("{}__new", case[0].as_str().unwrap()),
            case[1].clone(),
        )
    };
    all_refused(&mut Agent::connect(false).await, cases, complete).await;
}

#[tokio::test]
async fn a_route_or_a_layer_that_axum_would_refuse() {
    let agent = &mut Agent::connect(false).await;
    let handle = agent.make("router", json!({})).await;
    let route = |path: &Value| json!({"handle": handle, "path": path, "handler": "f"});
    let layer = |layer: &Value| json!({"handle": handle, "layer": layer});
    let early = agent
        .attempt("router__layer", layer(&json!({"kind": "trace"})))
        .await;
    assert!(early.text.contains("add a route first"), "{}", early.text);
    agent
        .call("router__route", route(&json!("/users/{id}")))
        .await;
    let before = agent.emit("router", &handle).await;

    let boxed = json!({"kind": "box_service", "req_type": "A", "resp_type": "B", "err_type": "C"});
    let cases = json!([
        ["route", "", "starts with `/`"],
        ["route", "users", "`path`"],
        ["route", "/:id", "`path`"],
        ["route", "/*rest", "`path`"],
        ["route", "/{id", "`path`"],
        ["route", "/{a}".repeat(26), "at most 25 captures"],
        ["route", "/{*rest}/more", "cannot be a route"],
        ["route", "/users/{name}", "conflict"],
        ["route", "/users/{id}", "already"],
        ["layer", {"kind": "normalize_path"}, "around the emitted router"],
        ["layer", {"kind": "builder", "layers": [boxed]}, "boxed service"],
    ]);
    let complete = |case: &Value| match case[0] == "route" {
        true => ("router__route".to_owned(), route(&case[1])),
        false => ("router__layer".to_owned(), layer(&case[1])),
    };
    all_refused(agent, cases, complete).await;
    assert_eq!(agent.emit("router", &handle).await, before);
}

#[tokio::test]
async fn the_fullest_router_can_still_be_assembled() {
    let agent = &mut Agent::connect(false).await;
    let handle = agent.make("router", json!({})).await;
    let route =
        |n: usize| json!({"handle": handle, "path": format!("/{n}"), "handler": "|| async {}"});
    for n in 0..200 {
        agent.call("router__route", route(n)).await;
    }
    assert!(
        agent
            .attempt("router__route", route(200))
            .await
            .text
            .contains("at most 200")
    );
    let step = format!("let app = {};", agent.emit("router", &handle).await);
    agent.call("std__assemble", json!({"steps": [step]})).await;
}
