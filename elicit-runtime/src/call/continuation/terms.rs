//! Decides whether an authentic continuation is alive, and good for this call.

use super::Purpose;
use crate::call::decision::{StateStatus, is_alive};

/// What a continuation was issued for, and for how long. Times are seconds since 1970.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub(crate) purpose: Purpose<'a>,
    pub(crate) iat: u64,
    pub(crate) exp: u64,
    /// For how many seconds from `iat` its answers count, if they outlive an open approval.
    pub(crate) answer_wait: Option<u64>,
}

impl Terms<'_> {
    pub(crate) fn status(self, call: Purpose<'_>, now: u64) -> StateStatus {
        let status = if self.purpose.policy != call.policy {
            StateStatus::OtherPolicy
        } else if self.purpose.policy_version != call.policy_version {
            StateStatus::OtherPolicyVersion
        } else if self.purpose.tool != call.tool {
            StateStatus::OtherTool
        } else {
            StateStatus::Current
        };
        if is_alive(self.iat, self.exp, now) {
            status
        } else if status == StateStatus::Current
            && let Some(wait) = self.answer_wait
            && is_alive(self.iat, self.iat.saturating_add(wait), now)
        {
            StateStatus::Lapsed
        } else {
            StateStatus::Expired
        }
    }
}
