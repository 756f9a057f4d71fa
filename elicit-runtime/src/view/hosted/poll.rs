//! The caller's side: posts a call's questions, and takes their answers to the tool's next round.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::{Instant, timeout};

use super::posted::Posted;
use super::posting::Posting;
use super::record::{Answer, Resume};
use super::settings::Settings;
use super::waiting::{self, EXPIRED, LINK_STATE, OTHER_APPROVERS};
use crate::call::approval::DECISION;
use crate::call::ask::{Carrier, Delivery, Replies, dismissal_in};
use crate::call::audit::PendingEvent;
use crate::call::decision::Dismissal;
use crate::call::event::Reason;
use crate::call::flow::StoreDown;
use crate::call::job::{Job, Running, Status};
use crate::call::request::follow::NO_SUCH_TASK;
use crate::call::request::{HOSTED, Hosting, Request};
use crate::call::response::{Certainty, Explanation, Refusal, Response, Words};
use crate::call::tool::Output;
use crate::form::Reply;
use crate::server::catalog::Tools;
use crate::server::protocol::wire;
use crate::view::browser::certainty_at_question;
use crate::view::{adopt, lacks_forms};

/// The pause between two looks at a request that has not been answered.
const PAUSE: Duration = Duration::from_millis(400);

/// One request from the caller: the call itself, or a call of `elicit_task`.
pub(super) struct Poll {
    tools: Tools,
    settings: Arc<Settings>,
    /// It is never served. Each round runs in a copy of it.
    request: Request,
}

/// What the caller wants of a request that is on its page.
#[derive(Clone, Copy)]
enum Wish {
    /// To get the link, unless the answers are there.
    Link,
    Wait,
    End(Dismissal),
}

/// What one look at a request has led to.
enum Step {
    Respond(Response),
    /// It has this many answers, and needs more.
    Unanswered(usize),
    /// It has changed, and is worth another look.
    Changed,
}

impl Poll {
    pub(super) fn new(tools: &Tools, settings: &Arc<Settings>, request: Request) -> Self {
        Self {
            tools: tools.clone(),
            settings: Arc::clone(settings),
            request,
        }
    }

    pub(super) async fn serve(self, state: Option<String>, replies: Replies) -> Response {
        let followed = match self.find(state.as_deref(), &replies).await {
            Ok(Some((posted, wish))) => self.follow(posted, wish).await,
            Ok(None) => return self.begin(state, replies).await,
            Err(refusal) => Err(refusal),
        };
        followed.unwrap_or_else(|refusal| self.refuse(refusal, Certainty::Unknown))
    }

    /// The request on a page that this one is about, if there is one.
    async fn find(
        &self,
        state: Option<&str>,
        replies: &Replies,
    ) -> Result<Option<(Posted, Wish)>, Refusal> {
        let Self { tools, request, .. } = self;
        request.check_scopes()?;
        if let Some(flow) = &request.apart.follows {
            let wish = if request.apart.cancels {
                Wish::End(Dismissal::Cancelled)
            } else {
                Wish::Wait
            };
            return match Posted::of_flow(tools, request, flow).await? {
                Some(posted) => Ok(Some((posted, wish))),
                None if request.tool.is_task => Ok(None),
                None => Err(no_such_task()),
            };
        }
        let Some(state) = state else {
            let posted = Posted::of_call(tools, request).await?;
            return Ok(posted.map(|posted| (posted, Wish::Link)));
        };
        let Some(flow) = state.strip_prefix(LINK_STATE) else {
            return Ok(None);
        };
        match Posted::of_flow(tools, request, flow).await? {
            Some(posted) if posted.record.call == request.sent.digest() => {
                Ok(Some((posted, after_link(replies))))
            }
            Some(_) => Err(Refusal::new(Reason::Arguments)),
            None => Err(Refusal::new(Reason::OtherStore)),
        }
    }

    /// Serves a call that has no page yet. Its caller may answer by form until approvers are needed.
    async fn begin(&self, state: Option<String>, mut replies: Replies) -> Response {
        let tool = &self.request.tool;
        let mut request = self.copy(self.request.sent.object.clone(), Hosting::default());
        request
            .apart
            .follows
            .clone_from(&self.request.apart.follows);
        request.apart.cancels = self.request.apart.cancels;
        let is_on_page =
            tool.page_only || super::asks_only_others(&request) || lacks_forms(&request);
        if is_on_page {
            // Not even an answer that the client foresees may come by another way.
            replies.clear();
            ask_on_page(&mut request);
        } else {
            request.apart.is_polled = self.request.apart.is_polled;
        }
        let asking = match request.serve(state, replies).await {
            Response::Ask(asking) if is_on_page || asking.is_for_approvers => asking,
            response if is_on_page => return for_model(response),
            response => return response,
        };
        let posted = match Posted::post(&self.tools, &self.request, asking).await {
            Ok(Posting::New(posted)) => {
                posted.announce(&self.settings);
                posted
            }
            Ok(Posting::Found(posted)) => posted,
            Err(refusal) => return self.refuse(refusal, certainty_at_question(tool)),
        };
        let followed = self.follow(posted, Wish::Link).await;
        followed.unwrap_or_else(|refusal| self.refuse(refusal, Certainty::Unknown))
    }

    /// Takes the request as far as its answers go, and waits for more if that is the `wish`.
    async fn follow(&self, mut posted: Posted, mut wish: Wish) -> Result<Response, Refusal> {
        let url = self.settings.url(&posted.record.page());
        let task = posted.job()?.id();
        let patience = self.request.settings().limits.task_wait;
        let mut began = Instant::now();
        loop {
            let time_left = patience.saturating_sub(began.elapsed());
            match self.step(&mut posted, wish, time_left).await? {
                Step::Respond(response) => return Ok(for_model(response)),
                Step::Changed => {}
                Step::Unanswered(_) if matches!(wish, Wish::Link) && self.can_open(&posted) => {
                    let link = waiting::link(&posted, url.clone());
                    let Delivery::Live(channel) = &self.request.delivery else {
                        return Ok(Response::Ask(link));
                    };
                    match channel.ask(&link.asks, link.lifetime).await {
                        Ok(replies) => wish = after_link(&replies),
                        Err(_) => return Ok(waiting::pending(&posted, &task, &url, 0)),
                    }
                    began = Instant::now();
                }
                Step::Unanswered(answers) => {
                    let is_over = matches!(wish, Wish::Link) || time_left.is_zero();
                    let left = self.request.cancellation.cancelled();
                    if is_over || timeout(PAUSE.min(time_left), left).await.is_ok() {
                        return Ok(waiting::pending(&posted, &task, &url, answers));
                    }
                }
            }
            // Another poll may have taken it to its next round.
            let latest = Posted::at(&self.tools, &posted.record.page()).await?;
            posted = latest.ok_or_else(no_such_task)?;
        }
    }

    async fn step(
        &self,
        posted: &mut Posted,
        wish: Wish,
        time_left: Duration,
    ) -> Result<Step, Refusal> {
        if let Some(status) = posted.status().await? {
            let job = posted.job()?;
            return self.follow_job(posted, job, status, wish, time_left).await;
        }
        if posted.record.resume.is_none() {
            return Err(no_such_task());
        }
        if let Wish::End(dismissal) = wish {
            return Ok(end(posted, dismissal, None).await?);
        }
        if posted.has_expired() {
            return Ok(end(posted, Dismissal::Cancelled, Some(EXPIRED.to_owned())).await?);
        }
        if posted.has_lost_its_approvers() {
            let words = Some(OTHER_APPROVERS.to_owned());
            return Ok(end(posted, Dismissal::Cancelled, words).await?);
        }
        let answers = posted.answers().await?;
        if answers.len() < posted.needed() || self.request.cancellation.is_cancelled() {
            return Ok(Step::Unanswered(answers.len()));
        }
        let resume = posted.record.resume.clone().ok_or_else(no_such_task)?;
        Ok(self.resume(posted, resume, answers).await?)
    }

    /// Follows a flow that has been claimed: by a no, or by a body that runs or has run.
    async fn follow_job(
        &self,
        posted: &mut Posted,
        job: Job,
        mut status: Status,
        wish: Wish,
        time_left: Duration,
    ) -> Result<Step, Refusal> {
        let is_ending = matches!(wish, Wish::End(_));
        if is_ending && job.tool.has_job() {
            job.cancel(&status).await?;
        }
        if status.ending.is_none() && (status.question.is_none() || is_ending) {
            let answered = if is_ending { u64::MAX } else { 0 };
            let report = |report: &_| self.request.send_progress(report);
            let waited = job.wait(answered, time_left, report);
            if let Some(waited) = self.request.cancellation.run_until_cancelled(waited).await {
                status = waited?.ok_or_else(no_such_task)?;
            }
        }
        if status.ending.is_some() || !job.tool.interviews {
            // The ending is in the store, so a later poll can do this if it fails now.
            _ = posted.release().await;
        }
        if let Some(ending) = status.ending.take() {
            return Ok(Step::Respond(ending.into_response()));
        }
        if status.question.is_some() && !is_ending {
            // An interview's questions are for the caller, whoever has approved it.
            posted.record.question.by = None;
            return Ok(Step::Unanswered(0));
        }
        let running = Running { job, status };
        Ok(Step::Respond(Response::Running(Box::new(running))))
    }

    /// Runs the tool's next round on these answers.
    async fn resume(
        &self,
        posted: &mut Posted,
        Resume { arguments, state }: Resume,
        mut answers: Vec<Answer>,
    ) -> Result<Step, StoreDown> {
        let mut hosting = Hosting::default();
        let replies = if posted.record.question.by.is_some() {
            hosting.approvers = answers.iter().map(|it| posted.approver(it)).collect();
            self.consent()
        } else {
            answers.remove(0).replies
        };
        let mut request = self.copy(arguments, hosting);
        ask_on_page(&mut request);
        let hosting = request.hosting.clone().unwrap_or_default();

        let response = request.serve(Some(state), replies).await;
        if let Some(reason) = hosting.refused_for.get() {
            if is_lasting(*reason, &hosting) {
                end(posted, Dismissal::Cancelled, response.error()).await?;
            }
            return Ok(Step::Respond(response));
        }
        let Response::Ask(asking) = response else {
            _ = posted.release().await;
            return Ok(Step::Respond(response));
        };
        // The page takes an interview's questions from its job.
        if posted.status().await?.is_some() {
            return Ok(Step::Changed);
        }
        if !posted.advance(asking).await? {
            return Ok(Step::Unanswered(0));
        }
        posted.announce(&self.settings);
        Ok(Step::Changed)
    }

    /// The reply that the approvers' yeses come to.
    fn consent(&self) -> Replies {
        let yes = Map::from_iter([(DECISION.to_owned(), "yes".into())]);
        let approval = self.request.tool.approval;
        Replies::from_iter(approval.map(|it| (it.form_name.to_owned(), Reply::Accept(yes))))
    }

    /// Whether the client can open the page for the person who is to answer.
    fn can_open(&self, posted: &Posted) -> bool {
        let request = &self.request;
        request.abilities.urls.is_ok()
            && request.apart.follows.is_none()
            && posted.record.question.by.is_none()
    }

    /// A request for one round, with the caller's credentials of this moment.
    fn copy(&self, arguments: Map<String, Value>, hosting: Hosting) -> Request {
        let from = &self.request;
        let mut request = self
            .tools
            .request(&from.tool, from.caller.clone(), arguments);
        request.id.clone_from(&from.id);
        request.meta.clone_from(&from.meta);
        request.abilities = from.abilities;
        request.delivery = from.delivery.clone();
        request.cancellation = from.cancellation.clone();
        request.reports.clone_from(&from.reports);
        request._held.clone_from(&from._held);
        request.hosting = Some(Arc::new(hosting));
        request
    }

    fn refuse(&self, refusal: Refusal, certainty: Certainty) -> Response {
        let event = PendingEvent::new(&self.request, None);
        self.request.respond(event, refusal.into(), certainty)
    }
}

/// The tasks extension has no way to a page, so the model follows a call that has one.
fn for_model(response: Response) -> Response {
    match response {
        Response::Running(running) => match running.status.ending {
            Some(ending) => ending.into_response(),
            None => Response::Completed(Output::Raw(Box::new(wire::still_running(&running)))),
        },
        response => response,
    }
}

fn ask_on_page(request: &mut Request) {
    adopt(request, Carrier::Page);
    request.delivery = Delivery::InResponse;
    request.method = HOSTED;
}

fn after_link(replies: &Replies) -> Wish {
    dismissal_in(replies).map_or(Wish::Wait, Wish::End)
}

/// Ends a request with the runtime's words, or with these.
async fn end(
    posted: &mut Posted,
    dismissal: Dismissal,
    words: Option<String>,
) -> Result<Step, StoreDown> {
    let explanation = Explanation {
        words,
        reason: None,
    };
    match posted.dismiss(dismissal, explanation, None).await? {
        // Another poll has begun its body meanwhile.
        Response::Running(_) => Ok(Step::Changed),
        ending => {
            _ = posted.release().await;
            Ok(Step::Respond(ending))
        }
    }
}

/// Whether each later poll would be refused too, so that the request had better end.
///
/// A caller can answer anew in a moment. Approvers may take hours, so their yeses wait for a gate
/// to open, or for a `load` to work again.
fn is_lasting(reason: Reason, hosting: &Hosting) -> bool {
    match reason {
        Reason::Store | Reason::Scope => false,
        Reason::Gate | Reason::Error => hosting.approvers.is_empty(),
        _ => true,
    }
}

fn no_such_task() -> Refusal {
    Refusal::in_words(Reason::BadArguments, Words::Own(NO_SUCH_TASK.to_owned()))
}
