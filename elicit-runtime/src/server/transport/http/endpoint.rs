//! What stands in front of rmcp's HTTP service: the origin, the actor, the limits and the shutdown.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use futures_util::StreamExt;
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use rmcp::model::{ErrorData, RequestId};
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio_util::sync::CancellationToken;

use super::access::PATH;
use super::sessions::Sessions;
use super::{Admitted, anonymous, body, session_id};
use crate::call::caller::Actor;
use crate::limits::Limits;
use crate::server::catalog::Tools;
use crate::server::load::Permit;
use crate::server::protocol::capability::ClientFacts;
use crate::server::protocol::live::ReturnChannel;
use crate::server::protocol::wire::order;
use crate::server::transport::message::STOPPING;
use crate::server::transport::shutdown::Shutdown;

type Refused = Box<Response>;

pub(super) struct Endpoint {
    tools: Tools,
    service: StreamableHttpService<Tools, Sessions>,
    /// A copy of `service` that compares `Host` and `Origin`, and is asked nothing else.
    origin_check: StreamableHttpService<Tools, Sessions>,
    sessions: Arc<Sessions>,
    pub(super) shutdown: Shutdown,
    /// Cancelled when the shutdown has no more calls to wait for, which ends the sessions.
    closing: CancellationToken,
}

impl Endpoint {
    pub(super) fn new(tools: Tools) -> Self {
        let tools = tools.with_own_threads();
        let (protocol, limits) = (&tools.catalog.protocol, &tools.runtime.settings.limits);
        let closing = CancellationToken::new();
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(protocol.live_forms.unwrap_or(true))
            .with_json_response(true)
            .with_max_request_body_bytes(limits.request_bytes)
            .with_cancellation_token(closing.clone());
        let (shared, sessions) = (tools.clone(), Arc::new(Sessions::new(limits)));
        let service =
            StreamableHttpService::new(move || Ok(shared.clone()), Arc::clone(&sessions), config);
        let mut origin_check = service.clone();
        origin_check
            .config
            .allowed_hosts
            .clone_from(&protocol.http.allowed.hosts);
        origin_check
            .config
            .allowed_origins
            .clone_from(&protocol.http.allowed.origins);
        Self {
            tools,
            service,
            origin_check,
            sessions,
            shutdown: Shutdown::default(),
            closing,
        }
    }

    pub(super) fn limits(&self) -> &Limits {
        &self.tools.runtime.settings.limits
    }

    pub(super) fn route<S: Clone + Send + Sync + 'static>(self: Arc<Self>) -> MethodRouter<S> {
        axum::routing::any(move |request: Request| async move {
            // Boxed, since axum and hyper move this future several times.
            let response = Box::pin(self.respond(request)).await;
            response.unwrap_or_else(|refusal| *refusal)
        })
    }

    /// The endpoint at its path, and what an add-on serves beside it.
    pub(super) fn router(self: &Arc<Self>) -> Router {
        let route = || Arc::clone(self).route();
        let authenticator = self.tools.access().authenticator.as_ref();
        let beside = authenticator.map(|authenticator| authenticator.routes(&self.tools, route()));
        let router = beside.unwrap_or_default().route(PATH, route());
        router.route(&format!("{PATH}/"), route())
    }

    /// Waits for the shutdown to begin and for its calls to end, and closes the sessions.
    pub(super) async fn close(&self) {
        self.shutdown.drained(&self.tools.runtime).await;
        self.closing.cancel();
        self.stopped().send_replace(true);
    }

    pub(super) fn stopped(&self) -> &watch::Sender<bool> {
        &self.tools.catalog.protocol.http.stopped
    }

    async fn respond(&self, request: Request) -> Result<Response, Refused> {
        let (mut parts, body) = request.into_parts();
        self.check_origin(&parts).await?;
        if self.tools.access().refuses_as_proxied(&parts.headers) {
            return Err((StatusCode::FORBIDDEN, anonymous::PROXIED)
                .into_response()
                .into());
        }
        // Counted before the look at `stopping`, so that a shutdown either refuses it or waits for it.
        let is_post = parts.method == Method::POST;
        let in_progress = is_post.then(|| self.shutdown.requests.subscribe());
        if self.shutdown.stopping.is_cancelled() {
            return Err(unavailable(STOPPING.to_owned(), None));
        }
        let access = self.tools.access();
        let actor = self.tools.authenticate(&mut parts).await;
        let actor = actor.map_err(|denial| access.refuse(denial, None))?;
        let owner = session_id::Owner {
            runtime: &self.tools.runtime,
            actor: actor.as_ref(),
        };
        normalize(&mut parts.headers);
        if !owner.admit(&mut parts.headers) {
            return Err((StatusCode::NOT_FOUND, "Not Found: Session not found")
                .into_response()
                .into());
        }
        // A standing GET stream is no sign of use: most clients hold one for as long as they run.
        let in_use = session_id::of(&parts.headers)
            .filter(|_| is_post)
            .and_then(|id| self.sessions.enter(id));

        let mut permit = self.tools.catalog.load.permit(actor.as_ref());
        let (body, slot) = match is_post {
            true => {
                self.admit(&parts, actor.as_ref(), body, &mut permit)
                    .await?
            }
            false => (body, None),
        };
        // The call holds these until its body ends, and an event stream until it has been sent.
        let held = Arc::new((in_progress, in_use));
        let channel = ReturnChannel {
            sessionless: !parts.headers.contains_key(session_id::HEADER),
            lost: self.shutdown.stopping.child_token(),
            overdue: self.shutdown.overdue.clone(),
            held: Some(Arc::new((permit, Arc::clone(&held)))),
            client: ClientFacts::default(),
        };
        let until_sent = (held, channel.lost.clone().drop_guard());
        parts.extensions.insert(Admitted {
            actor: actor.clone(),
            channel,
        });

        let ends_session = parts.method == Method::DELETE;
        let mut response = self
            .service
            .handle(Request::from_parts(parts, body))
            .await
            .map(Body::new);
        if let (Some(slot), Some(id)) = (slot, session_id::of(response.headers())) {
            self.sessions.occupy(id, slot);
        }
        owner.stamp(response.headers_mut());
        // The official Python client reports rmcp's 202 as a failure to end the session.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        let kind = response.headers().get(header::CONTENT_TYPE);
        if kind.is_some_and(|kind| kind == "application/json") {
            return Ok(with_forms_in_order(response).await);
        }
        if kind.is_none_or(|kind| kind != "text/event-stream") {
            return Ok(response);
        }
        let hold = move |_: &_| {
            let _held = &until_sent;
        };
        Ok(response.map(|body| Body::from_stream(body.into_data_stream().inspect(hold))))
    }

    /// Has rmcp compare the two headers on a request of a method that it then refuses.
    async fn check_origin(&self, parts: &Parts) -> Result<(), Refused> {
        let mut probe = Request::new(Body::empty());
        (*probe.method_mut(), *probe.uri_mut()) = (Method::OPTIONS, parts.uri.clone());
        for name in [header::HOST, header::ORIGIN] {
            if let Some(value) = parts.headers.get(&name) {
                probe.headers_mut().insert(name, value.clone());
            }
        }
        let response = self.origin_check.handle(probe).await;
        match response.status() {
            StatusCode::METHOD_NOT_ALLOWED => Ok(()),
            _ => Err(response.map(Body::new).into()),
        }
    }

    /// Reads a POST's message, and finds room for the session if it opens one.
    async fn admit(
        &self,
        parts: &Parts,
        actor: Option<&Actor>,
        body: Body,
        permit: &mut Permit,
    ) -> Result<(Body, Option<OwnedSemaphorePermit>), Refused> {
        let limits = self.limits();
        let authorize = |message: &_| self.tools.authorize(message, actor, parts);
        let message = tokio::select! {
            biased;
            message = body::read(body, limits, permit, authorize) => message?,
            () = self.shutdown.stopping.cancelled() => return Err(unavailable(STOPPING.to_owned(), None)),
            () = tokio::time::sleep(limits.request_wait) => {
                let wait = humantime::format_duration(limits.request_wait);
                let text = format!("This request ran nothing: it did not arrive within the limit of {wait}.");
                let close = [(header::CONNECTION, "close")];
                return Err((StatusCode::REQUEST_TIMEOUT, close, text).into_response().into());
            }
        };
        let opens_session = message.is_initialize
            && self.service.config.legacy_session_mode
            && !parts.headers.contains_key(session_id::HEADER);
        if !opens_session {
            return Ok((message.body, None));
        }
        let slot = self.sessions.reserve().await.ok_or_else(|| {
            let limit = limits.sessions;
            unavailable(
                format!("The server is at its limit of {limit} sessions, and none is idle."),
                message.id,
            )
        })?;
        Ok((message.body, Some(slot)))
    }
}

/// rmcp has made the whole of a JSON body already, so taking it out copies nothing.
async fn with_forms_in_order(response: Response) -> Response {
    let (parts, body) = response.into_parts();
    let Ok(body) = axum::body::to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let noted = str::from_utf8(&body)
        .ok()
        .filter(|text| text.contains(order::KEY));
    let ordered = noted.and_then(|text| order::applied(serde_json::from_str(text).ok()?));
    Response::from_parts(
        parts,
        ordered.map_or(body.into(), |json| json.to_string().into()),
    )
}

/// Rewrites the headers that rmcp would refuse though their meaning is clear.
fn normalize(headers: &mut HeaderMap) {
    let accepted = headers
        .get_all(header::ACCEPT)
        .iter()
        .filter_map(|value| value.to_str().ok());
    let mut ranges = accepted.flat_map(|value| value.split(',')).peekable();
    let is_any = |range: &str| {
        let (kind, weight) = range.split_once(';').unwrap_or((range, ""));
        kind.trim() == "*/*" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    };
    if ranges.peek().is_none() || ranges.any(is_any) {
        let both = HeaderValue::from_static("application/json, text/event-stream");
        headers.insert(header::ACCEPT, both);
    }
    // There are no sessions from 2026-07-28 on, and versions are dates, which compare as text.
    if headers
        .get("mcp-protocol-version")
        .is_some_and(|version| version >= "2026-07-28")
    {
        headers.remove(session_id::HEADER);
    }
}

fn unavailable(text: String, id: Option<RequestId>) -> Refused {
    let error = ErrorData::internal_error(text, None);
    body::retry_later(StatusCode::SERVICE_UNAVAILABLE, 1, error, id).into()
}
