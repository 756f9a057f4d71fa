use elicit_runtime::elicit;

#[elicit(tool)]
fn checkout(#[elicit(choices = ["main"])] _branch: String) {}

fn main() {}
