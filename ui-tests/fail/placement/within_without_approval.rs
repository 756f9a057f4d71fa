use elicit_runtime::elicit;

#[elicit(tool, within = "30s")]
fn refund() {}

fn main() {}
