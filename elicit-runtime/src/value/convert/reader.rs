//! The state of one reading: its limits, what it has used up, and the faults so far.

use std::borrow::Borrow;
use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::mem;
use std::rc::Rc;

use serde_json::Value;

use super::fault::{Fault, path};
use super::location::Location;
use super::plain::Fruitless;
use super::untagged::{Picks, Shadowed};
use crate::limits::Limits;
use crate::value::json::{Hint, TOO_MUCH_WORK};
use crate::value::shape::Rules;
use crate::value::wording::{count, excerpt, repeats};

/// Past this many, faults are only counted.
pub(super) const MOST_FAULTS: usize = 100;

/// Stops a type that contains itself with no nesting in between, such as `struct A(Option<Box<A>>)`.
pub(super) const MOST_HOPS: usize = 32;

/// Each method gives `None` if, and only if, it has noted a fault.
#[derive(Default)]
pub(super) struct Reader {
    depth: usize,
    /// How many absent fields may be filled in, since `[{}, {}, …]` is small until then.
    most_filled: usize,
    filled: usize,
    /// The bytes of JSON parsed out of strings.
    pub(super) quoted: usize,
    faults: Vec<Fault>,
    most_listed: usize,
    unlisted: Unlisted,
    /// The `validate` functions are not called.
    skips_checks: bool,
    /// Off while looking for the untagged variant that serde would take as it is.
    pub(super) converts: bool,
    /// Forms have made the whole value, so it has their defaults although nobody sent those.
    pub(super) is_from_forms: bool,
    /// Set while an untagged variant is tried, when faults are not reported.
    pub(super) trial: Option<Trial>,
    /// How many untagged enums have been searched.
    pub(super) searches: usize,
    /// The objects that the variants of the present search have refused for unknown keys.
    pub(super) shadowed: Vec<Shadowed>,
    /// The steps that serde will take for untagged enums, beyond those that their size explains.
    pub(super) excess_work: usize,
    pub(super) fruitless: Fruitless,
    pub(super) gives_hints: bool,
    pub(super) hints: Vec<Hint>,
    pub(super) cache: Cache,
}

/// The faults past those that are listed.
#[derive(Clone, Copy, Default)]
struct Unlisted {
    count: usize,
    has_fatal: bool,
}

/// What a reader had noted at some point.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    faults: usize,
    unlisted: Unlisted,
    filled: usize,
    trial: Option<Trial>,
    shadowed: usize,
    excess_work: usize,
    hints: usize,
}

/// How the try of an untagged variant is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trial {
    Fits,
    Failed,
    /// No other variant is tried either.
    Stopped(Excess),
}

/// The limit that a value has passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Excess {
    Depth,
    Work,
}

/// No caller chooses an address, so this needs no random seed, which angr could not follow.
pub(super) type ByAddress<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

/// Work already done on parts of the input, which are told apart by their addresses in RAM.
#[derive(Default)]
pub(super) struct Cache {
    pub(super) picks: Picks,
    /// The JSON found inside strings. Keeping it alive also keeps its addresses from being reused.
    pub(super) parsed: ByAddress<*const Value, Rc<Value>>,
}

impl Reader {
    pub(super) fn new(depth: usize) -> Self {
        Self {
            depth,
            most_filled: usize::MAX,
            most_listed: MOST_FAULTS,
            converts: true,
            ..Default::default()
        }
    }

    pub(super) fn within(limits: &Limits) -> Self {
        Self {
            most_filled: limits.request_values,
            ..Self::new(limits.depth)
        }
    }

    pub(super) fn listing(mut self, most: usize) -> Self {
        self.most_listed = most;
        self
    }

    pub(super) fn unchecked(mut self) -> Self {
        self.skips_checks = true;
        self
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            faults: self.faults.len(),
            unlisted: self.unlisted,
            filled: self.filled,
            trial: self.trial,
            shadowed: self.shadowed.len(),
            excess_work: self.excess_work,
            hints: self.hints.len(),
        }
    }

    /// Forgets what was noted since a checkpoint.
    pub(super) fn rewind(&mut self, to: Checkpoint) {
        self.faults.truncate(to.faults);
        self.unlisted = to.unlisted;
        self.filled = to.filled;
        self.trial = to.trial;
        self.shadowed.truncate(to.shadowed);
        self.excess_work = to.excess_work;
        self.hints.truncate(to.hints);
    }

    /// Does one whole reading, and gives its value or its faults.
    pub(super) fn run<T>(
        mut self,
        read: impl FnOnce(&mut Self, &Location<'_>) -> Option<T>,
    ) -> Result<T, Vec<Fault>> {
        let excess_objections = Cell::new(0);
        let mut root = Location::root(self.depth);
        root.excess_objections = Some(&excess_objections);
        let value = read(&mut self, &root);
        let overall = |reason, fatal| Fault {
            path: String::new(),
            reason,
            fatal,
        };
        if root.has_asked_too_much() {
            return Err(vec![overall(format!("a value {TOO_MUCH_WORK}"), true)]);
        }
        if self.filled > self.most_filled {
            let limit = self.most_filled;
            let reason = format!("the fields left out pass the limit of {limit} values");
            return Err(vec![overall(reason, true)]);
        }
        if self.unlisted.count > 0 {
            let reason = format!("and {}", count(self.unlisted.count, "more fault"));
            self.faults.push(overall(reason, self.unlisted.has_fatal));
        }
        value.ok_or(self.faults)
    }

    /// Counts a field that was left out. Past the limit, the whole reading fails.
    pub(super) fn fill(&mut self, at: &Location<'_>) -> Option<()> {
        self.filled += 1;
        if self.filled > self.most_filled {
            return self.fatal(at, String::new);
        }
        Some(())
    }

    /// Whether the next fault would be put into words.
    pub(super) fn lists_faults(&self) -> bool {
        self.trial.is_none() && self.faults.len() < self.most_listed
    }

    fn note(&mut self, at: &Location<'_>, fatal: bool, reason: impl FnOnce() -> String) {
        match self.trial {
            Some(Trial::Fits) => self.trial = Some(Trial::Failed),
            Some(_) => {}
            None if self.lists_faults() => self.faults.push(Fault {
                path: path(&at.keys()),
                reason: format!("{}{}", at.preface, reason()),
                fatal,
            }),
            None => {
                self.unlisted.count += 1;
                self.unlisted.has_fatal |= fatal;
            }
        }
    }

    /// Notes a fault that a better answer would mend.
    pub(super) fn wrong<T>(
        &mut self,
        at: &Location<'_>,
        reason: impl FnOnce() -> String,
    ) -> Option<T> {
        self.note(at, false, reason);
        None
    }

    /// Notes a fault that no answer would mend.
    pub(super) fn fatal<T>(
        &mut self,
        at: &Location<'_>,
        reason: impl FnOnce() -> String,
    ) -> Option<T> {
        self.note(at, true, reason);
        None
    }

    /// Notes that a limit has been passed, which also ends every search for a variant.
    pub(super) fn stop<T>(&mut self, excess: Excess, at: &Location<'_>) -> Option<T> {
        if self.trial.is_some() {
            self.trial = Some(Trial::Stopped(excess));
        }
        let limit = self.depth;
        self.fatal(at, || match excess {
            Excess::Depth => format!("nests deeper than the limit of {}", count(limit, "level")),
            Excess::Work => TOO_MUCH_WORK.to_owned(),
        })
    }

    /// Notes a reason that the user's code gave.
    pub(super) fn refuse<T>(
        &mut self,
        reason: &str,
        value: &Value,
        at: &Location<'_>,
    ) -> Option<T> {
        self.wrong(at, || {
            if at.secret && repeats(reason, value) {
                "is not valid".into()
            } else {
                excerpt(reason, 500)
            }
        })
    }

    /// Calls the `validate` function among these rules, if there is one.
    pub(super) fn check<V: Borrow<Value>>(
        &mut self,
        rules: &Rules,
        value: V,
        at: &Location<'_>,
    ) -> Option<V> {
        if let Some(check) = rules.check
            && !self.skips_checks
            && let Err(reason) = check(value.borrow())
        {
            return self.refuse(&reason, value.borrow(), at);
        }
        Some(value)
    }

    /// Goes into a list or an object.
    pub(super) fn enter<'a>(&mut self, at: &Location<'a>) -> Option<Location<'a>> {
        if at.depth == 0 {
            return self.stop(Excess::Depth, at);
        }
        let mut inside = *at;
        inside.depth -= 1;
        Some(inside)
    }

    /// Counts one more shape for the same value. Stops a failed trial, and an endless type.
    pub(super) fn hop<'a>(&mut self, at: &Location<'a>) -> Option<Location<'a>> {
        let mut next = *at;
        next.hops += 1;
        match self.trial {
            Some(Trial::Failed | Trial::Stopped(_)) => None,
            _ if at.has_asked_too_much() => self.stop(Excess::Work, at),
            _ if next.hops > MOST_HOPS => self.stop(Excess::Depth, at),
            _ => Some(next),
        }
    }

    pub(super) fn hint(&mut self, hint: Hint) {
        if self.gives_hints {
            self.hints.push(hint);
        }
    }

    /// Reads a temporary value, such as a default, whose address must not be kept.
    pub(super) fn uncached<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let cache = mem::take(&mut self.cache);
        let converts = mem::replace(&mut self.converts, true);
        let hints = self.hints.len();
        let value = read(self);
        self.cache = cache;
        self.converts = converts;
        self.hints.truncate(hints);
        value
    }
}
