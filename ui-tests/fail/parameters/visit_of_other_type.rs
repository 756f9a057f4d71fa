use elicit_runtime::elicit;

#[elicit(tool)]
fn link(#[elicit(visit = "https://example.com", until = true)] _: bool) {}

fn main() {}
