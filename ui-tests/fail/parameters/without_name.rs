use elicit_runtime::elicit;

#[elicit(tool)]
fn plot((_x, _y): (u8, u8)) {}

fn main() {}
