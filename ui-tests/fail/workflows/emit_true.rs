#[elicit_runtime::elicit(tool, emit = true)]
fn ping() {}

fn main() {}
