//! Decides, from the facts of one request alone, whether to ask, run or refuse.

use crate::call::event::Reason;

/// What the request's continuation turned out to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateStatus {
    Absent,
    Invalid,
    Expired,
    OtherFormat,
    OtherPolicy,
    OtherPolicyVersion,
    OtherTool,
    OtherArguments,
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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Ask,
    Run,
    Refuse(Reason),
}

impl StateStatus {
    /// The refusal that needs no other fact, and so comes before any of the tool's code.
    pub(crate) const fn refusal(self) -> Option<Reason> {
        Some(match self {
            Self::Absent | Self::Current => return None,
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
    let resumed = matches!(facts.status, StateStatus::Current);
    let protected = !matches!(facts.approval, Approval::Unprotected);
    let cleared = match facts.approval {
        Approval::Unprotected | Approval::Unneeded | Approval::Waived => true,
        // Consent counts only as the answer to a question that this server signed.
        Approval::Given => resumed,
        Approval::Outstanding => false,
    };
    let ready = facts.complete && cleared;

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
        _ if ready => return Action::Run,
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
