use elicit_runtime::elicit;

#[elicit(tool)]
fn owned(#[elicit(handle)] _count: u32) {}

fn main() {}
