use elicit_runtime::{Approved, elicit};

#[elicit(tool)]
fn buy(_quote: Approved<u64>) {}

fn main() {}
