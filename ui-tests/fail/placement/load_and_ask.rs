use elicit_runtime::elicit;

#[elicit(tool)]
fn count(#[elicit(ask, load = 1)] _count: u8) {}

fn main() {}
