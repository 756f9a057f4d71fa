//! A request as one viewer sees it, and what they may do with it.

use http::StatusCode;
use rmcp::model::InputResponses;
use serde::Deserialize;
use serde_json::{Value, json};

use super::posted::Posted;
use super::record::Answer;
use super::sign_in::Viewer;
use super::waiting::EXPIRED;
use crate::call::approval::{DECISION, reason_in};
use crate::call::ask::{Ask, Replies};
use crate::call::decision::Dismissal;
use crate::call::flow::StoreDown;
use crate::call::flow::entry::NOT_KEPT_WORDS;
use crate::call::job::status::FORGOTTEN;
use crate::call::job::{Ending, Status};
use crate::call::response::{Certainty, Explanation, Response};
use crate::form::Reply;
use crate::server::catalog::Tools;
use crate::server::protocol::wire;
use crate::value::digest::Digest;
use crate::value::escape::escaped;
use crate::value::message::quoted;
use crate::view::browser::{self, Rejection};
use crate::view::ending::progress_for_person;
use crate::view::round_for;

/// The same for a request that does not exist and for one that is not the viewer's to see.
const NO_SUCH_REQUEST: Rejection = (
    StatusCode::NOT_FOUND,
    "There is no request for you here. It may be meant for someone else, or be more than a day old.",
);

const STALE: Rejection = (StatusCode::CONFLICT, "This question is no longer open.");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Caller,
    Approver,
}

/// What the view sends, with the id of the question that it shows.
#[derive(Deserialize)]
pub(super) struct Sent {
    question: String,
    replies: InputResponses,
}

pub(super) struct Screen<'a> {
    posted: Posted,
    viewer: &'a Viewer,
    role: Role,
    /// Present once the flow has been claimed.
    status: Option<Status>,
}

impl Viewer {
    /// `None` if they may not see the request at all.
    pub(super) fn role_in(&self, posted: &Posted) -> Option<Role> {
        let caller = &posted.record.caller;
        let person = &self.person;
        let is_in_tenant = caller.tenant.is_none() || caller.tenant == person.tenant;
        if person.is(caller) {
            // The author's `viewer` gives no claims, and the same actor is then enough.
            return (is_in_tenant || person.tenant.is_none()).then_some(Role::Caller);
        }
        let scope = posted.quorum()?.scope;
        let has_scope = self.scopes.iter().any(|granted| granted == scope);
        (has_scope && person.scope == caller.scope && is_in_tenant).then_some(Role::Approver)
    }
}

impl<'a> Screen<'a> {
    pub(super) async fn at(
        tools: &Tools,
        page: &str,
        viewer: &'a Viewer,
    ) -> Result<Self, Rejection> {
        let posted = Posted::at(tools, page).await?.ok_or(NO_SUCH_REQUEST)?;
        let role = viewer.role_in(&posted).ok_or(NO_SUCH_REQUEST)?;
        let mut status = posted.status().await?;
        if status.is_none() && posted.record.resume.is_none() {
            // It has ended, so long ago that the store no longer says how.
            return Err(NO_SUCH_REQUEST);
        }
        if status.is_none() && posted.has_expired() {
            // Only the claim shows that nothing ran, since a poll may be taking it just now.
            let explanation = Explanation {
                words: Some(EXPIRED.to_owned()),
                reason: None,
            };
            posted
                .dismiss(Dismissal::Cancelled, explanation, None)
                .await?;
            status = posted.status().await?;
        }
        Ok(Self {
            posted,
            viewer,
            role,
            status,
        })
    }

    /// All that the view shows. It is left out if its serial is the one that the view has `seen`.
    pub(super) async fn state(&self, seen: &str) -> Result<Value, StoreDown> {
        let record = &self.posted.record;
        let answers = self.posted.answers().await?;
        let mut state = json!({
            "question": record.question.id,
            "isCaller": self.role == Role::Caller,
            "caller": record.caller.label(),
            "client": record.client.as_ref().map(escaped),
            "created": record.created,
            "expires": record.question.expires,
        });
        if record.question.by.is_some() {
            state["approvals"] = self.approvals(&answers).await?;
        }
        let mut round = None;
        match &self.status {
            Some(status) => round = self.describe_job(status, &mut state),
            None if answers.len() == self.posted.needed() => state["stage"] = "answered".into(),
            None if self.is_asked(&answers) => state["stage"] = "asked".into(),
            None => state["stage"] = "waiting".into(),
        }
        let serial = Digest::default().value(&state).finish();
        if serial == seen {
            return Ok(json!({ "serial": serial }));
        }
        state["serial"] = serial.into();
        state["round"] = round
            .unwrap_or_else(|| record.question.round.clone())
            .into();
        Ok(state)
    }

    /// Whether the current round is for this viewer, who has not answered it.
    fn is_asked(&self, answers: &[Answer]) -> bool {
        let asked = match self.posted.record.question.by {
            Some(_) => Role::Approver,
            None => Role::Caller,
        };
        self.role == asked && !answers.iter().any(|it| it.from.is(&self.viewer.person))
    }

    async fn approvals(&self, answers: &[Answer]) -> Result<Value, StoreDown> {
        let person = |answer: &Answer| json!({ "name": answer.from.label(), "at": answer.at });
        let mut approvals = json!({
            "needed": self.posted.needed(),
            "given": Vec::from_iter(answers.iter().map(person)),
        });
        let ending = self.status.as_ref().and_then(|it| it.ending.as_ref());
        if let Some(Ending::Dismissed {
            declined: true,
            begun: false,
            reason,
            ..
        }) = ending
            && let Some(no) = self.posted.refusal_entry()?.get().await?
        {
            approvals["declined"] = person(&no);
            approvals["declined"]["reason"] = json!(reason);
        }
        Ok(approvals)
    }

    /// Adds how a flow that has been claimed stands. Gives the round of an interview that asks the viewer.
    fn describe_job(&self, status: &Status, state: &mut Value) -> Option<String> {
        if let Some(ending) = &status.ending {
            state["ending"] = self.ending(ending);
            return None;
        }
        state["stage"] = "working".into();
        if self.role == Role::Approver {
            return None;
        }
        let Some(question) = &status.question else {
            state["progress"] = json!(status.progress.as_ref().map(progress_for_person));
            state["isTask"] = self.posted.tool.has_job().into();
            return None;
        };
        state["stage"] = "asked".into();
        state["question"] = question.number.to_string().into();
        state["expires"] = question.expires.into();
        let asks = Vec::from_iter(question.forms.iter().cloned().map(Ask::Form));
        let server = &self.posted.tools.runtime.settings.name;
        Some(round_for(server, &self.posted.tool, &asks).to_string())
    }

    /// An approver learns how the call went. Its result and its errors are the caller's.
    fn ending(&self, ending: &Ending) -> Value {
        let response = ending.clone().into_response();
        let limits = &self.posted.tools.runtime.settings.limits;
        let shown = browser::ending(&response, &self.posted.tool, limits);
        if let Response::Dismissed(dismissed) = &response {
            if dismissed.explanation.words.as_deref() == Some(EXPIRED) {
                return json!({ "status": "expired", "note": dismissed.certainty.sentence() });
            }
            return shown;
        }
        if self.role == Role::Caller {
            return shown;
        }
        let note = match ending {
            Ending::NotRun => "The call stopped before the tool began. Nothing was run.",
            Ending::Error(text) if text == NOT_KEPT_WORDS => {
                "It has run, but its result could not be kept."
            }
            // It may never have been approved.
            Ending::Lost(cause) if cause == FORGOTTEN => {
                "The outcome is unknown. It may have done all, part or none of its work."
            }
            _ if shown["status"] == "completed" => "It has run.",
            _ => "It was approved, and then failed. It may have done part of its work.",
        };
        json!({ "status": shown["status"], "note": note })
    }

    /// Stores the viewer's answer, if it is to the question that is open and that question is theirs.
    pub(super) async fn answer(&self, sent: Sent) -> Result<(), Rejection> {
        let posted = &self.posted;
        let replies = wire::replies(sent.replies);
        if let Some(status) = &self.status {
            return match &status.question {
                Some(open)
                    if self.role == Role::Caller && open.number.to_string() == sent.question =>
                {
                    Ok(posted.job()?.answer(status, open.number, &replies).await?)
                }
                _ => Err(STALE),
            };
        }
        if posted.record.question.id != sent.question || posted.has_expired() {
            return Err(STALE);
        }
        match (self.role, &posted.record.question.by) {
            (Role::Caller, None) => Ok(posted.answer(&self.viewer.person, replies).await?),
            (Role::Approver, Some(_)) => self.decide(&replies).await,
            _ => Err((StatusCode::FORBIDDEN, "Someone else must approve this.")),
        }
    }

    /// Takes an approver's yes or no.
    async fn decide(&self, replies: &Replies) -> Result<(), Rejection> {
        let approval = self.posted.tool.approval.ok_or(STALE)?;
        let reason = match replies.get(approval.form_name) {
            Some(Reply::Accept(answers)) => match answers.get(DECISION).and_then(Value::as_str) {
                Some("yes") => {
                    let yes = self.posted.answer(&self.viewer.person, Replies::new());
                    return Ok(yes.await?);
                }
                Some("no") => reason_in(answers),
                _ => return Err(browser::MALFORMED),
            },
            Some(Reply::Decline) => None,
            Some(Reply::Cancel) | None => return Err(browser::MALFORMED),
        };
        Ok(self.decline(reason).await?)
    }

    async fn decline(&self, reason: Option<String>) -> Result<(), StoreDown> {
        let posted = &self.posted;
        let no = Answer {
            from: self.viewer.person.clone(),
            at: posted.now(),
            replies: Replies::new(),
        };
        let words = format!(
            "The user {} was asked to approve this, and declined. {} Do not send the same request again.",
            quoted(&no.from.id),
            Certainty::NothingRan.sentence()
        );
        let explanation = Explanation {
            words: Some(words.clone()),
            reason,
        };
        let by = Some(posted.approver(&no));
        let ending = posted.dismiss(Dismissal::Declined, explanation, by).await?;
        // The page names the approver only if theirs is the no that has ended the flow.
        if matches!(ending, Response::Dismissed(it) if it.explanation.words == Some(words)) {
            posted.refusal_entry()?.insert(&no).await?;
        }
        Ok(())
    }

    /// Ends the request, or asks its task to stop.
    pub(super) async fn cancel(&self) -> Result<(), Rejection> {
        if self.role != Role::Caller {
            return Err((StatusCode::FORBIDDEN, "Only its caller can cancel this."));
        }
        let posted = &self.posted;
        match &self.status {
            Some(status) if posted.tool.has_job() => posted.job()?.cancel(status).await?,
            Some(_) => return Err(STALE),
            None => {
                let explanation = Explanation::default();
                posted
                    .dismiss(Dismissal::Cancelled, explanation, None)
                    .await?;
            }
        }
        Ok(())
    }
}

impl From<StoreDown> for Rejection {
    fn from(StoreDown: StoreDown) -> Self {
        let text = "The server cannot use its store. Try again later.";
        (StatusCode::SERVICE_UNAVAILABLE, text)
    }
}
