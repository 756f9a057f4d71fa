//! Writes a request to the store: when it is made, for each further round, and when it is over.
//!
//! | Entry | Written | Is there so that |
//! |---|---|---|
//! | the record | when it is posted, and for each further round | any replica can show it and resume it |
//! | a seat | with `insert` | one actor has at most `Limits::open_requests` |
//! | the call | with `insert` | the same call finds it again |
//! | the inbox's copy | while approvers are asked | they can find it |
//!
//! None of these decides whether a body runs. A request ends as any flow does, by its one claim.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::entries::{Entry, claims};
use super::inbox;
use super::posted::{Posted, call_name, caller_of};
use super::record::{Question, Record, Resume, page_of};
use super::waiting::refusal_words;
use crate::call::ask::Ask;
use crate::call::continuation::random_id;
use crate::call::event::Reason;
use crate::call::flow::{DAY, StoreDown};
use crate::call::request::Request;
use crate::call::response::{Asking, Refusal};
use crate::call::tool::Tool;
use crate::server::catalog::Tools;
use crate::value::wording::{clipped, excerpt};
use crate::view::round_for;

/// The most bytes of JSON that a request's arguments may take, since they are stored.
const ARGUMENT_BYTES: usize = 1 << 20;

/// How much of a question the inbox shows.
const LISTED_CHARS: usize = 200;

/// How long one poll has to write the next round, before another may.
const TURN: Duration = Duration::from_secs(30);

/// What came of posting a request.
pub(super) enum Posting {
    New(Posted),
    /// Another request for the same call was there first.
    Found(Posted),
}

impl Posted {
    /// Puts the first round of a request on its page.
    pub(super) async fn post(
        tools: &Tools,
        request: &Request,
        asking: Asking,
    ) -> Result<Posting, Refusal> {
        if json!(request.sent.object).to_string().len() > ARGUMENT_BYTES {
            let cause = "the arguments are larger than the 1 MiB that a request on a page may hold";
            return Err(Refusal::because(Reason::Limit, cause));
        }
        let flow = asking.flow.clone().ok_or(StoreDown)?;
        let client = request.caller.client();
        let record = Record {
            tool: request.tool.name().to_owned(),
            flow,
            store: claims(&tools.runtime)?.store_id().await?,
            caller: caller_of(request),
            client: client.map(|client| clipped(&client.name)),
            created: tools.runtime.clock.unix_seconds(),
            call: request.sent.digest().to_owned(),
            seat: 0,
            question: question(tools, &request.tool, &asking)?,
            resume: Some(Resume {
                arguments: request.sent.object.clone(),
                state: asking.state,
            }),
        };
        let mut posted = Self {
            tools: tools.clone(),
            tool: Arc::clone(&request.tool),
            record,
        };
        posted.take_seat().await?;
        match posted.publish().await {
            Ok(None) => Ok(Posting::New(posted)),
            Ok(Some(first)) => {
                if first.record.flow != posted.record.flow {
                    posted.withdraw().await;
                }
                Ok(Posting::Found(first))
            }
            Err(StoreDown) => {
                posted.withdraw().await;
                Err(StoreDown.into())
            }
        }
    }

    async fn take_seat(&mut self) -> Result<(), Refusal> {
        let seats = self.tools.runtime.settings.limits.open_requests;
        // The flow's id is random, so the first try seldom meets a seat that is taken.
        let first: usize = self.record.flow.bytes().map(usize::from).sum();
        for offset in 0..seats {
            self.record.seat = (first + offset) % seats;
            if self.seat()?.insert(&self.record.flow).await?.is_none() {
                return Ok(());
            }
        }
        let cause = format!(
            "The caller has {seats} requests open, which is the limit. Wait for one of them with \
             `elicit_task`, or cancel one"
        );
        Err(Refusal::in_words(
            Reason::Limit,
            refusal_words(&self.tool, &cause),
        ))
    }

    /// Writes a new request. Gives the one that is there for its flow or its call already, if there is one.
    async fn publish(&self) -> Result<Option<Self>, StoreDown> {
        if let Some(first) = self.stored()?.insert(&self.record).await? {
            self.seat()?.remove().await?;
            return Ok(Self::of(&self.tools, first));
        }
        self.show_in_inbox().await?;
        let Some(first) = self.call()?.insert(&self.record.flow).await? else {
            return Ok(None);
        };
        // Two calls with the same arguments may have had different answers in their forms.
        let first = Self::at(&self.tools, &page_of(&first)).await?;
        Ok(first.filter(|first| first.record.question.text == self.record.question.text))
    }

    /// Takes back a request whose caller never learns of it.
    async fn withdraw(&self) {
        // What stays behind can be answered, but nobody will poll it.
        _ = self.free_places().await;
        if let Ok(stored) = self.stored() {
            _ = stored.remove().await;
        }
    }

    /// Puts the next round in the place of the one that has been answered. Says whether this poll was
    /// the first to do so.
    pub(super) async fn advance(&mut self, asking: Asking) -> Result<bool, StoreDown> {
        let turn = self.entry(&json!(["after", self.record.question.id]), TURN)?;
        if turn.insert(&()).await?.is_some() {
            return Ok(false);
        }
        self.record.question = question(&self.tools, &self.tool, &asking)?;
        if let Some(resume) = &mut self.record.resume {
            resume.state = asking.state;
        }
        self.seat()?.set(&self.record.flow).await?;
        self.call()?.set(&self.record.flow).await?;
        self.show_in_inbox().await?;
        self.stored()?.set(&self.record).await?;
        Ok(true)
    }

    /// Frees what a request holds, once its flow is claimed. An approval's page stays, as a record.
    pub(super) async fn release(&mut self) -> Result<(), StoreDown> {
        if self.record.resume.take().is_none() {
            return Ok(());
        }
        self.free_places().await?;
        if self.record.question.by.is_none() {
            self.record.question.round.clear();
            self.answer_entry(0)?.remove().await?;
        }
        self.stored()?.set(&self.record).await
    }

    async fn free_places(&self) -> Result<(), StoreDown> {
        for place in [self.call()?, self.seat()?] {
            // It may have expired, and be another request's by now.
            if place.get().await?.as_ref() == Some(&self.record.flow) {
                place.remove().await?;
            }
        }
        if self.record.question.by.is_some() {
            self.listed()?.remove().await?;
        }
        Ok(())
    }

    async fn show_in_inbox(&self) -> Result<(), StoreDown> {
        if self.record.question.by.is_none() {
            return Ok(());
        }
        let mut copy = self.record.clone();
        copy.resume = None;
        copy.question.round.clear();
        copy.question.text.clear();
        copy.question.message = excerpt(&copy.question.message, LISTED_CHARS);
        self.listed()?.set(&copy).await
    }

    /// It must not outlive the flow's entry, without which the request would look as if it had not run.
    fn stored(&self) -> Result<Entry<Record>, StoreDown> {
        let name = json!(["record", self.record.page()]);
        self.entry(&name, self.time_left().max(DAY))
    }

    fn seat(&self) -> Result<Entry<String>, StoreDown> {
        let Record { caller, seat, .. } = &self.record;
        let name = json!(["seat", caller.id, caller.scope, seat]);
        self.entry(&name, self.time_left())
    }

    fn call(&self) -> Result<Entry<String>, StoreDown> {
        let Record {
            caller, tool, call, ..
        } = &self.record;
        self.entry(&call_name(caller, tool, call), self.time_left())
    }

    fn listed(&self) -> Result<Entry<Record>, StoreDown> {
        let entry = self.entry(&json!(["listed", self.record.flow]), self.time_left())?;
        let caller = &self.record.caller;
        Ok(entry.listed_in(&inbox::name(caller, caller.tenant.as_ref())))
    }
}

fn question(tools: &Tools, tool: &Tool, asking: &Asking) -> Result<Question, StoreDown> {
    let runtime = &tools.runtime;
    let mut round = round_for(&runtime.settings.name, tool, &asking.asks);
    let mut question = Question {
        id: random_id().map_err(|_| StoreDown)?,
        expires: runtime.clock.unix_seconds() + asking.lifetime.as_secs(),
        by: None,
        message: String::new(),
        round: String::new(),
        text: String::new(),
    };
    if asking.is_for_approvers
        && let Some(Ask::Form(form)) = asking.asks.first()
    {
        question.by = tool.quorum().map(|quorum| quorum.scope.to_owned());
        question.message.clone_from(&form.message);
        if let Value::String(text) = round["questions"][0]["text"].take() {
            question.text = text;
        }
    }
    question.round = round.to_string();
    Ok(question)
}
