//! How long an authentic continuation lives, and which call it is good for.

use crate::call::continuation::{Purpose, Terms};
use crate::call::decision::{StateStatus, is_alive};
use crate::proofs::any::{Any, TEXT_BYTES, Verdict, assume, claim, cover};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::near_miss;
use crate::proofs::source::Model;

type Status = fn(Terms<'_>, Purpose<'_>, u64) -> StateStatus;

const STATUS: Status = |terms, call, now| terms.status(call, now);
const SOURCE: &str = include_str!("../../call/decision.rs");
const LAST: u128 = u64::MAX as u128;
const NOW: u64 = 1_800_000_000;
const ISSUED_FOR: Purpose<'_> = Purpose {
    tool: "delete",
    policy: Some("confirm"),
    policy_version: 1,
};

pub(super) const LIFETIME: Harness = Harness::new(
    |_| plan_lifetime(SOURCE.to_owned(), is_alive),
    |_, any| lifetime(any, is_alive),
);
pub(super) const LAPSE: Harness = Harness::new(plan_lapse, |_, any| lapse(any, STATUS));
pub(super) const BINDING: Harness = Harness::new(plan_binding, |_, any| binding(any, STATUS));

fn plan_lifetime(source: String, is_alive: fn(u64, u64, u64) -> bool) -> Plan {
    let model = Model::Lifetime { source, is_alive };
    Plan::new("lifetime", "every three u64", Reach::Symbolic).modelled(model)
}

fn plan_lapse(_: &Harness) -> Plan {
    Plan::new("lapse", "every four u64", Reach::Symbolic)
}

fn plan_binding(_: &Harness) -> Plan {
    let domain = format!("one state, and every call with ASCII names of up to {TEXT_BYTES} bytes");
    Plan::new("binding", domain, Reach::Symbolic)
}

/// The times now, of issue and of expiry. In 128 bits, where nothing overflows.
fn times(any: &mut Any<'_>) -> [u128; 3] {
    let now = any.around(LAST, &|| vec![NOW.into(), LAST - 30]);
    let iat = any.around(LAST, &|| vec![now, now + 30]);
    [now, iat, any.around(LAST, &|| vec![now])]
}

fn lifetime(any: &mut Any<'_>, is_alive: fn(u64, u64, u64) -> bool) -> Verdict {
    let [now, iat, exp] = times(any);
    let (expired, early) = (exp <= now, iat > now + 30);
    let alive = is_alive(iat as u64, exp as u64, now as u64);
    claim(
        alive != (expired | early),
        "state is alive outside its lifetime, or dead within it",
    )?;
    cover(
        &["live state", "expired state", "state from the future"],
        [alive, expired & !early, early & !expired],
    )
}

fn lapse(any: &mut Any<'_>, status: Status) -> Verdict {
    let [now, iat, exp] = times(any);
    let (wait, has_answers) = (
        any.around(LAST, &|| vec![now.saturating_sub(iat)]),
        any.bool(),
    );
    let terms = Terms {
        purpose: ISSUED_FOR,
        iat: iat as u64,
        exp: exp as u64,
        answer_wait: has_answers.then_some(wait as u64),
    };
    let found = status(terms, ISSUED_FOR, now as u64);
    let (early, expired) = (iat > now + 30, exp <= now);
    // Nothing is alive in the last second that a `u64` holds.
    let kept = has_answers & (now < iat + wait) & (now < LAST);
    let (current, lapsed) = (!early & !expired, !early & expired & kept);
    let is = |status| found == status;
    claim(
        (is(StateStatus::Current) & current)
            | (is(StateStatus::Lapsed) & lapsed)
            | (is(StateStatus::Expired) & !current & !lapsed),
        "state or its answers count past their time, or not within it",
    )?;
    cover(
        &[
            "live state",
            "answers that are kept",
            "answers that have expired",
        ],
        [current, lapsed, has_answers & !early & expired & !kept],
    )
}

/// Any short text for a symbolic engine, and for the others one that is much like `name`.
fn name_like<'a>(
    any: &mut Any<'_>,
    name: &str,
    bytes: &'a mut [u8; TEXT_BYTES],
) -> Option<&'a str> {
    if any.symbolic {
        return any.ascii(bytes);
    }
    let near = near_miss(any, name);
    let bytes = bytes.get_mut(..near.len())?;
    bytes.copy_from_slice(near.as_bytes());
    str::from_utf8(bytes).ok()
}

fn binding(any: &mut Any<'_>, status: Status) -> Verdict {
    let (mut tool, mut policy) = ([0; TEXT_BYTES], [0; TEXT_BYTES]);
    let call = Purpose {
        tool: assume(name_like(any, "delete", &mut tool))?,
        policy: match any.bool() {
            true => Some(assume(name_like(any, "confirm", &mut policy))?),
            false => None,
        },
        policy_version: any.up_to(u32::MAX.into()) as u32,
    };
    let expired = any.bool();
    let terms = Terms {
        purpose: ISSUED_FOR,
        iat: NOW - 1,
        exp: NOW + u64::from(!expired),
        answer_wait: Some(600),
    };
    let found = status(terms, call, NOW);
    let expected = match (call.policy, call.policy_version, call.tool, expired) {
        (Some("confirm"), 1, "delete", false) => StateStatus::Current,
        (Some("confirm"), 1, "delete", true) => StateStatus::Lapsed,
        (_, _, _, true) => StateStatus::Expired,
        (Some("confirm"), 1, _, _) => StateStatus::OtherTool,
        (Some("confirm"), _, _, _) => StateStatus::OtherPolicyVersion,
        _ => StateStatus::OtherPolicy,
    };
    claim(
        found == expected,
        "state is good for another call, or not for its own",
    )?;
    let is = |status| expected == status;
    cover(
        &[
            "its own call",
            "another tool",
            "another version",
            "another policy",
        ],
        [
            is(StateStatus::Current),
            is(StateStatus::OtherTool),
            is(StateStatus::OtherPolicyVersion),
            is(StateStatus::OtherPolicy),
        ],
    )
}

fn is_alive_at_expiry(iat: u64, exp: u64, now: u64) -> bool {
    is_alive(iat, exp.saturating_add(1), now)
}

pub(super) const ALIVE_AT_EXPIRY: Harness = Harness::new(
    |_| {
        plan_lifetime(
            SOURCE.replace("now < exp", "now <= exp"),
            is_alive_at_expiry,
        )
    },
    |_, any| lifetime(any, is_alive_at_expiry),
);

pub(super) const ANSWERS_NEVER_EXPIRE: Harness = Harness::new(plan_lapse, |_, any| {
    lapse(any, |mut terms, call, now| {
        terms.answer_wait = terms.answer_wait.and(Some(u64::MAX));
        terms.status(call, now)
    })
});

pub(super) const OPENS_FOR_LONGER_NAME: Harness = Harness::new(plan_binding, |_, any| {
    binding(any, |terms, mut call, now| {
        call.tool = call
            .tool
            .get(..terms.purpose.tool.len())
            .unwrap_or(call.tool);
        terms.status(call, now)
    })
});
