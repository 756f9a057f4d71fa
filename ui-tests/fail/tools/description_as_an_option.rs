use elicit_runtime::elicit;

#[elicit(tool, description = "Say hello.")]
fn greet() {}

fn main() {}
