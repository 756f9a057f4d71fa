use elicit_runtime::{Visited, elicit};

#[elicit(tool)]
fn link(#[elicit(visit = "https://example.com")] _: Visited) {}

fn main() {}
