use elicit_runtime::elicit;

#[elicit(tool)]
fn greet(_name: impl AsRef<str>) {}

fn main() {}
