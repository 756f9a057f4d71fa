//! Emitted routers are built, and answer requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use elicit_runtime::testing::{Value, json};

use crate::Agent;

/// Prints its address, and serves until its standard input closes.
const SERVE: &str = r#"
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?);
    let closed = tokio::task::spawn_blocking(|| std::io::read_to_string(std::io::stdin()));
    tokio::spawn(axum::serve(listener, app).into_future());
    closed.await??;
"#;

impl Agent {
    async fn router(
        &mut self,
        name: &str,
        state: Value,
        routes: Value,
        layers: &[Value],
    ) -> String {
        let handle = self.make(name, json!({"state": state})).await;
        for route in routes.as_array().unwrap() {
            let route = json!({"handle": handle, "method": route[0], "path": route[1], "handler": route[2]});
            self.call(&format!("{name}__route"), route).await;
        }
        for layer in layers {
            self.call(
                &format!("{name}__layer"),
                json!({"handle": handle, "layer": layer}),
            )
            .await;
        }
        self.emit(name, &handle).await
    }

    /// Serves `app` on loopback, and gives its response to each request.
    async fn responses<const N: usize>(
        &mut self,
        steps: &[String],
        requests: [&str; N],
    ) -> [String; N] {
        let binary = self
            .build([steps, &[SERVE.to_owned()]].concat(), json!([]))
            .await;
        let mut server = binary
            .command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let responses = requests.map(|request| {
            let (line, headers) = request.split_once('\n').unwrap_or((request, ""));
            let headers: String = headers
                .lines()
                .map(|header| format!("{header}\r\n"))
                .collect();
            let mut stream = TcpStream::connect(&address).unwrap();
            write!(
                stream,
                "{line} HTTP/1.1\r\nhost: test\r\nconnection: close\r\n{headers}\r\n"
            )
            .unwrap();
            let mut response = String::new();
            stream.read_to_string(&mut response).unwrap();
            response
        });
        assert!(server.wait().unwrap().success());
        responses
    }
}

#[tokio::test]
async fn a_request_shows_the_timeout_the_cors_and_the_set_header() {
    let mut agent = Agent::connect(false).await;
    let greet = r#"|axum::extract::State(greeting): axum::extract::State<String>,
        axum::extract::Path(name): axum::extract::Path<String>| async move { format!("{greeting}, {name}") }"#;
    let routes = json!([
        ["GET", "/hello/{name}", greet],
        ["PUT", "/hello/{name}", "|| async { \"put\" }"],
        ["GET", "/never", "std::future::pending::<()>"],
    ]);
    let layers = [
        json!({"kind": "timeout", "timeout_millis": 50}),
        json!({"kind": "cors", "allow_origins": ["https://a.example"], "allow_methods": ["PUT"]}),
        json!({"kind": "set_response_header", "name": "X-Made-By", "value": "an agent"}),
    ];
    let app = agent
        .router("router", json!("\"Hi\""), routes, &layers)
        .await;
    let requests = [
        "GET /hello/Ada\norigin: https://a.example",
        "GET /never\norigin: https://a.example",
        "PUT /hello/Ada\norigin: https://other.example",
        "OPTIONS /hello/Ada\norigin: https://a.example\naccess-control-request-method: PUT",
    ];
    let responses = agent
        .responses(&[format!("let app = {app};")], requests)
        .await;

    assert!(
        responses
            .iter()
            .all(|response| response.contains("x-made-by: an agent\r\n"))
    );
    let allowed = responses
        .each_ref()
        .map(|response| response.contains("access-control-allow-origin: https://a.example"));
    assert_eq!(allowed, [true, true, false, true]);
    let [greeted, late, foreign, preflight] = responses;
    assert!(
        greeted.starts_with("HTTP/1.1 200") && greeted.ends_with("\"Hi\", Ada"),
        "{greeted}"
    );
    assert!(late.starts_with("HTTP/1.1 408"), "{late}");
    assert!(foreign.ends_with("put"), "{foreign}");
    assert!(
        preflight.contains("access-control-allow-methods: PUT"),
        "{preflight}"
    );
}

#[tokio::test]
async fn every_layer_without_code_of_its_own_fits_a_router_with_the_hosts_state() {
    let limited =
        json!([{"kind": "load_shed"}, {"kind": "rate_limit", "num": 1, "per_millis": 3_600_000}]);
    let layers = json!([
        {"kind": "builder", "layers": limited},
        {"kind": "concurrency_limit", "max": 2},
        {"kind": "rate_limit", "num": 9, "per_millis": 1},
        {"kind": "buffer", "bound": 2},
        {"kind": "load_shed"},
        {"kind": "spawn_ready"},
        {"kind": "propagate_header", "name": "a"},
        {"kind": "compression"},
        {"kind": "decompression"},
        {"kind": "http_timeout", "timeout_millis": 60_000},
        {"kind": "trace"},
        {"kind": "catch_panic"},
        {"kind": "validate_header", "name": "a", "value": "b"},
        {"kind": "set_request_header", "name": "a", "value": "b"},
        {"kind": "sensitive_request_headers", "names": ["a"]},
        {"kind": "sensitive_response_headers", "names": ["a"]},
    ]);
    let members = "|site: axum::extract::State<example_site::Site>| async move { site.members.join(&site.name) }";
    let site = json!({"name": " & ", "members": ["Ada", "Alan"]});
    let mut agent = Agent::connect(false).await;
    let app = agent
        .router(
            "site_router",
            site,
            json!([["GET", "/", members]]),
            layers.as_array().unwrap(),
        )
        .await;
    let teapot = [json!({"kind": "set_status", "status": 418})];
    let teapot = agent
        .router(
            "router",
            json!(""),
            json!([["GET", "/", "|| async {}"]]),
            &teapot,
        )
        .await;
    let steps = [format!("let app = {app}.nest(\"/tea\", {teapot});")];
    let [first, second, tea] = agent
        .responses(&steps, ["GET /", "GET /", "GET /tea"])
        .await;
    assert!(
        first.contains("Ada & Alan") && first.contains("\r\na: b\r\n"),
        "{first}"
    );
    assert!(second.starts_with("HTTP/1.1 503"), "{second}");
    assert!(tea.starts_with("HTTP/1.1 418"), "{tea}");
}
