use elicit_runtime::elicit;

#[elicit(tool)]
fn constrained(#[elicit(handle, range = 1..=9)] _count: &u32) {}

fn main() {}
