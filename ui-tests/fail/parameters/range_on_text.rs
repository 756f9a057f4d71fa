use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(#[elicit(range = 1..=3)] _name: String) {}

fn main() {}
