use elicit_runtime::elicit;

#[elicit(tool)]
fn asked(#[elicit(ask, take)] _count: u32) {}

fn main() {}
