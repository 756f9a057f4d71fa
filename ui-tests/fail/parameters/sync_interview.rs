use elicit_runtime::{Interview, elicit};

#[elicit(tool)]
fn chat(_: &Interview) {}

fn main() {}
