//! What stands in front of rmcp's HTTP service: the actor, its sessions, and the wait for calls to end.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use futures_util::StreamExt;
use http::{Method, StatusCode, header};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Admitted, body, session};
use crate::server::catalog::Tools;
use crate::server::protocol::live::ReturnChannel;

/// How long calls in progress may take to end at shutdown.
const GRACE: Duration = Duration::from_secs(30);

pub(super) struct Endpoint {
    tools: Tools,
    service: StreamableHttpService<Tools, LocalSessionManager>,
    /// Cancelled when the shutdown begins.
    draining: CancellationToken,
    /// Cancelled when it has no more calls to wait for.
    closing: CancellationToken,
    /// Each POST holds a receiver until its tool has ended and its response has been sent.
    in_progress: watch::Sender<()>,
}

impl Endpoint {
    pub(super) fn new(tools: Tools) -> Self {
        let (protocol, limits) = (&tools.catalog.protocol, &tools.runtime.settings.limits);
        let closing = CancellationToken::new();
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(&protocol.http.allowed.hosts)
            .with_allowed_origins(&protocol.http.allowed.origins)
            .with_legacy_session_mode(protocol.live_forms)
            .with_json_response(true)
            .with_max_request_body_bytes(limits.request_bytes)
            .with_cancellation_token(closing.clone());

        // A session is idle while its person thinks, and must outlast that.
        let mut sessions = LocalSessionManager::default();
        let idle = &mut sessions.session_config.keep_alive;
        *idle = idle.map(|idle| idle.saturating_add(limits.answer_wait));

        let shared = tools.clone();
        let service =
            StreamableHttpService::new(move || Ok(shared.clone()), Arc::new(sessions), config);
        Self {
            tools,
            service,
            draining: CancellationToken::new(),
            closing,
            in_progress: watch::Sender::new(()),
        }
    }

    pub(super) fn route<S: Clone + Send + Sync + 'static>(self: Arc<Self>) -> MethodRouter<S> {
        axum::routing::any(move |request: Request| Arc::clone(&self).respond(request))
    }

    pub(super) async fn close_after(self: Arc<Self>, signal: impl Future<Output = ()>) {
        signal.await;
        self.draining.cancel();
        _ = tokio::time::timeout(GRACE, self.in_progress.closed()).await;
        self.closing.cancel();
    }

    async fn respond(self: Arc<Self>, request: Request) -> Response {
        let (mut parts, body) = request.into_parts();
        // Counted before the look at `draining`, so that a shutdown either refuses it or waits for it.
        let in_progress = (parts.method == Method::POST).then(|| self.in_progress.subscribe());
        if self.draining.is_cancelled() {
            return (
                StatusCode::SERVICE_UNAVAILABLE,
                "The server is shutting down.",
            )
                .into_response();
        }
        let actor = match self.tools.authenticate(&parts) {
            Ok(actor) => actor,
            Err(text) => {
                return (
                    StatusCode::UNAUTHORIZED,
                    [(header::WWW_AUTHENTICATE, "Bearer")],
                    text,
                )
                    .into_response();
            }
        };
        let owner = session::Owner {
            runtime: &self.tools.runtime,
            actor: actor.as_ref(),
        };
        if !owner.admit(&mut parts.headers) {
            return (StatusCode::NOT_FOUND, "Not Found: Session not found").into_response();
        }
        let channel = ReturnChannel {
            lost: self.draining.child_token(),
            _busy: in_progress.clone(),
            ..ReturnChannel::default()
        };
        let until_sent = (in_progress, channel.lost.clone().drop_guard());
        parts.extensions.insert(Admitted {
            actor: actor.clone(),
            channel,
        });

        let body = match parts.method {
            Method::POST => match body::read(body, &self.tools.runtime.settings.limits).await {
                Ok(body) => body,
                Err(refusal) => return *refusal,
            },
            _ => body,
        };
        let ends_session = parts.method == Method::DELETE;
        let mut response = self
            .service
            .handle(Request::from_parts(parts, body))
            .await
            .map(Body::new);
        owner.stamp(response.headers_mut());
        // The official Python client reports rmcp's 202 as a failure to end the session.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        let streams = response
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|kind| kind == "text/event-stream");
        if !streams {
            return response;
        }
        let hold = move |_: &_| {
            let _held = &until_sent;
        };
        response.map(|body| Body::from_stream(body.into_data_stream().inspect(hold)))
    }
}
