use elicit_runtime::{Visited, elicit};

#[elicit(tool)]
fn link(#[elicit(until = true)] _: Visited) {}

fn main() {}
