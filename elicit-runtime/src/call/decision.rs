//! Decides, from the facts of one request alone, whether to ask, run or refuse.

use crate::call::event::Reason;

/// What the request's continuation turned out to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateStatus {
    Absent,
    /// Absent, from a card that only fetches its questions. Nothing runs for it.
    Fetch,
    Invalid,
    Expired,
    OtherFormat,
    OtherPolicy,
    OtherPolicyVersion,
    OtherTool,
    OtherArguments,
    /// As good as current, except that its approval has expired. The answers before it still count.
    Lapsed,
    /// Authentic, alive and issued for this very call.
    Current,
}

/// Why a client cannot be asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inability {
    ServingPath,
    OptOut,
    Capability,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dismissal {
    Declined,
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Approval {
    /// The tool has none.
    Unprotected,
    /// Not prepared yet, not asked yet, or not answered well.
    Outstanding,
    /// The policy said to proceed without asking.
    Unneeded,
    Waived,
    /// The policy read this request's answer as consent.
    Given,
}

/// Whether this request may be the one run of a `once` flow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    /// The tool is not marked `once`, or there is no state that could be sent twice.
    Unneeded,
    Untried,
    Won,
    /// Another request of the flow came first.
    Lost,
    /// The store is down or full.
    Failed,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) status: StateStatus,
    /// A question that the continuation left open now reads differently.
    pub(crate) changed: bool,
    /// The client can still show what the continuation left open.
    pub(crate) resumable: bool,
    pub(crate) gate_open: bool,
    pub(crate) dismissal: Option<Dismissal>,
    /// Every value but the approval is final.
    pub(crate) complete: bool,
    pub(crate) approval: Approval,
    /// Why what is open now cannot be asked.
    pub(crate) inability: Option<Inability>,
    pub(crate) rounds_left: bool,
    pub(crate) claim: Claim,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Ask,
    /// Nothing but the claim stands before the body: try it, and decide again.
    Claim,
    Run,
    Refuse(Reason),
}

impl StateStatus {
    /// The refusal that needs no other fact, and so comes before any of the tool's code.
    pub(crate) const fn refusal(self) -> Option<Reason> {
        Some(match self {
            Self::Absent | Self::Fetch | Self::Lapsed | Self::Current => return None,
            Self::Invalid => Reason::InvalidState,
            Self::Expired => Reason::StateExpired,
            Self::OtherFormat => Reason::PayloadVersion,
            Self::OtherPolicy => Reason::PolicyId,
            Self::OtherPolicyVersion => Reason::PolicyVersion,
            Self::OtherTool => Reason::Tool,
            Self::OtherArguments => Reason::Arguments,
        })
    }
}

pub(crate) const fn decide(facts: Facts) -> Action {
    if let Some(reason) = facts.status.refusal() {
        return Action::Refuse(reason);
    }
    let lapsed = matches!(facts.status, StateStatus::Lapsed);
    let resumed = lapsed || matches!(facts.status, StateStatus::Current);
    let protected = !matches!(facts.approval, Approval::Unprotected);
    let cleared = match facts.approval {
        Approval::Unprotected | Approval::Unneeded | Approval::Waived => true,
        // Consent counts only as the answer to a question that this server signed.
        Approval::Given => resumed,
        Approval::Outstanding => false,
    };
    let ready = facts.complete && cleared && !lapsed;

    Action::Refuse(match facts {
        Facts { changed: true, .. } => Reason::Changed,
        Facts {
            resumable: false, ..
        } if resumed => Reason::UnsupportedContinuation,
        Facts {
            gate_open: false, ..
        } if protected && (resumed || ready) => Reason::Gate,
        Facts {
            dismissal: Some(Dismissal::Declined),
            ..
        } => Reason::Declined,
        Facts {
            dismissal: Some(Dismissal::Cancelled),
            ..
        } => Reason::Cancelled,
        _ if ready && matches!(facts.status, StateStatus::Fetch) => Reason::NothingToAsk,
        _ if ready => match facts.claim {
            Claim::Unneeded | Claim::Won => return Action::Run,
            Claim::Untried => return Action::Claim,
            Claim::Lost => Reason::Replayed,
            Claim::Failed => Reason::Store,
        },
        Facts {
            inability: Some(Inability::ServingPath),
            ..
        } => Reason::ServingPath,
        Facts {
            inability: Some(Inability::OptOut),
            ..
        } => Reason::OptOut,
        Facts {
            inability: Some(Inability::Capability),
            ..
        } => Reason::Capability,
        Facts {
            rounds_left: false, ..
        } => Reason::Limit,
        _ => return Action::Ask,
    })
}

/// How far another replica's clock may run ahead of this one's, in seconds.
const SKEW: u64 = 30;

/// Whether state issued at `iat` and expiring at `exp` is alive. All are seconds since 1970.
pub(crate) const fn is_alive(iat: u64, exp: u64, now: u64) -> bool {
    now < exp && iat <= now.saturating_add(SKEW)
}
