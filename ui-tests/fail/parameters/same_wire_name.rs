use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(_name: String, __name: String) {}

fn main() {}
