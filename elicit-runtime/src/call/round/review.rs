//! Puts together what an approval shows and offers, and binds consent to that.

use std::time::Duration;

use super::{Halt, Round};
use crate::call::approval::{Policy, Remember, Review};
use crate::call::ask::Ask;
use crate::call::continuation::AlwaysOffer;
use crate::call::event::Reason;
use crate::call::flow::RememberedYes;
use crate::value::details::data::Failure;
use crate::value::digest::Digest;

/// The rounds that an edit needs: this approval's, the edit's, and the next approval's.
const ROUNDS_OF_AN_EDIT: usize = 3;

const NEEDS_A_PERSON: &str = "Someone else must approve this call, so its caller must be a person \
    who has signed in over HTTP. A caller without an actor, or with an API key, cannot ask for that";

/// An approval as the person sees it.
pub(super) struct Presentation {
    pub(super) message: String,
    pub(super) review: Review,
    /// What an `always` would stand for.
    pub(super) always: Option<AlwaysOffer>,
}

impl Round {
    /// Whether a confirmation with this `when` may be shown in this round, and so needs its details.
    pub fn may_show(&self, when: bool) -> bool {
        let state = self.state();
        when || state.signed.is_some() || state.progress.edit.is_some()
    }

    pub(super) fn presentation<P: Policy>(
        &self,
        policy: &P,
        proposal: &P::Proposal,
    ) -> Result<Presentation, Halt> {
        if self.tool().quorum().is_some() && self.request.hosting.is_none() {
            return Err(Halt::refuse(Reason::ServingPath, NEEDS_A_PERSON));
        }
        let mut message = policy.question(proposal);
        match policy.placeholders() {
            Some(values) => self.check_showable(values)?,
            None => message = self.authors_question(message)?,
        }
        let mut review = self.offers();
        review.action = policy.action(proposal);
        self.check_showable(&review.action)?;
        review.details = policy.show(proposal);
        if let Some(details) = &review.details {
            details.check(&self.settings().limits).map_err(too_much)?;
            self.check_showable(details.texts())?;
        }
        let mut always = None;
        if let Some(remember) = policy.remember()
            && self.remembered_yes(remember).is_some()
        {
            self.check_showable([&remember.condition])?;
            review.always = Some(remember.label());
            always = Some(AlwaysOffer {
                subject: remember.subject.clone(),
                seconds: remember.lifetime.as_secs(),
            });
        }
        Ok(Presentation {
            message,
            review,
            always,
        })
    }

    /// What the tool and the carrier offer, whatever the proposal is.
    fn offers(&self) -> Review {
        let tool = self.tool();
        let mut review = Review {
            is_destructive: tool.info.destructive == Some(true),
            ..Review::default()
        };
        let Some(approval) = tool.approval.filter(|it| it.can_offer_more()) else {
            return review;
        };
        if approval.by.is_some() {
            review.offers_reason = true;
            return review;
        }
        let has_view = self.request.abilities.view.is_some();
        let state = self.state();
        let has_rounds = state.progress.round + ROUNDS_OF_AN_EDIT <= self.settings().limits.rounds;
        review.offers_reason = approval.asks_reason || has_view;
        review.offers_edit =
            tool.is_editable() && (has_rounds || has_view) && !state.edit.is_too_large;
        review.offers_back = has_view && state.progress.has_answers();
        review
    }

    /// Adds the review to the approval's form, if that is among the round's.
    pub(super) fn add_review(&self, review: &Review) -> Result<(), Halt> {
        let Some(approval) = &self.tool().approval else {
            return Ok(());
        };
        for ask in &mut self.state().asks {
            if let Ask::Form(form) = ask
                && form.name == approval.form_name
            {
                let text = match &review.details {
                    Some(details) => {
                        let written = details.written(&self.settings().limits);
                        written.map_err(too_much)?.after(&form.message)
                    }
                    None => form.message.clone(),
                };
                if approval.by.is_some() {
                    review.add_for_approvers(form, text);
                } else {
                    review.add_to(form, text, approval.is_consent);
                }
            }
        }
        Ok(())
    }

    /// Binds consent to all that was shown, to every value that the person gave, and to the values
    /// behind the call's handles.
    pub(super) fn fingerprint(&self, shown: &Presentation) -> String {
        let mut digest = Digest::default().text(&shown.message);
        digest = digest.object(&self.state().answered);
        if let Some(lease) = self.lease.get() {
            for revision in lease.revisions() {
                digest = digest.text(&revision);
            }
        }
        if let Some(details) = &shown.review.details {
            digest = details.digest(digest.text("details"));
        }
        if let Some(action) = &shown.review.action {
            digest = digest.text("action").text(action);
        }
        digest.finish()
    }

    /// Whether the person has said `always` to calls like this one.
    pub(super) async fn is_remembered(&self, remember: Option<&Remember>) -> bool {
        // A card that fetches its question cannot run the tool, so it must get the question.
        if self.request.fetch {
            return false;
        }
        match remember.and_then(|remember| self.remembered_yes(remember)) {
            // Boxed, so that the future of every other call stays small.
            Some(yes) => Box::pin(yes.holds()).await,
            None => false,
        }
    }

    /// Stores an `always` for the value and the time that its label named.
    pub(super) async fn save_always(&self, offer: &AlwaysOffer) {
        let lifetime = Duration::from_secs(offer.seconds);
        if let Some(yes) = RememberedYes::new(&self.request, &offer.subject, lifetime) {
            yes.save().await;
        }
    }

    fn remembered_yes(&self, remember: &Remember) -> Option<RememberedYes<'_>> {
        RememberedYes::new(&self.request, &remember.subject, remember.lifetime)
    }
}

fn too_much(cause: Failure) -> Halt {
    Halt::refuse(Reason::Limit, cause)
}
