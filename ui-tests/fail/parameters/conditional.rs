use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(#[cfg(unix)] _name: String) {}

fn main() {}
