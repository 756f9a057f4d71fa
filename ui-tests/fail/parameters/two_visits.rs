use elicit_runtime::{Visited, elicit};

#[elicit(tool)]
fn link(
    #[elicit(visit = "https://a.example", until = true)] _: Visited,
    #[elicit(visit = "https://b.example", until = true)] _: Visited,
) {}

fn main() {}
