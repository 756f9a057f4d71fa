use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(#[elicit(ask, ask_missing)] _name: String) {}

fn main() {}
