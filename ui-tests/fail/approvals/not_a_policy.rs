use elicit_runtime::{Approved, elicit};

struct Cost;

#[elicit(tool)]
fn buy(#[elicit(policy = Cost)] _quote: Approved<u64>) {}

fn main() {}
