use elicit_runtime::elicit;

#[elicit(tool, once, within = "2d", confirm = "Refund?")]
fn refund() {}

fn main() {}
