use elicit_runtime::{Handle, elicit};

#[elicit(tool)]
fn wrapped(#[elicit(take)] _list: Handle<Vec<u8>>) {}

#[elicit(tool)]
fn borrowed(#[elicit(take)] _count: &u32) {}

#[elicit(tool)]
fn owned(#[elicit(handle)] _count: u32) {}

#[elicit(tool)]
fn constrained(#[elicit(handle, range = 1..=9)] _count: &u32) {}

#[elicit(tool)]
fn asked(#[elicit(ask, take)] _count: u32) {}

fn main() {}
