//! Opens the state that a request brings, and signs the state that its questions take along.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::{HOSTED, Request};
use crate::call::ask::{Ask, Carrier, Delivery};
use crate::call::continuation::{
    Binding, CardFlow, Codec, Contents, InnerRound, Opened, Purpose, SealError, StoreTerms,
    Unsigned, new_interaction_id, random_id,
};
use crate::call::decision::{self, StateStatus};
use crate::call::event::Reason;
use crate::call::flow::{DAY, Flow, StoreDown};
use crate::call::response::{Asking, Refusal};
use crate::call::round::read_arguments;
use crate::call::settings::APPROVAL_LIFETIME;

/// How long a flow's entry outlives its states, so that a late answer can be told what has run.
const GRACE: Duration = Duration::from_secs(60);

/// Bounds the time for which a store is asked to keep an entry, whatever the limits say.
const LONGEST_KEPT: Duration = Duration::from_secs(3650 * DAY.as_secs());

impl Request {
    /// Boxed, since each future that it passes through would otherwise have room for two copies.
    pub(crate) fn open(&self, state: Option<&str>) -> Box<Opened> {
        Box::new(match state {
            Some(state) => self.codec().open(state, self.purpose()),
            None => Opened::empty(StateStatus::Absent, new_interaction_id().ok()),
        })
    }

    /// Opens the state that this request has kept while it asked.
    pub(super) fn reopen(&self, unsigned: Unsigned) -> Box<Opened> {
        Box::new(self.codec().reopen(unsigned, self.purpose()))
    }

    /// Makes `opened` the beginning of the card's flow with this id.
    ///
    /// An id that does not hold begins nothing, but the store may still know how its flow ended.
    pub(super) async fn open_card_flow(
        &self,
        id: &str,
        opened: &mut Opened,
    ) -> Result<(), StoreDown> {
        let store = self.store_terms().await?;
        let codec = self.codec();
        let began = self.args_digest(None).and_then(|args_digest| {
            codec.card_flow_began(id, self.card_flow_of(&args_digest, store.as_ref()))
        });
        opened.contents.flow = Some(id.to_owned());
        match began {
            Some(began) if decision::is_alive(began, began + DAY.as_secs(), codec.now) => {
                opened.issued = began;
                opened.contents.store = store;
            }
            _ => opened.status = StateStatus::Invalid,
        }
        Ok(())
    }

    /// Whether state was issued for this request's arguments. They need not pass their checks any
    /// more, since the flow's own run may have made them fail.
    pub(super) fn is_for_arguments(&self, contents: &Contents) -> bool {
        contents.sent_digest.as_deref() == Some(self.sent.digest())
            || self.args_digest(Some(contents)).is_some()
    }

    /// Signs the progress so far, to go out with the questions.
    pub(super) async fn issue(
        &self,
        asks: Vec<Ask>,
        mut contents: Contents,
    ) -> Result<Asking, Refusal> {
        let is_for_approvers = contents.progress.approval.is_some() && self.tool.quorum().is_some();
        let is_first = contents.flow.is_none() && self.state_leaves_the_process();
        // Approvers get a flow of their own, which no state that the caller holds can claim.
        if is_first || (is_for_approvers && self.method != HOSTED) {
            self.begin_flow(&mut contents).await?;
        }
        if contents.store.is_some() {
            contents.sent_digest = Some(self.sent.digest().to_owned());
        }
        let progress = &mut contents.progress;
        progress.round += 1;
        for ask in &asks {
            match ask {
                Ask::Form(form) => progress.open.push(form.name.clone()),
                Ask::Visit { .. } => progress.visit = true,
            }
        }
        let lifetime = match progress.approval {
            Some(_) => self.approval_lifetime(),
            None => self.settings().limits.answer_wait,
        };
        let follows_answers = progress.outlives_approval();
        let flow = contents.flow.clone();
        // State counts in whole seconds. A live wait is timed more finely than that.
        let seconds = lifetime.as_secs().max(1);
        let mut codec = self.codec();
        if is_for_approvers {
            codec.binding.method = HOSTED;
        }
        // `readable_state` does not extend to secrets.
        codec.encrypts |= contents.has_secrets && self.state_leaves_the_process();
        let unsigned = codec.write(self.purpose(), contents, seconds)?;
        let mut asking = Asking {
            asks,
            state: String::new(),
            unsigned: None,
            flow,
            lifetime,
            follows_answers,
            is_for_approvers,
            interaction_id: unsigned.interaction_id.clone(),
        };
        if self.state_leaves_the_process() || is_for_approvers {
            asking.state = codec.sign(unsigned)?;
        } else {
            asking.unsigned = Some(Box::new(unsigned));
        }
        Ok(asking)
    }

    /// Signs the state that goes out with question number `turn` of the job of this flow.
    pub(super) fn issue_turn(
        &self,
        flow: &str,
        turn: u64,
        asks: Vec<Ask>,
        lifetime: Duration,
    ) -> Result<Asking, Refusal> {
        let mut contents = Contents {
            flow: Some(flow.to_owned()),
            sent_digest: Some(self.sent.digest().to_owned()),
            ..Contents::default()
        };
        if self.apart.follows.is_none() {
            contents.args_digest = self.args_digest(None).unwrap_or_default();
        }
        contents.progress.turn = Some(turn);
        contents.progress.open = asks.iter().map(|ask| ask.name().to_owned()).collect();
        let codec = self.codec();
        let unsigned = codec.write(self.purpose(), contents, lifetime.as_secs())?;
        Ok(Asking {
            asks,
            interaction_id: unsigned.interaction_id.clone(),
            state: codec.sign(unsigned)?,
            unsigned: None,
            flow: Some(flow.to_owned()),
            lifetime,
            follows_answers: false,
            is_for_approvers: false,
        })
    }

    /// Begins a flow for a job that no state has led to.
    pub(super) async fn new_flow(&self, args_digest: &str) -> Option<Flow> {
        let mut opened = Opened::empty(StateStatus::Absent, None);
        opened.contents.args_digest = args_digest.to_owned();
        self.begin_flow(&mut opened.contents).await.ok()?;
        if opened.contents.flow.is_none() {
            opened.contents.flow = Some(random_id().ok()?);
        }
        opened.issued = self.runtime.clock.unix_seconds();
        opened.expires = opened.issued + GRACE.as_secs();
        Flow::new(self, &opened)
    }

    /// Signs a fallback's own round as the first state of a new flow. The error is its cause.
    pub(crate) async fn issue_inner(
        &self,
        args_digest: &str,
        inner: InnerRound,
    ) -> Result<String, String> {
        let store = self.store_terms().await;
        let mut contents = Contents {
            store: store.map_err(|StoreDown| "the server's store is down")?,
            args_digest: args_digest.to_owned(),
            ..Contents::default()
        };
        contents.progress.inner = Some(inner);
        let mut codec = self.codec();
        // This state leaves the process even if the approval's did not.
        codec.encrypts = !self.settings().readable_state;
        let seconds = self.settings().limits.answer_wait.as_secs().max(1);
        let unsigned = codec.write(self.purpose(), contents, seconds);
        let state = unsigned.and_then(|unsigned| codec.sign(unsigned));
        state.map_err(|cause| cause.to_string())
    }

    /// Ties a new flow to the store, and gives it its id if a card or a hosted page needs that.
    async fn begin_flow(&self, contents: &mut Contents) -> Result<(), Refusal> {
        let store = self.store_terms().await;
        contents.store = store.map_err(|StoreDown| Refusal::new(Reason::Store))?;
        if self.is_by_card() {
            let flow = self.card_flow_of(&contents.args_digest, contents.store.as_ref());
            let id = self.codec().new_card_flow(flow);
            contents.flow = Some(id.map_err(|cause| Refusal::because(Reason::Error, cause))?);
        } else if self.hosting.is_some() {
            let id = random_id().map_err(|cause| Refusal::because(Reason::Error, cause))?;
            contents.flow = Some(id);
        }
        Ok(())
    }

    /// The id is read for each flow, since a remembered one would cost an approval when it changes.
    async fn store_terms(&self) -> Result<Option<StoreTerms>, StoreDown> {
        let Some(claims) = self.claims() else {
            return Ok(None);
        };
        let mut kept = self.approval_lifetime();
        if self.tool.has_questions() || self.tool.forwards {
            kept = kept.max(self.settings().limits.answer_wait);
        }
        let is_looked_up_later = self.tool.is_task || self.is_by_card() || self.hosting.is_some();
        if self.tool.is_once() || is_looked_up_later {
            kept = kept.max(DAY);
        }
        Ok(Some(StoreTerms {
            id: claims.store_id().await?,
            kept: (kept.min(LONGEST_KEPT) + GRACE).as_secs(),
        }))
    }

    fn approval_lifetime(&self) -> Duration {
        let settings = self.settings();
        match self.tool.approval.and_then(|approval| approval.within) {
            Some(within) => within,
            // The person may have to sign in first, and their yes waits for the caller's next poll.
            None if self.method == HOSTED && settings.approval_lifetime == APPROVAL_LIFETIME => {
                settings.limits.answer_wait
            }
            None => settings.approval_lifetime,
        }
    }

    /// The digest of the converted arguments, if they are valid and are the `signed` ones.
    fn args_digest(&self, signed: Option<&Contents>) -> Option<String> {
        // The conversion runs the author's validators.
        let read = AssertUnwindSafe(|| read_arguments(self, signed));
        let read = self.settings().limits.sync_scope(|| catch_unwind(read));
        let (_, digest) = read.ok()?.ok()?;
        Some(digest)
    }

    fn card_flow_of<'a>(
        &'a self,
        args_digest: &'a str,
        store: Option<&'a StoreTerms>,
    ) -> CardFlow<'a> {
        CardFlow {
            tool: self.tool.name(),
            args_digest,
            store: store.map(|store| &*store.id),
        }
    }

    pub(super) fn is_by_card(&self) -> bool {
        self.abilities.carrier() == Some(Carrier::Card)
    }

    fn state_leaves_the_process(&self) -> bool {
        matches!(self.delivery, Delivery::InResponse)
    }

    fn codec(&self) -> Codec<'_> {
        Codec {
            settings: self.settings(),
            keys: &self.runtime.keys,
            binding: Binding {
                server: &self.settings().name,
                actor: self.caller.actor(),
                method: self.method,
            },
            now: self.runtime.clock.unix_seconds(),
            encrypts: self.state_leaves_the_process() && !self.settings().readable_state,
        }
    }

    fn purpose(&self) -> Purpose<'_> {
        let approval = self.tool.approval.as_ref();
        Purpose {
            tool: self.tool.name(),
            policy: approval.map(|approval| approval.policy),
            policy_version: approval.map_or(0, |approval| approval.version),
        }
    }
}

impl From<SealError> for Refusal {
    fn from(cause: SealError) -> Self {
        Self::because(Reason::Limit, cause)
    }
}
