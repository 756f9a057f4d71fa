use elicit_runtime::elicit;

#[elicit(tool)]
fn checkout(#[elicit(ask, choices = 3)] _branch: String) {}

fn main() {}
