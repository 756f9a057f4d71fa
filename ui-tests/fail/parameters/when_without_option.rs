use elicit_runtime::elicit;

#[elicit(tool)]
fn subscribe(#[elicit(ask, when = true)] _email: String) {}

fn main() {}
