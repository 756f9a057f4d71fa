use elicit_runtime::elicit;

#[elicit(tool, skip)]
fn ping() {}

fn main() {}
