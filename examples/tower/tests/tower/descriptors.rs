//! Every descriptor's code is put to use in one program.

use std::collections::BTreeSet;

use elicit_runtime::testing::{Value, json};

use crate::Agent;

/// Two services, and a macro for each that prints what it answers through a layer.
const PRELUDE: &str = r#"
    use tower::{BoxError, Layer, ServiceExt};
    use tower::retry::{backoff::{Backoff, MakeBackoff}, budget::Budget};

    fn adds(term: u32) -> tower::util::BoxCloneService<u32, u32, BoxError> {
        tower::service_fn(move |n: u32| async move {
            n.checked_add(term).ok_or_else(|| "too big".into())
        }).boxed_clone()
    }
    macro_rules! sum { ($layer:expr, $n:expr) => { Layer::layer(&$layer, adds(1)).oneshot($n).await } }

    type Body = axum::body::Body;
    async fn echo(request: http::Request<Body>) -> Result<http::Response<Body>, BoxError> {
        assert!(request.uri() != "/panic");
        let seen = format!("{} {:?}", request.uri(), request.headers()).replace('"', "");
        let response = http::Response::builder().header("seen", seen).header("key", "k");
        Ok(response.body("long enough to be compressed ".repeat(9).into())?)
    }
    macro_rules! head { ($layer:expr, $path:expr) => {{
        let request = http::Request::get($path)
            .header("origin", "https://a.example")
            .header("accept-encoding", "deflate")
            .body(Body::empty())?;
        $layer.layer(tower::service_fn(echo)).oneshot(request).await.map(|r| r.into_parts().0)
    }} }
"#;

const ONCE_MORE: &str = "{
    #[derive(Clone)]
    struct Smaller;
    impl<E> tower::retry::Policy<u32, u32, E> for Smaller {
        type Future = std::future::Ready<()>;
        fn retry(&mut self, n: &mut u32, result: &mut Result<u32, E>) -> Option<Self::Future> {
            *n = 7;
            result.is_err().then(|| std::future::ready(()))
        }
        fn clone_request(&mut self, n: &u32) -> Option<u32> { Some(*n) }
    }
    Smaller
}";

/// A descriptor, its fields, an expression that uses its code as `@`, and part of what that gives.
fn cases() -> Value {
    let (sum, head) = ("sum!(@, 1)", "head!(@, \"/a/\")");
    let types = json!({"req_type": "u32", "resp_type": "u32", "err_type": "BoxError"});
    let ewma = json!({"kind": "peak_ewma", "default_rtt_millis": 30, "decay_millis": 1000});
    let (double, shed) = (
        json!({"kind": "map_request", "mapper_fn": "|n: u32| n * 2"}),
        json!({"kind": "load_shed"}),
    );
    let odd_name = "X-!#$%&'*+.^_`|~";
    let limits = json!([
        ["concurrency_limit", {"max": 1}, sum, "Ok(2)"],
        ["rate_limit", {"num": 1, "per_millis": 31_536_000_000u64}, sum, "Ok(2)"],
        ["timeout", {"timeout_millis": 1},
            "@.layer(tower::service_fn(|()| std::future::pending::<Result<(), BoxError>>())).oneshot(()).await", "Elapsed"],
        ["buffer", {"bound": 100_000_000}, sum, "Ok(2)"],
        ["load_shed", {}, sum, "Ok(2)"],
        ["spawn_ready", {}, sum, "Ok(2)"],
        ["retry", {"policy": ONCE_MORE}, "sum!(@, u32::MAX)", "Ok(8)"],
        ["exponential_backoff", {"min_millis": 1, "max_millis": 1, "jitter": 100},
            "@.make_backoff().next_backoff().await", "()"],
        ["budget", {"ttl_millis": 1000, "min_per_sec": 0, "retry_percent": 1},
            "{ let budget = @; budget.deposit(); [budget.withdraw(), budget.withdraw()] }", "[true, false]"],
    ]);
    let http = json!([
        ["normalize_path", {}, head, "\"/a {"],
        ["normalize_path", {"trailing_slash": "append"}, "head!(@, \"/b\")", "\"/b/ {"],
        ["propagate_header", {"name": "Origin"}, head, "\"origin\": \"https://a.example\""],
        ["set_status", {"status": 418}, head, "status: 418"],
        ["compression", {"encodings": ["deflate"]}, head, "\"content-encoding\": \"deflate\""],
        ["compression", {}, "head!(@, \"/\").map(|head| head.headers.contains_key(\"content-encoding\"))", "Ok(false)"],
        ["decompression", {"encodings": ["gzip", "deflate"]}, head, "status: 200"],
        ["http_timeout", {"timeout_millis": 60_000}, head, "status: 200"],
        ["trace", {}, head, "status: 200"],
        ["catch_panic", {}, "head!(@, \"/panic\")", "status: 500"],
        ["cors", {"allow_origins": ["*", "https://b.example"], "allow_headers": ["*"]}, head, "allow-origin\": \"*\""],
        ["cors", {"allow_origins": ["https://a.example"], "allow_methods": ["put"], "expose_headers": ["key"],
            "allow_credentials": true, "max_age_secs": 60}, head, "allow-credentials\": \"true\""],
        ["validate_header", {"name": "origin", "value": "https://b.example"}, head, "status: 403"],
        ["set_request_header", {"name": odd_name, "value": "v", "mode": "if_not_present"}, head, "x-!#$%&'*+.^_`|~: v"],
        ["set_response_header", {"name": "key", "value": "\"{}\t", "mode": "appending"}, head, "\"key\": \"k\", \"key\": \"\\\"{}"],
        ["sensitive_request_headers", {"names": ["origin"]}, head, "origin: Sensitive"],
        ["sensitive_response_headers", {"names": ["key", "other"]}, head, "\"key\": Sensitive"],
    ]);
    let rest = json!([
        ["map_err", {"mapper_fn": "|e: BoxError| e.to_string().len()"}, "sum!(@, u32::MAX)", "Err(7)"],
        ["map_request", {"mapper_fn": "|n: u32| n * 10 // tens"}, sum, "Ok(11)"],
        ["map_response", {"mapper_fn": "|n: u32| n * 10"}, sum, "Ok(20)"],
        ["map_result", {"mapper_fn": "|r: Result<u32, BoxError>| r.map(|n| [n])"}, sum, "Ok([2])"],
        ["and_then", {"async_fn": "|n: u32| async move { Ok::<_, BoxError>(n + 5) }"}, sum, "Ok(7)"],
        ["then", {"async_fn": "|r: Result<u32, BoxError>| async move { Ok::<_, BoxError>(r.is_ok()) }"}, sum, "Ok(true)"],
        ["box_service", types, sum, "Ok(2)"],
        ["box_clone_service", types, sum, "Ok(2)"],
        ["builder", {"layers": [shed, double, {"kind": "builder", "layers": [double]}]}, sum, "Ok(5)"],
        ["p2c", {"services": ["adds(3)", "adds(3)"]}, "@.oneshot(1).await", "Ok(4)"],
        ["p2c", {"services": ["adds(4)"], "load": ewma}, "@.oneshot(1).await", "Ok(5)"],
        ["peak_ewma", {"default_rtt_millis": 30, "decay_millis": 1000}, sum, "Ok(2)"],
        ["pending_requests", {}, "tower::load::Load::load(&@.layer(adds(1)))", "Count(0)"],
        ["steer", {"services": ["adds(10)", "adds(20)"], "picker_fn": "|n: &u32, all: &[_]| *n as usize % all.len()"},
            "@.oneshot(1).await", "Ok(21)"],
    ]);
    [limits, http, rest]
        .iter()
        .flat_map(|group| group.as_array().unwrap().clone())
        .collect()
}

#[tokio::test]
async fn the_code_of_every_descriptor_builds_and_works() {
    let mut agent = Agent::connect(false).await;
    let cases = cases();
    let cases = cases.as_array().unwrap();
    let text = |case: &Value, index: usize| case[index].as_str().unwrap().to_owned();

    let tools = agent.tools().await;
    let served: BTreeSet<_> = tools
        .iter()
        .filter_map(|tool| tool.strip_suffix("__describe"))
        .map(String::from)
        .collect();
    assert_eq!(served, cases.iter().map(|case| text(case, 0)).collect());
    assert_eq!(served.len(), 36);

    let mut steps = vec![PRELUDE.to_owned()];
    for case in cases {
        let handle = agent.make(&text(case, 0), case[1].clone()).await;
        let code = agent.emit(&text(case, 0), &handle).await;
        steps.push(format!(
            "println!(\"{{:?}}\", {});",
            text(case, 2).replace('@', &code)
        ));
    }
    let binary = agent
        .build(steps, json!([{"name": "axum", "version": "0.8"}]))
        .await;
    let printed = binary.run();
    assert_eq!(printed.lines().count(), cases.len());
    for (line, case) in printed.lines().zip(cases) {
        assert!(line.contains(&text(case, 3)), "{case}\n{line}");
    }
}
