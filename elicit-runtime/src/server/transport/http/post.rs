//! Takes the message of a POST through its checks, and on to its session or its own task.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use http::request::Parts;
use rmcp::ServerHandler;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, JsonRpcRequest,
    ServerJsonRpcMessage,
};
use serde_json::Value;

use super::endpoint::Endpoint;
use super::response::{self, Refused};
use super::rules::{self, Dialect};
use super::{body, session};
use crate::call::caller::Actor;
use crate::server::protocol::admission::{Admission, Arrival};
use crate::server::protocol::live::{ReplyPath, ReturnChannel};
use crate::server::transport::message::{CALL, Flaw, INITIALIZE, Refusal};
use crate::server::transport::scanner::Scanner;
use crate::server::transport::shutdown::InProgress;
use crate::server::transport::typed;

impl Endpoint {
    pub(super) async fn post(
        &self,
        parts: Parts,
        body: Body,
        actor: Option<Actor>,
        in_progress: InProgress,
    ) -> Result<Response, Refused> {
        let mut permit = self.tools.catalog.load.permit(actor.as_ref());
        let (text, mut scanner) = body::read(body, self, &mut permit).await?;
        rules::check_media_types(&parts.headers)?;
        let (message, dialect) = self.parse(text, &mut scanner, &parts)?;

        let is_initialize = scanner.is_request() && scanner.method.as_deref() == Some(INITIALIZE);
        let sessions = match &self.sessions {
            Some(sessions) if is_initialize || dialect.needs_session() => Some(sessions),
            _ => None,
        };
        let JsonRpcMessage::Request(mut request) = message else {
            return match sessions {
                Some(sessions) => sessions.deliver(message, parts, actor).await,
                None => ignore(&message),
            };
        };
        let mut in_use = None;
        if let Some(sessions) = sessions
            && !is_initialize
        {
            in_use = Some(sessions.enter(&parts.headers, actor.as_ref(), &request.id)?);
        }
        let arrival = Arrival {
            caller: self.tools.http_caller(parts, actor),
            handshake: in_use.as_ref().and_then(|it| it.session.handshake.clone()),
            channel: self.channel(sessions.is_some(), &in_progress),
            permit,
            bytes: scanner.weight(),
        };
        let admission = self.admit(&mut request, arrival)?;

        match (sessions, in_use) {
            (None, _) => Ok(self
                .serve_sessionless(request, admission, dialect, in_progress)
                .await),
            (Some(sessions), None) => Box::pin(sessions.open(request, admission)).await,
            (Some(sessions), Some(in_use)) => {
                Box::pin(sessions.serve(in_use, request, admission, in_progress)).await
            }
        }
    }

    fn channel(&self, has_session: bool, in_progress: &InProgress) -> ReturnChannel {
        let mut channel = self.shutdown.channel(ReplyPath::None, in_progress);
        if has_session {
            channel.replies = ReplyPath::Checked;
            // The loss of the request's stream cancels this one too.
            channel.lost = channel.lost.child_token();
        }
        channel
    }

    /// Parses the text, and checks the headers against it.
    fn parse(
        &self,
        text: Vec<u8>,
        scanner: &mut Scanner,
        parts: &Parts,
    ) -> Result<(ClientJsonRpcMessage, Dialect), Refused> {
        let mut parsed = scanner.parse(&text, self.limits());
        drop(text);
        if scanner.method.as_deref() == Some(INITIALIZE) {
            parsed = parsed.and_then(|message| session::trimmed(message, scanner));
        }
        let supported = self.tools.supported_protocol_versions();
        let message = match parsed {
            Ok(message) => message,
            Err(flaw) => {
                let substitute = refuse(&flaw, scanner)?;
                let dialect = rules::check(&parts.headers, &Value::Null, None, &supported)?;
                return Ok((substitute, dialect));
            }
        };
        let id = if scanner.is_request() {
            scanner.id.as_ref()
        } else {
            None
        };
        let dialect = rules::check(&parts.headers, &message, id, &supported)?;
        let message = typed::read(message, scanner).or_else(|flaw| refuse(&flaw, scanner))?;
        Ok((message, dialect))
    }

    /// Admits a request, or gives the status that refuses it. Once a stream has begun, it is too late for that.
    fn admit(
        &self,
        request: &mut JsonRpcRequest<ClientRequest>,
        arrival: Arrival,
    ) -> Result<Admission, Refused> {
        let admission = match self.tools.admit_request(&mut request.request, arrival) {
            Ok(admission) => admission,
            Err(overload) => return Err(response::overloaded(overload, Some(request.id.clone()))),
        };
        if let Some(function) = admission.target.function() {
            self.tools.authorize(&admission.caller, function)?;
        }
        Ok(admission)
    }
}

/// Answers a notification or a reply that has no session, and so cannot be about another request.
fn ignore(message: &ClientJsonRpcMessage) -> Result<Response, Refused> {
    if let JsonRpcMessage::Notification(_) = message {
        return Ok(StatusCode::ACCEPTED.into_response());
    }
    let text = "Without a session, the server sends no request that this could answer.";
    let answer = JsonRpcMessage::error(ErrorData::invalid_request(text, None), None);
    Err(response::json(StatusCode::BAD_REQUEST, &answer).into())
}

/// Gives the message that goes on in place of a flawed one, or else the response.
fn refuse(flaw: &Flaw, scanner: &Scanner) -> Result<ClientJsonRpcMessage, Refused> {
    let mut status = match flaw {
        Flaw::TooLong(_) => StatusCode::PAYLOAD_TOO_LARGE,
        // The message is sound, and this is the method's own error.
        Flaw::Params(_) if scanner.method.as_deref() == Some(CALL) => StatusCode::OK,
        _ => StatusCode::BAD_REQUEST,
    };
    match scanner.refuse(flaw) {
        Refusal::Substitute(message) => Ok(*message),
        Refusal::Silence => Err((status, flaw.reason()).into_response().into()),
        Refusal::Answer(answer) => {
            if let ServerJsonRpcMessage::Response(_) = *answer {
                status = StatusCode::OK;
            }
            Err(response::json(status, &*answer).into())
        }
    }
}
