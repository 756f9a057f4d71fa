//! Counts the calls and bytes that a server holds, and refuses what would pass its limits.
//!
//! A request that brings answers has an allowance of its own beyond each limit. So a flow that has
//! begun can end while new calls are refused, and replayed state is still bounded.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use humantime::format_duration;
use ratelimit::{Ratelimiter, TryWaitError};
use rmcp::model::ErrorData;

use crate::call::caller::Actor;
use crate::limits::Limits;
use crate::lock::locked;

/// The calls that one actor may make in a period.
pub(crate) type Rate = (u32, Duration);

pub(crate) struct Load {
    limits: Limits,
    rate: Option<Rate>,
    usage: Mutex<Usage>,
}

#[derive(Default)]
struct Usage {
    bytes: usize,
    calls: usize,
    calls_by_actor: HashMap<Actor, usize>,
    /// For each actor, one for new calls and one for answers, with the time of its last use.
    buckets: HashMap<(Option<Actor>, bool), (Ratelimiter, Instant)>,
}

/// Why a request is not served now, though it may be later.
pub(crate) enum Overload {
    Calls(usize),
    ActorCalls(usize),
    Bytes(usize),
    /// With the time until the next call is allowed.
    Rate(Rate, Duration),
}

/// One request's share of the load, which it gives back when it is dropped.
pub(crate) struct Permit {
    load: Arc<Load>,
    bytes: usize,
    is_call: bool,
    actor: Option<Actor>,
}

impl Load {
    pub(crate) fn new(limits: Limits, rate: Option<Rate>) -> Arc<Self> {
        let usage = Mutex::default();
        Arc::new(Self {
            limits,
            rate,
            usage,
        })
    }

    /// A permit that holds nothing yet.
    pub(crate) fn permit(self: &Arc<Self>, actor: Option<&Actor>) -> Permit {
        Permit {
            load: Arc::clone(self),
            bytes: 0,
            is_call: false,
            actor: actor.cloned(),
        }
    }
}

impl Permit {
    /// Changes the bytes that this request holds.
    pub(crate) fn hold(&mut self, bytes: usize, is_answer: bool) -> Result<(), Overload> {
        let limit = self.load.limits.bytes_in_flight;
        let mut usage = locked(&self.load.usage);
        let others = usage.bytes - self.bytes;
        // A request that is alone is bounded by `request_bytes`, which may be the larger limit.
        if bytes > self.bytes && others > 0 && others + bytes > allowance(limit, is_answer) {
            return Err(Overload::Bytes(limit));
        }
        (usage.bytes, self.bytes) = (others + bytes, bytes);
        Ok(())
    }

    /// Counts this request as a call.
    pub(crate) fn begin_call(&mut self, is_answer: bool) -> Result<(), Overload> {
        let Load {
            limits,
            rate,
            usage,
        } = &*self.load;
        let usage = &mut *locked(usage);
        let share = limits.calls.div_ceil(4);
        let own = self
            .actor
            .as_ref()
            .and_then(|actor| usage.calls_by_actor.get(actor));
        if own.is_some_and(|&own| own >= allowance(share, is_answer)) {
            return Err(Overload::ActorCalls(share));
        }
        if usage.calls >= allowance(limits.calls, is_answer) {
            return Err(Overload::Calls(limits.calls));
        }
        if let Some(rate @ (calls, per)) = *rate {
            let rounds = if is_answer {
                limits.rounds.max(1) as u64
            } else {
                1
            };
            let tokens = u64::from(calls).saturating_mul(rounds);
            let wait = usage.take_token((self.actor.clone(), is_answer), tokens, per);
            wait.map_err(|wait| Overload::Rate(rate, wait))?;
        }
        self.is_call = true;
        usage.calls += 1;
        if let Some(actor) = &self.actor {
            *usage.calls_by_actor.entry(actor.clone()).or_default() += 1;
        }
        Ok(())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let usage = &mut *locked(&self.load.usage);
        usage.bytes -= self.bytes;
        usage.calls -= usize::from(self.is_call);
        if let Some(actor) = self.actor.as_ref().filter(|_| self.is_call)
            && let Some(own) = usage.calls_by_actor.get_mut(actor)
        {
            *own -= 1;
            if *own == 0 {
                usage.calls_by_actor.remove(actor);
            }
        }
    }
}

fn allowance(limit: usize, is_answer: bool) -> usize {
    limit.saturating_mul(1 + usize::from(is_answer))
}

impl Usage {
    /// Fails with the time until there is one.
    fn take_token(
        &mut self,
        key: (Option<Actor>, bool),
        tokens: u64,
        per: Duration,
    ) -> Result<(), Duration> {
        if !self.buckets.contains_key(&key) {
            // A bucket that has rested for a period is as full as a new one.
            if self.buckets.len() == self.buckets.capacity() {
                self.buckets.retain(|_, (_, used)| used.elapsed() < per);
                self.buckets.reserve(self.buckets.len());
            }
            let bucket = Ratelimiter::builder(tokens).period(per).max_tokens(tokens);
            let bucket = bucket.initial_available(tokens).build().map_err(|_| per)?;
            self.buckets.insert(key.clone(), (bucket, Instant::now()));
        }
        let (bucket, used) = self.buckets.get_mut(&key).ok_or(per)?;
        *used = Instant::now();
        bucket.try_wait().map_err(|error| match error {
            TryWaitError::Insufficient(wait) => wait,
            _ => per,
        })
    }
}

impl Overload {
    /// In whole seconds, as HTTP's `Retry-After` has it.
    pub(crate) fn retry_after(&self) -> u64 {
        match self {
            Self::Rate(_, wait) => wait.as_secs_f64().ceil() as u64,
            Self::Calls(_) | Self::ActorCalls(_) | Self::Bytes(_) => 1,
        }
    }
}

impl From<Overload> for ErrorData {
    fn from(overload: Overload) -> Self {
        let limit = match overload {
            Overload::Calls(calls) => {
                format!("the server is at its limit of {calls} calls in progress")
            }
            Overload::ActorCalls(calls) => {
                format!("you are at the limit of {calls} calls in progress for one actor")
            }
            Overload::Bytes(bytes) => {
                format!("the server is at its limit of {bytes} bytes in flight")
            }
            Overload::Rate((calls, per), _) => format!(
                "you are at the rate limit of {calls} calls in {}",
                format_duration(per)
            ),
        };
        let seconds = overload.retry_after();
        Self::internal_error(
            format!("This request ran nothing: {limit}. Try again in {seconds}s."),
            None,
        )
    }
}
