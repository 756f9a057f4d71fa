//! Accepts connections, and closes those that are slow to send a request or to read its response.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream, ToSocketAddrs};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::endpoint::Endpoint;
use super::repoll;
use crate::error::Error;
use crate::server::transport::shutdown::LINGER;

/// The most that hyper buffers for a connection, and so the longest head of a request.
const BUFFER_BYTES: usize = 64 << 10;

/// When descriptors run out, the time that new connections get to send their request.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// hyper adds the wait to the present time, which must not overflow.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(super) async fn bind(address: impl ToSocketAddrs) -> Result<TcpListener, Error> {
    let addresses: Vec<_> = tokio::net::lookup_host(address)
        .await
        .map_err(|error| {
            Error::new(format_args!(
                "the address to listen on must be a host and a port, as in 127.0.0.1:8080: {error}"
            ))
        })?
        .collect();
    TcpListener::bind(&addresses[..]).await.map_err(|error| {
        let addresses: Vec<_> = addresses.iter().map(ToString::to_string).collect();
        Error::new(format_args!(
            "cannot listen on {}: {error}",
            addresses.join(" or ")
        ))
    })
}

/// Serves the router until its endpoint has shut down.
pub(super) async fn serve(listener: TcpListener, router: Router, endpoint: &Endpoint) {
    let limits = endpoint.limits();
    let request_wait = limits.request_wait.min(LONGEST_WAIT);
    let mut settings = http1::Builder::new();
    settings
        .timer(TokioTimer::new())
        // hyper counts this from the end of the last response.
        .header_read_timeout(limits.keep_alive.min(LONGEST_WAIT).max(request_wait))
        .max_buf_size(BUFFER_BYTES);
    // Each connection holds a receiver, and closes at a change unless it is serving a request.
    let connections = watch::Sender::new(());
    let accepting = async {
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let closing = connections.subscribe();
                    repoll::spawn(converse(
                        stream,
                        peer,
                        settings.clone(),
                        router.clone(),
                        request_wait,
                        closing,
                    ));
                }
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    tracing::warn!(target: "elicit", %error, "could not accept; closing idle connections");
                    sleep(ACCEPT_PAUSE).await;
                    connections.send_replace(());
                    sleep(ACCEPT_PAUSE / 10).await;
                }
            }
        }
    };
    endpoint
        .shutdown
        .stopping
        .run_until_cancelled(accepting)
        .await;
    drop(listener);
    connections.send_replace(());
    endpoint.close().await;
    _ = timeout(LINGER, connections.closed()).await;
}

async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    settings: http1::Builder,
    router: Router,
    request_wait: Duration,
    mut closing: watch::Receiver<()>,
) {
    // An event stream is several small writes, each of which would wait 40 ms for the last one's ACK.
    _ = stream.set_nodelay(true);
    // A response that nobody reads would otherwise stay in memory for good.
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(request_wait));
    let stream = TokioIo::new(Box::pin(stream));

    let router = TowerToHyperService::new(router);
    let was_used = Arc::new(AtomicBool::new(false));
    let is_used = Arc::clone(&was_used);
    let service = service_fn(move |mut request: http::Request<_>| {
        is_used.store(true, Relaxed);
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });
    let mut connection = pin!(settings.serve_connection(stream, service));
    let never_used = async {
        sleep(request_wait).await;
        if was_used.load(Relaxed) {
            std::future::pending().await
        }
    };
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = never_used => return,
        _ = closing.changed() => {}
    }
    // hyper would wait for the rest of a first request, however slowly it comes.
    if was_used.load(Relaxed) {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}
