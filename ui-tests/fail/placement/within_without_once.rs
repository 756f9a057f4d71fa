use elicit_runtime::elicit;

#[elicit(tool, within = "1h", confirm = "Refund?")]
fn refund() {}

fn main() {}
