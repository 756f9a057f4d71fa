use elicit_runtime::elicit;

#[elicit(tool)]
fn borrowed(#[elicit(take)] _count: &u32) {}

fn main() {}
