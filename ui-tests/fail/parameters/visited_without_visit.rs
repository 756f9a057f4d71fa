use elicit_runtime::{Visited, elicit};

#[elicit(tool)]
fn link(_: Visited) {}

fn main() {}
