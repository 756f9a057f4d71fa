struct Custom;

#[elicit_runtime::elicit(tool, emit = Custom)]
fn ping() {}

fn main() {}
