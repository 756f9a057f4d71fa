use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(#[elicit(ask_mising)] _name: String) {}

fn main() {}
