//! The server under test, and the two ways of putting it on a socket.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use elicit_runtime::axum::{self, Router, extract::State, routing::get};
use elicit_runtime::http::request::Parts;
use elicit_runtime::testing::Protocol;
use elicit_runtime::{Actor, Call, MemoryStore, Reason, Server, elicit};
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::http::client::{Client, promptly};

/// What the tools have done.
#[derive(Default)]
pub struct Ledger {
    runs: AtomicUsize,
    reasons: watch::Sender<Vec<Reason>>,
    pub work_started: Notify,
    pub work_may_end: Notify,
}

impl Ledger {
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::SeqCst)
    }

    /// Waits until an attempt has ended for this reason.
    pub async fn saw(&self, reason: Reason) {
        let mut reasons = self.reasons.subscribe();
        promptly(reasons.wait_for(|reasons| reasons.contains(&reason)))
            .await
            .unwrap();
    }
}

struct Region(String);

#[elicit(tool, confirm = "Buy it?")]
fn buy(#[elicit(context)] ledger: &Arc<Ledger>) -> &'static str {
    ledger.runs.fetch_add(1, Ordering::SeqCst);
    "bought"
}

#[elicit(tool, read_only)]
fn whoami(call: &Call, #[elicit(context)] region: &Region) -> String {
    let actor = call.actor().map(|actor| (actor.id(), actor.scope()));
    format!("{actor:?} in {}", region.0)
}

#[elicit(tool)]
async fn work(#[elicit(context)] ledger: &Arc<Ledger>) -> &'static str {
    ledger.work_started.notify_one();
    ledger.work_may_end.notified().await;
    ledger.runs.fetch_add(1, Ordering::SeqCst);
    "worked"
}

pub const KEY: [u8; 32] = [7; 32];

/// A server that still lacks a key.
pub fn unkeyed(ledger: &Arc<Ledger>) -> Server {
    let heard = Arc::clone(ledger);
    Server::new("shop")
        .module(module_path!())
        .context(Arc::clone(ledger))
        .context_from(|caller| {
            let region = caller
                .http()
                .and_then(|request| request.headers.get("region"));
            Ok(Region(region.ok_or("Send a region.")?.to_str()?.to_owned()))
        })
        .on_event(move |event| {
            heard
                .reasons
                .send_modify(|reasons| reasons.push(event.reason))
        })
}

/// Reads the header `user: ada@acme`.
pub fn user(request: &Parts) -> Result<Actor, &'static str> {
    let header = request
        .headers
        .get("user")
        .and_then(|user| user.to_str().ok());
    let (id, scope) = header
        .and_then(|user| user.split_once('@'))
        .ok_or("Sign in.")?;
    Ok(Actor::new(id).in_scope(scope))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Way {
    Direct,
    Mounted,
}

pub const WAYS: [Way; 2] = [Way::Direct, Way::Mounted];

pub struct Shop {
    pub address: SocketAddr,
    pub ledger: Arc<Ledger>,
    pub stop: CancellationToken,
    pub serving: JoinHandle<()>,
}

impl Shop {
    pub async fn open(way: Way, configure: impl FnOnce(Server) -> Server) -> Self {
        Self::with_store(way, MemoryStore::new(), configure).await
    }

    pub async fn with_store(
        way: Way,
        store: MemoryStore,
        configure: impl FnOnce(Server) -> Server,
    ) -> Self {
        let (ledger, stop) = (Arc::default(), CancellationToken::new());
        let server = configure(unkeyed(&ledger).key(KEY).store(store).actor(user))
            .shutdown_on(stop.clone().cancelled_owned());
        let (listener, address) = listen().await;
        let serving = match way {
            Way::Direct => tokio::spawn(async { server.serve_listener(listener).await.unwrap() }),
            Way::Mounted => {
                let stopped = server.stopped();
                let app = Router::new()
                    .route(
                        "/health",
                        get(|State(state): State<&'static str>| async move { state }),
                    )
                    .route("/mcp", server.into_route().unwrap())
                    .with_state("well");
                let serving = axum::serve(listener, app)
                    .with_graceful_shutdown(stop.clone().cancelled_owned());
                tokio::spawn(async {
                    serving.await.unwrap();
                    stopped.await;
                })
            }
        };
        Self {
            address,
            ledger,
            stop,
            serving,
        }
    }

    pub async fn client(&self, user: &str, protocol: Protocol) -> Client {
        Client::new(self.address, protocol)
            .with("user", user)
            .connect()
            .await
    }
}

pub async fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

/// Serves a router until the test ends.
pub async fn host(app: Router) -> SocketAddr {
    let (listener, address) = listen().await;
    tokio::spawn(axum::serve(listener, app).into_future());
    address
}
