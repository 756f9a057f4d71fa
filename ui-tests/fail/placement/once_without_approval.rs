use elicit_runtime::elicit;

#[elicit(tool, once)]
fn refund() {}

fn main() {}
