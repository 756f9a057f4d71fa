//! Code that passes every sample, and that angr must not call proved.

use crate::values::{Cents, accepting, is_cents};

static TABLE: [bool; 4096] = [true; 4096];

accepting!(PanicsOnce as Cents, |value: u64| {
    assert_ne!(value, 0x0bad_5eed_0bad_5eed);
    is_cents(value)
});

// Both are sound. angr has no model of `getpid`, and would have to pick one of 4,096 addresses.
accepting!(CallsOut as Cents, |value: u64| is_cents(value)
    && std::process::id() > 0);
accepting!(ReadsAnywhere as Cents, |value: u64| is_cents(value)
    && TABLE[(value & 0xfff) as usize]);
