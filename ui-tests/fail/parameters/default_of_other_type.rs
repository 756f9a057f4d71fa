use elicit_runtime::elicit;

#[elicit(tool)]
fn scale(#[elicit(default = "two")] _count: u8) {}

fn main() {}
