use elicit_runtime::elicit;

#[elicit(tool)]
fn login(#[elicit(ask, secret)] _password: String) {}

fn main() {}
