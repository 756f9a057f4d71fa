use elicit_runtime::{Consent, elicit};

#[elicit(tool)]
fn delete(#[elicit(ask)] _sure: Consent) {}

fn main() {}
