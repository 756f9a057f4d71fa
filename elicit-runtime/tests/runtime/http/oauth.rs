//! Signing in by OAuth: the metadata, the checks of a token, and the issuer's keys.

use std::net::SocketAddr;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Actor, Call, Claims, MemoryStore, OAuth, Server, elicit};
use futures_util::future::join_all;
use jsonwebtoken::Algorithm::{ES256, EdDSA, HS256, PS256, RS256};
use jsonwebtoken::EncodingKey;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::http::client::{Client, NEW, OLD, text};
use crate::http::denials::Operator;
use crate::http::issuer::{Issuer, Key, RESOURCE, now};
use crate::http::shop::{KEY, host, listen, user};

const METADATA: &str = "https://mcp.example.com/.well-known/oauth-protected-resource/mcp";

#[elicit(tool)]
fn whoami(call: &Call, #[elicit(context)] claims: &Claims) -> String {
    let actor = call.actor().unwrap();
    format!(
        "{} of {} {:?}",
        actor.id(),
        actor.scope().unwrap(),
        claims.get("email").and_then(Value::as_str)
    )
}

#[elicit(tool, scopes = "shop:buy", confirm = "Buy it?")]
fn buy() -> &'static str {
    "bought"
}

fn server(oauth: OAuth) -> Server {
    Server::new("shop")
        .module(module_path!())
        .key(KEY)
        .readable_state()
        .store(MemoryStore::new())
        .oauth(oauth)
}

async fn serve(oauth: OAuth) -> SocketAddr {
    let (listener, address) = listen().await;
    tokio::spawn(server(oauth).serve_listener(listener));
    address
}

/// An issuer with one key, and a server that trusts it.
async fn start() -> (Key, Issuer, SocketAddr) {
    let key = Key::new("one", ES256);
    let issuer = Issuer::start("", &[&key]).await;
    let address = serve(OAuth::new(&issuer.url, RESOURCE)).await;
    (key, issuer, address)
}

fn bearer(client: &Client, token: &str) -> Client {
    client.with("authorization", &format!("Bearer {token}"))
}

/// The status of a request with this token, and the text of a refusal.
async fn attempt(address: SocketAddr, token: &str) -> (u16, String) {
    let client = bearer(&Client::new(address, NEW), token);
    let mut response = client.send("tools/list", json!({})).await;
    (response.status.as_u16(), response.text().await)
}

/// What the operator hears of a token that cannot be checked, of which its sender is told nothing.
async fn cause_of_503(oauth: OAuth, token: &str) -> String {
    let operator = Operator::default();
    let address = host(operator.watch(server(oauth)).into_router().unwrap()).await;
    let told = "The access token cannot be checked now. Try again later.";
    assert_eq!(attempt(address, token).await, (503, told.to_owned()));
    operator.event().error.unwrap()
}

/// Moves the clock while nothing waits for a socket.
async fn advance(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

#[tokio::test]
async fn a_401_names_the_metadata_which_names_the_issuer() {
    let issuer = Issuer::start("", &[]).await;
    // The second call adds to the first.
    let oauth = || {
        OAuth::new(&issuer.url, RESOURCE)
            .initial_scopes(["shop:look"])
            .initial_scopes([""; 0])
    };
    for address in [
        serve(oauth()).await,
        host(server(oauth()).into_router().unwrap()).await,
    ] {
        let client = Client::new(address, NEW).with("host", "mcp.example.com");
        for (client, error) in [
            (client.clone(), ""),
            (client.with("authorization", "Basic YWRhOg=="), ""),
            (bearer(&client, "junk"), r#"error="invalid_token", "#),
        ] {
            let response = client.send("tools/list", json!({})).await;
            assert_eq!(response.status, 401);
            let challenge =
                format!(r#"Bearer {error}scope="shop:look", resource_metadata="{METADATA}""#);
            assert_eq!(response.headers["www-authenticate"], challenge);
        }
        for path in ["/mcp", ""] {
            let path = format!("/.well-known/oauth-protected-resource{path}");
            let document = client.http("GET", &path, String::new()).await.next().await;
            assert_eq!(
                document,
                json!({
                    "resource": RESOURCE,
                    "authorization_servers": [issuer.url],
                    "bearer_methods_supported": ["header"],
                    "resource_name": "shop",
                    "scopes_supported": ["shop:buy", "shop:look"],
                })
            );
        }
    }
}

#[tokio::test]
async fn a_page_may_read_the_metadata_and_one_on_the_resource_s_origin_may_call() {
    let (_, _issuer, address) = start().await;
    let anywhere = Client::new(address, NEW)
        .with("origin", "https://other.example")
        .with("access-control-request-method", "GET")
        .with("access-control-request-headers", "mcp-protocol-version");
    for method in ["OPTIONS", "GET"] {
        let path = "/.well-known/oauth-protected-resource/mcp";
        let response = anywhere.http(method, path, String::new()).await;
        assert_eq!(response.status, 200);
        assert_eq!(response.headers["access-control-allow-origin"], "*");
    }
    let own = Client::new(address, NEW).with("origin", "https://mcp.example.com");
    assert_eq!(own.send("tools/list", json!({})).await.status, 401);
}

#[tokio::test]
async fn a_resource_at_another_path_is_served_there() {
    let issuer = Issuer::start("", &[]).await;
    let client = Client::new(
        serve(OAuth::new(&issuer.url, "https://mcp.example.com/api/v1")).await,
        NEW,
    );
    for (path, status) in [
        ("/api/v1", 401),
        ("/mcp", 401),
        ("/.well-known/oauth-protected-resource/api/v1", 200),
    ] {
        assert_eq!(
            client.http("GET", path, String::new()).await.status,
            status,
            "{path}"
        );
    }
}

#[tokio::test]
async fn the_actor_and_the_claims_come_from_the_token() {
    let keys = [RS256, PS256, ES256, EdDSA]
        .map(|algorithm| Key::new(&format!("{algorithm:?}"), algorithm));
    let issuer = Issuer::start("", &keys.each_ref()).await;
    issuer.with(|issuer| issuer.keys.insert(0, json!({ "kty": "unheard-of" })));
    let address = serve(OAuth::new(&issuer.url, RESOURCE)).await;
    for key in &keys {
        let token = key.sign(&issuer.claims(json!({ "email": "ada@example.com" })));
        for protocol in [NEW, OLD] {
            let client =
                Client::new(address, protocol).with("authorization", &format!("bearer  {token}"));
            let expected = format!(r#"ada of {} Some("ada@example.com")"#, issuer.url);
            assert_eq!(text(&client.connect().await.call("whoami").await), expected);
        }
    }
    assert_eq!(issuer.with(|issuer| issuer.fetches), 1);
}

#[tokio::test]
async fn each_claim_is_checked() {
    let (key, issuer, address) = start().await;
    for (changes, flaw) in [
        (json!({ "aud": ["other", RESOURCE] }), None),
        (
            json!({ "nbf": now() + 5, "exp": now() as f64 + 600.5 }),
            None,
        ),
        (
            json!({ "aud": "https://mcp.example.com/other" }),
            Some("another audience"),
        ),
        (json!({ "aud": [] }), Some("another audience")),
        (json!({ "aud": null }), Some("another audience")),
        (
            json!({ "iss": format!("{}/other", issuer.url) }),
            Some("another issuer"),
        ),
        (json!({ "iss": null }), Some("another issuer")),
        (json!({ "exp": now() - 1 }), Some("expired")),
        (json!({ "exp": null }), Some("no expiry")),
        (json!({ "exp": "never" }), Some("no expiry")),
        (json!({ "nbf": now() + 300 }), Some("not valid yet")),
        (json!({ "sub": null }), Some("no subject")),
        (json!({ "sub": "" }), Some("no subject")),
    ] {
        let (status, text) = attempt(address, &key.sign(&issuer.claims(changes.clone()))).await;
        assert_eq!(status, if flaw.is_some() { 401 } else { 200 }, "{changes}");
        assert!(text.contains(flaw.unwrap_or("whoami")), "{changes}: {text}");
    }
}

#[tokio::test]
async fn only_the_issuers_signature_counts() {
    let (key, for_encryption) = (Key::new("one", RS256), Key::new("two", ES256));
    let issuer = Issuer::start("", &[&key, &for_encryption]).await;
    issuer.with(|issuer| issuer.keys[1]["use"] = "enc".into());
    let address = serve(OAuth::new(&issuer.url, RESOURCE)).await;
    let claims = issuer.claims(json!({}));
    let good = key.sign(&claims);
    let part = |value: &Value| BASE64.encode(value.to_string());
    let signed = |algorithm, private| {
        let mut header = key.header.clone();
        header.alg = algorithm;
        Key { header, private }.sign(&claims)
    };
    let public = key.public();
    let modulus = BASE64.decode(public["n"].as_str().unwrap()).unwrap();
    let as_bob = part(&issuer.claims(json!({ "sub": "bob" })));
    for (case, token) in [
        ("another key", Key::new("one", RS256).sign(&claims)),
        ("an unknown key", Key::new("three", ES256).sign(&claims)),
        ("a key for encryption", for_encryption.sign(&claims)),
        (
            "an algorithm that the key is not for",
            signed(PS256, key.private.clone()),
        ),
        (
            "none",
            format!(
                "{}.{}.",
                part(&json!({ "alg": "none", "kid": "one" })),
                part(&claims)
            ),
        ),
        (
            "HS256 under the modulus",
            signed(HS256, EncodingKey::from_secret(&modulus).unwrap()),
        ),
        (
            "HS256 under the JWK",
            signed(
                HS256,
                EncodingKey::from_secret(public.to_string().as_bytes()).unwrap(),
            ),
        ),
        ("other claims", good.replace(&part(&claims), &as_bob)),
    ] {
        assert_eq!(attempt(address, &token).await.0, 401, "{case}");
    }
    assert_eq!(attempt(address, &good).await.0, 200);
}

#[tokio::test]
async fn no_edit_of_a_token_gets_in() {
    let (key, issuer, address) = start().await;
    let good = key.sign(&issuer.claims(json!({})));
    let (mut runner, edits) = (
        TestRunner::deterministic(),
        (0..good.len(), 0..3_usize, "[!-~]{0,3}").boxed(),
    );
    for _ in 0..100 {
        let (at, removed, inserted) = edits.new_tree(&mut runner).unwrap().current();
        let mut token = good.clone();
        token.replace_range(at..good.len().min(at + removed), &inserted);
        assert_eq!(
            attempt(address, &token).await.0,
            if token == good { 200 } else { 401 },
            "{token}"
        );
    }
}

#[tokio::test]
async fn a_rotated_key_works_at_once_and_a_withdrawn_one_stops() {
    let (old, issuer, address) = start().await;
    let (new, mut unnamed) = (Key::new("two", ES256), Key::new("three", ES256));
    let claims = issuer.claims(json!({}));
    assert_eq!(attempt(address, &old.sign(&claims)).await.0, 200);

    issuer.with(|issuer| issuer.keys.push(new.public()));
    assert_eq!(attempt(address, &new.sign(&claims)).await.0, 200);
    unnamed.header.kid = None;
    issuer.with(|issuer| issuer.keys.push(unnamed.public()));
    assert_eq!(attempt(address, &unnamed.sign(&claims)).await.0, 200);

    issuer.with(|issuer| issuer.keys.remove(0));
    advance(301).await;
    assert_eq!(attempt(address, &old.sign(&claims)).await.0, 401);
    assert_eq!(attempt(address, &new.sign(&claims)).await.0, 200);
}

#[tokio::test]
async fn unknown_keys_do_not_flood_the_issuer() {
    let (key, issuer, address) = start().await;
    let claims = issuer.claims(json!({}));
    let good = key.sign(&claims);
    let together = join_all((0..20).map(|_| attempt(address, &good))).await;
    assert!(together.iter().all(|(status, _)| *status == 200));
    assert_eq!(issuer.with(|issuer| issuer.fetches), 1);

    let began = tokio::time::Instant::now();
    for id in 0..30 {
        assert_eq!(
            attempt(address, &Key::new(&id.to_string(), ES256).sign(&claims))
                .await
                .0,
            401
        );
    }
    let allowed = 4 + began.elapsed().as_secs() as usize / 5;
    assert!(issuer.with(|issuer| issuer.fetches) <= allowed);

    let late = Key::new("late", ES256);
    issuer.with(|issuer| issuer.keys.push(late.public()));
    advance(5).await;
    assert_eq!(attempt(address, &late.sign(&claims)).await.0, 200);
}

#[tokio::test]
async fn while_the_issuer_is_down_only_cached_keys_serve() {
    let (key, issuer, address) = start().await;
    let claims = issuer.claims(json!({}));
    let (known, unknown) = (key.sign(&claims), Key::new("two", ES256).sign(&claims));
    for (is_down, token, status) in [
        (true, &known, 503),
        (false, &known, 200),
        (true, &known, 200),
        (true, &unknown, 503),
        (false, &unknown, 401),
    ] {
        issuer.with(|issuer| issuer.is_down = is_down);
        assert_eq!(attempt(address, token).await.0, status);
        advance(if status == 200 && !is_down { 301 } else { 5 }).await;
    }
}

#[tokio::test]
async fn an_issuer_that_never_answers_gives_503() {
    let (_silent, at) = listen().await;
    let oauth = OAuth::new(format!("http://{at}"), RESOURCE);
    let cause = cause_of_503(oauth, &Key::new("one", ES256).sign(&json!({}))).await;
    assert!(cause.contains("timeout"), "{cause}");
}

#[tokio::test]
async fn an_error_of_verify_goes_to_the_operator_without_the_token() {
    let issuer = Issuer::start("", &[]).await;
    let oauth =
        OAuth::new(&issuer.url, RESOURCE).verify(async |token| Err(format!("no row for {token}")));
    assert_eq!(
        cause_of_503(oauth, "hunter2").await,
        "`verify` failed: no row for [token]"
    );
}

#[tokio::test]
async fn a_refused_token_gives_an_event_with_its_flaw() {
    let key = Key::new("one", ES256);
    let issuer = Issuer::start("", &[&key]).await;
    let operator = Operator::default();
    let server = operator.watch(server(OAuth::new(&issuer.url, RESOURCE)));
    let address = host(server.into_router().unwrap()).await;
    let token = key.sign(&issuer.claims(json!({ "aud": "https://bank.example.com" })));
    assert_eq!(attempt(address, &token).await.0, 401);
    assert_eq!(
        operator.event().error.unwrap(),
        "The access token is for another audience."
    );
}

#[tokio::test]
async fn the_metadata_is_found_at_each_of_its_places_and_must_be_the_issuers() {
    let key = Key::new("one", ES256);
    for (path, named, outcome) in [
        ("/.well-known/oauth-authorization-server/acme", "", "whoami"),
        ("/.well-known/openid-configuration/acme", "", "whoami"),
        ("/acme/.well-known/openid-configuration", "", "whoami"),
        (
            "/acme/.well-known/openid-configuration",
            "/",
            "the issuer calls itself",
        ),
        ("/elsewhere", "", "404"),
    ] {
        let issuer = Issuer::start("/acme", &[&key]).await;
        issuer.with(|published| {
            published.metadata_path = path.to_owned();
            published.metadata["issuer"] = format!("{}{named}", issuer.url).into();
        });
        let oauth = OAuth::new(&issuer.url, RESOURCE);
        let token = key.sign(&issuer.claims(json!({})));
        let text = match outcome {
            "whoami" => attempt(serve(oauth).await, &token).await.1,
            _ => cause_of_503(oauth, &token).await,
        };
        assert!(text.contains(outcome), "{path}: {text}");
    }
}

#[tokio::test]
async fn a_renewed_token_finishes_a_flow_and_another_subjects_does_not() {
    let (key, issuer, address) = start().await;
    let token =
        |sub, id| key.sign(&issuer.claims(json!({ "sub": sub, "jti": id, "scp": ["shop:buy"] })));
    for protocol in [NEW, OLD] {
        let first = token("ada", 1);
        let ada = bearer(&Client::new(address, protocol), &first)
            .connect()
            .await;
        let mut question = ada.begin("buy").await;
        let bob = bearer(&ada, &token("bob", 2));
        if protocol == NEW {
            assert_eq!(
                bob.answer(&mut question, "yes").await["error"]["code"],
                -32602
            );
            let state = question.message["result"]["requestState"].as_str().unwrap();
            let parts = state.split('.').filter_map(|part| BASE64.decode(part).ok());
            let readable: String = parts
                .map(|part| String::from_utf8_lossy(&part).into_owned())
                .collect();
            assert!(
                readable.contains("buy") && first.split('.').all(|part| !readable.contains(part))
            );
        } else {
            assert_eq!(bob.reply(&question.message, "yes").await, 404);
        }
        assert_eq!(
            text(
                &bearer(&ada, &token("ada", 3))
                    .answer(&mut question, "yes")
                    .await
            ),
            "bought"
        );
    }
}

#[tokio::test]
async fn a_missing_scope_is_a_403_that_says_how_to_step_up() {
    let (key, issuer, address) = start().await;
    let token = key.sign(&issuer.claims(json!({ "scope": "shop:look shop:buyer" })));
    let response = bearer(&Client::new(address, NEW), &token)
        .send("tools/call", json!({ "name": "buy" }))
        .await;
    assert_eq!(response.status, 403);
    let challenge = format!(
        r#"Bearer error="insufficient_scope", scope="shop:buy", resource_metadata="{METADATA}""#
    );
    assert_eq!(response.headers["www-authenticate"], challenge);
}

#[tokio::test]
async fn what_verify_finds_is_checked_as_a_jwt_is() {
    let issuer = Issuer::start("", &[]).await;
    let oauth = OAuth::new(&issuer.url, RESOURCE)
        .audience("shop")
        .verify(async |token| {
            let (past, future) = (
                SystemTime::UNIX_EPOCH,
                SystemTime::now() + Duration::from_secs(60),
            );
            let claims = |audience, expires| Claims::new("ada", audience, expires, ["shop:buy"]);
            Ok(Some(match &*token {
                "good" => claims(RESOURCE, future),
                "by-name" => claims("shop", future),
                "foreign" => claims("bank", future),
                "expired" => claims(RESOURCE, past),
                "revoked" => claims(RESOURCE, future).with("active", false),
                "introspected" => serde_json::from_value(
                    json!({ "active": true, "sub": "ada", "aud": RESOURCE, "exp": now() + 60 }),
                )
                .unwrap(),
                "unlucky" => return Err(format!("cannot look {token} up")),
                _ => return Ok(None),
            }))
        });
    let address =
        serve(oauth.api_keys(|token| (token == "script").then(|| Actor::new("script")))).await;
    for (token, expected) in [
        ("good", 200),
        ("by-name", 200),
        ("introspected", 200),
        ("script", 200),
        ("foreign", 401),
        ("expired", 401),
        ("revoked", 401),
        ("stranger", 401),
        ("unlucky", 503),
    ] {
        let (status, text) = attempt(address, token).await;
        assert_eq!(status, expected, "{token}");
        assert!(status != 503 || !text.contains(token), "{text}");
    }
    bearer(&Client::new(address, NEW), "good")
        .begin("buy")
        .await;
    assert_eq!(issuer.with(|issuer| issuer.fetches), 0);
}

#[test]
fn settings_that_cannot_be_safe_do_not_start() {
    const ISSUER: &str = "https://auth.example.com";
    let unknown = async |_| Ok::<_, &str>(None);
    for (server, problem) in [
        (
            server(OAuth::new("http://auth.example.com", RESOURCE)),
            "the issuer \"http://auth.example.com\" must be an https URL",
        ),
        (
            server(OAuth::new("http://127.0.0.1.example.com", RESOURCE)),
            "must be an https URL",
        ),
        (
            server(OAuth::new("auth.example.com", RESOURCE)),
            "must be an https URL",
        ),
        (
            server(OAuth::new(ISSUER, "/mcp")),
            "the resource \"/mcp\" must be",
        ),
        (
            server(OAuth::new(ISSUER, "https://mcp.example.com/{mcp}")),
            "its path only letters",
        ),
        (
            server(OAuth::new(ISSUER, "https://mcp.example.com/mcp#top")),
            "query or fragment",
        ),
        (
            server(OAuth::new(ISSUER, RESOURCE).initial_scopes(["a\"b"])),
            "without quotes",
        ),
        (
            server(OAuth::new(ISSUER, RESOURCE)).actor(user),
            "`oauth` and then `actor` each find the actor",
        ),
        (
            server(OAuth::new(ISSUER, RESOURCE)).oauth(OAuth::new(ISSUER, RESOURCE)),
            "`oauth` and then `oauth`",
        ),
        (
            server(
                OAuth::new(ISSUER, RESOURCE)
                    .api_keys(|_| None)
                    .api_keys(|_| None),
            ),
            "`OAuth::api_keys` is called twice",
        ),
        (
            server(OAuth::new(ISSUER, RESOURCE).verify(unknown).verify(unknown)),
            "`OAuth::verify` is called twice",
        ),
    ] {
        let error = server.build().unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
