use elicit_runtime::elicit;

#[elicit(tool, confirm(when = true))]
fn delete() {}

fn main() {}
