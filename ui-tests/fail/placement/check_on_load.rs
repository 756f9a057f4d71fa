use elicit_runtime::elicit;

#[elicit(tool)]
fn count(#[elicit(load = 1, check = u8::try_from(*_count).map(drop))] _count: u32) {}

fn main() {}
